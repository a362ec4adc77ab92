#include "controllers/common/nameplate.h"

#include <stddef.h>

#include "controllers/common/maths.h"

// The most that the board's words hold, and the least constant that they give to within 1%.
static const double MOST_TORQUE = 15000;
static const double MOST_AMPS = 2000;
static const double LEAST_CONSTANT = 1e-3;

// Of a phase ADC's range, so that the current loop's overshoot does not trip it.
static const double USABLE_SHARE = 0.8;

// A parameter, and what to do if the board does not take it.
typedef struct {
  const char* name;
  double value;
  const char* problem;
} Figure;

static const char* set_figures(Link* link, const Figure* figures) {
  for (; figures->name; figures++) {
    const int parameter = link_find_parameter(figures->name);
    if (!link_accepts(link, parameter, figures->value)) return figures->problem;
    link_set(link, 0, parameter, figures->value);
  }
  return NULL;
}

static const char* check_parts(const HalNameplate* plate) {
  const HalEncoderPlate* motor = &plate->encoder[0];
  const HalEncoderPlate* joint = &plate->encoder[1];
  if (motor->counts == 0 || joint->counts == 0) {
    return "needs two encoders in its board's tuple: the motor's, then the joint's";
  }
  if (!(plate->torque_constant >= LEAST_CONSTANT)) {
    return "needs gear_ratio times torque_constant to be 0.001 or more; reverse it with its axis's "
           "gear";
  }
  if (!joint->absolute || joint->bits != 32) {
    return "needs an absolute joint encoder of 32 bits, after the motor's in its board's tuple";
  }
  const double turn = fabs(motor->counts / plate->gear_ratio);
  if (plate->stiffness > 0 || plate->pole_pairs > 0) {
    const bool fits = motor->absolute && fabs(turn - ldexp(1, (int)motor->bits)) < 0.5;
    if (!fits) return "needs an absolute motor encoder whose counts are 2 to the power of its bits";
  }
  return NULL;
}

static const char* set_phases(Link* link, const HalNameplate* plate) {
  static const char PROBLEM[] = "has a winding beyond jcb_foc's parameters: see docs/jcb.md";
  const HalEncoderPlate* motor = &plate->encoder[0];
  const double turn = motor->counts / plate->gear_ratio;
  const double zero = motor->zero - turn * plate->electrical_offset / (2 * PI * plate->pole_pairs);
  const double period = fabs(turn) / plate->pole_pairs;
  const Figure figures[] = {{"pole_pairs", plate->pole_pairs, PROBLEM},
                            {"motor_zero", zero - period * floor(zero / period), PROBLEM},
                            {"current_span", 2 * plate->sense_range, PROBLEM},
                            {"resistance", plate->resistance, PROBLEM},
                            {"inductance", plate->inductance, PROBLEM},
                            {"dead_time", plate->dead_time, PROBLEM},
                            {NULL, 0, NULL}};
  return set_figures(link, figures);
}

static const char* set_drive(Link* link, const HalNameplate* plate) {
  const double sensed = plate->pole_pairs > 0 ? USABLE_SHARE * plate->sense_range : MOST_AMPS;
  const double amps = fmin(plate->current_limit, fmin(sensed, MOST_AMPS));

  // A travel that the board's words cannot hold is left to the joint's own stops.
  const bool limited = fmax(-plate->position_min, plate->position_max) <= LINK_NO_LIMIT;
  const Figure figures[] = {
      {"encoder_counts", plate->encoder[0].counts,
       "has over 1e8 motor counts in a turn of the joint: give fewer counts or a lower gear_ratio"},
      {"motor_bits", fmin(plate->encoder[0].bits, 16), "needs a motor encoder of 8 bits or more"},
      {"joint_counts", plate->encoder[1].counts,
       "has over 1e8 joint counts in a turn, or in 6.28 m: give that encoder fewer"},
      {"joint_zero", plate->encoder[1].zero, "needs a smaller offset on its joint encoder"},
      {"torque_constant", plate->torque_constant,
       "needs gear_ratio times torque_constant to be 1500 or less"},
      {"gear_stiffness", plate->stiffness, "has a stiffness over 1e8: leave it out, as rigid"},
      {"torque_limit", fmin(amps * plate->torque_constant, MOST_TORQUE), NULL},
      {"position_min", limited ? plate->position_min : -LINK_NO_LIMIT, NULL},
      {"position_max", limited ? plate->position_max : LINK_NO_LIMIT, NULL},
      {NULL, 0, NULL}};
  return set_figures(link, figures);
}

const char* link_commission(Link* link, const HalNameplate* plate) {
  link_init(link, JCB_SERVO, (uint8_t)plate->address);
  const char* problem = check_parts(plate);
  if (!problem) problem = set_drive(link, plate);
  if (!problem && plate->pole_pairs > 0) problem = set_phases(link, plate);
  if (problem) {
    link->state = LINK_FAILED;
    link->fault = LINK_FAULT_NAMEPLATE;
  }
  return problem;
}
