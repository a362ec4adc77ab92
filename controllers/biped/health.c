#include "controllers/biped/health.h"

#include "controllers/common/maths.h"

enum { OVERLOAD_CYCLES = 2, BIASED_SWINGS = 2, FROZEN_CYCLES = 16 };

static const double BEYOND_LIMIT = 0.3;   // rad; the stops are 0.1 beyond the limits
static const double OVERLOAD = 9;         // N·m; a load cell at the end of its scale reads more
static const double RECOVERY_TIME = 0.1;  // s; no less than a JCB's, when it turns rigid
static const double CLOSING_SPEED = 0.3;  // rad/s
static const double MOST_STRAY = 0.005;   // rad·s

// N·m. The model of the leg is least exact at the hip, which swings the most mass.
static const double MOST_BIAS[LEG_JOINTS] = {[Y3] = 0.25, [Y4] = 0.2, [Y5] = 0.15, [X6] = 0.15};

bool health_angle_possible(int leg_joint, double angle) {
  return fabs(angle - robot_limit(leg_joint, angle)) < BEYOND_LIMIT;
}

static double extra_torque(const LinkAxis* axis) {
  return axis->measured.torque - axis->command.torque;
}

// One swing may have scuffed the ground, so it takes two. A bias that grows ends up as a false
// obstacle, so a swing that is obstructed can be the second, though not the first.
static void watch_torque(Health* health, const Exchange* exchange) {
  const LinkAxis* axis = exchange->axis;
  health->overloads =
      fabs(axis->measured.torque) > OVERLOAD && !exchange->strained ? health->overloads + 1 : 0;
  if (exchange->in_the_air) {
    health->sum += exchange->residual;
    health->whipped = axis->ks == JCB_RIGID;
    health->samples++;
  } else if (health->samples) {
    health->bias =
        exchange->obstructed && !health->biased_swings ? 0 : health->sum / health->samples;
    const double most = MOST_BIAS[exchange->leg_joint] * (health->whipped ? 2 : 1);
    health->biased_swings = fabs(health->bias) > most ? health->biased_swings + 1 : 0;
    health->sum = health->samples = 0;
  }
  if (health->overloads >= OVERLOAD_CYCLES || health->biased_swings >= BIASED_SWINGS) {
    health->bad_torque = true;
  }
}

// How far the joint may be from its command. On a position board Ks only scales the gains.
static double allowance(Health* health, const Exchange* exchange, double period) {
  const LinkAxis* axis = exchange->axis;
  const double ks = fmax(axis->ks, 0.01);
  if (exchange->leg_joint < Y3) return exchange->tolerance * (double)JCB_RIGID / ks;

  const bool rigid = axis->ks == JCB_RIGID;
  const double stiffness = ks * axis->config.stiffness_unit / 256;
  const double damping = axis->damping * (double)axis->config.damping_unit / 1024;
  health->give *= exp(-period / fmax(RECOVERY_TIME, rigid ? 0 : damping / stiffness));
  if (!rigid) health->give = fmax(health->give, fabs(extra_torque(axis)) / stiffness);
  return exchange->tolerance + health->give;
}

// An ankle rolls so little that a potentiometer frozen in mid-range is never far from the truth.
static void watch_stillness(Health* health, double position, double goal, double allowed) {
  if (position != health->position || !health->still_cycles) {
    health->still_cycles = 0;
    health->lowest = health->highest = goal;
  }
  health->still_cycles += health->still_cycles < FROZEN_CYCLES;
  health->lowest = fmin(health->lowest, goal);
  health->highest = fmax(health->highest, goal);
  if (health->still_cycles == FROZEN_CYCLES && health->highest - health->lowest > allowed) {
    health->astray = true;
  }
}

// A joint that only lags is on its way, and is left alone.
static void watch_motion(Health* health, const Exchange* exchange, double period) {
  const LinkAxis* axis = exchange->axis;
  const double position = axis->measured.position;
  const double goal =
      limit(axis->command.position, ldexp(axis->config.position_min, -JCB_POSITION_BITS),
            ldexp(axis->config.position_max, -JCB_POSITION_BITS));
  const double allowed = allowance(health, exchange, period);
  const double excess = fabs(goal - position) - allowed;
  const double closing = copysign(1, goal - position) * (position - health->position) / period;
  watch_stillness(health, position, goal, allowed);
  health->position = position;
  if (excess <= 0) {
    health->stray = 0;
  } else if (closing < CLOSING_SPEED) {
    health->stray += excess * period;
  }
  if (health->stray > MOST_STRAY) health->astray = true;
}

void health_update(Health* health, const Exchange* exchange, double period) {
  if (!health_angle_possible(exchange->leg_joint, exchange->axis->measured.position)) {
    health->bad_angle = true;
  }
  if (exchange->leg_joint >= Y3) watch_torque(health, exchange);
  if (!health->bad_angle) watch_motion(health, exchange, period);
}
