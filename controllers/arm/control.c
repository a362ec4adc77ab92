#include "controllers/arm/control.h"

#include <stddef.h>

#include "controllers/arm/governor.h"
#include "controllers/arm/inverse.h"

static const double TORQUE_FADE_TIME = 0.06;  // s
static const double LONGEST_RETURN = 0.02;    // rad
static const double GUIDE_FILTER = 0.02;      // s

static const double LIFT = 0.005, LIFT_TIME = 0.2;  // m and s

// The force in N that a halting arm allows is the one that it had, within these bounds. It gives
// way to more at a gain in m/s a newton, up to a speed in m/s, until a time in s after it has
// halted.
static const double LEAST_ALLOWED = 10, MOST_ALLOWED = 30;
static const double RELIEF_GAIN = 0.001, RELIEF_SPEED = 0.03, RELIEF_TIME = 0.5;

static Vec6 axes(double linear, double angular) {
  return (Vec6){{linear, linear, linear, angular, angular, angular}};
}

// An impedance is stable while its mass is not far below the arm's own. An admittance is while the
// gears' stiffness does not make its mass bounce. Light rotors allow only a slow impedance.
Gains default_gains(void) {
  const double m = arm.scale.mass;
  const double i = arm.scale.inertia;
  const double a = fmax(m, 1 / arm.scale.compliance);
  const double slow = arm.scale.slowness;
  return (Gains){
      .impedance = {axes(1000 * m, 50 * i), axes(125 * m * slow, 7.7 * i * slow),
                    axes(8 * m * slow * slow, 0.6 * i * slow * slow)},
      .admittance = {axes(1000 * a, 50 * i), axes(170 * a, 5.4 * i), axes(15 * a, 0.3 * i)},
      .guide = {axes(0, 0), axes(60 * a, 2 * i), axes(6 * a, 0.2 * i)},
      .guide_force = 2 * arm.scale.force,
      .guide_torque = 0.3 * arm.scale.torque,
  };
}

// An admittance and a hybrid law carry their own command forward.
void control_advance(Control* control, const Motion* motion, const Senses* senses) {
  Course* command = &control->command;
  if (control->law == LAW_POSITION) {
    *command = motion->now;
  } else if (law_commands_torque(control->law)) {
    command->position = senses->feedback;
    command->speed = senses->speed;
  } else {
    const VecN mean_speed = vecn_step(command->speed, command->acceleration, ARM_PERIOD / 2);
    command->position = vecn_step(command->position, mean_speed, ARM_PERIOD);
    command->speed = vecn_step(command->speed, command->acceleration, ARM_PERIOD);
  }

  control->given = law_commands_torque(control->law) ? control->torque : senses->torque;
  for (int i = 0; i < arm.count && !law_commands_torque(control->law); i++) {
    control->given.at[i] += arm.drives[i].rotor_inertia * command->acceleration.at[i];
  }
}

static bool is_spring(Law law) {
  return law == LAW_IMPEDANCE || law == LAW_ADMITTANCE;
}

static void enter(Control* control, Law law) {
  control->law = law;
  control->entering = true;
  control->relief_left = 0;
}

// A torque law's acceleration is mostly noise, and no start for a curve.
static Course handover(const Control* control) {
  Course from = control->command;
  if (law_commands_torque(control->law)) from.acceleration = (VecN){{0}};
  return from;
}

void control_halt(Control* control, Motion* motion) {
  control->command = handover(control);
  motion_halt(motion, &control->command);
  enter(control, LAW_POSITION);
}

static void begin_return(Motion* motion, VecN position, double delay, double duration) {
  Trajectory back;
  VecN knots[PATH_KNOTS] = {motion_destination(motion)};
  if (move_plan(&back, &(Move){.goal = position, .duration = duration}, knots, 1, &(Tool){0},
                position)) {
    return;
  }
  motion_pause(motion, delay, 0);
  motion_begin(motion, &back, 0, 0);
}

void control_back_off(Control* control, Motion* motion, VecN position) {
  control_halt(control, motion);
  if (joints_peak(vecn_sub(motion_destination(motion), position)) > LONGEST_RETURN) return;
  begin_return(motion, position, motion->bridge.duration, RETURN_TIME);
}

void control_lift_off(Control* control, Motion* motion, const Senses* senses) {
  const Vec6 up =
      vec6_of(vec_scale(hybrid_direction(&control->hybrid), -LIFT * arm.scale.length), (Vec3){0});
  const VecN way = posture_solve(&senses->posture, up);
  control_halt(control, motion);
  const double share = LONGEST_RETURN / fmax(joints_peak(way), LONGEST_RETURN);
  begin_return(motion, vecn_step(motion_destination(motion), way, share), 0, LIFT_TIME);
}

void control_relieve(Control* control, const Motion* motion) {
  control->allowed = limit(vec_length(vec6_linear(control->wrench)),
                           LEAST_ALLOWED * arm.scale.force, MOST_ALLOWED * arm.scale.force);
  control->relief_left = motion->bridge.duration + RELIEF_TIME;
}

