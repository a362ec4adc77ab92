#include "controllers/arm/hybrid.h"

static const double TOUCH = 2;                    // N that end the approach
static const double APPROACH_ACCELERATION = 0.2;  // m/s²
static const double PATH_GAIN = 20;               // 1/s, which pulls the other axes onto the plan

// How fast a selected axis may go, in m/s and rad/s, as when it has lost the surface.
static const double FASTEST[2] = {0.05, 0.5};

static const double FORCE_FILTER = 0.008;  // s; it keeps the loop off the arm's resonances
static const double DRAG_FILTER = 0.04;    // s; any faster, the feedforward would feed chatter

// On a stroke away from the base, friction couples the arm's modes, which then grow at 30 to 60 Hz
// even without a force loop. So the motors push back against the force's changes, above a corner in
// s. Through the servos' lag that damps the modes. Twice as much rings.
static const double DAMPING[2] = {1, 1.7}, DAMPING_FILTER = 0.014;

// Friction also wedges the tool in as such a stroke begins, so the gain changes by this share.
static const double SLIDING_GAIN[2] = {-0.35, 0.6};

// Those pairs hold within and beyond these distances from the base's axis, in m. A folded arm is
// stiffer, and would ring with the second.
static const double FOLDED = 0.35, EXTENDED = 0.5;

// Neither is used up to this stiffness in N/m, and a wrench that is so many s late halves both.
static const double CALM_STIFFNESS = 1.5e4, HALVING_DELAY = 0.015;

// In s. The wanted force rises as slowly as the servos make up for the gears' twist: any faster, it
// would overshoot, and the joints would hunt on their stiction.
static const double RISE_LAG = 0.12;
static const double READY_TIME = 0.2;  // s until a move may start
static const double FIT_TIME = 0.4;    // s for the compliance, if no move starts sooner

// In m/s³. The slope is learnt in the first half millimetre, which must be slow.
static const double STROKE_JERK = 4;

// Until the first move, the joints' friction is fed forward as for this speed into the surface, in
// m/s. Otherwise the servos' integrals would hold it, and it would count twice when the move
// starts.
static const double LEAN = 0.001;

// How the joints are loaded at rest is not known, so their friction fades in over this time in s.
static const double START_TIME = 0.1;

// On a surface of this stiffness in N/m the gain is doubled.
static const double DOUBLING_STIFFNESS = 2.5e4;

// The tool may slide onto a harder material. Then the force rings: it swings by so many N about its
// filtered value, so often within so many s. Each further swing halves the compliance.
static const double SWING = 1.5, MOST_SWINGS = 3, SWING_MEMORY = 0.1;

// On a softer one an error of so many N lasts for so many s, at a speed in m/s at which the joints
// do not stick. Then the compliance grows, at a rate in 1/s.
static const double LAG = 3, LAG_TIME = 0.08, LAG_SPEED = 0.02, SOFTENING = 40;

// The only linear axis that is selected, if it has a force.
static int normal_axis_of(const Task* task) {
  for (int axis = 0; axis < 3; axis++) {
    if ((task->selected & 7) == 1U << axis && task->wrench.at[axis] != 0) return axis;
  }
  return -1;
}

// Without an approach the tool is still on the surface that it knows.
void hybrid_begin(Hybrid* hybrid, const Task* task) {
  const double compliance = task->approach > 0 ? 0 : hybrid->contour.compliance;
  *hybrid = (Hybrid){.task = *task,
                     .frame = rotation_from_angles(task->frame),
                     .normal_axis = normal_axis_of(task),
                     .contour.compliance = compliance};
  const bool approaches = task->approach > 0 && vec_length(hybrid_direction(hybrid)) > 0;
  hybrid->phase = approaches ? HYBRID_APPROACHING : HYBRID_PRESSING;
}

bool hybrid_is_ready(const Hybrid* hybrid) {
  return hybrid->normal_axis < 0 || hybrid->pressed >= READY_TIME;
}

void hybrid_ease(Move* move) {
  const bool unpaced = move->kind != MOVE_JOINTS && move->duration == 0 && move->limits.jerk == 0;
  if (unpaced && move->profile == PROFILE_S_CURVE) move->limits.jerk = STROKE_JERK;
}

Vec3 hybrid_direction(const Hybrid* hybrid) {
  const Vec3 force = mat_apply(&hybrid->frame, vec6_linear(hybrid->task.wrench));
  const double size = vec_length(force);
  return vec_scale(force, size > 0 ? 1 / size : 0);
}

static bool selects(const Hybrid* hybrid, int axis) {
  return hybrid->task.selected >> axis & 1;
}

static double between(const double ends[2], double share) {
  return ends[0] + (ends[1] - ends[0]) * share;
}

static double gain_of(const Hybrid* hybrid, int axis) {
  if (axis >= 3) return hybrid->task.turn_gain;
  if (axis != hybrid->normal_axis) return hybrid->task.gain;
  return hybrid->task.gain *
         (1 + hybrid->contour.compliance * DOUBLING_STIFFNESS + hybrid->sliding_gain);
}

