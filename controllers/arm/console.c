// The console's table of commands, and those that set the controller up or start and stop it.
#include "controllers/arm/console.h"

#include "controllers/arm/controller.h"
#include "controllers/arm/servos.h"
#include "controllers/common/tuning.h"

static void on_stop(Line* line) {
  if (!line_ok(line)) return;
  program_clear(&program);
  state.orders.stop = true;
  state.orders.follow = false;
}

static void on_follow(Line* line) {
  if (line_ok(line)) controller_follow();
}

static void on_override(Line* line) {
  const double share = line_number(line, "speed", "", 1, 0, 1);
  if (line_ok(line)) state.orders.override = share;
}

static void on_shape(Line* line) {
  const double frequency = line_number(line, "frequency", "Hz", 0, 0, 250);
  const double damping = line_number(line, "damping", "", 0, 0, 0.7);
  if (frequency > 0 && frequency < 0.1)
    line_refuse(line, "give a frequency of 0.1 Hz or more, or 0");
  if (line_ok(line)) state.shaper = shaper_for(frequency, damping);
}

static void on_tool(Line* line) {
  Vec6 tip = {{0}};
  line_vector(line, "tip", tip.at, 3, "m", -1, 1);
  if (line_ok(line)) senses.tool.tip = vec6_linear(tip);
}

static void on_payload(Line* line) {
  Vec6 centre = {{0}};
  const double mass = line_number(line, "mass", "kg", 0, 0, 5 * arm.scale.payload);
  line_vector(line, "centre", centre.at, 3, "m", -1, 1);
  if (!line_ok(line)) return;
  senses.tool.payload = (Body){.mass = mass, .centre = vec6_linear(centre)};
  laws_take_payload();
}

static void on_protect(Line* line) {
  Thresholds limits = protection.limits;
  limits.force = line_number(line, "force", "N", limits.force, 0, arm.force_range);
  limits.torque = line_number(line, "torque", "Nm", limits.torque, 0, arm.torque_range);
  limits.collision = line_number(line, "collision", "", limits.collision, 0, 1);
  limits.error = line_number(line, "error", "rad", limits.error, 0, PI);
  limits.speed = line_number(line, "speed", "m/s", limits.speed, 0, 5);
  if (line_ok(line)) protection.limits = limits;
}

static void on_set(Line* line) {
  Joint joints[ARM_MOST_JOINTS];
  for (int i = 0; i < arm.count; i++) joints[i] = (Joint){arm.drives[i].name, &servos[i], 0};
  tuning_set(line, joints, arm.count);
  servos_read_back(servos);
}

static void on_off(Line* line) {
  if (line_ok(line)) controller_shut_down(state.fault);
}

// Nothing that was asked for before or during a stop starts by itself afterwards.
static void start_again(Mode mode) {
  program_clear(&program);
  state.orders = (Orders){.override = -1};
  state.mode = mode;
  state.fault = FAULT_NONE;
}

static void on_resume(Line* line) {
  if (line_ok(line) && state.mode == MODE_STOPPED) start_again(MODE_HOLDING);
}

static void on_restart(Line* line) {
  if (!line_ok(line)) return;
  for (int i = 0; i < arm.count; i++) link_restart(&servos[i]);
  start_again(MODE_STARTING);
}

void console_dispatch(Terminal* console) {
  static const Verb verbs[] = {{"move", on_move},
                               {"wait", on_wait},
                               {"via", on_via},
                               {"line", on_line},
                               {"arc", on_arc},
                               {"stop", on_stop},
                               {"follow", on_follow},
                               {"override", on_override},
                               {"shape", on_shape},
                               {"position", on_position},
                               {"impedance", on_impedance},
                               {"admittance", on_admittance},
                               {"guide", on_guide},
                               {"hybrid", on_hybrid},
                               {"retreat", on_retreat},
                               {"wipe", on_wipe},
                               {"tare", on_tare},
                               {"tool", on_tool},
                               {"payload", on_payload},
                               {"protect", on_protect},
                               {"set", on_set},
                               {"off", on_off},
                               {"resume", on_resume},
                               {"restart", on_restart},
                               {NULL, NULL}};
  line_dispatch(console, verbs);
}
