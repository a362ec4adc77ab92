// The trunk's roll and pitch from the IMU, by a complementary filter, and its yaw from the
// gyroscope alone.
#ifndef JCBSIM_CONTROLLERS_BIPED_ATTITUDE_H_
#define JCBSIM_CONTROLLERS_BIPED_ATTITUDE_H_

#include <stdint.h>

#include "controllers/common/maths.h"

enum { IMU_WORDS = 6 };

typedef struct {
  Vec3 up;     // unit vector in the trunk's frame; zero before the first sample
  Vec3 rate;   // rad/s
  Vec3 force;  // m/s², as the accelerometer reads it
  double roll, pitch, tilt;
  double age;  // s since the first sample
  double yaw;  // since power-up; it does not wrap
} Attitude;

// Takes the IMU's words, `elapsed` seconds after the last ones. `acceleration` is what the
// trunk is meant to be doing, which is then not taken for a tilt.
void attitude_update(Attitude* attitude, const int16_t words[IMU_WORDS], Vec3 acceleration,
                     double elapsed);

// For a cycle without a sample: the trunk is taken to do what it is meant to.
void attitude_coast(Attitude* attitude, Vec3 acceleration);

// Without an IMU: the trunk is taken to be upright and still, and the filter starts afresh.
void attitude_forget(Attitude* attitude);

#endif  // JCBSIM_CONTROLLERS_BIPED_ATTITUDE_H_
