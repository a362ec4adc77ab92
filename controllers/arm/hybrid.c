#include "controllers/arm/hybrid.h"

#include "controllers/arm/inverse.h"

static const double TOUCH = 2;                    // N that end the approach
static const double APPROACH_ACCELERATION = 0.2;  // m/s²
static const double PATH_GAIN = 20;               // 1/s, which pulls the other axes onto the plan
static const double POSTURE_GAIN = 2;             // 1/s

// Beyond so many kg a tool's wrench is noisier, so a touch takes so many N a kg more.
static const double HEAVY_TOOL = 1, TOUCH_BY_MASS = 1;

// How fast a selected axis may go, in m/s and rad/s, as when it has lost the surface.
static const double FASTEST[2] = {0.05, 0.5};

static const double FORCE_FILTER = 0.008;  // s; it keeps the loop off the arm's resonances
static const double DRAG_FILTER = 0.04;    // s; any faster, the feedforward would feed chatter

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
static const double START_TIME = 0.05;

// On a slope, a joint that is slow against the fastest may turn either way, as the learnt slope is
// not exact. Below the first share of that speed its friction is fed forward in proportion, since a
// step would jolt the tool. On slopes of less than the second, the share is smaller.
static const double UNSURE_SPEED = 0.012, UNSURE_SLOPE = 0.1;

// On a surface of this stiffness in N/m the gain is doubled.
static const double DOUBLING_STIFFNESS = 2.5e4;

// A tool that wedges makes the contact stiffer, and the loop would ring at 25 Hz. So the gain falls
// by up to the first factor. Until the tip slides, the force is eased by up to the second share.
static const double WEDGED_GAIN = 0.37, WEDGED_RELIEF = 0.18;

// The tool may slide onto a harder material. Then the force rings: it swings by so many N about its
// filtered value, so often within so many s. Each further swing halves the compliance.
static const double SWING = 1.5, MOST_SWINGS = 3, SWING_MEMORY = 0.1;

// On a softer one an error of so many N lasts for so many s, at a speed in m/s at which the joints
// do not stick. Then the compliance grows, at a rate in 1/s.
static const double LAG = 3, LAG_TIME = 0.08, LAG_SPEED = 0.02, SOFTENING = 40;

// Twists in the task frame: the plan's, and the one that leads back onto the plan.
typedef struct {
  Vec6 planned, pull;
} Aim;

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
  breakaway_begin(&hybrid->breakaway);
  const bool approaches = task->approach > 0 && vec_length(hybrid_direction(hybrid)) > 0;
  hybrid->phase = approaches ? HYBRID_APPROACHING : HYBRID_PRESSING;
}

bool hybrid_is_ready(const Hybrid* hybrid) {
  return hybrid->normal_axis < 0 || hybrid->pressed >= READY_TIME;
}

void hybrid_ease(Move* move) {
  const bool unpaced = move->kind != MOVE_JOINTS && move->duration == 0 && move->limits.jerk == 0;
  if (unpaced && move->profile == PROFILE_S_CURVE)
    move->limits.jerk = STROKE_JERK * arm.scale.deflection;
}

Vec3 hybrid_direction(const Hybrid* hybrid) {
  const Vec3 force = mat_apply(&hybrid->frame, vec6_linear(hybrid->task.wrench));
  const double size = vec_length(force);
  return vec_scale(force, size > 0 ? 1 / size : 0);
}

static bool selects(const Hybrid* hybrid, int axis) {
  return hybrid->task.selected >> axis & 1;
}

static double gain_of(const Hybrid* hybrid, int axis) {
  if (axis >= 3) return hybrid->task.turn_gain;
  if (axis != hybrid->normal_axis) return hybrid->task.gain;
  return hybrid->task.gain * pow(WEDGED_GAIN, hybrid->breakaway.wedging) *
         (1 + hybrid->contour.compliance * DOUBLING_STIFFNESS / arm.scale.compliance +
          hybrid->chatter.added_gain);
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
      fmin(task->approach,
           hybrid->approach_speed + APPROACH_ACCELERATION * arm.scale.deflection * ARM_PERIOD);
  hybrid->travelled += hybrid->approach_speed * ARM_PERIOD;
  if (hybrid->travelled > task->reach) hybrid->phase = HYBRID_LOST;
  const double heavier = fmax(senses->tool.payload.mass / arm.scale.mass - HEAVY_TOOL, 0);
  const double touch = (TOUCH + TOUCH_BY_MASS * heavier) * arm.scale.force;

  // The encoders' steps, times a hand's mass, swing the wrench from cycle to cycle. The threshold
  // clears that on the UR5e, but a described arm may have a heavier hand for its sensor's range.
  const double force = -vec_dot(vec6_linear(senses->wrench), direction);
  const double felt = arm.has_flange ? (force + hybrid->last_touch) / 2 : force;
  hybrid->last_touch = force;
  if (felt > touch) hybrid->phase = HYBRID_PRESSING;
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
  if (fabs(ripple) > SWING * arm.scale.force && (ripple > 0) != hybrid->swung_up) {
    hybrid->swung_up = ripple > 0;
    if (++hybrid->swings > MOST_SWINGS) contour_soften(&hybrid->contour, 0.5);
  }
  const bool lags = fabs(filtered) > LAG * arm.scale.force && force > TOUCH * arm.scale.force &&
                    speed > LAG_SPEED * arm.scale.length;
  hybrid->lagging = lags ? hybrid->lagging + ARM_PERIOD : 0;
  if (hybrid->lagging > LAG_TIME) contour_soften(&hybrid->contour, 1 + SOFTENING * ARM_PERIOD);
}

