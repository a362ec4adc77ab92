#include "verbs/new/wiring_xml.h"

#include <math.h>

#include "base/clamp.h"
#include "verbs/new/keyframes.h"
#include "verbs/new/settings.h"

typedef struct {
  FILE* out;
  Plan* plan;
  const Takeover* takeover;
  bool legged;
  const Axis** order;  // those taken over come first, which is the order on their bus
} Wiring;

static int taken_count(const Wiring* wiring) {
  return wiring->takeover ? wiring->takeover->count : 0;
}

static bool has_supervisor(const Wiring* wiring) {
  return wiring->plan->supervisor && taken_count(wiring) < wiring->plan->axis_count;
}

// For the axis at that place in the order.
static const char* bus_name(const Wiring* wiring, int place) {
  Plan* plan = wiring->plan;
  const int own = place - taken_count(wiring);
  if (own < 0) return PLAN_TEXT(plan, "%s_bus", wiring->takeover->name);
  return own < AXES_A_BUS ? plan->bus : PLAN_TEXT(plan, "%s_%d", plan->bus, own / AXES_A_BUS + 1);
}

//---------------------------------- Instances -----------------------------------------------------

typedef struct {
  double stiffness, damping;
  double rotor;
  double armature;  // the share of the rotor that MuJoCo carries
} Gear;

// A link that is too light for its spring at this timestep takes some of the rotor's inertia.
static Gear gear_of(const Wiring* wiring, const Axis* axis) {
  const double* value = axis->motor.value;
  const bool for_arm = value[STIFFNESS] == 0 && is_taken(wiring->takeover, wiring->plan, axis);
  const double rotor =
      value[is_taken(wiring->takeover, wiring->plan, axis) && value[ARM_ARMATURE] > 0 ? ARM_ARMATURE
                                                                                      : ARMATURE];
  Gear gear = {value[for_arm ? ARM_STIFFNESS : STIFFNESS], 0, rotor, rotor};
  if (gear.stiffness == 0) return gear;
  const double h = wiring->plan->m->opt.timestep;
  gear.damping = fmin(gear.stiffness / 2000, 0.1 * sqrt(gear.stiffness * rotor));
  const double needed = h * h * gear.stiffness / 4 + h * gear.damping / 2;
  const double link = is_taken(wiring->takeover, wiring->plan, axis)
                          ? 0
                          : axis->least_inertia;  // its neighbours yield too
  gear.armature = clamp(3 * needed - link, 0, rotor / 2);
  return gear;
}

// Twelve digits keep a rigid gear's armature equal to what its ratio and rotor come to.
static void config(FILE* out, const char* key, double value) {
  if (value != 0 && isfinite(value)) {
    fprintf(out, "        <config key=\"%s\" value=\"%.12g\"/>\n", key, value);
  }
}

static void config_text(FILE* out, const char* key, const char* value) {
  fprintf(out, "        <config key=\"%s\" value=\"%s\"/>\n", key, value);
}

static void write_drive(FILE* out, const Wiring* wiring, const Axis* axis) {
  const double* value = axis->motor.value;
  const double ratio = value[GEAR_RATIO];
  const Gear gear = gear_of(wiring, axis);
  config(out, "gear_ratio", ratio);
  config(out, "rotor_inertia", gear.rotor / (ratio * ratio));
  config(out, "torque_constant", value[PEAK_TORQUE] / (ratio * value[PEAK_CURRENT]));
  config(out, "current_limit", value[PEAK_CURRENT]);
  config(out, "current_bandwidth", value[CURRENT_BANDWIDTH]);
  config(out, "stiffness", gear.stiffness);
  config(out, "damping", gear.damping);
  config(out, "backlash", value[BACKLASH]);
  config(out, "coulomb_friction", value[FRICTION]);
  config(out, "viscous_friction", value[VISCOUS_FRICTION]);
  config(out, "brake_torque", value[BRAKE_TORQUE]);
  config(out, "brake_time", value[BRAKE_TORQUE] > 0 ? 0.005 : 0);
  config(out, "rated_speed", value[TOP_SPEED]);

  // MuJoCo's actuator pushes on a tendon too.
  if (axis->tendon >= 0) config_text(out, "tendon", "rod");
}

