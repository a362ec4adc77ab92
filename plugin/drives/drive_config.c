// A drive's attributes, and the checks that refuse a drive which would run wrongly.
#include <string.h>

#include "plugin/core/host.h"
#include "plugin/core/linkage.h"
#include "plugin/drives/drive_transmission.h"

#define AT(member) JCBSIM_NUMBER, offsetof(Drive, member)
#define DERIVED (-INFINITY)

static const double STEEPEST_ERROR = 0.25;  // of a rigid gear's transmission error

static const JcbsimAttribute attributes[] = {
    {"gear_ratio", AT(gear_ratio), "1 or rad/m", -1e9, 1e9, 1,
     "motor angle over joint angle; negative reverses"},
    {"rotor_inertia", AT(rotor_inertia), "kg·m²", 0, 1e6, 0, "at the motor"},
    {"torque_constant", AT(torque_constant), "N·m/A", 1e-9, 1e6, 1,
     "at the motor; also its V·s/rad"},
    {"stage", JCBSIM_CHOICE, offsetof(Drive, stage), "current or bridge or three_phase", 0, 0, NONE,
     "by default `three_phase` with pole pairs, `bridge` with a resistance, else `current`"},
    {"resistance", AT(resistance), "Ω", 1e-6, 1e6, 0, "of the winding or one phase, at 25 °C"},
    {"inductance", AT(inductance), "H", 0, 1e3, 0, NULL},
    {"current_limit", AT(current_limit), "A", 0, 1e6, INFINITY,
     "a three-phase stage leaves this to its firmware"},
    {"current_bandwidth", AT(current_bandwidth), "Hz", 1e-3, 1e9, INFINITY, "of a `current` stage"},
    {"supply_voltage", AT(supply_voltage), "V", 0, 1e6, INFINITY, "without a `jcbsim.supply`"},
    {"decay", JCBSIM_CHOICE, offsetof(Drive, decay), "coast or brake", 0, 0, DECAY_COAST,
     "what a board's bridge does while its PWM is low"},
    {"diode_drop", AT(diode_drop), "V", 0, 100, 0, NULL},
    {"undervoltage", AT(undervoltage), "V", 0, 1e6, 0,
     "at or below it the switches open and the brake closes"},
    {"pole_pairs", JCBSIM_INTEGER, offsetof(Drive, inverter.pole_pairs), "", 1, 1000, 0, NULL},
    {"q_inductance", AT(inverter.q_inductance), "H", 0, 1e3, 0, "0 takes `inductance`"},
    {"electrical_offset", AT(inverter.electrical_offset), "rad", -1e3, 1e3, 0,
     "the electrical angle at joint position 0"},
    {"dead_time", AT(inverter.dead_time), "s", 0, 1, 0, NULL},
    {"pwm_frequency", AT(inverter.pwm_frequency), "Hz", 1, 1e9, 20000, NULL},
    {"sense_range", AT(inverter.sense_range), "A", 1e-6, 1e6, 0,
     "of the phase ADCs, either way; required on a board"},
    {"sense_bits", JCBSIM_INTEGER, offsetof(Drive, inverter.sense_bits), "", 1, 31, 12, NULL},
    {"sense_noise", AT(inverter.sense_noise), "A", 0, 1e6, 0, NULL},
    {"sense_offset", JCBSIM_VECTOR, offsetof(Drive, inverter.sense_offset), "A", -1e6, 1e6, 0,
     NULL},
    {"sense_gain_error", JCBSIM_VECTOR, offsetof(Drive, inverter.sense_gain_error), "1", -1, 1, 0,
     NULL},
    {"thermal_resistance", AT(thermal_resistance), "K/W", 1e-9, 1e9, INFINITY, NULL},
    {"thermal_capacitance", AT(thermal_capacitance), "J/K", 1e-9, 1e9, 0,
     "0 keeps the winding at ambient"},
    {"ambient_temperature", AT(ambient_temperature), "°C", -100, 300, 25, NULL},
    {"stiffness", AT(gear.stiffness), "N·m/rad or N/m", 0, 1e15, 0,
     "of the gear or series spring; 0 is rigid"},
    {"damping", AT(gear.damping), "N·m·s/rad or N·s/m", 0, 1e12, 0, "across that spring"},
    {"backlash", AT(gear.backlash), "rad or m", 0, 10, 0, "the whole dead band; needs `stiffness`"},
    {"tendon", JCBSIM_CHOICE, offsetof(Drive, tendon), "rod or cable", 0, 0, NONE,
     "by default a cable if it has a via point, wrapping or pulley"},
    {"transmission_error", AT(transmission_error.amplitude), "rad or m", 0, 1, 0,
     "amplitude of a sine; on a tendon it needs `stiffness`"},
    {"transmission_error_cycles", AT(transmission_error.cycles), "1", 1e-6, 1e6, 2,
     "in a motor turn"},
    {"transmission_error_phase", AT(transmission_error.phase), "rad", -2 * mjPI, 2 * mjPI, 0, NULL},
    {"cogging_torque", AT(cogging.amplitude), "N·m or N", 0, 1e12, 0, "amplitude of a sine"},
    {"cogging_cycles", AT(cogging.cycles), "1", 1e-6, 1e6, 0, "in a motor turn"},
    {"cogging_phase", AT(cogging.phase), "rad", -2 * mjPI, 2 * mjPI, 0, NULL},
    {"torque_offset", AT(torque_offset), "N·m or N", -1e12, 1e12, 0,
     "a constant that the motor must overcome"},
    {"coulomb_friction", AT(friction.coulomb), "N·m or N", 0, 1e12, 0, NULL},
    {"breakaway_friction", AT(friction.breakaway), "N·m or N", 0, 1e12, DERIVED,
     "at rest; by default `coulomb_friction`"},
    {"viscous_friction", AT(friction.viscous), "N·m·s/rad or N·s/m", 0, 1e12, 0, NULL},
    {"stribeck_speed", AT(friction.stribeck_speed), "rad/s or m/s", 0, 1e6, 0,
     "over which breakaway fades to sliding friction"},
    {"load_friction", AT(friction.load), "1", 0, 2, 0,
     "the share of the gear's load that adds to friction"},
    {"friction_asymmetry", AT(friction.asymmetry), "1", -1, 1, 0,
     "dry friction is this share more forwards, and less backwards"},
    {"viscous_asymmetry", AT(friction.viscous_asymmetry), "1", -1, 1, 0, NULL},
    {"efficiency", AT(friction.efficiency), "1", 0.01, 1, 1, NULL},
    {"back_efficiency", AT(friction.back_efficiency), "1", -100, 1, DERIVED,
     "when the load drives; by default 2 − 1/`efficiency`; at 0 the gear locks"},
    {"brake_torque", AT(brake_torque), "N·m or N", 0, 1e12, 0,
     "of a brake that is closed until the board releases it"},
    {"brake_time", AT(brake_time), "s", 0, 100, 0, NULL},
    {"rated_torque", AT(rated_torque), "N·m or N", 1e-9, 1e12, INFINITY,
     "continuous; ratings limit nothing, and serve sizing"},
    {"rated_peak_torque", AT(rated_peak_torque), "N·m or N", 1e-9, 1e12, INFINITY, NULL},
    {"rated_speed", AT(rated_speed), "rad/s or m/s", 1e-9, 1e12, INFINITY, NULL},
    {"rated_temperature", AT(rated_temperature), "°C", 1, 1000, INFINITY, NULL},
};