// The part of a twist's velocity that lies across the normal axis, in base axes.
static Vec3 across(const Hybrid* hybrid, Vec6 twist) {
  twist.at[hybrid->normal_axis] = 0;
  return mat_apply(&hybrid->frame, vec6_linear(twist));
}

static Vec6 twist_of(const Hybrid* hybrid, Vec3 velocity) {
  return into_task(hybrid, vec6_of(velocity, (Vec3){0}));
}

// The laws for a tool that slides. `seen` is the posture by the joints' own encoders.
static void stroke(Hybrid* hybrid, const Aim* aim, const Posture* seen, const Senses* senses) {
  const Contour* contour = &hybrid->contour;
  const Vec3 normal = vec_scale(hybrid_direction(hybrid), -1);
  chatter_update(&hybrid->chatter, normal, contour->compliance, hybrid->breakaway.wedging, senses);

  Vec3 velocity = upright(hybrid, aim->planned);
  velocity.z = 0;
  const Vec3 up = contour_normal(contour);
  const double pressure = vec_dot(contour->force, up);
  const Vec3 friction = vec_sub(contour->force, vec_scale(up, pressure));
  const double speed = fmax(vec_length(velocity), 1e-9);
  const Rubbing rubbing = {.posture = seen,
                           .normal = normal,
                           .pressure = pressure,
                           .friction = -vec_dot(friction, velocity) / speed,
                           .slope = contour_rise(contour, velocity) / speed,
                           .compliance = contour->compliance};
  breakaway_update(&hybrid->breakaway, across(hybrid, aim->planned), across(hybrid, aim->pull),
                   &rubbing);
}

// Learns the surface, and returns the force's error along the selected axis. The tip is where the
// joints' own encoders put it, beyond the gears' flex.
static double follow(Hybrid* hybrid, Vec6 felt, const Aim* aim, const Senses* senses) {
  Contour* contour = &hybrid->contour;
  Posture seen;
  posture_at(&seen, senses->reported, &senses->tool);
  const Vec3 tip = upright(hybrid, into_task(hybrid, vec6_of(seen.tip.position, (Vec3){0})));
  const Vec3 force = upright(hybrid, felt);
  const Vec3 velocity = upright(hybrid, aim->planned);
  if (hybrid->pressed == 0) {
    contour_begin(contour, tip, force, contour->compliance);
    hybrid->wanted = hybrid->task.approach > 0 ? 0 : force.z;
    hybrid->first_force = felt;
    hybrid->last_force = force;
  }
  const double speed = vec_length(velocity);
  hybrid->has_slid |= speed > 0;
  if (!hybrid->has_slid && hybrid->pressed < FIT_TIME) {
    contour_press(contour, tip, force);
  } else {
    contour_slide(contour, tip, hybrid->last_force, velocity);
  }
  hybrid->last_force = force;

  hybrid->has_stroked |= speed > 0 && hybrid_is_ready(hybrid);
  if (hybrid->has_stroked) {
    stroke(hybrid, aim, &seen, senses);
  } else {
    chatter_begin(&hybrid->chatter, senses);
  }

  Vec6 drag = vec6_sub(felt, hybrid->first_force);
  drag.at[hybrid->normal_axis] = 0;
  hybrid->drag =
      vec6_towards(hybrid->drag, vec6_of(vec6_linear(drag), (Vec3){0}), ARM_PERIOD / DRAG_FILTER);

  const double left = fabs(hybrid->task.wrench.at[hybrid->normal_axis]) - hybrid->wanted;
  hybrid->wanted += left * ARM_PERIOD / RISE_LAG;
  const double relief = WEDGED_RELIEF * hybrid->breakaway.wedging * hybrid->breakaway.hold;
  const double excess = vec_dot(force, contour_normal(contour)) - hybrid->wanted * (1 - relief);
  watch_material(hybrid, force.z, excess, speed);
  return along_axis(hybrid, excess);
}

