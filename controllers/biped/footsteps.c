#include "controllers/biped/footsteps.h"

// Ahead of the ankle, at rest. The weight then keeps the screws on one side of their backlash.
static const double BALANCE_POINT = 0.019;

// Leaving the rest and coming to it take this long. The weight moves in the half next to the swing,
// and the trunk has the other half to gather or lose speed.
static const double REST_TRANSFER = 0.8;

static const double TOE_IN = 0.05;  // rad, the most that a step turns towards the other foot
static const double HEEL = 0.07;    // m behind the ankle

// In a longer step than this the screws are too slow to keep the sole level, and the heel scuffs.
// So the toe hangs at the top of the swing, which leaves them less far to go.
static const double EASY_STEP = 0.14;  // m
static const double HANG = 4;          // rad for each m of lift, in the longest step

// A step that catches a push, in m. The soles of an ordinary step are 20 mm apart.
static const double LONGEST_CATCH = 0.22;
static const double WIDEST_CATCH = 0.23;
static const double NARROWING = 0.005;
static const double UNTIDY = 0.02;  // a last step that is moved this far is followed by another

void footsteps_init(Footsteps* steps) {
  *steps = (Footsteps){.phase = PHASE_REST, .pace = 1};
  for (int leg = 0; leg < LEGS; leg++) {
    steps->feet[leg].position = (Vec3){0, leg_side(leg) * HIP_SPACING / 2, ANKLE_HEIGHT};
  }
}

static void enter(Footsteps* steps, Phase phase, double duration) {
  steps->time = fmax(0, steps->time - steps->duration);
  steps->phase = phase;
  steps->duration = duration;
  steps->cut_at = steps->spread = 0;
}

// A foot may go far to its own side and turn far that way, but hardly towards the other.
static void choose_goal(Footsteps* steps) {
  Order* order = &steps->order;
  const Pose* stance = &steps->feet[steps->stance];
  const double out = -leg_side(steps->stance);
  const double time = order->steps ? steps->gait.step_time : 0;
  if (order->turn != 0 && order->steps) {
    order->heading = limit(order->heading + order->turn * time, stance->yaw - 2 * SHARPEST_TURN,
                           stance->yaw + 2 * SHARPEST_TURN);
  }
  const double error = order->heading - stance->yaw;
  const double turn = out * limit(out * error, -TOE_IN, SHARPEST_TURN);
  const double length = limit(order->speed * time, -LONGEST_STEP, LONGEST_STEP);
  const double side = limit(2 * out * order->side * time, 0, WIDEST_SIDE_STEP);
  const double width = HIP_SPACING + side + HEEL * fabs(turn);
  const Vec3 stride = turned(stance->yaw + turn / 2, length, out * width);
  steps->goal = (Pose){.position = vec_add(stance->position, stride), .yaw = stance->yaw + turn};
  steps->hang = HANG * steps->gait.lift * fmax(0, length - EASY_STEP) / (LONGEST_STEP - EASY_STEP);
  steps->shift = (Vec3){0};
  steps->last = !order->steps && fabs(error) <= TOE_IN;
  if (order->steps > 0) order->steps--;
}

void footsteps_start(Footsteps* steps, const Gait* gait) {
  const Order* order = &steps->order;
  const double turn = order->heading - steps->feet[LEFT].yaw + order->turn;
  const double leftwards = order->side != 0 ? order->side : turn + TOE_IN;
  steps->wanted = gait;
  steps->gait = *gait;
  steps->stance = leftwards > 0 ? RIGHT : LEFT;
  steps->count = 0;
  steps->time = 0;
  enter(steps, PHASE_TRANSFER, REST_TRANSFER);
  choose_goal(steps);
}

void footsteps_stop(Footsteps* steps) {
  const double yaw = steps->phase == PHASE_REST ? steps->feet[LEFT].yaw : steps->goal.yaw;
  steps->order = (Order){.heading = limit(steps->order.heading, yaw - TOE_IN, yaw + TOE_IN)};
}

void footsteps_shift_goal(Footsteps* steps, Vec3 shift) {
  const Pose* stance = &steps->feet[steps->stance];
  const double out = -leg_side(steps->stance);
  const Vec3 span = vec_sub(steps->goal.position, stance->position);
  const Vec3 ordered = vec_sub(turned(-stance->yaw, span.x, span.y), steps->shift);
  const double width = out * ordered.y;
  shift.x = limit(shift.x, fmin(0, -LONGEST_CATCH - ordered.x), fmax(0, LONGEST_CATCH - ordered.x));
  shift.y = out * limit(out * shift.y, -NARROWING, fmax(0, WIDEST_CATCH - width));
  const Vec3 change = vec_sub(shift, steps->shift);
  steps->goal.position = vec_add(steps->goal.position, turned(stance->yaw, change.x, change.y));
  steps->shift = shift;
}

