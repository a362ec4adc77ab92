#include "controllers/biped/walker.h"

// A JCB that turns rigid gives up its deflection with these time constants, and any other with its
// damping over its stiffness. The target takes it over at the same pace, so the foot stays put.
static const double LEG_RECOVERY = 0.032;
static const double ANKLE_RECOVERY = 0.064;
static const double SPRING_TIME = (1.0 / 16) / 0.5;  // damping_unit over stiffness_unit

// On rigid ankles the robot rocks for ten seconds after a push. The JCB's damper has no bus delay.
static const Spring RESTING_ANKLE = {150, 160};

static const double SLIP_TIME = 0.3;      // s, over which the heading's error is smoothed
static const double FEEDBACK_TIME = 0.3;  // s, in which the tilt's feedback comes and goes
static const double DRAG_TIME = 0.02;     // s, over which the drag on a foot is smoothed
static const double LOAD_NOISE = 2;       // N of upward force on a foot that mean nothing
static const double STEEPEST = 0.2;       // rad, of the ground that a foot may find
static const double HIGHEST = 0.025;      // m, likewise
static const double RETREAT = 0.025;      // m, from an obstacle

// A straight walk would never move a hip's yaw, and so never show that it has failed.
static const double TOE_OUT = 0.06;  // rad, in the middle of each swing

// Shares of a swing. The foot is clear of the floor from the first to the second, and a drag may be
// an obstacle until the third.
static const double CLEAR_FROM = 0.25;
static const double CLEAR_TO = 0.8;
static const double WATCH_TO = 0.9;

// For this many s after a push the foot may be anywhere, and the other leg overloaded.
static const double CATCHING_TIME = 0.1;
static const double STRAINED_TIME = 1;

static double approach(double period, double time_constant) {
  return 1 - exp(-period / time_constant);
}

static double trunk_yaw(const Footing* footing) {
  return (footing->feet[LEFT].yaw + footing->feet[RIGHT].yaw) / 2;
}

static bool under_way(const Footsteps* steps) {
  return steps->phase == PHASE_TRANSFER || steps->phase == PHASE_SWING;
}

static Spring spring(double ks, double damping) {
  return (Spring){(uint8_t)lround(ks), (uint8_t)lround(damping)};
}

static Spring scheduled_spring(const Walker* walker, int joint) {
  const Footsteps* steps = &walker->steps;
  const Gait* gait = &steps->gait;
  const WalkerLeg* leg = &walker->legs[joint / LEG_JOINTS];
  const int own = joint % LEG_JOINTS;
  if (own >= Y5) {
    if (leg->soft_ankle) return spring(gait->ankle_ks, gait->ankle_damping);
    if (under_way(steps)) return spring(gait->stance_ks, gait->stance_damping);
    return own == Y5 ? RESTING_ANKLE : RIGID_SPRING;
  }
  if (own < Y3 || !leg->soft_leg) return RIGID_SPRING;

  // Against the floor, a damper as light as the swing's makes the loop chatter.
  const bool in_the_air = steps->phase == PHASE_SWING && footsteps_progress(steps) < CLEAR_TO;
  return spring(gait->swing_ks, in_the_air ? gait->swing_damping : gait->landing_damping);
}

static void schedule_springs(Walker* walker) {
  for (int joint = 0; joint < JOINTS; joint++)
    walker->springs[joint] = scheduled_spring(walker, joint);
}

void walker_init(Walker* walker) {
  *walker = (Walker){.recovery = NO_RECOVERY, .hits = walker->hits};
  footsteps_init(&walker->steps);
  pendulum_init(&walker->pendulum, &walker->steps);
  schedule_springs(walker);
}

void walker_start(Walker* walker, const Gait* gait, const Attitude* attitude) {
  const Footing footing = footsteps_footing(&walker->steps);
  walker->slip = attitude->yaw - trunk_yaw(&footing);
  footsteps_start(&walker->steps, gait);
}

