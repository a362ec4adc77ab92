// One step of a drive. docs/plant.md gives the equations.
#include "plugin/drives/drive.h"

#include "base/clamp.h"
#include "plugin/core/linkage.h"
#include "plugin/drives/drive_transmission.h"
#include "plugin/drives/safety.h"
#include "plugin/drives/supply.h"

static const double COPPER_PER_KELVIN = 0.00393;
static const double RATED_CELSIUS = 25;
static const double JAM_TORQUE = 1e15;

// The electrical side during one step.
typedef struct {
  Winding winding;
  Source source;
  double supply;    // V
  double demanded;  // A: the mean that a current loop aims at
  bool powered;
  bool regulated;  // a current loop is running
  double brake;    // the share of the brake's torque that acts
  double holding;  // N·m: what the brake or a jam can hold
} Motor;

double drive_ctrl(const Drive* drive, const JcbsimStep* step) {
  return clamped_ctrl(step->m, step->d, drive->ctrl);
}

double drive_supply(const Drive* drive, const JcbsimStep* step) {
  if (drive->supply != NONE) return supply_output(drive->supply, step);
  const JcbsimPower* imposed = &((const DriveState*)jcbsim_state_of(&drive->device, step))->imposed;
  return imposed->sets_voltage ? imposed->voltage : drive->supply_voltage;
}

static bool disabled(const Drive* drive, const mjModel* m) {
  const int group = m->actuator_group[drive->device.element];
  return m->opt.disableflags & mjDSBL_ACTUATION ||
         (group >= 0 && group <= 30 && m->opt.disableactuator & 1 << group);
}

static double brake_share(const Drive* drive, double before, bool released, double timestep) {
  if (drive->brake_torque == 0) return 0;
  const double travel = drive->brake_time > 0 ? timestep / drive->brake_time : 1;
  return clamp(released ? before - travel : before + travel, 0, 1);
}

// What the board or ctrl asks for: amps, volts, or on a bridge's pins a duty with its sign.
static double commanded_level(const Drive* drive, const JcbsimStep* step) {
  const Command* command = &((const DriveState*)jcbsim_state_of(&drive->device, step))->command;
  if (drive->board == NONE) return drive_ctrl(drive, step);
  if (drive->stage == STAGE_CURRENT) return command->level;
  return command->level * ((int)command->in_a - (int)command->in_b);
}

// A bridge that shorts the winding while its PWM is low gives the same mean voltage whichever way
// the current flows.
static Source pins_source(const Drive* drive, bool in_a, bool in_b, double duty, double supply) {
  return drive->decay == DECAY_BRAKE && in_a != in_b
             ? linear_source((in_a ? duty : -duty) * supply, supply)
             : bridge_source(in_a, in_b, duty, supply, drive->diode_drop);
}

static void motor_prepare(Motor* motor, const Drive* drive, const JcbsimStep* step) {
  const DriveState* state = jcbsim_state_of(&drive->device, step);
  const Command* command = &state->command;
  const bool wired = drive->board != NONE;
  const double level = commanded_level(drive, step) + state->injected;

  motor->supply = drive_supply(drive, step);
  const bool powered = motor->supply > drive->undervoltage &&
                       (!state->imposed.sets_enabled || state->imposed.enabled) &&
                       !safety_is_open(drive->safety, step);
  const bool enabled = powered && (!wired || command->enable);
  const bool released = powered && (!wired || command->release_brake);
  motor->brake = brake_share(drive, state->brake, released, step->system->timestep);
  motor->holding = state->jammed ? JAM_TORQUE : motor->brake * drive->brake_torque;

  const double warming = COPPER_PER_KELVIN * (state->temperature - RATED_CELSIUS);
  motor->winding = (Winding){drive->lag, drive->resistance * (1 + warming), state->end_current,
                             drive->current_limit};
  motor->regulated = enabled && drive->stage == STAGE_CURRENT;
  motor->powered = powered;
  motor->demanded = 0;
  if (drive->stage == STAGE_THREE_PHASE) {
    motor->demanded = inverter_current(drive, step);
    motor->source = (Source){0};
  } else if (!enabled) {
    motor->source = open_source(motor->supply, drive->diode_drop);
  } else if (motor->regulated) {
    const double goal = clamp(level, -drive->current_limit, drive->current_limit);
    motor->demanded = goal + drive->lag.mean * (state->end_current - goal);
    motor->source = (Source){0};
  } else if (wired && (state->injected == 0 || command->in_a == command->in_b)) {
    motor->source = pins_source(drive, command->in_a, command->in_b, command->level, motor->supply);
  } else if (wired) {
    motor->source = pins_source(drive, level >= 0, level < 0, fmin(fabs(level), 1), motor->supply);
  } else {
    motor->source = linear_source(level, motor->supply);
  }
}