static Vec6 into_task(const Hybrid* hybrid, Vec6 v) {
  return vec6_of(mat_apply_transposed(&hybrid->frame, vec6_linear(v)),
                 mat_apply_transposed(&hybrid->frame, vec6_angular(v)));
}

static Vec6 out_of_task(const Hybrid* hybrid, Vec6 v) {
  return vec6_of(mat_apply(&hybrid->frame, vec6_linear(v)),
                 mat_apply(&hybrid->frame, vec6_angular(v)));
}

static Vec6 approach(Hybrid* hybrid, const Senses* senses) {
  const Task* task = &hybrid->task;
  const Vec3 direction = hybrid_direction(hybrid);
  hybrid->approach_speed =
      fmin(task->approach, hybrid->approach_speed + APPROACH_ACCELERATION * ARM_PERIOD);
  hybrid->travelled += hybrid->approach_speed * ARM_PERIOD;
  if (hybrid->travelled > task->reach) hybrid->phase = HYBRID_LOST;
  if (-vec_dot(vec6_linear(senses->wrench), direction) > TOUCH) hybrid->phase = HYBRID_PRESSING;
  return into_task(hybrid, vec6_of(vec_scale(direction, hybrid->approach_speed), (Vec3){0}));
}

// From the task's axes to the contour's, whose z is against the wanted force.
static Vec3 upright(const Hybrid* hybrid, Vec6 v) {
  const int axis = hybrid->normal_axis;
  const double up = hybrid->task.wrench.at[axis] < 0 ? v.at[axis] : -v.at[axis];
  return (Vec3){v.at[(axis + 1) % 3], v.at[(axis + 2) % 3], up};
}

// A height, speed or force along the contour's z, along the task's own axis.
static double along_axis(const Hybrid* hybrid, double up) {
  return hybrid->task.wrench.at[hybrid->normal_axis] < 0 ? up : -up;
}

static void watch_material(Hybrid* hybrid, double force, double excess, double speed) {
  const double filtered = along_axis(hybrid, hybrid->error.at[hybrid->normal_axis]);
  const double ripple = excess - filtered;
  hybrid->swings *= 1 - ARM_PERIOD / SWING_MEMORY;
  if (fabs(ripple) > SWING && (ripple > 0) != hybrid->swung_up) {
    hybrid->swung_up = ripple > 0;
    if (++hybrid->swings > MOST_SWINGS) contour_soften(&hybrid->contour, 0.5);
  }
  const bool lags = fabs(filtered) > LAG && force > TOUCH && speed > LAG_SPEED;
  hybrid->lagging = lags ? hybrid->lagging + ARM_PERIOD : 0;
  if (hybrid->lagging > LAG_TIME) contour_soften(&hybrid->contour, 1 + SOFTENING * ARM_PERIOD);
}

// Learns the surface, and returns the force's error along the selected axis. The tip is where the
// joints' own encoders put it, beyond the gears' flex.
static double follow(Hybrid* hybrid, Vec6 felt, Vec3 velocity, const Senses* senses) {
  Contour* contour = &hybrid->contour;
  Posture seen;
  posture_at(&seen, senses->reported, &senses->tool);
  const Vec3 tip = upright(hybrid, into_task(hybrid, vec6_of(seen.tip.position, (Vec3){0})));
  const Vec3 force = upright(hybrid, felt);
  if (hybrid->pressed == 0) {
    contour_begin(contour, tip, force, contour->compliance);
    hybrid->wanted = hybrid->task.approach > 0 ? 0 : force.z;
    hybrid->first_force = hybrid->slow_force = felt;
  }
  const double speed = vec_length(velocity);
  hybrid->has_slid |= speed > 0;
  hybrid->has_stroked |= speed > 0 && hybrid_is_ready(hybrid);
  if (!hybrid->has_slid && hybrid->pressed < FIT_TIME) {
    contour_press(contour, tip, force);
  } else {
    contour_slide(contour, tip, force, velocity);
  }

  Vec6 drag = vec6_sub(felt, hybrid->first_force);
  drag.at[hybrid->normal_axis] = 0;
  hybrid->drag =
      vec6_towards(hybrid->drag, vec6_of(vec6_linear(drag), (Vec3){0}), ARM_PERIOD / DRAG_FILTER);
  const double hardness = fmax(1 - contour->compliance * CALM_STIFFNESS, 0);
  const double radius = hypot(seen.tip.position.x, seen.tip.position.y);
  const double extension = limit((radius - FOLDED) / (EXTENDED - FOLDED), 0, 1);
  const double share =
      hybrid->has_stroked ? hardness / (1 + senses->wrist.delay / HALVING_DELAY) : 0;
  hybrid->sliding_gain = share * between(SLIDING_GAIN, extension);
  hybrid->slow_force = vec6_towards(hybrid->slow_force, felt, ARM_PERIOD / DAMPING_FILTER);
  hybrid->damping = vec_scale(vec6_linear(vec6_sub(felt, hybrid->slow_force)),
                              share * between(DAMPING, extension));

  const double left = fabs(hybrid->task.wrench.at[hybrid->normal_axis]) - hybrid->wanted;
  hybrid->wanted += left * ARM_PERIOD / RISE_LAG;
  const double excess = vec_dot(force, contour_normal(contour)) - hybrid->wanted;
  watch_material(hybrid, force.z, excess, speed);
  return along_axis(hybrid, excess);
}