//---------------------------------- Sensing -------------------------------------------------------

bool walker_in_the_air(const Walker* walker, int leg) {
  const Footsteps* steps = &walker->steps;
  const double progress = footsteps_progress(steps);
  return steps->phase == PHASE_SWING && leg != steps->stance && steps->cut_at == 0 &&
         walker->recovery.calm > CATCHING_TIME && progress > CLEAR_FROM && progress < CLEAR_TO;
}

bool walker_strained(const Walker* walker, int leg) {
  const bool swinging = walker->steps.phase == PHASE_SWING && leg != walker->steps.stance;
  return walker->recovery.calm < STRAINED_TIME && !swinging;
}

// The heading is meant in the world, so in the plan it turns against the slip.
static void hold_heading(Walker* walker, const Attitude* attitude, double period) {
  const Footing footing = footsteps_footing(&walker->steps);
  const double change =
      approach(period, SLIP_TIME) * (attitude->yaw - trunk_yaw(&footing) - walker->slip);
  walker->slip += change;
  walker->steps.order.heading -= change;
}

// Where a foot is by the potentiometers and the IMU, if the other is where the plan has it.
static Pose locate_foot(const Walker* walker, const Senses* senses, int leg) {
  const Pose* other = &walker->steps.feet[!leg];
  const Pose trunk = {.yaw = other->yaw - of_leg(senses->angles, !leg)[Z1],
                      .pitch = senses->attitude->pitch,
                      .roll = senses->attitude->roll};
  const Vec3 from = leg_shape(!leg, &trunk, of_leg(senses->angles, !leg)).foot.position;
  Pose foot = leg_shape(leg, &trunk, of_leg(senses->angles, leg)).foot;
  foot.position = vec_add(other->position, vec_sub(foot.position, from));
  foot.position.z += walker->legs[!leg].ground.height;
  return foot;
}

// The floor drags a foot by less than it carries it. A toe that scuffs a bump gives the same blow
// as an obstacle, so only a drag that lasts is a hit. A robot that is catching a push must not
// stop.
static void watch_swing(Walker* walker, const Senses* senses, double period) {
  Footsteps* steps = &walker->steps;
  const int leg = !steps->stance;
  const double progress = footsteps_progress(steps);
  const bool watching = walker->dragged > 0 || (progress > CLEAR_FROM && progress < WATCH_TO &&
                                                walker->recovery.calm > CATCHING_TIME);
  if (steps->phase != PHASE_SWING || steps->cut_at > 0 || !watching) {
    walker->drag = walker->dragged = 0;
    return;
  }

  const Vec3 stride = vec_sub(steps->goal.position, steps->feet[leg].position);
  const double forward = vec_dot(stride, turned(steps->goal.yaw, 1, 0)) < 0 ? -1 : 1;
  const Vec3 force =
      leg_foot_force(of_leg(senses->angles, leg), of_leg(walker->observer.residuals, leg));
  const double drag = -forward * force.x - fmax(0, force.z - LOAD_NOISE);
  walker->drag += approach(period, DRAG_TIME) * (drag - walker->drag);
  walker->dragged = walker->drag > steps->gait.hit_force ? walker->dragged + period : 0;
  if (walker->dragged <= steps->gait.hit_time) return;
  walker->hits++;
  walker->recovery.calm = 0;
  footsteps_cut_short(steps, vec_sub(locate_foot(walker, senses, leg).position,
                                     turned(steps->goal.yaw, forward * RETREAT, 0)));
}

static void keep_balance(Walker* walker, const Senses* senses, double height, double period) {
  Footsteps* steps = &walker->steps;
  const Footing footing = footsteps_footing(steps);
  observer_update(&walker->observer, senses, &footing, period);
  if (!walker_at_rest(walker) && senses->attitude->age > 0) {
    recovery_update(&walker->recovery, steps, &walker->pendulum, &walker->observer, height, period);
  } else {
    steps->pace = 1;
    walker->recovery = NO_RECOVERY;
  }
  if (senses->stale) walker->recovery.calm = 0;
}

