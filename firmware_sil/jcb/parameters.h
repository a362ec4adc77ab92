// Every parameter, for the firmware, the supervisors and the test of docs/jcb.md.
#ifndef JCBSIM_JCB_PARAMETERS_H_
#define JCBSIM_JCB_PARAMETERS_H_

#include "jcb/protocol.h"

#define JCB_SINGLE (JCB_POSITION | JCB_TORQUE)
#define JCB_I2C (JCB_SINGLE | JCB_DUAL)
#define JCB_LOAD_CELL (JCB_TORQUE | JCB_DUAL)
#define JCB_COMPLIANT (JCB_LOAD_CELL | JCB_SERVO)
#define JCB_ROTARY (JCB_SINGLE | JCB_SERVO)
#define JCB_ALL (JCB_I2C | JCB_SERVO)

// X(mode, name, variants, words a unit, lowest word, highest word, word at power-up)
// Units are SI. On I2C a word has 16 bits, and is signed if the lowest is negative.
// clang-format off
#define JCB_PARAMETERS(X) \
  X( 1, encoder_counts,  JCB_ROTARY,          1, -100000000,  100000000,      0) \
  X( 2, pot_zero,        JCB_I2C,            16,          0,      65535,  32768) \
  X( 3, pot_span,        JCB_I2C,          4096,     -32767,      32767,      0) \
  X( 4, load_zero,       JCB_LOAD_CELL,      16,          0,      65535,  32768) \
  X( 5, load_span,       JCB_LOAD_CELL,      16,     -32767,      32767,      0) \
  X( 6, screw_counts,    JCB_DUAL,            1,          0,      65535,      0) \
  X( 7, screw_back,      JCB_DUAL,        65536,          0,      65535,      0) \
  X( 8, screw_side,      JCB_DUAL,        65536,          0,      65535,      0) \
  X( 9, screw_length,    JCB_DUAL,        65536,          0,      65535,      0) \
  X(10, joint_counts,    JCB_SERVO,           1, -100000000,  100000000,      0) \
  X(11, joint_zero,      JCB_SERVO,           1, -100000000,  100000000,      0) \
  X(12, motor_bits,      JCB_SERVO,           1,          8,         16,     14) \
  X(13, torque_constant, JCB_SERVO,       65536,          0,  100000000,      0) \
  X(14, gear_stiffness,  JCB_SERVO,           1,          0,  100000000,      0) \
  X(15, pole_pairs,      JCB_FOC,            1,          0,        100,      0) \
  X(16, motor_zero,      JCB_FOC,            1,          0,      65535,      0) \
  X(17, current_span,    JCB_FOC,        65536,          0,  100000000,      0) \
  X(18, align_current,   JCB_FOC,        65536,          0,  100000000,      0) \
  X(19, dead_time,       JCB_FOC,   1000000000,          0,       5000,      0) \
  X(20, position_min,    JCB_ALL,          8192,    -800000,     800000, -32767) \
  X(21, position_max,    JCB_ALL,          8192,    -800000,     800000,  32767) \
  X(22, duty_limit,      JCB_I2C,         32768,          0,      32768,  32768) \
  X(23, torque_limit,    JCB_SERVO,       65536,          0, 1000000000,      0) \
  X(24, speed_limit,     JCB_SERVO,       65536,          0,  100000000,      0) \
  X(25, timeout,         JCB_ALL,          1000,          1,      30000,    100) \
  X(26, ramp_time,       JCB_I2C,       1000000,          0,      65535,      0) \
  X(27, speed_filter,    JCB_ALL,       1000000,          0,      65535,   2000) \
  X(28, torque_filter,   JCB_COMPLIANT, 1000000,          0,      65535,   2000) \
  X(30, kpp,             JCB_SINGLE,       4096,          0,      65535,      0) \
  X(31, kpf,             JCB_TORQUE,       4096,          0,      65535,      0) \
  X(32, kpd,             JCB_I2C,         65536,          0,      65535,      0) \
  X(33, ki,              JCB_SINGLE,       1024,          0,      65535,      0) \
  X(34, kp_max,          JCB_I2C,            16,          0,      65535,      0) \
  X(35, ki_max,          JCB_SINGLE,         16,          0,      65535,      0) \
  X(36, integral_limit,  JCB_SINGLE,      32768,          0,      32768,  32768) \
  X(37, dead_band,       JCB_SINGLE,       8192,          0,      65535,      0) \
  X(38, mkpp,            JCB_DUAL,           16,          0,      65535,      0) \
  X(39, bkpp,            JCB_DUAL,         1024,          0,      65535,      0) \
  X(40, stiffness_unit,  JCB_COMPLIANT,     256,          1,    8000000,     64) \
  X(41, damping_unit,    JCB_COMPLIANT,    1024,          1,    8000000,     32) \
  X(42, sensor_limit,    JCB_ALL,          8192,          0,      65535,      0) \
  X(43, stall_time,      JCB_ALL,          1000,          0,      30000,      0) \
  X(44, resistance,      JCB_FOC,        65536,          0,  100000000,      0) \
  X(45, inductance,      JCB_FOC,   1000000000,          0, 1000000000,      0) \
  X(46, current_bandwidth, JCB_FOC,          1,          1,       2500,   1000) \
  X(47, trip_current,    JCB_FOC,        65536,          0,  100000000,      0) \
  X(48, rated_current,   JCB_FOC,        65536,          0,  100000000,      0) \
  X(49, overload,        JCB_FOC,          256,          0, 1000000000,      0) \
  X(50, position_gain,   JCB_SERVO,       65536,          0, 1000000000,      0) \
  X(51, speed_gain,      JCB_SERVO,       65536,          0, 1000000000,      0) \
  X(52, speed_integral,  JCB_SERVO,       65536,          0,  100000000,      0) \
  X(53, twist_filter,    JCB_SERVO,     1000000,          0,   10000000, 100000) \
  X(54, notch_frequency, JCB_SERVO,          16,          0,       8000,      0) \
  X(55, notch_width,     JCB_SERVO,          16,          1,       8000,    320) \
  X(56, notch_depth,     JCB_SERVO,       65536,          0,      65536,  65536) \
  X(57, rotor_inertia,   JCB_SERVO,       65536,          0,  100000000,      0) \
  X(58, friction_filter, JCB_SERVO,     1000000,          0,   10000000,   5000)