void footsteps_cut_short(Footsteps* steps, Vec3 place) {
  const int leg = !steps->stance;
  steps->goal = steps->feet[leg] = footsteps_footing(steps).feet[leg];
  steps->goal.position = place;
  steps->goal.position.z = steps->feet[leg].position.z = ANKLE_HEIGHT;
  steps->shift = (Vec3){0};
  steps->spread = steps->hang = steps->goal.pitch = steps->feet[leg].pitch = 0;
  steps->cut_at = footsteps_progress(steps);
  steps->last = true;
  footsteps_stop(steps);
}

static void land(Footsteps* steps) {
  steps->stance = !steps->stance;
  steps->feet[steps->stance] = steps->goal;
  steps->count++;
  steps->gait = *steps->wanted;
  if (steps->last && hypot(steps->shift.x, steps->shift.y) < UNTIDY) {
    enter(steps, PHASE_SETTLE, REST_TRANSFER);
  } else {
    enter(steps, PHASE_TRANSFER, steps->gait.transfer * steps->gait.step_time);
    choose_goal(steps);
  }
}

void footsteps_advance(Footsteps* steps, double time) {
  if (steps->phase == PHASE_REST) return;
  steps->time += time;
  if (steps->time < steps->duration) return;
  if (steps->phase == PHASE_TRANSFER) {
    enter(steps, PHASE_SWING, (1 - steps->gait.transfer) * steps->gait.step_time);
  } else if (steps->phase == PHASE_SWING) {
    land(steps);
  } else {
    enter(steps, PHASE_REST, 0);
  }
}

double footsteps_progress(const Footsteps* steps) {
  return steps->phase == PHASE_REST ? 1 : steps->time / steps->duration;
}

// Along half a cosine, which is gentler on the ankle's screws than any curve that starts smoothly.
// A foot that is cut short leaves at once, since it is pressing on something.
static void swing(Footing* footing, const Footsteps* steps) {
  const Gait* gait = &steps->gait;
  const double progress = footsteps_progress(steps);
  Pose* foot = &footing->feet[!steps->stance];
  const Vec3 stride = vec_sub(steps->goal.position, foot->position);
  double share = 0;
  if (steps->cut_at > 0) {
    share = 1 - pow((1 - progress) / (1 - steps->cut_at), 3);
  } else {
    const double moving = 1 - gait->hover;
    const double angle = PI * fmin(progress / moving, 1);
    const double rate = angle < PI ? PI / (moving * steps->duration) : 0;
    share = (1 - cos(angle)) / 2;
    footing->swing_acceleration = vec_scale(stride, rate * rate * cos(angle) / 2);
  }
  foot->position = vec_add(foot->position, vec_scale(stride, share));
  const double up = fmin(progress / gait->apex, (1 - progress) / (1 - gait->apex));
  foot->position.z += gait->lift * (1 - cos(PI * up)) / 2;
  foot->pitch = steps->hang * (1 - cos(PI * up)) / 2;
  const double out = -leg_side(steps->stance) * steps->spread * smooth_step(2 * up);
  foot->position = vec_add(foot->position, turned(foot->yaw, 0, out));
  foot->yaw += share * (steps->goal.yaw - foot->yaw);
}

Footing footsteps_footing(const Footsteps* steps) {
  const Gait* gait = &steps->gait;
  const double progress = footsteps_progress(steps);
  Footing footing = {.feet = {steps->feet[LEFT], steps->feet[RIGHT]}};
  double load = 1;     // of the stance foot
  double walking = 1;  // 0 at rest
  if (steps->phase == PHASE_SWING) {
    swing(&footing, steps);
  } else if (steps->phase != PHASE_TRANSFER) {
    walking = fmax(0, 1 - 2 * progress);
    load = (1 - walking * walking) / 2;
  } else if (steps->count == 0) {
    walking = fmax(0, 2 * progress - 1);
    load = (1 + walking) / 2;
  } else {
    load = progress;
  }
  for (int leg = 0; leg < LEGS; leg++) {
    const Pose* foot = &footing.feet[leg];
    const double ahead = BALANCE_POINT + walking * (gait->zmp_ahead - BALANCE_POINT);
    const double left = -leg_side(leg) * walking * gait->zmp_inside;
    footing.loads[leg] = leg == steps->stance ? load : 1 - load;
    footing.pressures[leg] = vec_add(foot->position, turned(foot->yaw, ahead, left));
    footing.pressures[leg].z -= ANKLE_HEIGHT;
  }
  return footing;
}