static void find_place(Walker* walker, const Senses* senses, int leg) {
  WalkerLeg* own = &walker->legs[leg];
  const Vec3 found = locate_foot(walker, senses, leg).position;
  const Vec3 miss =
      vec_scale(vec_sub(found, walker->steps.feet[leg].position), walker->steps.gait.adapt);
  own->to_shift = (Vec3){miss.x, miss.y, 0};
  own->to_fit.height = limit(miss.z, -HIGHEST, HIGHEST) - own->ground.height;
}

static void find_slope(Walker* walker, const Senses* senses, int leg) {
  WalkerLeg* own = &walker->legs[leg];
  const Pose found = locate_foot(walker, senses, leg);
  const double adapt = walker->steps.gait.adapt;
  own->to_fit.pitch = adapt * limit(found.pitch, -STEEPEST, STEEPEST) - own->ground.pitch;
  own->to_fit.roll = adapt * limit(found.roll, -STEEPEST, STEEPEST) - own->ground.roll;
}

static void hand_over(double* to, double* from, double share) {
  *to += share * *from;
  *from -= share * *from;
}

static void fit_ground(WalkerLeg* own, Pose* foot, Spring spring, double period) {
  const double leg = approach(period, LEG_RECOVERY);
  const double ankle = approach(
      period, spring.ks == JCB_RIGID ? ANKLE_RECOVERY : SPRING_TIME * spring.damping / spring.ks);
  hand_over(&foot->position.x, &own->to_shift.x, leg);
  hand_over(&foot->position.y, &own->to_shift.y, leg);
  hand_over(&own->ground.height, &own->to_fit.height, leg);
  hand_over(&own->ground.pitch, &own->to_fit.pitch, ankle);
  hand_over(&own->ground.roll, &own->to_fit.roll, ankle);
}

// A foot in the air forgets its ground, by the time it lands. The one that carries the robot turns
// until the trunk is upright, and brings the hips to their height above it.
static void forget_and_level(Walker* walker, const Attitude* attitude, double period) {
  const Footsteps* steps = &walker->steps;
  const Gait* gait = &steps->gait;
  Ground* lifted = &walker->legs[!steps->stance].ground;
  Ground* loaded = &walker->legs[steps->stance].ground;
  const double before = 1 - smooth_step((steps->time - steps->pace * period) / steps->duration);
  const double kept = (1 - smooth_step(footsteps_progress(steps))) / fmax(before, 1e-9);
  *lifted = (Ground){kept * (lifted->height + gait->reach) - gait->reach, kept * lifted->pitch,
                     kept * lifted->roll};
  loaded->height -= period * gait->rise_gain * loaded->height;
  loaded->pitch += period * gait->level_gain * attitude->pitch;
  loaded->roll += period * gait->level_gain * attitude->roll;
}

// From lift-off until the share `firm` of the next transfer is over.
static bool is_soft(const Footsteps* steps, int leg, bool was_soft, double firm) {
  if (steps->phase == PHASE_SWING) return leg != steps->stance;
  return was_soft && steps->time < firm * steps->gait.transfer * steps->gait.step_time;
}

static void follow_ground(Walker* walker, const Senses* senses, double period) {
  Footsteps* steps = &walker->steps;
  if (steps->phase == PHASE_SWING) forget_and_level(walker, senses->attitude, period);
  for (int leg = 0; leg < LEGS; leg++) {
    WalkerLeg* own = &walker->legs[leg];
    const bool soft_leg = is_soft(steps, leg, own->soft_leg, steps->gait.leg_firm);
    const bool soft_ankle = is_soft(steps, leg, own->soft_ankle, steps->gait.ankle_firm);
    if (own->soft_leg && !soft_leg) find_place(walker, senses, leg);
    if (own->soft_ankle && !soft_ankle) find_slope(walker, senses, leg);
    own->soft_leg = soft_leg;
    own->soft_ankle = soft_ankle;
    fit_ground(own, &steps->feet[leg], scheduled_spring(walker, leg * LEG_JOINTS + Y5), period);
  }
}

