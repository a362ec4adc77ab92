#include "controllers/arm/protection.h"

enum { LIVELY_CYCLES = 50, FROZEN_CYCLES = 5 };

static const double WRENCH_FILTER = 0.004;  // s
static const double RESIDUAL_FILTER = 0.02;
static const double RANGE_MARGIN = 0.02;    // rad
static const double YIELDING_SPEED = 0.92;  // of a joint's limit

Thresholds default_thresholds(void) {
  return (Thresholds){.force = 45 * arm.scale.force,
                      .torque = 9 * arm.scale.torque,
                      .collision = 0.2,
                      .error = 0.1,
                      .speed = arm.scale.length};
}

static bool exceeds(double value, double most) {
  return most > 0 && fabs(value) > most;
}

// A payload uses up some of the sensor's range, so it may saturate below the limit.
static bool overloaded(const Protection* protection, const Senses* senses) {
  const Thresholds* limits = &protection->limits;
  return (limits->force > 0 && senses->wrist.blind) ||
         exceeds(vec_length(vec6_linear(protection->wrench)), limits->force) ||
         exceeds(vec_length(vec6_angular(protection->wrench)), limits->torque);
}

// Noise changes every reading. One without noise comes to rest by fits and starts, and not at once.
static bool wrist_is_frozen(Protection* protection, const Senses* senses) {
  if (vec6_peak(vec6_sub(senses->reading, protection->reading)) > 0) {
    if (protection->frozen) protection->lively = protection->frozen = 0;
    if (protection->lively < LIVELY_CYCLES) protection->lively++;
  } else if (protection->frozen < FROZEN_CYCLES) {
    protection->frozen++;
  }
  protection->reading = senses->reading;
  return protection->lively == LIVELY_CYCLES && protection->frozen == FROZEN_CYCLES;
}

// What the gears give beyond what the links' motion and the wrench on the tool account for.
static VecN unexplained_torque(const Senses* senses) {
  return vecn_add(senses_load(senses), posture_load(&senses->posture, senses->wrench));
}

static double tip_speed(const Senses* senses, VecN speed) {
  return vec_length(vec6_linear(posture_twist(&senses->posture, speed)));
}

// A yielding arm has no plan to keep it from a joint's end, so it stops while it still can.
static Fault check_yielding(const Protection* protection, const Course* plan,
                            const Senses* senses) {
  const double beyond_plan = tip_speed(senses, senses->speed) - tip_speed(senses, plan->speed);
  if (exceeds(fmax(beyond_plan, 0), protection->limits.speed)) return FAULT_SPEED;
  for (int i = 0; i < arm.count; i++) {
    const ArmDrive* drive = &arm.drives[i];
    const double speed = senses->speed.at[i];
    const double unit = arm.unit.at[i];
    const double stop =
        senses->position.at[i] + 0.75 * speed * fabs(speed) / (ACCELERATION_LIMIT * unit);
    const double room = speed > 0 ? drive->max - stop : stop - drive->min;
    if (exceeds(speed, YIELDING_SPEED * drive->speed_limit)) return FAULT_SPEED;
    if (fabs(speed) > 0.02 * unit && room < RANGE_MARGIN * unit) return FAULT_RANGE;
  }
  return FAULT_NONE;
}

Fault protection_check(Protection* protection, const Control* control, const Motion* motion,
                       const Senses* senses) {
  const Thresholds* limits = &protection->limits;
  protection->wrench = vec6_towards(protection->wrench, senses->wrench, ARM_PERIOD / WRENCH_FILTER);
  protection->residual =
      vecn_towards(protection->residual, unexplained_torque(senses), ARM_PERIOD / RESIDUAL_FILTER);
  if (wrist_is_frozen(protection, senses)) return FAULT_WRIST;
  if (overloaded(protection, senses)) return FAULT_FORCE;

  const VecN aim = control->law == LAW_TRACKER ? motion->now.position : control->command.position;
  for (int i = 0; i < arm.count; i++) {
    if (exceeds(protection->residual.at[i], limits->collision * arm.drives[i].torque_limit)) {
      return FAULT_COLLISION;
    }
    if (exceeds(senses->position.at[i] - aim.at[i], limits->error * arm.unit.at[i])) {
      return FAULT_TRACKING;
    }
  }
  return law_yields(control->law) ? check_yielding(protection, &motion->now, senses) : FAULT_NONE;
}

const char* protection_reason(Fault fault) {
  static const char* const reasons[] = {[FAULT_FORCE] = "too much force on the tool",
                                        [FAULT_COLLISION] = "collision",
                                        [FAULT_TRACKING] = "a joint does not follow",
                                        [FAULT_WRIST] = "the wrist sensor is frozen",
                                        [FAULT_SPEED] = "too fast",
                                        [FAULT_RANGE] = "a joint nears the end of its range"};
  return reasons[fault];
}