static const JcbsimChannel channels[] = {
    {"current", "A", NULL},      {"voltage", "V", NULL},         {"power", "W", NULL},
    {"temperature", "°C", NULL}, {"rotor_position", "rad", "m"}, {"brake", NULL, NULL},
    {"current_d", "A", NULL},    {"voltage_d", "V", NULL},       {"current_a", "A", NULL},
    {"current_b", "A", NULL},    {"current_c", "A", NULL},
};

static const JcbsimType* drive_info(const Drive* drive) {
  static const JcbsimType two_wires = {"jcbsim.drive", attributes, COUNT_OF(attributes), channels,
                                       offsetof(DriveState, current_d) / sizeof(double)};
  return drive->stage == STAGE_THREE_PHASE ? &drive->device.type->info : &two_wires;
}

static bool needs(Error* error, const char* attribute, const char* other) {
  return FAIL(error, "%s needs %s: add that, or leave %s out", attribute, other, attribute);
}

static bool check_motor(const Drive* drive, Error* error) {
  if (drive->gear_ratio == 0) return FAIL(error, "gear_ratio is 0: give motor turns a joint turn");
  if (drive->stage == STAGE_BRIDGE) {
    if (drive->resistance == 0) return needs(error, "stage=\"bridge\"", "resistance");
    if (isfinite(drive->current_bandwidth)) {
      return needs(error, "current_bandwidth", "stage=\"current\"");
    }
  } else if (drive->stage == STAGE_CURRENT && drive->inductance > 0) {
    return FAIL(error, "a current loop hides the inductance: give current_bandwidth instead");
  }
  if (drive->thermal_capacitance > 0 && drive->resistance == 0) {
    return needs(error, "thermal_capacitance", "resistance");
  }
  if (isfinite(drive->thermal_resistance) && drive->thermal_capacitance == 0) {
    return needs(error, "thermal_resistance", "thermal_capacitance");
  }
  return true;
}

