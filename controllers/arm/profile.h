// Time laws: how a path's parameter goes from 0 to 1, from rest to rest.
#ifndef JCBSIM_CONTROLLERS_ARM_PROFILE_H_
#define JCBSIM_CONTROLLERS_ARM_PROFILE_H_

#include "controllers/arm/quintic.h"

typedef enum {
  PROFILE_QUINTIC,
  PROFILE_CUBIC,
  PROFILE_TRAPEZOID,
  PROFILE_S_CURVE,
  PROFILE_OPTIMAL,  // see timing.h
} ProfileKind;

#define PROFILE_SEGMENTS 200

// Of the parameter. The trapezoid and the cubic step their acceleration, so they have no jerk
// limit.
typedef struct {
  double speed, acceleration, jerk;
} Limits;

// Three copies of a profile, half a period apart, whose vibrations at that period cancel (ZVD).
typedef struct {
  double delay;  // between two copies; 0 for no shaping
  double decay;  // of the vibration in that time
} Shaper;

typedef struct {
  ProfileKind kind;
  double duration;  // unshaped
  double ramp;      // the time from rest to the top speed
  double rise;      // the time from no acceleration to the greatest
  Shaper shaper;
  float speeds[PROFILE_SEGMENTS + 1];  // optimal: at equal steps of the parameter
} Profile;

// The fastest profile of this kind within the limits, slowed to `duration` if that is longer.
void profile_plan(Profile* profile, ProfileKind kind, Limits limits, double duration);

// The profile whose acceleration is constant between the given speeds, averaged over the last
// `rise` seconds. Each step in its acceleration becomes a ramp, and it lasts that much longer.
void profile_from_speeds(Profile* profile, const double speeds[PROFILE_SEGMENTS + 1], double rise);

// A frequency of 0 gives no shaping.
Shaper shaper_for(double frequency, double damping_ratio);

// These include the shaper. Before and after its time a profile is at rest.
double profile_duration(const Profile* profile);
Sample profile_at(const Profile* profile, double time);

#endif  // JCBSIM_CONTROLLERS_ARM_PROFILE_H_