static void write_motor_encoder(FILE* out, const Wiring* wiring, const Axis* axis) {
  (void)wiring;
  config_text(out, "type", "absolute");
  config(out, "counts", ldexp(1, (int)axis->motor.value[MOTOR_BITS]));
  config(out, "bits", axis->motor.value[MOTOR_BITS]);
}

// A tendon has no scale of its own, so the motor's turns are counted. A slide's scale has as many
// counts in a metre as a hinge's in a turn.
static void write_joint_encoder(FILE* out, const Wiring* wiring, const Axis* axis) {
  (void)wiring;
  config_text(out, "type", "absolute");
  config(out, "counts",
         ldexp(1, (int)axis->motor.value[axis->tendon >= 0 ? MOTOR_BITS : JOINT_BITS]));
}

static void write_law(FILE* out, const Wiring* wiring, const Axis* axis) {
  Plan* plan = wiring->plan;
  if (wiring->legged || is_taken(wiring->takeover, wiring->plan, axis)) {
    config_text(out, "type", wiring->legged ? "legged" : "motor");
    return;
  }
  const double gain = axis->law.gain;
  const bool unbiased = axis->law.bias == 0;
  if (unbiased && gain != 0 && axis->law.kp == 0 && axis->law.kd == 0) {
    config_text(out, "type", "motor");
    config(out, "gear", gain);
  } else if (unbiased && gain > 0 && fabs(gain - axis->law.kp) < 1e-9 * gain && axis->law.kd >= 0) {
    config_text(out, "type", "position");
    config(out, "kp", axis->law.kp);
    config(out, "kv", axis->law.kd);
  } else {
    config_text(out, "type", "general");
    config_text(out, "gainprm", PLAN_TEXT(plan, "%.12g 0 0", gain));
    config_text(
        out, "biasprm",
        PLAN_TEXT(plan, "%.12g %.12g %.12g", axis->law.bias, 0 - axis->law.kp, 0 - axis->law.kd));
  }
  config(out, "ki", axis->law.ki);
  config(out, "imax", axis->law.imax);
  config(out, "slewmax", axis->law.slewmax);
  if (!axis->law.integrates && axis->law.lag == 0) return;
  config_text(out, "dyntype", axis->law.integrates ? "integrator" : "filter");
  config(out, "timeconst", axis->law.lag);
  if (isinf(axis->law.act_min)) return;
  config_text(out, "act_min", PLAN_TEXT(plan, "%.12g", axis->law.act_min));
  config_text(out, "act_max", PLAN_TEXT(plan, "%.12g", axis->law.act_max));
}

enum { DRIVE, MOTOR_ENCODER, JOINT_ENCODER, LAW, PARTS };

static const struct {
  const char *plugin, *suffix;
  void (*write)(FILE* out, const Wiring* wiring, const Axis* axis);
  bool shared;  // by the axes that are alike in it
} parts[PARTS] = {{"drive", "drive", write_drive, false},
                  {"encoder", "motor_encoder", write_motor_encoder, true},
                  {"encoder", "encoder", write_joint_encoder, true},
                  {"axis", "law", write_law, false}};

// The law is the supervisor's.
static int part_count(const Plan* plan) {
  return plan->supervisor ? PARTS : LAW;
}