static bool check_gear(const Drive* drive, Error* error) {
  const Friction* friction = &drive->friction;
  if (friction->breakaway < friction->coulomb) {
    return FAIL(error, "breakaway_friction is below coulomb_friction: give %g or more",
                friction->coulomb);
  }
  if (drive->cogging.amplitude > 0 && drive->cogging.cycles == 0) {
    return needs(error, "cogging_torque", "cogging_cycles");
  }
  if (drive->gear.stiffness > 0) {
    return drive->rotor_inertia > 0 || needs(error, "stiffness", "rotor_inertia");
  }
  if (drive->gear.damping > 0) return needs(error, "damping", "stiffness");
  if (drive->gear.backlash > 0) return needs(error, "backlash", "stiffness");
  const Ripple* uneven = &drive->transmission_error;
  if (uneven->amplitude * fabs(uneven->rate) > STEEPEST_ERROR) {
    return FAIL(error,
                "transmission_error changes a rigid gear's ratio by over %g%%: give %.2g or less, "
                "or a stiffness",
                100 * STEEPEST_ERROR, 0.95 * STEEPEST_ERROR / fabs(uneven->rate));
  }
  if (friction->load * (1 + fabs(friction->asymmetry)) >= 1) {
    return FAIL(error,
                "a rigid gear cannot lock itself: give stiffness, or a load_friction below %g",
                1 / (1 + fabs(friction->asymmetry)));
  }
  if (friction->back_efficiency <= 0) {
    return FAIL(error,
                "a rigid gear cannot lock itself: give stiffness, or a back_efficiency above 0");
  }
  const bool holds = friction->breakaway > 0 || friction->load > 0 || drive->brake_torque > 0 ||
                     friction->efficiency < 1 || friction->back_efficiency < 1;
  return !holds || drive->rotor_inertia > 0 ||
         FAIL(error, "friction, efficiency and a brake act on the rotor: add rotor_inertia");
}

static bool prepare(JcbsimPart* device, size_t* extra, Error* error) {
  Drive* drive = (Drive*)device;
  Friction* friction = &drive->friction;
  *extra = 0;
  if (drive->stage == NONE && drive->inverter.pole_pairs) drive->stage = STAGE_THREE_PHASE;
  if (drive->stage == NONE) drive->stage = drive->resistance > 0 ? STAGE_BRIDGE : STAGE_CURRENT;
  if (friction->breakaway == DERIVED) friction->breakaway = friction->coulomb;
  if (friction->back_efficiency == DERIVED)
    friction->back_efficiency = 2 - 1 / friction->efficiency;
  friction->varies = friction->load > 0 || friction->stribeck_speed > 0 ||
                     friction->asymmetry != 0 || friction->viscous_asymmetry != 0;
  drive->biased = drive->cogging.amplitude > 0 || drive->torque_offset != 0;
  drive->cogging.rate = drive->cogging.cycles * drive->gear_ratio;
  drive->transmission_error.rate = drive->transmission_error.cycles * drive->gear_ratio;
  drive->constant = drive->gear_ratio * drive->torque_constant;
  drive->inertia = drive->gear_ratio * drive->gear_ratio * drive->rotor_inertia;
  drive->board = drive->supply = drive->safety = drive->inverter.gate = NONE;
  if (!check_motor(drive, error) || !check_gear(drive, error) ||
      !inverter_prepare(drive, extra, error)) {
    return false;
  }
  drive->transmission = (int)(sizeof(DriveState) + *extra);
  *extra += sizeof(TransmissionState);
  drive->inverter.dead = (int)(sizeof(DriveState) + *extra);
  if (drive->stage == STAGE_THREE_PHASE) *extra += PHASES * sizeof(double);
  return true;
}