// The step's mean current if the rotor ends it at `speed + gain * current`.
static double motor_current(const Motor* motor, const Drive* drive, double speed, double gain) {
  if (drive->resistance == 0 || drive->stage == STAGE_THREE_PHASE) return motor->demanded;
  const double emf = drive->constant * speed;
  const double coupling = drive->constant * gain;
  if (!motor->regulated) {
    return winding_mean_current(&motor->winding, &motor->source, emf, coupling);
  }

  // A current loop gets its way as far as the supply's voltage reaches.
  const double impedance = motor->winding.resistance + coupling;
  return clamp(motor->demanded, (-motor->supply - emf) / impedance,
               (motor->supply - emf) / impedance);
}

void drive_heat(const Drive* drive, const JcbsimStep* step, double watts) {
  if (drive->thermal_capacitance == 0) return;
  DriveState* state = jcbsim_state_of(&drive->device, step);
  const double h = step->system->timestep;
  const double heat = watts * h / drive->thermal_capacitance;
  const double rise = state->temperature - drive->ambient_temperature + heat;
  const double cooling = h / (drive->thermal_resistance * drive->thermal_capacitance);
  state->temperature = drive->ambient_temperature + rise / (1 + cooling);
}

// Books the step's current: voltage, power, supply current and heat.
static void motor_finish(const Motor* motor, const Drive* drive, const JcbsimStep* step,
                         double current, double speed) {
  DriveState* state = jcbsim_state_of(&drive->device, step);
  state->brake = motor->brake;
  if (drive->stage == STAGE_THREE_PHASE) return;  // inverter_finish does it
  const Winding* winding = &motor->winding;
  const Source* source = &motor->source;
  const double h = step->system->timestep;
  const double end = winding_end_current(winding, source, current);
  state->voltage = winding->resistance * current + drive->constant * speed +
                   drive->inductance * (end - state->end_current) / h;
  state->current = current;
  state->end_current = end;

  // At its limit a bridge chops, and so draws only the power that the winding takes.
  const double draw = current > 0 ? source->forward_draw : source->reverse_draw;
  if (motor->regulated || fabs(current) >= drive->current_limit || isinf(motor->supply)) {
    state->power = state->voltage * current;
    state->supply_current = motor->supply > 0 ? state->power / motor->supply : 0;
  } else {
    state->supply_current = draw * current;
    state->power = motor->supply * state->supply_current;
  }
  state->conductance = drive->resistance > 0 ? draw * draw / winding->resistance : 0;
  state->commanded = commanded_level(drive, step);
  drive_heat(drive, step, winding->resistance * current * current);
}

// What the offset and cogging take of the motor's torque, in a step that starts at `position`.
static double rotor_bias(const Drive* drive, double position, double travel) {
  if (drive->cogging.amplitude == 0) return drive->torque_offset;
  return drive->torque_offset + ripple_mean(&drive->cogging, position, travel);
}

//---------------------------------- Flexible gear -------------------------------------------------

// The spring's torque on the joint. `leverage` gets the factor by which the rotor feels it, which
// differs from 1 by the slope of the transmission error.
static double spring_torque(double* leverage, const Drive* drive, double twist, double rotor_speed,
                            double position, double speed) {
  *leverage = 1;
  if (drive->transmission_error.amplitude != 0) {
    *leverage = ripple_leverage(&drive->transmission_error, position + twist);
    twist += ripple_at(&drive->transmission_error, position + twist);
  }
  const double torque = gear_torque(&drive->gear, twist, *leverage * rotor_speed - speed);
  return drive->tendon == TENDON_CABLE && (twist > 0 || torque > 0) ? 0 : torque;
}

