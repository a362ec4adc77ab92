#include "controllers/biped/attitude.h"

#include <stdbool.h>

static const double ACCEL_RANGE = 4 * GRAVITY;
static const double GYRO_RANGE = 8;    // rad/s
static const double TRUST_TIME = 3.0;  // s for the accelerometer to overrule the gyroscope

static Vec3 read_vector(const int16_t* words, double range) {
  return vec_scale((Vec3){words[0], words[1], words[2]}, range / 32768);
}

void attitude_forget(Attitude* attitude) {
  *attitude = (Attitude){.force = {0, 0, GRAVITY}, .yaw = attitude->yaw};
}

void attitude_coast(Attitude* attitude, Vec3 acceleration) {
  attitude->force = vec_add(vec_scale(attitude->up, GRAVITY), acceleration);
}

void attitude_update(Attitude* attitude, const int16_t words[IMU_WORDS], Vec3 acceleration,
                     double elapsed) {
  attitude->force = read_vector(words, ACCEL_RANGE);
  const Vec3 felt = vec_scale(vec_sub(attitude->force, acceleration), 1 / GRAVITY);
  Vec3 up = attitude->up;
  attitude->rate = read_vector(words + 3, GYRO_RANGE);

  // The first sample counts only if it looks like gravity: the robot may still be dropping.
  if (vec_dot(up, up) == 0) {
    const bool at_rest = fabs(vec_dot(felt, felt) - 1) < 0.1;
    if (!at_rest) return;
    up = felt;
  }
  attitude->age += elapsed;
  up = vec_sub(up, vec_scale(vec_cross(attitude->rate, up), elapsed));
  up = vec_add(up, vec_scale(felt, elapsed / fmin(attitude->age, TRUST_TIME)));
  up = vec_scale(up, 1 / sqrt(vec_dot(up, up)));
  attitude->up = up;
  attitude->yaw += vec_dot(attitude->rate, up) * elapsed;
  attitude->roll = atan2(up.y, up.z);
  attitude->pitch = atan2(-up.x, hypot(up.y, up.z));
  attitude->tilt = acos(limit(up.z, -1, 1));
}
