#include "jcb/ankle.h"

void ankle_travel(Q24 travel[2], Q24 pitch, Q24 roll, const JcbConfig* config) {
  const Q24 back = config->screw_back * 256;
  const Q24 length = config->screw_length * 256;
  Q28 sin_pitch = 0;
  Q28 cos_pitch = 0;
  Q28 sin_roll = 0;
  Q28 cos_roll = 0;
  fixed_sin_cos(&sin_pitch, &cos_pitch, pitch);
  fixed_sin_cos(&sin_roll, &cos_roll, roll);

  // From each screw's anchor on the shank to its anchor on the turned foot.
  for (uint8_t screw = 0; screw < 2; screw++) {
    const Q24 side = config->screw_side * (screw == 0 ? 256 : -256);
    const Q24 lift = fixed_mul(side, sin_roll, 28);
    const int64_t x = back - fixed_mul(back, cos_pitch, 28) + fixed_mul(lift, sin_pitch, 28);
    const int64_t y = fixed_mul(side, cos_roll, 28) - side;
    const int64_t z = fixed_mul(back, sin_pitch, 28) + fixed_mul(lift, cos_pitch, 28) - length;
    travel[screw] = (Q24)fixed_sqrt((uint64_t)(x * x + y * y + z * z)) - length;
  }
}

void ankle_torque(Q16 torque[2], Q16 force_0, Q16 force_1, const JcbConfig* config) {
  torque[0] = -fixed_mul(fixed_add(force_0, force_1), config->screw_back, 16);
  torque[1] = -fixed_mul(fixed_sub(force_0, force_1), config->screw_side, 16);
}