// The torque at the start of the step.
static double spring_torque_now(double* leverage, const Drive* drive, const JcbsimStep* step,
                                double rotor_speed) {
  return spring_torque(leverage, drive, step->d->act[drive->act + ACT_TWIST], rotor_speed,
                       transmission_position(drive, step),
                       step->d->actuator_velocity[drive->output]);
}

// The rotor's speed after one step against the gear's `output` and a bias, and the mean current.
// Friction is a bound on the torque that may keep the rotor at rest, so stiction is exact.
static double turn_rotor(double* current, const Motor* motor, const Drive* drive, double speed,
                         double output, double bias, double inertia_rate) {
  const Friction* friction = &drive->friction;
  const double load = output + bias;

  // What friction would have to supply for the rotor to end the step at rest.
  *current = motor_current(motor, drive, 0, 0);
  const double excess = inertia_rate * speed + drive->constant * *current - load;
  const double direction = excess > 0 ? 1 : -1;
  const double loaded = motor->holding + friction_from_output(friction, output, direction);
  const Drag drag = friction_drag(friction, speed, output, direction);
  const bool turning = speed * direction > 0;
  if (fabs(excess) <= loaded + (turning ? drag.sliding : drag.breakaway)) return 0;

  const double resistance = inertia_rate + drag.viscous;
  const double coasting =
      (inertia_rate * speed - load - direction * (loaded + drag.sliding)) / resistance;
  const double gain = drive->constant / resistance;
  *current = motor_current(motor, drive, coasting, gain);
  return coasting + gain * *current;
}

// Semi-implicit Euler with the very torque that MuJoCo gave the link, which conserves momentum.
static void advance_flexible(const Motor* motor, const Drive* drive, const JcbsimStep* step,
                             double speed) {
  DriveState* state = jcbsim_state_of(&drive->device, step);
  mjtNum* act = step->d->act + drive->act;
  const double h = step->system->timestep;
  const double inertia = drive->inertia - step->m->actuator_armature[drive->device.element];
  double leverage = 1;
  double current = 0;
  const double torque = spring_torque_now(&leverage, drive, step, act[ACT_SPEED]);
  const double bias = drive->biased
                          ? rotor_bias(drive, transmission_position(drive, step) + act[ACT_TWIST],
                                       h * act[ACT_SPEED])
                          : 0;
  act[ACT_SPEED] =
      turn_rotor(&current, motor, drive, act[ACT_SPEED], leverage * torque, bias, inertia / h);
  act[ACT_TWIST] += h * (act[ACT_SPEED] - speed);
  motor_finish(motor, drive, step, current, act[ACT_SPEED]);
  state->rotor_position = state->position + act[ACT_TWIST];
  state->load =
      spring_torque(&leverage, drive, act[ACT_TWIST], act[ACT_SPEED], state->position, speed);
}

//---------------------------------- Rigid gear ----------------------------------------------------

typedef struct {
  double current, force;
  double speed;  // of the rotor, at the start of the step
  bool sliding;
  double twist;  // at which the friction spring carries the sliding friction
} RigidOutput;

// Only MuJoCo could hold a rigid joint exactly. Friction is therefore the stiffest spring and
// damper that the rotor's inertia keeps stable, in series with a slider: it gives a little, but
// never creeps. The gear's load is the last step's, which settles while load_friction is below 1.
static RigidOutput rotor_output(const Motor* motor, const Drive* drive, const JcbsimStep* step,
                                double position, double speed) {
  const DriveState* state = jcbsim_state_of(&drive->device, step);
  const Friction* friction = &drive->friction;
  const double h = step->system->timestep;
  RigidOutput out = {.current = motor_current(motor, drive, speed, 0), .speed = speed};
  double torque = drive->constant * out.current;
  if (drive->biased) torque -= rotor_bias(drive, position, h * speed);
  if (drive->inertia == 0) {
    out.force = torque - friction_drag(friction, speed, 0, speed > 0 ? 1 : -1).viscous * speed;
    return out;
  }

  const double stiffness = drive->inertia / (4 * h * h);
  const double holding =
      stiffness * step->d->act[drive->act + ACT_TWIST] + drive->inertia / h * speed;
  const double direction = holding > 0 ? 1 : -1;
  const double loaded = motor->holding + friction_from_input(friction, torque, direction);
  const Drag drag = friction_drag(friction, speed, state->load, direction);
  const double sliding = direction * (loaded + drag.sliding);
  out.sliding = fabs(holding) > loaded + (state->sliding ? drag.sliding : drag.breakaway);
  out.force = torque - drag.viscous * speed - (out.sliding ? sliding : holding);
  out.twist = sliding / stiffness;
  return out;
}