static bool refuse(Error* error, const char* setting, const char* way_out) {
  return FAIL(error,
              "the actuator has %s, perhaps from a <default>, which a drive cannot honour: %s",
              setting, way_out);
}

// MuJoCo applies these settings around the plugin, where the rotor would not feel them.
static bool check_actuator(const Drive* drive, const mjModel* m, Error* error) {
  static const char OWN_CLASS[] = "remove it, or give the actuator a class without it";
  const int id = drive->device.element;
  if (m->actuator_dyntype[id] != mjDYN_NONE) return refuse(error, "a dyntype", OWN_CLASS);
  if (m->actuator_biastype[id] != mjBIAS_NONE) return refuse(error, "a bias", OWN_CLASS);
  if (m->actuator_gaintype[id] != mjGAIN_FIXED) return refuse(error, "a gaintype", OWN_CLASS);
  if (m->actuator_actnum[id] != ACT_SIZE + drive->keeps_activation) {
    return FAIL(error, "it keeps its twist and rotor speed in act: give the actuator actdim=\"2\"");
  }
  if (m->actuator_actlimited[id]) return refuse(error, "an actrange", OWN_CLASS);
  if (m->actuator_gear[6 * (ptrdiff_t)drive->output] != 1) {
    return refuse(error, "a gear", "set gear=\"1\" and use the drive's gear_ratio");
  }
  if (m->actuator_forcelimited[id]) {
    return refuse(error, "a forcerange",
                  "set forcelimited=\"false\" and use the drive's current_limit");
  }
  if (m->actuator_delay[id] != 0) {
    return refuse(error, "a delay", "remove it; buses and firmware bring their own");
  }
  return true;
}

// The damping that MuJoCo integrates explicitly.
static double explicit_damping(const Drive* drive) {
  if (drive->gear.stiffness > 0) return drive->gear.damping;
  const bool bridge = drive->stage == STAGE_BRIDGE;
  return drive->friction.viscous * (1 + fabs(drive->friction.viscous_asymmetry)) +
         (bridge ? drive->constant * drive->constant / drive->resistance : 0);
}

// The least inertia that keeps semi-implicit Euler stable.
static double inertia_needed(const Drive* drive, double h) {
  return h * h * drive->gear.stiffness / 4 + h * explicit_damping(drive) / 2;
}

// What swings on the spring: link and rotor in series. A rigid joint has only itself.
static double swinging_inertia(const Drive* drive, double link, double armature) {
  const double rotor = drive->inertia - armature;
  return drive->gear.stiffness > 0 ? link * rotor / (link + rotor) : link;
}

// Fills all but the board, the supply and the pointers.
static void drive_describe(JcbsimDrive* out, const Drive* drive, const mjModel* m) {
  const double link = transmission_inertia(drive, m);
  const double swinging =
      swinging_inertia(drive, link, m->actuator_armature[drive->device.element]);
  const double needed = inertia_needed(drive, m->opt.timestep);
  *out = (JcbsimDrive){.takes_volts = drive->stage != STAGE_CURRENT,
                       .three_phase = drive->stage == STAGE_THREE_PHASE,
                       .gear_ratio = drive->gear_ratio,
                       .reflected_inertia = drive->inertia,
                       .link_inertia = link,
                       .resonance_hz = sqrt(drive->gear.stiffness / swinging) / (2 * mjPI),
                       .antiresonance_hz = sqrt(drive->gear.stiffness / link) / (2 * mjPI),
                       .stability_margin = needed > 0 ? swinging / needed : INFINITY};
}

bool jcbsim_drive(JcbsimDrive* drive, const mjModel* m, mjData* d, int device) {
  const Drive* found = host_device(m, d, device, "drive");
  if (!found) return false;
  drive_describe(drive, found, m);
  drive->board = host_name(m, d, found->board);
  drive->supply = host_name(m, d, found->supply);
  DriveState* state = (DriveState*)(d->plugin_state + found->device.state);
  drive->commanded = &state->commanded;
  drive->injected = &state->injected;
  return true;
}

