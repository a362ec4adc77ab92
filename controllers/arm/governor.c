#include "controllers/arm/governor.h"

// Shares of the joints' speed limits.
static const double FREE_PACE = 0.5;
static const double PACE_MARGIN = 0.2;
static const double HIGHEST_PACE = 0.85;
static const double ROTOR_PACE = 0.96;

static const double APPROACH_TIME = 0.05;    // s in which the joints near their highest speed
static const double ROTOR_TIME = 0.012;      // s, the same for a rotor
static const double MOST_ACCELERATION = 30;  // rad/s²
static const double MOST_SLEW = 5;           // rad/s², where no torque is fed forward for it

static double share_of_limit(VecN speed) {
  double share = 0;
  for (int i = 0; i < arm.count; i++) {
    const double own = fabs(speed.at[i] / arm.drives[i].speed_limit);
    if (own > share) share = own;
  }
  return share;
}

static VecN within_pace(VecN speed, const Course* plan, double least) {
  const double most = limit(share_of_limit(plan->speed) + PACE_MARGIN, least, HIGHEST_PACE);
  return vecn_scale(speed, most / fmax(share_of_limit(speed), most));
}

static VecN within(VecN v, double most) {
  return vecn_scale(v, most / fmax(joints_peak(v), most));
}

VecN governed_acceleration(VecN wanted, VecN speed, const Course* plan) {
  const VecN soon = within_pace(vecn_step(speed, wanted, APPROACH_TIME), plan, FREE_PACE);
  return within(vecn_scale(vecn_sub(soon, speed), 1 / APPROACH_TIME),
                MOST_ACCELERATION * arm.scale.acceleration);
}

VecN governed_speed(VecN wanted, VecN speed, const Course* plan) {
  return vecn_add(speed,
                  within(vecn_sub(within_pace(wanted, plan, 0), speed), MOST_SLEW * ARM_PERIOD));
}

// The servo takes out the friction, so what the gear does not take accelerates the rotor.
VecN governed_torque(VecN wanted, const Senses* senses) {
  for (int i = 0; i < arm.count; i++) {
    const ArmDrive* drive = &arm.drives[i];
    const double gain = drive->rotor_inertia / ROTOR_TIME;
    const double stopping = senses->torque.at[i] - gain * senses->speed.at[i];
    const double reach = gain * ROTOR_PACE * drive->speed_limit;
    wanted.at[i] = limit(wanted.at[i], stopping - reach, stopping + reach);
  }
  return wanted;
}
