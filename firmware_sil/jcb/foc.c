#include "jcb/foc.h"

#include <string.h>

#include "jcb/jcb.h"
#include "jcb/port.h"

enum { MID_CODE = 2048, TOP_CODE = 4095, DECAY_PERIODS = 100, OFFSET_PERIODS = 128 };

#define TURNS_A_RADIAN_Q8 INT32_C(2670177)

void foc_init(Foc* foc) {
  memset(foc, 0, sizeof *foc);
  for (uint8_t i = 0; i < 3; i++) foc->offset[i] = MID_CODE * INT32_C(256);
}

// The PI's zero cancels the winding's pole, and a voltage acts one period after its sample, so the
// closed loop is k / (z² − z + k). This is the k that puts its −3 dB point at `bandwidth_hz`.
static Q28 loop_gain(int32_t bandwidth_hz) {
  Q28 sine = 0;
  Q28 cosine = 0;
  fixed_sin_cos(&sine, &cosine, fixed_round(TWO_PI_Q48 / JCB_PWM_HZ * bandwidth_hz, 24));
  const Q28 real = Q28_ONE - 2 * fixed_mul(sine, sine, 28) - cosine;  // of z² − z
  const int64_t square = (int64_t)(Q28_ONE - cosine) * 2 * Q28_ONE;   // of its size
  return real + (Q28)fixed_sqrt((uint64_t)((int64_t)real * real + square));
}

bool foc_configure(Foc* foc, const JcbConfig* config) {
  const Q28 k = loop_gain(config->current_bandwidth);
  const Q16 inductive =
      fixed_narrow((int64_t)config->inductance * JCB_PWM_HZ * Q16_ONE / INT32_C(1000000000));
  foc->gain = fixed_mul(fixed_add(inductive, config->resistance / 2), k, 28);
  foc->integral_gain = fixed_mul(config->resistance, k, 28);
  foc->resistance = config->resistance;
  foc->span = config->current_span;
  foc->trip = config->trip_current ? config->trip_current : INT32_MAX;
  const int32_t per_count = config->pole_pairs << (16 - config->motor_bits);
  foc->per_count = (uint16_t)(config->encoder_counts < 0 ? -per_count : per_count);
  foc->dead_counts =
      (uint16_t)(config->dead_time * PORT_PWM_PERIOD / (INT32_C(1000000000) / JCB_PWM_HZ));
  return config->pole_pairs && config->current_span && config->resistance && config->inductance;
}

void foc_follow(Foc* foc, Q16 supply, Q16 speed, const JcbConfig* config) {
  const int64_t turns_q8 =
      (int64_t)fixed_abs(config->encoder_counts) * config->pole_pairs * 256 >> config->motor_bits;
  const int32_t electrical_q8 = fixed_mul(speed, fixed_narrow(turns_q8), 16);  // rad/s
  foc->lead = (Turn)(fixed_mul(electrical_q8, TURNS_A_RADIAN_Q8, 16) / (JCB_PWM_HZ * 2 / 3));
  foc->reactance = fixed_narrow((int64_t)electrical_q8 * config->inductance / INT32_C(3906250));
  foc->back_emf = fixed_mul(speed, config->torque_constant, 16) / 3 * 2;
  supply = fixed_clamp(supply, Q16_ONE, 1000 * Q16_ONE);
  foc->most_volts = vector_mul(supply, ROOT_THIRD_Q15);
  foc->counts_a_volt = (int32_t)((int64_t)PORT_PWM_PERIOD * 256 * Q16_ONE / supply);
}

void foc_stop(Foc* foc) {
  static const uint16_t none[3] = {0};
  foc->mode = FOC_OFF;
  foc->request = foc->integral = foc->voltage = (Vector){0, 0};
  port_inverter(false, none);
}

// Once the current has died away, what the ADCs read is their offset.
static void learn_offsets(Foc* foc, const uint16_t codes[3]) {
  if (foc->idle_periods < DECAY_PERIODS) {
    foc->idle_periods++;
    return;
  }
  for (uint8_t i = 0; i < 3; i++) {
    foc->offset[i] += (codes[i] * INT32_C(256) - foc->offset[i]) / OFFSET_PERIODS;
  }
}

