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

static double share_of_limit(Vec6 speed) {
  for (int i = 0; i < ARM_JOINTS; i++) speed.at[i] /= ur5e_drives[i].speed_limit;
  return vec6_peak(speed);
}

static Vec6 within_pace(Vec6 speed, const Course* plan, double least) {
  const double most = limit(share_of_limit(plan->speed) + PACE_MARGIN, least, HIGHEST_PACE);
  return vec6_scale(speed, most / fmax(share_of_limit(speed), most));
}

static Vec6 within(Vec6 v, double most) {
  return vec6_scale(v, most / fmax(vec6_peak(v), most));
}

Vec6 governed_acceleration(Vec6 wanted, Vec6 speed, const Course* plan) {
  const Vec6 soon = within_pace(vec6_step(speed, wanted, APPROACH_TIME), plan, FREE_PACE);
  return within(vec6_scale(vec6_sub(soon, speed), 1 / APPROACH_TIME), MOST_ACCELERATION);
}

Vec6 governed_speed(Vec6 wanted, Vec6 speed, const Course* plan) {
  return vec6_add(speed,
                  within(vec6_sub(within_pace(wanted, plan, 0), speed), MOST_SLEW * ARM_PERIOD));
}

// The servo takes out the friction, so what the gear does not take accelerates the rotor.
Vec6 governed_torque(Vec6 wanted, const Senses* senses) {
  for (int i = 0; i < ARM_JOINTS; i++) {
    const ArmDrive* drive = &ur5e_drives[i];
    const double gain = drive->rotor_inertia / ROTOR_TIME;
    const double stopping = senses->torque.at[i] - gain * senses->speed.at[i];
    const double reach = gain * ROTOR_PACE * drive->speed_limit;
    wanted.at[i] = limit(wanted.at[i], stopping - reach, stopping + reach);
  }
  return wanted;
}