// clang-format on

// Parameters below this mode scale a sensor: setting one calls for a new calibration.
enum { JCB_FIRST_TUNING = 20 };

// One joint's parameters, as the words that set them.
typedef struct {
#define JCB_MEMBER(mode, name, ...) int32_t name;
  JCB_PARAMETERS(JCB_MEMBER)
#undef JCB_MEMBER
} JcbConfig;

// A servo with both position limits at their widest has none. Its positions wrap at ±128 rad.
static inline bool jcb_is_endless(const JcbConfig* config) {
  return config->position_min == -INT32_C(800000) && config->position_max == INT32_C(800000);
}

enum { JCB_PARAMETER_COUNT = sizeof(JcbConfig) / sizeof(int32_t) };

typedef struct {
  uint8_t mode, variants;
  int32_t lowest, highest, initial;
} JcbParameter;

// In the order of JcbConfig.
extern const JcbParameter jcb_parameters[JCB_PARAMETER_COUNT];

void jcb_config_init(JcbConfig* config);
int32_t jcb_config_get(const JcbConfig* config, uint8_t index);
void jcb_config_set(JcbConfig* config, uint8_t index, int32_t word);

// Whether the word is in range, and fits the variant's frame.
bool jcb_parameter_accepts(const JcbParameter* parameter, int32_t word, uint8_t variant);

// The word that a slot carries for a parameter.
int32_t jcb_parameter_word(const JcbParameter* parameter, const JcbSlot* slot, uint8_t variant);

#endif  // JCBSIM_JCB_PARAMETERS_H_