// Shifts the plan along the force on the tool.
static void give_way(Control* control, Motion* motion, const Senses* senses) {
  control->relief_left -= ARM_PERIOD;
  const Vec3 force = vec6_linear(senses->wrench);
  const double size = vec_length(force);
  if (size <= control->allowed) return;
  const double speed = fmin(RELIEF_GAIN * arm.scale.compliance * (size - control->allowed),
                            RELIEF_SPEED * arm.scale.deflection);
  const Vec6 twist = vec6_of(vec_scale(force, speed / size), (Vec3){0});
  const VecN shift = posture_solve(&senses->posture, twist);
  motion_shift(motion, vecn_scale(shift, ARM_PERIOD));
  control->command.speed = vecn_add(control->command.speed, shift);
}

void control_switch(Control* control, Law law, Motion* motion) {
  const Law old = control->law;
  const bool planless = old == LAW_GUIDE || old == LAW_HYBRID || law == LAW_GUIDE;
  const bool stiffens = is_spring(old) && !is_spring(law);
  if (planless || (stiffens && motion_is_idle(motion))) {
    control_halt(control, motion);
  } else if (stiffens || (old == LAW_TRACKER && law == LAW_POSITION)) {
    control->command = handover(control);
    motion_rejoin(motion, &control->command);
  }
  enter(control, law);
}

static VecN feedforward(const Course* course, const Tool* tool) {
  VecN torque = course_torque(course, tool);
  for (int i = 0; i < arm.count; i++) torque.at[i] += joint_friction(i, course->speed.at[i]);
  return torque;
}

static void follow_spring(Control* control, const Spring* spring, const Strain* strain) {
  control->command.acceleration = spring_acceleration(
      &control->surplus, spring, control->entering ? NULL : &control->spring, strain);
  control->spring = *spring;
}

// The joints' inertia is replaced by the spring's mass, so the wrench must be cancelled as well.
static VecN impedance(Control* control, const Spring* spring, const Course* plan,
                      const Senses* senses) {
  const Posture* posture = &senses->posture;
  follow_spring(
      control, spring,
      &(Strain){posture, senses->feedback, senses->speed, plan, &senses->tool, senses->wrench});
  return vecn_sub(
      posture_torque(posture, &senses->tool, senses->speed, control->command.acceleration),
      posture_load(posture, senses->wrench));
}

static VecN admittance(Control* control, const Spring* spring, Vec6 wrench, const Course* plan,
                       const Tool* tool) {
  Posture posture;
  posture_at(&posture, control->command.position, tool);
  follow_spring(
      control, spring,
      &(Strain){&posture, control->command.position, control->command.speed, plan, tool, wrench});
  return feedforward(&control->command, tool);
}

// An admittance without a spring, whose plan stays wherever the arm is. Joints that the tip leaves
// free keep to the posture that they had.
static VecN guide(Control* control, const Gains* gains, Motion* motion, const Tool* tool) {
  const Vec6 wrench = beyond_dead_band(control->wrench, gains->guide_force, gains->guide_torque);
  motion_halt(motion, &(Course){.position = control->command.position});
  if (control->entering) control->posture = control->command.position;
  return admittance(control, &gains->guide, wrench, &(Course){.position = control->posture}, tool);
}

// Only the steady motion is fed forward. Friction that followed the force loop's small speeds would
// be a high gain within that loop.
static VecN hybrid(Control* control, const Course* plan, const Senses* senses) {
  Course* command = &control->command;
  const VecN wanted = hybrid_speed(&control->hybrid, command->position, plan, senses);
  command->speed = governed_speed(wanted, command->speed, plan);
  command->acceleration = plan->acceleration;
  const Course steady = {command->position, control->hybrid.steady,
                         vecn_add(plan->acceleration, control->hybrid.catching_up)};
  return vecn_add(feedforward(&steady, &senses->tool), control->hybrid.torque);
}

static VecN law_torque(Control* control, const Gains* gains, Motion* motion, const Senses* senses) {
  const Course* plan = &motion->now;
  switch (control->law) {
    case LAW_TRACKER:
      if (control->entering)
        tracker_begin(&control->tracker, &gains->tracker, senses, control->given);
      control->command.acceleration = plan->acceleration;
      return tracker_torque(&control->tracker, motion, senses);
    case LAW_IMPEDANCE:
      return impedance(control, &gains->impedance, plan, senses);
    case LAW_ADMITTANCE:
      return admittance(control, &gains->admittance, senses->wrench, plan, &senses->tool);
    case LAW_GUIDE:
      return guide(control, gains, motion, &senses->tool);
    case LAW_HYBRID:
      return hybrid(control, plan, senses);
    default:
      control->command = *plan;
      if (control->relief_left > 0) give_way(control, motion, senses);
      return feedforward(plan, &senses->tool);
  }
}

// A torque law starts from the torque that there was. The other way, the servos see to that.
void control_update(Control* control, const Gains* gains, Motion* motion, const Senses* senses) {
  control->wrench = vec6_towards(control->wrench, senses->wrench, ARM_PERIOD / GUIDE_FILTER);
  const VecN torque = law_torque(control, gains, motion, senses);
  if (control->entering) {
    control->torque_surplus =
        law_commands_torque(control->law) ? vecn_sub(torque, control->given) : (VecN){{0}};
  }
  control->torque = vecn_sub(torque, control->torque_surplus);
  if (law_commands_torque(control->law)) control->torque = governed_torque(control->torque, senses);
  control->torque_surplus = vecn_scale(control->torque_surplus, 1 - ARM_PERIOD / TORQUE_FADE_TIME);
  control->entering = false;
}