static bool check_armature(const Drive* drive, double armature, Error* error) {
  if (drive->gear.stiffness == 0 && fabs(armature - drive->inertia) > 1e-6 * drive->inertia) {
    return FAIL(error,
                "a rigid gear leaves its reflected inertia to MuJoCo: give the actuator "
                "armature=\"%.9g\" (gear_ratio² × rotor_inertia), not %g",
                drive->inertia, armature);
  }
  if (drive->gear.stiffness > 0 && armature >= drive->inertia) {
    return FAIL(error,
                "armature %g leaves nothing of the reflected inertia %g for the rotor behind the "
                "spring: remove the actuator's armature, or make it smaller",
                armature, drive->inertia);
  }
  return true;
}

static bool check_stability(const Drive* drive, const mjModel* m, Error* error) {
  const double h = m->opt.timestep;
  JcbsimDrive facts;
  drive_describe(&facts, drive, m);
  if (facts.stability_margin > 1) return true;

  const double needed = inertia_needed(drive, h);
  if (drive->gear.stiffness > 0) {
    error_set(error, "its spring resonates at %.0f Hz, too stiff or too damped for a %g ms step: ",
              facts.resonance_hz, h * 1e3);
    const double armature = 2 * needed;
    const double link = facts.link_inertia - m->actuator_armature[drive->device.element] + armature;
    const bool takes_armature = drive->tendon != TENDON_CABLE &&
                                m->actuator_trntype[drive->device.element] != mjTRN_SLIDERCRANK;
    if (takes_armature && armature < drive->inertia &&
        swinging_inertia(drive, link, armature) > 1.2 * needed) {
      error_append(error, "give the actuator armature=\"%.2g\", or ", armature);
    }
  } else {
    error_set(error, "its back-EMF and viscous friction act too fast for a %g ms step: ", h * 1e3);
  }
  double shorter = h / 2;
  for (int i = 0; i < 40 && inertia_needed(drive, shorter) > facts.stability_margin * needed / 1.2;
       i++) {
    shorter /= 2;
  }
  error_append(error, "set timestep=\"%g\"", shorter);
  return false;
}

// What the motor's torque acts on.
static double turning_inertia(const Drive* drive, const mjModel* m) {
  return drive->gear.stiffness > 0 ? drive->inertia - m->actuator_armature[drive->device.element]
                                   : transmission_inertia(drive, m);
}

// A cog holds the rotor like a spring, whose swing must take several steps.
static bool check_ripples(const Drive* drive, const mjModel* m, Error* error) {
  if (drive->transmission_error.amplitude > 0 && drive->gear.stiffness == 0 && drive->dof == NONE) {
    return needs(error, "on a tendon or a slider-crank, transmission_error", "stiffness");
  }
  const double stiffness = drive->cogging.amplitude * fabs(drive->cogging.rate);
  if (stiffness == 0) return true;
  const double longest = sqrt(turning_inertia(drive, m) / stiffness);
  return m->opt.timestep < longest ||
         FAIL(error, "its cogging acts too fast for a %g ms step: set a timestep below %.2g",
              m->opt.timestep * 1e3, longest);
}

// The rotor feels a three-phase winding's back-EMF a step late. That holds while the speed that one
// step's current takes away is less than the speed that caused it.
static bool check_back_emf(const Drive* drive, const mjModel* m, Error* error) {
  if (drive->stage != STAGE_THREE_PHASE) return true;
  const double time_constant =
      1.5 * turning_inertia(drive, m) * drive->resistance / pow(drive->constant, 2);
  return m->opt.timestep < time_constant ||
         FAIL(error, "its back-EMF acts too fast for a %g ms step: set a timestep below %.2g",
              m->opt.timestep * 1e3, time_constant);
}

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Drive* drive = (Drive*)device;
  const double time_constant = drive->stage == STAGE_BRIDGE
                                   ? drive->inductance / drive->resistance
                                   : 1 / (2 * mjPI * drive->current_bandwidth);
  drive->lag = lag_for(time_constant, system->timestep);
  device->info = drive_info(drive);
  inverter_configure(drive, system->timestep);
  return transmission_configure(drive, m, error) && check_actuator(drive, m, error) &&
         check_armature(drive, m->actuator_armature[device->element], error) &&
         check_stability(drive, m, error) && check_back_emf(drive, m, error) &&
         check_ripples(drive, m, error);
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  const Drive* drive = (const Drive*)device;
  const bool own_supply = isfinite(drive->supply_voltage);
  if (drive->supply != NONE && own_supply) {
    return FAIL(error, "it is on supply '%s' and has a supply_voltage too: keep one of them",
                system->devices[drive->supply]->name);
  }
  if (drive->supply == NONE && !own_supply && drive->board != NONE &&
      drive->stage == STAGE_BRIDGE) {
    return FAIL(error,
                "its bridge has no power: give it a supply_voltage, or list it in the tuple of a "
                "jcbsim.supply");
  }
  return inverter_verify(drive, error);
}