// Gives each axis the name of its instance. An instance of its own lets --set change one joint.
static void write_instances(const char** names, const Wiring* wiring, int part) {
  Plan* plan = wiring->plan;
  AUTO(pile_free) Pile texts = {0};
  fprintf(wiring->out, "    <plugin plugin=\"jcbsim.%s\">\n", parts[part].plugin);
  for (int i = 0; i < plan->axis_count; i++) {
    char* text = NULL;
    size_t size = 0;
    FILE* out = open_memstream(&text, &size);
    if (!out) abort();
    parts[part].write(out, wiring, &plan->axes[i]);
    fclose(out);
    pile_keep(&texts, text);
    int first = parts[part].shared ? 0 : i;
    while (strcmp(texts.blocks[first], text) != 0) first++;
    names[i] = PLAN_TEXT(plan, "%s_%s", plan->axes[first].word, parts[part].suffix);
    if (first < i) continue;
    fprintf(wiring->out, "      <instance name=\"%s\">\n%s      </instance>\n", names[i], text);
  }
  fputs("    </plugin>\n", wiring->out);
}

static void write_board(FILE* out, const char* name, const char* firmware) {
  fprintf(out, "      <instance name=\"%s\"><config key=\"firmware\" value=\"%s\"/></instance>\n",
          name, firmware);
}

// Its storage is the JointConfig of examples/joint/firmware/board.h.
static void write_lone_board(FILE* out, Plan* plan, const Axis* axis) {
  const double* value = axis->motor.value;
  const double motor_turn = ldexp(1, (int)value[MOTOR_BITS]);
  const double motor_scale = 2 * mjPI / (motor_turn * value[GEAR_RATIO]);
  const bool tendon = axis->tendon >= 0;
  const double joint_scale = ldexp(axis->linear ? 1 : 2 * mjPI, -(int)value[JOINT_BITS]);
  const double figures[] = {axis->kp,
                            axis->kd,
                            value[PEAK_CURRENT] / value[PEAK_TORQUE],
                            value[PEAK_CURRENT],
                            tendon ? motor_scale : joint_scale,
                            tendon ? plan->m->tendon_length0[axis->tendon] : 0,
                            motor_scale,
                            motor_turn};
  fprintf(out, "      <instance name=\"%s\">  <!-- kp %.4g, kd %.4g -->\n", axis->board, axis->kp,
          axis->kd);
  config_text(out, "firmware", plan_xml(plan, plan->settings->firmware.text));
  fputs("        <config key=\"storage\" value=\"", out);
  for (int i = 0; i < COUNT_OF(figures); i++) {
    uint8_t bytes[sizeof(float)];
    memcpy(bytes, &(float){(float)figures[i]}, sizeof bytes);
    for (int j = 0; j < COUNT_OF(bytes); j++) fprintf(out, "%02x", bytes[j]);
  }
  fputs("\"/>\n      </instance>\n", out);
}

static void write_boards(const Wiring* wiring) {
  Plan* plan = wiring->plan;
  FILE* out = wiring->out;
  const char* firmware = plan->settings->firmware.text;
  if (plan->bus)
    fputs("    <plugin plugin=\"jcbsim.fieldbus\"><instance name=\"fieldbus\"/></plugin>\n", out);
  fputs("    <plugin plugin=\"jcbsim.board\">\n", out);
  for (int i = 0; i < plan->axis_count; i++) {
    if (plan->supervisor) {
      write_board(out, plan->axes[i].board, firmware ? plan_xml(plan, firmware) : "jcb_servo");
    } else {
      write_lone_board(out, plan, &plan->axes[i]);
    }
  }
  if (has_supervisor(wiring)) write_board(out, plan->supervisor, "joints");
  if (wiring->takeover) {
    fprintf(out, "      <instance name=\"%s\">\n", wiring->takeover->name);
    config_text(out, "firmware", wiring->takeover->name);
    if (wiring->takeover->describe) config_text(out, "description", wiring->takeover->describe);
    fputs("      </instance>\n", out);
  }
  fputs("    </plugin>\n", out);
}

//---------------------------------- Elements ------------------------------------------------------

const char* wiring_target(Plan* plan, const Axis* axis) {
  const bool joint = axis->joint >= 0;
  const char* name = joint ? mj_id2name(plan->m, mjOBJ_JOINT, axis->joint)
                           : mj_id2name(plan->m, mjOBJ_TENDON, axis->tendon);
  return PLAN_TEXT(plan, "%s=\"%s\"", joint ? "joint" : "tendon", plan_xml(plan, name));
}