static void measure(Hybrid* hybrid, const Aim* aim, const Senses* senses) {
  const Vec6 felt = into_task(hybrid, senses->wrench);
  Vec6 error = vec6_add(hybrid->task.wrench, felt);
  if (hybrid->normal_axis >= 0) {
    error.at[hybrid->normal_axis] = follow(hybrid, felt, aim, senses);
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
  const double fastest = FASTEST[axis / 3] * (axis < 3 ? arm.scale.length : 1);
  const double correction = gain_of(hybrid, axis) * hybrid->error.at[axis];
  const double speed = correction + hybrid->integral.at[axis];
  if (hybrid_is_ready(hybrid) && (fabs(speed) < fastest || speed * correction < 0)) {
    hybrid->integral.at[axis] += hybrid->task.integral * correction * ARM_PERIOD;
  }
  return limit(speed, -fastest, fastest);
}

// What the surface's slope asks of a selected axis. Where none is learnt, the integral stands in.
static double steady_along(const Hybrid* hybrid, int axis, Vec6 sliding) {
  if (axis != hybrid->normal_axis) return hybrid->integral.at[axis];
  const double rise = contour_rise(&hybrid->contour, upright(hybrid, sliding));
  return along_axis(hybrid, rise + hybrid->breakaway.lift);
}

static VecN steady_speed(Hybrid* hybrid, const Inverse* here, Vec6 twist, const Course* plan) {
  const bool rests = joints_peak(plan->speed) == 0;
  VecN steady = rests ? plan->speed : inverse_damped(here, out_of_task(hybrid, twist), plan->speed);
  if (hybrid->normal_axis < 0) return steady;

  const double slope = fmin(fabs(hybrid->contour.mean[CONTOUR_SLOPE]) / UNSURE_SLOPE, 1);
  const double unsure = fmax(UNSURE_SPEED * slope * joints_peak(steady), FRICTION_SPEED);
  for (int i = 0; i < arm.count; i++) {
    if (fabs(steady.at[i]) < unsure * arm.unit.at[i]) steady.at[i] *= FRICTION_SPEED / unsure;
  }
  if (rests) {
    const Vec3 lean =
        vec_scale(hybrid_direction(hybrid), hybrid->has_slid ? 0 : LEAN * arm.scale.length);
    hybrid->lean = inverse_damped(here, vec6_of(lean, (Vec3){0}), plan->speed);
  }
  hybrid->rest = limit(hybrid->rest + (rests ? ARM_PERIOD : -ARM_PERIOD) / START_TIME, 0, 1);
  for (int i = 0; i < arm.count && hybrid->rest > 0; i++) {
    const double full = FRICTION_SPEED * arm.unit.at[i];
    steady.at[i] = (1 - hybrid->rest) * limit(steady.at[i], -full, full) +
                   hybrid->rest * limit(hybrid->lean.at[i], -full, full);
  }
  return steady;
}

VecN hybrid_speed(Hybrid* hybrid, VecN position, const Course* plan, const Senses* senses) {
  Posture here;
  Posture planned;
  Inverse inverse;
  posture_at(&here, position, &senses->tool);
  inverse_at(&inverse, &here);
  posture_at(&planned, plan->position, &senses->tool);
  const Aim aim = {into_task(hybrid, posture_twist(&planned, plan->speed)),
                   vec6_scale(into_task(hybrid, pose_offset(&planned.tip, &here.tip)), PATH_GAIN)};

  const Vec6 closing = hybrid->phase == HYBRID_APPROACHING ? approach(hybrid, senses) : (Vec6){{0}};
  const bool presses = hybrid->phase == HYBRID_PRESSING;
  if (presses) measure(hybrid, &aim, senses);

  Vec6 twist = vec6_add(aim.planned, aim.pull);
  Vec6 steady = aim.planned;
  Vec6 sliding = aim.planned;
  hybrid->catching_up = (VecN){{0}};
  const Breakaway* breakaway = &hybrid->breakaway;
  if (breakaway->slack > 0) {
    const Vec3 velocity = vec6_linear(twist_of(hybrid, breakaway->velocity));
    twist = vec6_of(velocity, vec6_angular(twist));
    steady = vec6_of(velocity, vec6_angular(steady));
    sliding = twist_of(hybrid, breakaway->sliding);
    hybrid->catching_up =
        inverse_damped(&inverse, vec6_of(breakaway->acceleration, (Vec3){0}), (VecN){{0}});
  }
  for (int axis = 0; axis < 6; axis++) {
    if (!selects(hybrid, axis)) continue;
    twist.at[axis] = presses ? press(hybrid, axis) : closing.at[axis];
    steady.at[axis] = steady_along(hybrid, axis, sliding);
    if (axis == hybrid->normal_axis) twist.at[axis] += steady.at[axis];
  }
  hybrid->steady = steady_speed(hybrid, &inverse, steady, plan);
  hybrid->torque =
      vecn_sub(hybrid->chatter.torque, posture_load(&here, out_of_task(hybrid, hybrid->drag)));

  // Joints that the tip leaves free keep to the plan's posture.
  const double pull = arm_is_redundant() ? POSTURE_GAIN : 0;
  return inverse_damped(&inverse, out_of_task(hybrid, twist),
                        vecn_step(plan->speed, vecn_sub(plan->position, position), pull));
}