// With a transmission error the rotor speeds up and slows down against the joint, while MuJoCo's
// armature moves with the joint. The force makes up the difference between the two inertial
// torques. Taking both from the positions a step before and after keeps the energy; the one after
// is foreseen, with the other forces as they were in the last step.
static RigidOutput uneven_output(const Motor* motor, const Drive* drive, const JcbsimStep* step,
                                 double position, double speed) {
  const DriveState* state = jcbsim_state_of(&drive->device, step);
  const Ripple* error = &drive->transmission_error;
  const double h = step->system->timestep;
  const double rotor = rotor_behind(error, position);
  const double leverage = ripple_leverage(error, rotor);
  const double before = (rotor - rotor_behind(error, position - h * speed)) / h;
  RigidOutput out = rotor_output(motor, drive, step, rotor, before);
  const double torque = out.force;
  const double inertia = transmission_inertia(drive, step->m);
  const double felt = inertia + drive->inertia * (1 / (leverage * leverage) - 1);
  double acceleration = state->outside + torque / inertia;
  for (int i = 0; i < 2; i++) {
    const double after =
        (rotor_behind(error, position + h * (speed + h * acceleration)) - rotor) / h;
    const double force =
        (torque - drive->inertia * (after - before) / h) / leverage + drive->inertia * acceleration;
    acceleration += (inertia * (state->outside - acceleration) + force) / felt;
  }
  out.force = inertia * (acceleration - state->outside);
  return out;
}

static RigidOutput rigid_output(const Motor* motor, const Drive* drive, const JcbsimStep* step) {
  const double position = transmission_position(drive, step);
  const double speed = step->d->actuator_velocity[drive->output];
  return drive->transmission_error.amplitude == 0
             ? rotor_output(motor, drive, step, position, speed)
             : uneven_output(motor, drive, step, position, speed);
}

// What a rigid gear's rotor takes to gain its speed. A tendon gains some between two steps, as its
// path turns.
static double inertial_load(const Drive* drive, const JcbsimStep* step, double speed) {
  const double before = drive->dof == NONE ? step->d->act[drive->act + ACT_SPEED]
                                           : step->d->actuator_velocity[drive->output];
  return drive->inertia * (speed - before) / step->system->timestep;
}

static void advance_rigid(const Motor* motor, const Drive* drive, const JcbsimStep* step,
                          double speed) {
  DriveState* state = jcbsim_state_of(&drive->device, step);
  mjtNum* act = step->d->act + drive->act;
  const double h = step->system->timestep;
  const RigidOutput out = rigid_output(motor, drive, step);
  const double rotor_speed = speed + transmission_state(drive, step)->slip;
  state->load = out.force - inertial_load(drive, step, rotor_speed);
  if (drive->inertia > 0) act[ACT_TWIST] = out.sliding ? out.twist : act[ACT_TWIST] + h * speed;
  act[ACT_SPEED] = rotor_speed;
  motor_finish(motor, drive, step, out.current, out.speed);
  state->sliding = out.sliding;
  state->rotor_position = state->position;
  if (drive->transmission_error.amplitude == 0) return;

  const Ripple* error = &drive->transmission_error;
  state->rotor_position = rotor_behind(error, state->position);
  act[ACT_SPEED] = (state->rotor_position - rotor_behind(error, state->position - h * speed)) / h;
  state->outside = (speed - step->d->actuator_velocity[drive->output]) / h -
                   out.force / transmission_inertia(drive, step->m);
}

//---------------------------------- Both ----------------------------------------------------------