static void end_actuator(FILE* out, double min, double max) {
  if (isfinite(max - min))
    fprintf(out, " ctrllimited=\"true\" ctrlrange=\"%.12g %.12g\"", min, max);
  fputs("/>\n", out);
}

static void write_actuator(const Wiring* wiring, const Axis* axis, const char* instance) {
  Plan* plan = wiring->plan;
  FILE* out = wiring->out;
  const double peak = axis->motor.value[PEAK_TORQUE];
  const int group = plan->m->actuator_group[axis->actuator];
  fprintf(
      out,
      "    <plugin name=\"%s\" %s instance=\"%s\" actdim=\"%d\"\n            armature=\"%.12g\"",
      plan_xml(plan, axis->name), wiring_target(plan, axis), instance,
      keyframes_act_size(plan, axis, wiring->legged, wiring->takeover),
      gear_of(wiring, axis).armature);
  if (group) fprintf(out, " group=\"%d\"", group);
  if (wiring->legged) {
    end_actuator(out, -peak, peak);
  } else if (is_taken(wiring->takeover, wiring->plan, axis)) {
    end_actuator(out, axis->min, axis->max);
  } else {
    end_actuator(out, axis->law.ctrl_min, axis->law.ctrl_max);
  }
}

static void write_actuators(const Wiring* wiring, const char* const* instances) {
  Plan* plan = wiring->plan;
  FILE* out = wiring->out;
  fputs("\n  <actuator>\n", out);
  for (int i = 0; i < plan->m->nactuator; i++) {
    const Axis* axis = plan_axis_of(plan, i);
    if (axis) {
      write_actuator(wiring, axis, instances[axis - plan->axes]);
    } else {
      fputs(plan->ideal_lines[i], out);
    }
  }
  for (int input = 0; wiring->legged && input < COUNT_OF(LEGGED_INPUTS); input++) {
    for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
      fprintf(out, "    <general name=\"%s_%s\" %s gainprm=\"0\"/>\n", plan_xml(plan, axis->name),
              LEGGED_INPUTS[input], wiring_target(plan, axis));
    }
  }
  fputs("  </actuator>\n", out);
}

static const char* part_name(Plan* plan, const Axis* axis, int part) {
  if (part == LAW) return axis->replies;
  return plan_free_name(plan, mjOBJ_SENSOR,
                        PLAN_TEXT(plan, "%s_%s", axis->word, parts[part].suffix));
}

static void write_device(FILE* out, const char* name, const char* instance) {
  fprintf(out, "    <plugin name=\"%s\" instance=\"%s\"/>\n", name, instance);
}

static bool starts_bus(const Wiring* wiring, int place) {
  const int own = place - taken_count(wiring);
  return wiring->plan->bus && (place == 0 || (own >= 0 && own % AXES_A_BUS == 0));
}

static void write_sensors(const Wiring* wiring, const char* const* instances) {
  Plan* plan = wiring->plan;
  FILE* out = wiring->out;
  fputs("\n  <sensor>\n", out);
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = wiring->order[i];
    if (starts_bus(wiring, i)) write_device(out, bus_name(wiring, i), "fieldbus");
    write_device(out, axis->board, axis->board);
    for (int part = MOTOR_ENCODER; part < part_count(plan); part++) {
      const bool on_joint = part == JOINT_ENCODER && axis->joint >= 0;
      fprintf(
          out, "    <plugin name=\"%s\" instance=\"%s\" objtype=\"%s\" objname=\"%s\"/>\n",
          part_name(plan, axis, part),
          instances[(ptrdiff_t)part * plan->axis_count + (axis - plan->axes)],
          on_joint ? "joint" : "actuator",
          plan_xml(plan, on_joint ? mj_id2name(plan->m, mjOBJ_JOINT, axis->joint) : axis->name));
    }
  }
  if (has_supervisor(wiring)) write_device(out, plan->supervisor, plan->supervisor);
  if (wiring->takeover) write_device(out, wiring->takeover->name, wiring->takeover->name);
  fputs("  </sensor>\n", out);
}