static void measure(Hybrid* hybrid, Vec6 planned_twist, const Senses* senses) {
  const Vec6 felt = into_task(hybrid, senses->wrench);
  Vec6 error = vec6_add(hybrid->task.wrench, felt);
  if (hybrid->normal_axis >= 0) {
    error.at[hybrid->normal_axis] = follow(hybrid, felt, upright(hybrid, planned_twist), senses);
  }
  for (int axis = 0; axis < 6; axis++) {
    const double share =
        axis < 3 && hybrid->pressed > 0 ? ARM_PERIOD / (ARM_PERIOD + FORCE_FILTER) : 1;
    hybrid->error.at[axis] += (error.at[axis] - hybrid->error.at[axis]) * share;
  }
  hybrid->pressed += ARM_PERIOD;
}

// The integral rests while the force builds up, and while the speed is at its limit.
static double press(Hybrid* hybrid, int axis) {
  const double fastest = FASTEST[axis / 3];
  const double correction = gain_of(hybrid, axis) * hybrid->error.at[axis];
  const double speed = correction + hybrid->integral.at[axis];
  if (hybrid_is_ready(hybrid) && (fabs(speed) < fastest || speed * correction < 0)) {
    hybrid->integral.at[axis] += hybrid->task.integral * correction * ARM_PERIOD;
  }
  return limit(speed, -fastest, fastest);
}

// What the surface's slope asks of a selected axis. Where none is learnt, the integral stands in.
static double steady_along(const Hybrid* hybrid, int axis, Vec6 planned_twist) {
  if (axis != hybrid->normal_axis) return hybrid->integral.at[axis];
  return along_axis(hybrid, contour_rise(&hybrid->contour, upright(hybrid, planned_twist)));
}

static Vec6 steady_speed(Hybrid* hybrid, const Posture* here, Vec6 twist, const Course* plan) {
  const bool rests = vec6_peak(plan->speed) == 0;
  Vec6 steady = rests ? plan->speed : posture_solve(here, out_of_task(hybrid, twist), plan->speed);
  if (hybrid->normal_axis < 0) return steady;

  if (rests) {
    const Vec3 lean = vec_scale(hybrid_direction(hybrid), hybrid->has_slid ? 0 : LEAN);
    hybrid->lean = posture_solve(here, vec6_of(lean, (Vec3){0}), plan->speed);
  }
  hybrid->rest = limit(hybrid->rest + (rests ? ARM_PERIOD : -ARM_PERIOD) / START_TIME, 0, 1);
  for (int i = 0; i < ARM_JOINTS && hybrid->rest > 0; i++) {
    steady.at[i] = (1 - hybrid->rest) * limit(steady.at[i], -FRICTION_SPEED, FRICTION_SPEED) +
                   hybrid->rest * limit(hybrid->lean.at[i], -FRICTION_SPEED, FRICTION_SPEED);
  }
  return steady;
}

Vec6 hybrid_speed(Hybrid* hybrid, Vec6 position, const Course* plan, const Senses* senses) {
  Posture here;
  Posture planned;
  posture_at(&here, position, &senses->tool);
  posture_at(&planned, plan->position, &senses->tool);
  const Vec6 planned_twist = into_task(hybrid, mat6_apply(&planned.jacobian, plan->speed));
  Vec6 twist =
      vec6_step(planned_twist, into_task(hybrid, pose_offset(&planned.tip, &here.tip)), PATH_GAIN);

  const Vec6 closing = hybrid->phase == HYBRID_APPROACHING ? approach(hybrid, senses) : (Vec6){{0}};
  const bool presses = hybrid->phase == HYBRID_PRESSING;
  if (presses) measure(hybrid, planned_twist, senses);
  Vec6 steady = planned_twist;
  for (int axis = 0; axis < 6; axis++) {
    if (!selects(hybrid, axis)) continue;
    twist.at[axis] = presses ? press(hybrid, axis) : closing.at[axis];
    steady.at[axis] = steady_along(hybrid, axis, planned_twist);
    if (axis == hybrid->normal_axis) twist.at[axis] += steady.at[axis];
  }
  hybrid->steady = steady_speed(hybrid, &here, steady, plan);
  const Vec6 resisted = vec6_add(hybrid->drag, vec6_of(hybrid->damping, (Vec3){0}));
  hybrid->torque =
      mat6_apply_transposed(&here.jacobian, out_of_task(hybrid, vec6_scale(resisted, -1)));
  return posture_solve(&here, out_of_task(hybrid, twist), plan->speed);
}