// A keyframe or a host that sets a joint's speed sets the rotor's with it, unless it also gives a
// new `act`, or a cable is slack. An `act` of zeros says nothing of the rotor: a keyframe without
// one has that, and so has a state from before the first step.
static bool takes_joint_speed(const Drive* drive, const JcbsimStep* step) {
  const DriveState* state = jcbsim_state_of(&drive->device, step);
  const mjtNum* act = step->d->act + drive->act;
  const bool new_speed = fabs(act[ACT_SPEED] - state->speed) > NUDGE;
  if (drive->gear.stiffness == 0) return new_speed || transmission_was_set(drive, step);
  if (drive->tendon == TENDON_CABLE && act[ACT_TWIST] > 0) return false;
  const double last_twist = state->rotor_position - state->position;
  if (!new_speed && fabs(act[ACT_TWIST] - last_twist) <= NUDGE) {
    return transmission_was_set(drive, step);
  }
  return fabs(act[ACT_TWIST]) <= NUDGE && fabs(act[ACT_SPEED]) <= NUDGE &&
         fabs(step->d->actuator_velocity[drive->output]) > NUDGE;
}

// The change goes through act_dot, which MuJoCo adds to `act` before the drive advances.
static double starting_speed(const Drive* drive, const JcbsimStep* step) {
  const double own = step->d->act[drive->act + ACT_SPEED];
  if (!takes_joint_speed(drive, step)) return own;
  const double speed = step->d->actuator_velocity[drive->output];
  step->d->act_dot[drive->act + ACT_SPEED] = (speed - own) / step->system->timestep;
  return speed;
}

static double drive_force(const Drive* drive, const JcbsimStep* step) {
  if (disabled(drive, step->m)) return 0;
  const double rotor_speed = starting_speed(drive, step);
  if (drive->gear.stiffness > 0) {
    double leverage = 1;
    return spring_torque_now(&leverage, drive, step, rotor_speed);
  }
  Motor motor;
  motor_prepare(&motor, drive, step);
  return rigid_output(&motor, drive, step).force;
}

void drives_push(const JcbsimStep* step) {
  if (skips_passive(step->m) && transmissions_are_branched(step->system)) {
    transmissions_couple_branches(step);
    mj_referenceConstraint(step->m, step->d);
  }
  for (int i = 0; i < step->system->first[JCBSIM_PHASE_SUPPLY]; i++) {
    const Drive* drive = (const Drive*)step->system->devices[i];
    step->d->actuator_force[drive->output] = drive_force(drive, step);
  }
}

void drives_finish(const JcbsimStep* step) {
  for (int i = 0; i < step->system->first[JCBSIM_PHASE_SUPPLY]; i++) {
    const Drive* drive = (const Drive*)step->system->devices[i];
    if (drive->stage == STAGE_THREE_PHASE) inverter_finish(drive, step);
  }
  supplies_finish(step);
}

void drive_advance(const JcbsimPart* device, const JcbsimStep* step) {
  const Drive* drive = (const Drive*)device;
  DriveState* state = jcbsim_state_of(device, step);
  mjtNum* act = step->d->act + drive->act;
  const double speed = transmission_advance(drive, step);

  // A disabled drive rides along with its joint, without force or current.
  if (disabled(drive, step->m)) {
    state->rotor_position = state->position + act[ACT_TWIST];
    state->speed = act[ACT_SPEED] = speed;
    state->current = state->end_current = state->voltage = state->power = 0;
    state->supply_current = state->conductance = state->load = 0;
    return;
  }
  Motor motor;
  motor_prepare(&motor, drive, step);
  if (drive->gear.stiffness > 0) {
    advance_flexible(&motor, drive, step, speed);
  } else {
    advance_rigid(&motor, drive, step, speed);
  }
  state->speed = act[ACT_SPEED];
  if (drive->stage == STAGE_THREE_PHASE) {
    inverter_begin(drive, step, motor.supply, motor.powered, motor.winding.resistance);
  }

  // For the next step: MuJoCo has had this one's force already.
  state->jammed =
      step->has_faults && drive->inertia > 0 && jcbsim_fault_hit(device, step, JCBSIM_FAULT_JAM);
}