static void list_sensor(FILE* out, const char* name) {
  fprintf(out, "      <element objtype=\"sensor\" objname=\"%s\"/>\n", name);
}

static void list_axes(const Wiring* wiring, const char* board, int first, int end,
                      const char* more) {
  fprintf(wiring->out, "    <tuple name=\"%s\">\n", board);
  for (int i = first; i < end; i++) {
    if (starts_bus(wiring, i)) list_sensor(wiring->out, bus_name(wiring, i));
    list_sensor(wiring->out, wiring->order[i]->replies);
  }
  if (more) list_sensor(wiring->out, more);
  fputs("    </tuple>\n", wiring->out);
}

static void write_tuples(const Wiring* wiring) {
  Plan* plan = wiring->plan;
  FILE* out = wiring->out;
  const Takeover* takeover = wiring->takeover;
  fprintf(out, "\n  <custom>\n    <numeric name=\"jcbsim_warm_start\" data=\"%g\"/>\n",
          takeover ? 0.15 : 0.02);
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = wiring->order[i];
    fprintf(out, "    <tuple name=\"%s\">\n      <element objtype=\"actuator\" objname=\"%s\"/>\n",
            axis->board, plan_xml(plan, axis->name));
    list_sensor(out, part_name(plan, axis, MOTOR_ENCODER));
    list_sensor(out, part_name(plan, axis, JOINT_ENCODER));
    if (plan->bus) list_sensor(out, bus_name(wiring, i));
    fputs("    </tuple>\n", out);
  }
  if (has_supervisor(wiring)) {
    list_axes(wiring, plan->supervisor, taken_count(wiring), plan->axis_count, NULL);
  }
  if (takeover) list_axes(wiring, takeover->name, 0, takeover->count, takeover->sensor);
  fputs("  </custom>\n", out);
}

//---------------------------------- The model -----------------------------------------------------

static void write_model(Wiring* wiring) {
  Plan* plan = wiring->plan;
  const size_t count = (size_t)plan->axis_count;
  AUTO_FREE const Axis** order = (const Axis**)allocate(count, sizeof(Axis*));
  AUTO_FREE const char** instances = (const char**)allocate(PARTS * count, sizeof(char*));
  int placed = 0;
  for (; placed < taken_count(wiring); placed++) {
    order[placed] = plan->axes + wiring->takeover->axes[placed];
  }
  for (size_t i = 0; i < count; i++) {
    if (!is_taken(wiring->takeover, wiring->plan, &plan->axes[i])) order[placed++] = &plan->axes[i];
  }
  wiring->order = order;

  fprintf(wiring->out,
          "<!-- Written by jcbsim new. To change it, edit ../" SETTINGS_FILE
          " or the original model. -->\n"
          "<mujoco model=\"%s\">\n  <include file=\"links.xml\"/>\n\n  <extension>\n",
          plan_xml(plan, mjs_getString(plan->spec->modelname)));
  for (int part = 0; part < part_count(plan); part++)
    write_instances(instances + (size_t)part * count, wiring, part);
  write_boards(wiring);
  fputs("  </extension>\n", wiring->out);
  write_actuators(wiring, instances);
  write_sensors(wiring, instances);
  write_tuples(wiring);
  keyframes_write_all(wiring->out, plan, wiring->legged, wiring->takeover);
}

void wiring_write(FILE* out, Plan* plan, const Takeover* takeover) {
  write_model(&(Wiring){.out = out, .plan = plan, .takeover = takeover});
}

void wiring_write_legged(FILE* out, Plan* plan) {
  write_model(&(Wiring){.out = out, .plan = plan, .legged = true});
}
