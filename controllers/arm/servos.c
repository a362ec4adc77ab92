#include "controllers/arm/servos.h"

// The encoders may disagree by so many rad, or by this many times the twist at the torque limit.
static const double LEAST_DISAGREEMENT = 0.01, MOST_TWIST = 2;

// A torque crosses its gear's backlash at this gain. What is left of the dead band is less by as
// much, and with a sign function in its place an unloaded rotor would rattle from side to side.
static const double SLACK_GAIN = 10;

void servos_init_ur5e(Link links[ARM_MOST_JOINTS]) {
  for (int i = 0; i < ur5e.count; i++) {
    const ArmDrive* drive = &ur5e.drives[i];
    const Setting settings[] = {{"encoder_counts", 100 << 14},
                                {"motor_bits", 14},
                                {"joint_counts", 1 << 19},
                                {"torque_constant", drive->torque_constant},
                                {"gear_stiffness", drive->stiffness},
                                {"position_min", drive->min},
                                {"position_max", drive->max},
                                {"torque_limit", drive->torque_limit},
                                {NULL, 0}};
    link_init(&links[i], JCB_SERVO, (uint8_t)(i + 1));
    link_apply(&links[i], 0, settings);
  }
  servos_tune(links);
}

void servos_tune(Link links[ARM_MOST_JOINTS]) {
  for (int i = 0; i < arm.count; i++) {
    const ArmDrive* drive = &arm.drives[i];
    const double twist = MOST_TWIST * drive->torque_limit / drive->stiffness;
    const Setting settings[] = {{"speed_limit", drive->speed_limit},
                                {"timeout", 0.02},
                                {"sensor_limit", fmax(LEAST_DISAGREEMENT * arm.unit.at[i], twist)},
                                {"stall_time", 0.3},
                                {"speed_filter", 0.0005},
                                {"torque_filter", 0},
                                {"stiffness_unit", drive->stiffness / 1000},
                                {"damping_unit", drive->loop.speed_gain / 100},
                                {"position_gain", drive->loop.position_gain},
                                {"speed_gain", drive->loop.speed_gain},
                                {"speed_integral", drive->loop.speed_integral},
                                {"twist_filter", drive->loop.twist_filter},
                                {"rotor_inertia", drive->rotor_inertia},
                                {"friction_filter", 0.0025},
                                {NULL, 0}};
    link_apply(&links[i], 0, settings);
  }
}

void servos_read_back(const Link links[ARM_MOST_JOINTS]) {
  for (int i = 0; i < arm.count; i++) {
    const JcbConfig* config = &links[i].axis[0].config;
    arm.drives[i].loop =
        (ServoLoop){config->position_gain * 0x1p-16, config->speed_gain * 0x1p-16,
                    config->speed_integral * 0x1p-16, fmax(config->twist_filter / 1e6, ARM_PERIOD)};
  }
}

void servos_command(Link links[ARM_MOST_JOINTS], const Course* course, VecN torque,
                    bool by_torque) {
  for (int i = 0; i < arm.count; i++) {
    links[i].servo_mode = by_torque ? JCB_MODE_TORQUE : 0;
    const double slack = by_torque ? joint_slack_torque(i) : 0;
    const double crossing = limit(SLACK_GAIN * torque.at[i], -slack, slack);
    links[i].axis[0].command =
        (LinkMotion){course->position.at[i], course->speed.at[i], torque.at[i] + crossing};
  }
}

void servos_send(Link links[ARM_MOST_JOINTS], ServoPort* port) {
  uint8_t* record = port->tx;
  for (int i = 0; i < arm.count; i++) {
    link_request(&links[i], record + HAL_RECORD_DATA);
    record += hal_fieldbus_record(record, links[i].address, JCB_FRAME_SIZE(JCB_SERVO));
  }
  port->port.address = HAL_POLLED;
  port->port.status = HAL_PORT_BUSY;
  hal_fieldbus_start(&port->port, (uint16_t)(record - port->tx));
}

void servos_miss(Link links[ARM_MOST_JOINTS]) {
  for (int i = 0; i < arm.count; i++) link_reply(&links[i], NULL);
}

void servos_receive(Link links[ARM_MOST_JOINTS], const ServoPort* port) {
  const uint8_t* record = port->rx;
  for (int i = 0; i < arm.count; i++, record += SERVO_RECORD) {
    link_reply(&links[i], record[HAL_RECORD_ANSWERED] ? record + HAL_RECORD_DATA : NULL);
  }
}