static const char* lack(const JcbsimPart* device, const char* attribute) {
  const Drive* drive = (const Drive*)device;
  const Friction* friction = &drive->friction;
  const bool even = drive->transmission_error.amplitude == 0;
  const struct {
    const char *attribute, *lack;
    bool lacks;
  } rows[] = {{"diode_drop", "bridge", drive->stage == STAGE_CURRENT},
              {"decay", "bridge on a board", drive->stage != STAGE_BRIDGE || drive->board == NONE},
              {"current_bandwidth", "current stage", drive->stage != STAGE_CURRENT},
              {"supply_voltage", "supply of its own", drive->supply != NONE},
              {"brake_time", "brake_torque", drive->brake_torque == 0},
              {"transmission_error_cycles", "transmission_error", even},
              {"transmission_error_phase", "transmission_error", even},
              {"cogging_cycles", "cogging_torque", drive->cogging.amplitude == 0},
              {"cogging_phase", "cogging_torque", drive->cogging.amplitude == 0},
              {"stribeck_speed", "breakaway_friction above its coulomb_friction",
               friction->breakaway == friction->coulomb},
              {"friction_asymmetry", "coulomb_friction or load_friction",
               friction->breakaway == 0 && friction->load == 0},
              {"viscous_asymmetry", "viscous_friction", friction->viscous == 0},
              {"thermal_resistance", "thermal_capacitance", drive->thermal_capacitance == 0},
              {"pwm_frequency", "dead_time",
               drive->inverter.dead_time == 0 && drive->inverter.gate == NONE},
              {"damping", "stiffness", drive->gear.stiffness == 0}};
  for (const JcbsimAttribute* own = attributes; own < attributes + COUNT_OF(attributes); own++) {
    const bool of_inverter = own->offset > offsetof(Drive, inverter.pole_pairs);
    if (of_inverter && drive->stage != STAGE_THREE_PHASE && !strcmp(own->name, attribute))
      return "three_phase stage";
  }
  for (int i = 0; i < COUNT_OF(rows); i++) {
    if (rows[i].lacks && !strcmp(attribute, rows[i].attribute)) return rows[i].lack;
  }
  return NULL;
}

static void reset(const JcbsimPart* device, void* state) {
  const Drive* drive = (const Drive*)device;
  DriveState* own = state;
  own->temperature = drive->ambient_temperature;
  own->brake = drive->brake_torque > 0;
  ((TransmissionState*)((char*)state + drive->transmission))->known = true;
}

static bool keeps_awake(const JcbsimPart* device, const mjModel* m, int tree) {
  for (int i = 0; i < m->tree_dofnum[tree]; i++) {
    if (actuator_moves(m, device->element, m->tree_dofadr[tree] + i)) return true;
  }
  return false;
}

static const JcbsimFaultKind faults[] = {{JCBSIM_FAULT_JAM, "jam", JCBSIM_LASTS, JCBSIM_NO_VALUE,
                                          "The rotor stops; needs a `rotor_inertia`."},
                                         {0}};

static const JcbsimDeviceType drive_type = {
    .info = JCBSIM_TYPE("drive", attributes, channels),
    .phase = JCBSIM_PHASE_DRIVE,
    .size = sizeof(Drive),
    .state_size = sizeof(DriveState),
    .faults = faults,
    .prepare = prepare,
    .configure = configure,
    .verify = verify,
    .lack = lack,
    .reset = reset,
    .advance = drive_advance,
    .connectors = drive_connectors,
    .keeps_awake = keeps_awake,
    .all_forces = drives_push,
    .all_passive = transmissions_couple_branches,
    .all_finish = drives_finish,
};
JCBSIM_REGISTER(drive_type)
