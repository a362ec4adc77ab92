#include "controllers/biped/attitude.h"

#include <stdbool.h>

static const double ACCEL_RANGE = 4 * GRAVITY;
static const double GYRO_RANGE = 8;    // rad/s
static const double TRUST_TIME = 3.0;  // s for the accelerometer to overrule the gyroscope

static double read_word(const uint8_t* bytes, double range) {
  return (int16_t)(bytes[0] | bytes[1] << 8) * range / 32768;
}

static Vec3 read_vector(const uint8_t* bytes, double range) {
  return (Vec3){read_word(bytes, range), read_word(bytes + 2, range), read_word(bytes + 4, range)};
}

void attitude_update(Attitude* attitude, const uint8_t registers[IMU_BYTES], Vec3 acceleration,
                     double elapsed) {
  const Vec3 felt =
      vec_scale(vec_sub(read_vector(registers, ACCEL_RANGE), acceleration), 1 / GRAVITY);
  Vec3 up = attitude->up;
  attitude->rate = read_vector(registers + 6, GYRO_RANGE);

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