// False if a phase carries too much.
static bool sense(Foc* foc, const uint16_t codes[3]) {
  Q16 phases[3];
  bool safe = true;
  for (uint8_t i = 0; i < 3; i++) {
    phases[i] = (Q16)((int64_t)(codes[i] * INT32_C(256) - foc->offset[i]) * foc->span >> 20);
    if (phases[i] > foc->trip || phases[i] < -foc->trip) safe = false;
    if (codes[i] == 0 || codes[i] >= TOP_CODE) safe = false;
  }
  foc->angle = (Turn)((uint32_t)(uint16_t)(port_motor_encoder(0) - foc->zero) * foc->per_count);
  foc->current = vector_to_rotor(vector_from_phases(phases), vector_direction(foc->angle));
  return safe;
}

// The integral rests while it would push a saturated output further.
static Q16 regulate(Q16* integral, const Foc* foc, Q16 error, Q16 feedforward, Q16 limit) {
  const int64_t wanted = ((int64_t)error * foc->gain >> 16) + *integral + feedforward;
  if ((wanted < limit || error < 0) && (wanted > -limit || error > 0)) {
    *integral = fixed_add(*integral, fixed_mul(error, foc->integral_gain, 16));
  }
  return fixed_clamp(fixed_narrow(wanted), -limit, limit);
}

// The voltage stays within the circle that the modulator can make, and d has the first claim.
static void control(Foc* foc, Vector request) {
  const Vector current = foc->current;
  const Q16 most = foc->most_volts;
  const Q16 d = regulate(&foc->integral.x, foc, request.x - current.x,
                         -fixed_mul(foc->reactance, current.y, 16), most);
  const Q16 induced = fixed_add(foc->back_emf, fixed_mul(foc->reactance, current.x, 16));
  const Q16 before = foc->integral.y;
  Q16 q = regulate(&foc->integral.y, foc, request.y - current.y, induced, most);
  const int64_t left = (int64_t)most * most - (int64_t)d * d;
  if ((int64_t)q * q > left) {
    foc->integral.y = before;
    q = regulate(&foc->integral.y, foc, request.y - current.y, induced,
                 (Q16)fixed_sqrt((uint64_t)left));
  }
  foc->voltage = (Vector){d, q};
}

// Space-vector modulation: centring the highest and the lowest phase gives both null vectors equal
// time. Each phase also gets back what the dead time will take, by the current that it should have.
static void modulate(const Foc* foc, Vector request, Turn angle) {
  const Vector direction = vector_direction(angle);
  Q16 volts[3];
  Q16 amps[3];
  uint16_t duty[3];
  vector_to_phases(volts, vector_to_stator(foc->voltage, direction));
  vector_to_phases(amps, vector_to_stator(request, direction));
  const Q16 lowest = fixed_min(volts[0], fixed_min(volts[1], volts[2]));
  const Q16 highest = -fixed_min(-volts[0], fixed_min(-volts[1], -volts[2]));
  for (uint8_t i = 0; i < 3; i++) {
    const int64_t share = (int64_t)(volts[i] - (lowest + highest) / 2) * foc->counts_a_volt;
    const int32_t lost = ((amps[i] > 0) - (amps[i] < 0)) * (int32_t)foc->dead_counts;
    const int32_t counts = (int32_t)((share + (INT32_C(1) << 23)) >> 24) + lost;
    duty[i] = (uint16_t)fixed_clamp(PORT_PWM_PERIOD / 2 + counts, 0, PORT_PWM_PERIOD);
  }
  port_inverter(true, duty);
}

void foc_period(Foc* foc) {
  uint16_t codes[3];
  port_phase_currents(codes);
  const bool safe = sense(foc, codes);
  if (foc->mode == FOC_OFF) {
    learn_offsets(foc, codes);
    return;
  }
  foc->idle_periods = 0;
  if (!safe) {
    foc->tripped = true;
    foc_stop(foc);
    return;
  }
  const Vector request = {foc->request.x, fixed_clamp(fixed_add(foc->request.y, foc->excitation),
                                                      -foc->span, foc->span)};
  if (foc->mode == FOC_REGULATE) {
    control(foc, request);
    modulate(foc, request, (Turn)(foc->angle + foc->lead));
  } else {
    const Q16 volts = fixed_mul(request.x, foc->resistance, 16);
    foc->voltage = (Vector){fixed_min(volts, foc->most_volts), 0};
    modulate(foc, request, foc->forced);
  }
}
