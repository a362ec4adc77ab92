#include "verbs/new/motors.h"

#include <math.h>

#include "base/clamp.h"

// The board closes its loop at 2 kHz, about a millisecond late with the speed's filter and the
// current loop. With J the least inertia, that is stable up to kd = 1000/s·J for one joint alone.
// Half of it leaves room for neighbours that swing against each other.
static const double LOOP_DELAY = 0.001;
static const double DAMPING_RATE = 500;  // 1/s: the most for kd / J
static const double SPRING_RATE = 250;   // rad/s: the most for sqrt(kp / J)

//---------------------------------- Guesses -------------------------------------------------------

// Upwards in the series 1, 2, 5, so that joints of like size share a motor.
static double next_size(double value) {
  const double decade = pow(10, floor(log10(value)));
  const double rest = value / decade * (1 - 1e-9);
  return decade * (rest <= 1 ? 1 : rest <= 2 ? 2 : rest <= 5 ? 5 : 10);
}

static void guess(Motor* motor, int figure, double value) {
  if (motor->origin[figure] == STATED) return;
  char digits[32];
  snprintf(digits, sizeof digits, "%.2g", motor->origin[figure] ? motor->value[figure] : value);
  motor->value[figure] = strtod(digits, NULL);
  motor->origin[figure] = GUESSED;
}

// These proportions lie between those of a quadruped's 24 N·m motor, whose rotor has about
// 0.01 kg·m² at the joint, and those of a gripper's screw. They are assumptions of ours.
static void guess_motor(Axis* axis, bool needs_gains) {
  Motor* motor = &axis->motor;
  const double* value = motor->value;
  const double length = axis->turns ? 1 : 0.1;  // the motion that counts as a radian

  // Enough for its weight and a brisk move, and for what the model's own gains would ask.
  const double need = fmax(2 * axis->weight + 20 * length * axis->most_inertia, 0.01);
  const double error = fmin(0.1 * length, 0.5 * (axis->max - axis->min));
  const double asked = fmax(axis->law.kp * error, axis->law.kp > 0 ? 0 : axis->law.kd * length);
  guess(motor, PEAK_TORQUE, fmin(next_size(fmax(need, asked)), MOST_TORQUE));

  // An effort limit is often a large number that means none.
  const double size = fmin(value[PEAK_TORQUE], next_size(fmax(10 * need, 100)));
  const double usual = axis->turns ? (axis->in_leg ? 25 : 6) : 0.5;
  const double speed = motor->origin[TOP_SPEED] ? value[TOP_SPEED] : usual;
  guess(motor, GEAR_RATIO,
        axis->turns ? clamp(round(300 / speed), 6, 160) : clamp(300 / speed, 300, 1500));
  const double lacking = axis->law.kp / (SPRING_RATE * SPRING_RATE) - axis->least_inertia;
  const double rotor = fmax(5e-4 * size / length, lacking > 0 ? next_size(lacking) : 0);
  guess(motor, ARMATURE, axis->wraps ? 0 : rotor);
  guess(motor, FRICTION,
        value[ARMATURE] > 0 ? 0.005 * fmin(size, axis->law.kp > 0 ? axis->law.kp * length : size)
                            : 0);
  if (needs_gains) guess(motor, KP, size / (0.1 * length));
  guess(motor, PEAK_CURRENT,
        clamp(next_size(value[PEAK_TORQUE] / 300), value[PEAK_TORQUE] < 1 ? 1 : 10, 50));
  guess(motor, CURRENT_BANDWIDTH, 1000);
  guess(motor, MOTOR_BITS, 16);
  guess(motor, JOINT_BITS, 19);

  // Others may have guessed too.
  for (int i = 0; i < FIGURES; i++) {
    if (motor->origin[i] == GUESSED) guess(motor, i, 0);
  }
}

void motors_guess(Plan* plan) {
  for (Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    guess_motor(axis, axis->law.kp <= 0);
  }
}

//---------------------------------- Gains ---------------------------------------------------------

// Behind a spring the loop has only the rotor. The model's own damping is never late.
static void choose_gains(Axis* axis, double* wanted_kp, double* wanted_kd) {
  const double* value = axis->motor.value;
  const bool rigid = value[STIFFNESS] == 0;
  const double least = value[ARMATURE] + (rigid ? axis->least_inertia : 0);
  const double most = value[ARMATURE] + axis->most_inertia;
  const double damping = rigid ? axis->damping : 0;
  *wanted_kp = axis->motor.origin[KP] ? value[KP] : axis->law.kp;
  axis->kp = fmin(*wanted_kp, SPRING_RATE * fmax(SPRING_RATE * least, damping));

  // A leg that stands moves the body, which is far heavier than it is.
  const double critical = 2 * sqrt(axis->kp * most);
  const double chosen = (axis->in_leg ? 1 : 0.7) * critical - axis->damping;
  const bool given = axis->motor.origin[KD] || axis->law.kp > 0;
  *wanted_kd = axis->motor.origin[KD] ? value[KD] : axis->law.kd;
  const double enough = 2 * LOOP_DELAY * axis->kp + 0.1 * critical - damping;
  axis->kd = clamp(fmax(given ? *wanted_kd : chosen, enough), 0,
                   fmax(DAMPING_RATE * least, 0.5 * damping));
  if (!given) *wanted_kd = axis->kd;
}

