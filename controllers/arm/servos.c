#include "controllers/arm/servos.h"

// The feedforward of Coulomb friction fades in up to this speed, in rad/s.
static const double FRICTION_SPEED = 0.002;

void servos_init(Link links[ARM_JOINTS]) {
  for (int i = 0; i < ARM_JOINTS; i++) {
    const ArmDrive* drive = &ur5e_drives[i];
    const Setting settings[] = {{"encoder_counts", 100 << 14},
                                {"motor_bits", 14},
                                {"joint_counts", 1 << 19},
                                {"torque_constant", drive->torque_constant},
                                {"gear_stiffness", drive->stiffness},
                                {"position_min", -drive->range},
                                {"position_max", drive->range},
                                {"torque_limit", drive->torque_limit},
                                {"speed_limit", 1.1 * drive->speed_limit},
                                {"timeout", 0.02},
                                {"speed_filter", 0.0005},
                                {"stiffness_unit", drive->stiffness / 1000},
                                {"damping_unit", drive->speed_gain / 100},
                                {"position_gain", 40},
                                {"speed_gain", drive->speed_gain},
                                {"speed_integral", 20},
                                {"rotor_inertia", drive->rotor_inertia},
                                {NULL, 0}};
    link_init(&links[i], JCB_SERVO, (uint8_t)(i + 1));
    link_apply(&links[i], 0, settings);
  }
}

void servos_command(Link links[ARM_JOINTS], const Sample plan[ARM_JOINTS], const Body* payload) {
  double position[ARM_JOINTS];
  double speed[ARM_JOINTS];
  double acceleration[ARM_JOINTS];
  for (int i = 0; i < ARM_JOINTS; i++) {
    position[i] = plan[i].position;
    speed[i] = plan[i].speed;
    acceleration[i] = plan[i].acceleration;
  }
  Pose frames[ARM_JOINTS];
  double torque[ARM_JOINTS];
  arm_kinematics(frames, ur5e_links, position);
  arm_inverse_dynamics(torque, ur5e_links, payload, frames,
                       &(ArmMotion){speed, acceleration, GRAVITY});
  for (int i = 0; i < ARM_JOINTS; i++) {
    const ArmDrive* drive = &ur5e_drives[i];
    torque[i] += drive->rotor_inertia * acceleration[i] + drive->viscous_friction * speed[i] +
                 drive->coulomb_friction * limit(speed[i] / FRICTION_SPEED, -1, 1);
    links[i].axis[0].command = (LinkMotion){position[i], speed[i], torque[i]};
  }
}

void servos_send(Link links[ARM_JOINTS], ServoPort* port) {
  uint8_t* record = port->tx;
  for (int i = 0; i < ARM_JOINTS; i++) {
    link_request(&links[i], record + HAL_RECORD_DATA);
    record += hal_fieldbus_record(record, links[i].address, JCB_FRAME_SIZE(JCB_SERVO));
  }
  hal_fieldbus_start(&port->port, SERVO_FRAME);
}

void servos_receive(Link links[ARM_JOINTS], const ServoPort* port) {
  const uint8_t* record = port->rx;
  for (int i = 0; i < ARM_JOINTS; i++, record += SERVO_RECORD) {
    link_reply(&links[i], record[HAL_RECORD_ANSWERED] ? record + HAL_RECORD_DATA : NULL);
  }
}