//---------------------------------- Commands ------------------------------------------------------

// The plan's own shape gives the torques. They are those of the cycle before, as the joints lag
// too.
static void expect_torques(Walker* walker, const Footing* footing, int leg, const LegShape* shape,
                           double period) {
  LegShape* past = walker->legs[leg].shapes;
  Vec3 accelerations[LEG_MASSES] = {0};

  // A foot that is cut short cannot leave as fast as planned, so braking it would push it back in.
  const bool swinging = footing->loads[leg] == 0 && walker->steps.cut_at == 0;
  if (swinging) leg_accelerations(accelerations, shape, past, period);
  const Vec3 force = vec_scale(pendulum_ground_force(&walker->pendulum), footing->loads[leg]);
  leg_torques(walker->torques + (ptrdiff_t)leg * LEG_JOINTS, shape, accelerations, force,
              vec_add(footing->pressures[leg], walker->pendulum.press));
  past[1] = past[0];
  past[0] = *shape;
}

static void aim_leg(Walker* walker, const Footing* footing, const Pose* trunk, int leg,
                    const Attitude* attitude) {
  const Gait* gait = &walker->steps.gait;
  const Ground* ground = &walker->legs[leg].ground;
  const double load = footing->loads[leg];
  const double gain = walker->feedback * load;
  Pose foot = footing->feet[leg];
  foot.position.z += ground->height;
  if (walker->steps.phase == PHASE_SWING && leg != walker->steps.stance) {
    const double share = fmin(footsteps_progress(&walker->steps) / CLEAR_TO, 1);
    foot.yaw += leg_side(leg) * TOE_OUT * (1 - cos(2 * PI * share)) / 2;
  }
  foot.pitch += ground->pitch + gain * (gait->pitch_gain * attitude->pitch +
                                        gait->pitch_rate_gain * attitude->rate.y);
  foot.roll = ground->roll +
              gain * (gait->roll_gain * attitude->roll + gait->roll_rate_gain * attitude->rate.x);

  // The hip that carries the robot alone sags through its gear and backlash.
  double* angles = walker->angles + (ptrdiff_t)leg * LEG_JOINTS;
  leg_angles(angles, leg, trunk, &foot);
  angles[X2] += leg_side(leg) * gait->hip_roll * fmax(0, 2 * load - 1);
}

void walker_update(Walker* walker, const Senses* senses, double height, double period) {
  Footsteps* steps = &walker->steps;
  if (!walker_at_rest(walker)) hold_heading(walker, senses->attitude, period);
  keep_balance(walker, senses, height, period);
  watch_swing(walker, senses, period);
  pendulum_advance(&walker->pendulum, steps, height, period);
  footsteps_advance(steps, steps->pace * period);
  follow_ground(walker, senses, period);
  schedule_springs(walker);

  // On two flat feet the tilt's feedback only rocks the robot.
  walker->feedback =
      limit(walker->feedback + (under_way(steps) ? period : -period) / FEEDBACK_TIME, 0, 1);

  const Footing footing = footsteps_footing(steps);
  const Pose trunk = pendulum_trunk(&walker->pendulum, &footing, height);
  const Vec3 acceleration = walker->pendulum.acceleration;
  walker->acceleration = turned(-trunk.yaw, acceleration.x, acceleration.y);
  for (int leg = 0; leg < LEGS; leg++) {
    double planned[LEG_JOINTS];
    Pose foot = footing.feet[leg];
    leg_angles(planned, leg, &trunk, &foot);
    const LegShape shape = leg_shape(leg, &trunk, planned);
    expect_torques(walker, &footing, leg, &shape, period);
    aim_leg(walker, &footing, &trunk, leg, senses->attitude);
  }
}
