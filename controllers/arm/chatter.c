// The gains minimise the force's response to disturbances in a linear model of shoulder, elbow and
// first wrist, with their gears, servos and delays. It was taken 0.26 to 0.74 m from the base's
// axis at two heights: sliding both ways at μ = 0.5 on slopes of ±6°, stuck, and free. They work as
// a set, so one cannot be tuned alone. Only the built-in UR5e gets their torque: on a described arm
// it amplifies the sensors' noise at best, and shakes the arm at worst.
#include "controllers/arm/chatter.h"

static const double QUICK = 0.004, SLOW = 0.014;  // s, of the high-passes

// A gain is base + slope·coupling. The coupling is how far the gears let the tip move across the
// normal, over how far along it, under a normal force. It grows as the arm folds.
typedef struct {
  double base, slope;
} Gain;

// Motor torque over the high-passed torque of the gear, of the force, and of the normal force.
typedef struct {
  double gear;
  Gain quick_force, slow_force, quick_normal, slow_normal;
  double
      wedged_normal;  // adds to `quick_normal` as the tool wedges; found by trial, not by the model
} JointGains;

enum { LARGE_JOINTS = 3 };
static const JointGains LARGE_JOINT = {.gear = -3.89,
                                       .quick_force = {-1.3, 4.26},
                                       .slow_force = {-3.13, -0.22},
                                       .wedged_normal = 0.75};
static const JointGains WRIST_JOINT = {.gear = -1.58,
                                       .slow_force = {0.94, -2.47},
                                       .quick_normal = {0.38, 1.19},
                                       .slow_normal = {-1.12, 2.39}};

// The damping lets the force loop be faster, but less so for each N/m of the arm's own stiffness.
static const Gain ADDED_GAIN = {2, -0.41};
static const double GAIN_BY_STIFFNESS = -1.07e-5;

// A described arm has no damping, but needs some of that speed against its joints' friction.
static const double UNDAMPED_SHARE = 0.5;

// The model's folded end. Beyond it the gains stay as they are there.
static const double MOST_COUPLING = 1.5, STIFFEST_ARM = 1.7e5;

// The force is not used up to this stiffness in N/m, and counts half if it is so many s late.
static const double CALM_STIFFNESS = 1.5e4, HALVING_DELAY = 0.015;

void chatter_begin(Chatter* chatter, const Senses* senses) {
  *chatter = (Chatter){
      .quick_wrench = senses->wrench, .slow_wrench = senses->wrench, .gear_torque = senses->torque};
}

static double gain_at(Gain gain, double coupling) {
  return gain.base + gain.slope * coupling;
}

static Vec6 high_pass(Vec6* low, Vec6 input, double time) {
  *low = vec6_towards(*low, input, ARM_PERIOD / (ARM_PERIOD + time));
  return vec6_sub(input, *low);
}

void chatter_update(Chatter* chatter, Vec3 normal, double compliance, double wedging,
                    const Senses* senses) {
  const Posture* posture = &senses->posture;
  const Vec3 deflection = posture_deflection(posture, normal);
  const double along = fmax(vec_dot(deflection, normal), 1e-9);
  const double coupling = fmin(vec_length(vec_cross(deflection, normal)) / along, MOST_COUPLING);
  const double share = fmax(1 - compliance * CALM_STIFFNESS / arm.scale.compliance, 0) /
                       (1 + senses->wrist.delay / HALVING_DELAY);
  chatter->added_gain =
      share * (gain_at(ADDED_GAIN, coupling) +
               GAIN_BY_STIFFNESS * fmin(arm.scale.compliance / along, STIFFEST_ARM));
  if (arm.has_flange) {
    chatter->added_gain *= UNDAMPED_SHARE;
    return;
  }

  chatter->gear_torque =
      vecn_towards(chatter->gear_torque, senses->torque, ARM_PERIOD / (ARM_PERIOD + QUICK));
  const VecN gear = vecn_sub(senses->torque, chatter->gear_torque);
  const Vec3 quick = vec6_linear(high_pass(&chatter->quick_wrench, senses->wrench, QUICK));
  const Vec3 slow = vec6_linear(high_pass(&chatter->slow_wrench, senses->wrench, SLOW));
  for (int i = 0; i < arm.count; i++) {
    const JointGains* gains = i < LARGE_JOINTS ? &LARGE_JOINT : &WRIST_JOINT;
    const Vec3 lever = posture_lever(posture, i);
    const double by_force = gain_at(gains->quick_force, coupling) * vec_dot(quick, lever) +
                            gain_at(gains->slow_force, coupling) * vec_dot(slow, lever);
    const double quick_normal =
        gain_at(gains->quick_normal, coupling) + gains->wedged_normal * wedging;
    const double by_normal = quick_normal * vec_dot(quick, normal) +
                             gain_at(gains->slow_normal, coupling) * vec_dot(slow, normal);
    chatter->torque.at[i] =
        gains->gear * gear.at[i] + share * (by_force + by_normal * vec_dot(lever, normal));
  }
}