// A ctrl goes on standing for the same position, or the same speed.
static bool adapt_law(Axis* axis, bool to_position) {
  if (to_position) {
    axis->law.gain = axis->law.kp = 1;
    axis->law.bias = axis->law.lag = axis->law.ki = axis->law.imax = axis->law.slewmax = 0;
    axis->law.act = -1;
    axis->law.integrates = false;
    axis->law.ctrl_min = axis->min;
    axis->law.ctrl_max = axis->max;
  }
  double scale = 1;
  if (axis->law.kp > 0) {
    scale = axis->kp / axis->law.kp;
    axis->law.kp = axis->kp;
    axis->law.kd = axis->kd;
  } else if (axis->law.kd > 0) {
    const double least =
        axis->motor.value[ARMATURE] + (axis->motor.value[STIFFNESS] == 0 ? axis->least_inertia : 0);
    scale = fmin(1, DAMPING_RATE * least / axis->law.kd);
    axis->law.kd *= scale;
  }
  axis->law.gain *= scale;
  axis->law.bias *= scale;
  axis->law.ki *= scale;
  return axis->law.kp <= 0 && scale < 1;
}

// The supervisor would refuse these as it boots.
static bool check_board(const Axis* axis, Error* error) {
  static const double LEAST_CONSTANT = 1e-3, MOST_CONSTANT = 1500, MOST_COUNTS = 1e8;
  const double* value = axis->motor.value;
  const double peak = value[PEAK_TORQUE];
  const char* unit = axis->turns ? "N·m" : "N";
  const bool overloaded = peak == MOST_TORQUE && axis->weight > peak;
  if (overloaded || peak < LEAST_TORQUE) {
    return FAIL(error,
                "actuator '%s' needs %.3g %s, and a JCB gives %g to %g; leave it as MuJoCo has it "
                "with --ideal, or check that the model is in metres and kilograms",
                axis->name, overloaded ? axis->weight : peak, unit, LEAST_TORQUE, MOST_TORQUE);
  }
  const double constant = peak / value[PEAK_CURRENT];
  if (constant < LEAST_CONSTANT || constant > MOST_CONSTANT) {
    return FAIL(error, "'%s' has %.3g %s an ampere, and a JCB takes %g to %g; give it a %s %.3g A",
                axis->name, constant, unit, LEAST_CONSTANT, MOST_CONSTANT,
                constant < 1 ? "peak_current below" : "peak_current above",
                peak / (constant < 1 ? LEAST_CONSTANT : MOST_CONSTANT));
  }
  if (axis->linear && axis->joint >= 0 && ldexp(2 * mjPI, (int)value[JOINT_BITS]) > MOST_COUNTS) {
    return FAIL(error, "'%s' is a slide, whose scale has 23 joint_bits at most; give it fewer",
                axis->name);
  }
  return ldexp(value[GEAR_RATIO], (int)value[MOTOR_BITS]) <= MOST_COUNTS ||
         FAIL(error, "'%s' has over 10^8 motor counts in a turn; give it fewer motor_bits",
              axis->name);
}

static bool check_motor(const Axis* axis, Error* error) {
  const double* value = axis->motor.value;
  if (value[BACKLASH] > 0 && value[STIFFNESS] == 0) {
    return FAIL(error, "'%s' has backlash, which lies in a gear's spring; give its stiffness too",
                axis->name);
  }
  if (axis->wraps &&
      value[ARMATURE] + value[STIFFNESS] + value[FRICTION] + value[BRAKE_TORQUE] > 0) {
    return FAIL(error,
                "the tendon of '%s' wraps round a geom, so MuJoCo can give it no rotor; give it an "
                "armature and a friction of 0, and no stiffness or brake",
                axis->name);
  }
  if (value[ARMATURE] == 0 && value[STIFFNESS] + value[FRICTION] + value[BRAKE_TORQUE] > 0) {
    return FAIL(error, "stiffness, friction and a brake act on the rotor; give '%s' an armature",
                axis->name);
  }
  return !axis->motor.origin[KP] || value[KP] > 0 ||
         FAIL(error, "'%s' cannot hold a position with a kp of 0; give more", axis->name);
}

static void note_faint_gains(Plan* plan) {
  for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    const double blind = TORQUE_STEP / axis->kp;
    if (!plan->supervisor || blind < (axis->turns ? 0.01 : 0.001)) continue;
    plan_note(
        plan,
        "A JCB's torque has steps of %.2g, so with its kp of %.3g, '%s' ignores errors of up to "
        "%.2g %s. Give it more kp, or leave it as MuJoCo has it with --ideal.",
        TORQUE_STEP, axis->kp, axis->name, blind, axis->turns ? "rad" : "m");
    return;
  }
}

bool motors_choose_gains(Plan* plan, Error* error) {
  int changed = 0;
  const char* first = NULL;
  for (Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    if (!check_motor(axis, error) || (plan->supervisor && !check_board(axis, error))) return false;
    double kp = 0;
    double kd = 0;
    const double law_kd = axis->law.kd;
    const bool given = axis->law.kp > 0 || axis->motor.origin[KP] == STATED;
    choose_gains(axis, &kp, &kd);
    if (adapt_law(axis, plan->positions)) {
      if (!changed++) {
        first =
            PLAN_TEXT(plan, "'%s' has kv %.3g in place of %g", axis->name, axis->law.kd, law_kd);
      }
    } else if (given && (kp != axis->kp || kd != axis->kd) && !changed++) {
      first = PLAN_TEXT(plan, "'%s' has kp %.4g and kd %.3g in place of %g and %g", axis->name,
                        axis->kp, axis->kd, kp, kd);
    }
    plan->legged |= !axis_is_servo(axis);
  }
  note_faint_gains(plan);
  if (changed) {
    plan_note(plan,
              "The gains of %d joint%s are changed to be stable and damped at 2 kHz: %s. More "
              "armature allows more gain.",
              changed, changed == 1 ? "" : "s", first);
  }
  return true;
}
