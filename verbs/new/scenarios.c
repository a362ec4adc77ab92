#include "verbs/new/scenarios.h"

#include <math.h>

#include "base/clamp.h"
#include "verbs/new/import.h"
#include "verbs/new/keyframes.h"
#include "verbs/new/twin.h"
#include "verbs/new/wiring_xml.h"

// In seconds. Each scenario acts at SETTLED, and is judged over the WINDOW before its END.
static const double SETTLED = 0.6;
static const double END = 1.4;
static const double WINDOW = 0.2;
static const double RISE = 0.1;

//---------------------------------- Parts ---------------------------------------------------------

void scenario_travel(double* least, double* most, const Plan* plan, const Axis* axis) {
  const double reach = axis->turns ? mjPI : axis->tendon >= 0 ? 0.05 : 0.3;
  *least = isinf(axis->min) ? axis->start - reach : axis->min;
  *most = isinf(axis->max) ? axis->start + reach : axis->max;
  if (plan->legged) return;
  const double ends[] = {(axis->law.gain * axis->law.ctrl_min + axis->law.bias) / axis->kp,
                         (axis->law.gain * axis->law.ctrl_max + axis->law.bias) / axis->kp};
  const double low = fmin(ends[0], ends[1]);
  const double high = fmax(ends[0], ends[1]);
  *least = clamp(*least, low, high);
  *most = clamp(*most, low, high);
}

double* scenario_targets(Plan* plan) {
  double* targets = pile_keep(&plan->kept, allocate((size_t)plan->axis_count, sizeof(double)));
  for (int i = 0; i < plan->axis_count; i++) {
    double least = 0;
    double most = 0;
    scenario_travel(&least, &most, plan, &plan->axes[i]);
    targets[i] = plan->legged ? plan->axes[i].start : clamp(plan->axes[i].start, least, most);
  }
  return targets;
}

FILE* scenario_begin(Plan* plan, const char* name, const char* description, const char* scene,
                     const char* key, double duration) {
  FILE* out = plan_file(plan, PLAN_TEXT(plan, "scenarios/%s.yaml", name));
  fprintf(out, "description: >-\n  %s\nmodel: ../model/%s.xml\nkeyframe: %s\nduration: %g s\n",
          description, scene, key, duration);
  return out;
}

static void check_no_fault(FILE* out, const Plan* plan, double end) {
  if (!plan->supervisor) return;
  fprintf(out, "  - {name: no joint has a fault, signal: %s/fault, metric: max, equals: 0",
          plan->supervisor);
  if (end > 0) fprintf(out, ", to: %g s", end);
  fputs("}\n", out);
}

void scenario_end(FILE* out, Plan* plan) {
  check_no_fault(out, plan, 0);
  fclose(out);
}

const char* scenario_signal(Plan* plan, const char* object, const char* quantity) {
  return plan_yaml(plan, PLAN_TEXT(plan, "%s/%s", object, quantity));
}

static const char* position_signal(Plan* plan, const Axis* axis) {
  if (axis->tendon >= 0) {
    return scenario_signal(plan, mj_id2name(plan->m, mjOBJ_TENDON, axis->tendon), "length");
  }
  return scenario_signal(plan, mj_id2name(plan->m, mjOBJ_JOINT, axis->joint),
                         axis->turns ? "angle" : "position");
}

static const char* check_name(Plan* plan, const Axis* axis, const char* what) {
  return plan_yaml(plan, PLAN_TEXT(plan, "%s %s", axis->name, what));
}

//---------------------------------- On the stand --------------------------------------------------

typedef struct {
  Plan* plan;
  Twin twin;
  const double* targets;
  double* steps;  // with their signs
  Seen* seen;
} Stand;

// How far from the twin friction, and the steps of the encoders and of a board's torque, may leave
// a joint.
static double dead_band(const Axis* axis) {
  const double* value = axis->motor.value;
  const double step = fmax(ldexp(2 * mjPI / value[GEAR_RATIO], -(int)value[MOTOR_BITS]),
                           ldexp(axis->turns ? 2 * mjPI : 1, -(int)value[JOINT_BITS]));
  return (value[FRICTION] + TORQUE_STEP) / axis->kp + value[BACKLASH] + step;
}

// Towards the middle of the travel, and well beyond what friction hides.
static double step_of(const Plan* plan, const Axis* axis, double from) {
  double least = 0;
  double most = 0;
  scenario_travel(&least, &most, plan, axis);
  const double size =
      fmin(fmax(axis->turns ? 0.15 : 0.02, 15 * dead_band(axis)), 0.4 * (most - least));
  return from > (least + most) / 2 + 1e-9 ? -size : size;
}

// A spring in the gear adds to the sag.
static double tolerance_of(const Stand* stand, int i, double share) {
  const Axis* axis = &stand->plan->axes[i];
  const double* value = axis->motor.value;
  const double twist = value[STIFFNESS] > 0 ? value[PEAK_TORQUE] / value[STIFFNESS] : 0;
  return share * fabs(stand->steps[i]) + 1.5 * dead_band(axis) + 0.5 * twist + 1e-5;
}

// Runs the twin up to `end`, and holds every joint to where the twin's is in the last WINDOW. A
// loop of the user's own may also be nearer to its target, as one with an integral is.
static void check_settled(FILE* out, const Stand* stand, const char* what, double end) {
  Plan* plan = stand->plan;
  twin_run(NULL, &stand->twin, end - WINDOW - stand->twin.d->time);
  twin_run(stand->seen, &stand->twin, WINDOW);
  for (int i = 0; i < plan->axis_count; i++) {
    const Seen* seen = &stand->seen[i];
    const double middle = (seen->min + seen->max) / 2;
    const double target =
        stand->twin.d->ctrl[stand->twin.m->actuator_ctrladr[plan->axes[i].actuator]];
    const double sag = plan->supervisor ? 0 : middle - target;
    fprintf(out,
            "  - {name: %s, signal: %s, target: %.5g,\n"
            "     metric: peak, from: %g s, to: %g s, below: %.3g}\n",
            check_name(plan, &plan->axes[i], what), position_signal(plan, &plan->axes[i]),
            middle - sag, end - WINDOW, end,
            fabs(sag) + tolerance_of(stand, i, 0.02) + 0.75 * (seen->max - seen->min));
  }
}

static FILE* open_on_stand(const Stand* stand, const char* name, const char* description,
                           double duration) {
  Plan* plan = stand->plan;
  FILE* out = scenario_begin(plan, name, description, "rig", plan->start_key, duration);
  fputs("\n# The figures are in SI, and come from the same robot with MuJoCo's own actuators.\n",
        out);
  return out;
}

static void write_hold(const Stand* stand) {
  FILE* out = open_on_stand(stand, "hold", "Every joint holds its place against gravity.", SETTLED);
  fputs("checks:\n", out);
  twin_reset(&stand->twin, stand->plan->start, stand->targets);
  check_settled(out, stand, "holds", SETTLED);
  scenario_end(out, stand->plan);
}

static void write_step(const Stand* stand) {
  Plan* plan = stand->plan;
  AUTO_FREE double* targets = allocate((size_t)plan->axis_count, sizeof(double));
  FILE* out = open_on_stand(stand, "step", "Every joint follows a step, all at once.", END);
  fprintf(out, "events:\n  - at: %g s\n    ctrl:\n", SETTLED);
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = &plan->axes[i];
    targets[i] = stand->targets[i] + stand->steps[i];
    fprintf(out, "      %s: %.6g\n", plan_yaml(plan, keyframes_ctrl_name(plan, axis)),
            keyframes_ctrl(plan, axis, targets[i]));
  }

  // The twin's ctrl goes through the same lag.
  Seen* seen = stand->seen;
  memset(seen, 0, (size_t)plan->axis_count * sizeof *seen);
  AUTO_FREE double* lagged = allocate((size_t)plan->axis_count, sizeof(double));
  const mjData* d = stand->twin.d;
  const double h = stand->twin.m->opt.timestep;
  while (d->time < END - WINDOW - h / 2) {
    for (int i = 0; i < plan->axis_count; i++) {
      const double lag = plan->legged ? 0 : plan->axes[i].law.lag;
      lagged[i] = targets[i] - (lag > 0 ? stand->steps[i] * exp((SETTLED - d->time) / lag) : 0);
      if (d->time < SETTLED + RISE)
        seen_add(&seen[i], axis_position(&plan->axes[i], stand->twin.m, d));
    }
    twin_aim(&stand->twin, lagged);
    twin_run(NULL, &stand->twin, h);
  }
  fputs("checks:\n", out);
  for (int i = 0; i < plan->axis_count; i++) {
    fprintf(out,
            "  - {name: %s, signal: %s, metric: mean,\n"
            "     from: %g s, to: %g s, equals: %.5g, within: %.2g}\n",
            check_name(plan, &plan->axes[i], "rises"), position_signal(plan, &plan->axes[i]),
            SETTLED, SETTLED + RISE, seen[i].mean,
            tolerance_of(stand, i, plan->supervisor ? 0.1 : 0.25));
  }
  check_settled(out, stand, "arrives", END);
  check_no_fault(out, plan, END);
  fclose(out);
}

// A tendon is pushed by way of the named joint that moves it most. -1 if it has none.
static int pushed_joint(double* leverage, const Plan* plan, const Axis* axis) {
  const mjModel* m = plan->m;
  AUTO_FREE double* row = allocate((size_t)m->nv, sizeof(double));
  axis_moment(row, axis, m, plan->d);
  int joint = -1;
  *leverage = 0;
  for (int dof = 0; dof < m->nv; dof++) {
    const int own = m->dof_jntid[dof];
    if (fabs(row[dof]) <= fabs(*leverage) + 1e-9 || m->jnt_type[own] < mjJNT_SLIDE ||
        !mj_id2name(m, mjOBJ_JOINT, own)) {
      continue;
    }
    joint = own;
    *leverage = row[dof];
  }
  return joint;
}

static void write_push(const Stand* stand) {
  Plan* plan = stand->plan;
  const mjModel* m = plan->m;
  FILE* out = open_on_stand(stand, "push",
                            "Every joint is pushed, and gives way as far as its kp says.", END);
  twin_reset(&stand->twin, plan->start, stand->targets);
  twin_run(NULL, &stand->twin, SETTLED);
  plan_pose(plan, plan->start);
  const char* heading = "events:\n";
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = &plan->axes[i];
    double leverage = 0;
    const int joint = pushed_joint(&leverage, plan, axis);
    const double holding =
        stand->twin.d->actuator_force[stand->twin.m->actuator_outadr[axis->actuator]];
    const double most = 0.25 * fmax(axis->motor.value[PEAK_TORQUE] - fabs(holding), 0);
    const double load = leverage * clamp(axis->kp * stand->steps[i], -most, most);
    if (joint < 0 || load == 0) continue;
    stand->twin.d->qfrc_applied[m->jnt_dofadr[joint]] += load;
    fprintf(out, "%s  - {at: %g s, push: %s, %s: %.5g}\n", heading, SETTLED,
            plan_yaml(plan, mj_id2name(m, mjOBJ_JOINT, joint)),
            m->jnt_type[joint] == mjJNT_HINGE ? "torque" : "force", load);
    heading = "";

    // The checks' margins are shares of the motion.
    stand->steps[i] = load / (leverage * axis->kp);
  }
  fputs("checks:\n", out);
  check_settled(out, stand, "gives way", END);
  scenario_end(out, plan);
}

// The boards give up after 50 ms without a command.
static void write_bus_fault(Plan* plan) {
  FILE* out = plan_file(plan, "scenarios/bus_fault.yaml");
  fprintf(out,
          "description: >-\n"
          "  The joints settle after the step with a tenth of the frames corrupted. Then the bus "
          "sticks, and\n"
          "  every board on it turns its motor off.\n"
          "extends: step.yaml\nduration: %g s\n\nevents:\n"
          "  - {at: %g s, fault: corrupt, device: %s, rate: 10%%, for: %g s}\n"
          "  - {name: stuck, at: %g s, fault: stuck, device: %s}\n"
          "checks:\n"
          "  - {name: the supervisor notices, signal: %s/fault, metric: min, after: stuck,\n"
          "     from: 30 ms, above: 0}\n",
          END + 0.08, SETTLED + RISE, plan->bus, END - SETTLED - RISE, END, plan->bus,
          plan->supervisor);
  for (int i = 0; i < plan->axis_count && i < AXES_A_BUS; i++) {
    const Axis* axis = &plan->axes[i];
    fprintf(
        out,
        "  - {name: %s, signal: %s, metric: peak,\n     after: stuck, from: 60 ms, below: 1 µA}\n",
        check_name(plan, axis, "is off"), scenario_signal(plan, axis->name, "current"));
  }
  fclose(out);
}

//---------------------------------- Torque motors -------------------------------------------------

static bool is_plain_motor(const Axis* axis) {
  return axis->law.kp == 0 && axis->law.kd == 0 && axis->law.gain != 0 && axis->law.lag == 0 &&
         !axis->law.integrates;
}

// It is too short to need a stand.
static void write_ctrl(Plan* plan) {
  FILE* out =
      scenario_begin(plan, "ctrl", "Each ctrl gives the torque that it gave in the original model.",
                     "robot", plan->start_key, 0.05);
  AUTO_FREE double* values = allocate((size_t)plan->axis_count, sizeof(double));
  const char* heading = "\nevents:\n  - at: 20 ms\n    ctrl:\n";
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = &plan->axes[i];
    if (!is_plain_motor(axis)) continue;
    const double wanted = 0.1 * axis->motor.value[PEAK_TORQUE] / fabs(axis->law.gain);
    values[i] =
        clamp(axis->law.ctrl_max > 0 ? wanted : -wanted, axis->law.ctrl_min, axis->law.ctrl_max);
    fprintf(out, "%s      %s: %.6g\n", heading, plan_yaml(plan, axis->name), values[i]);
    heading = "";
  }
  fputs("checks:\n", out);
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = &plan->axes[i];
    const double torque = axis->law.gain * values[i] + axis->law.bias;
    if (values[i] == 0) continue;
    fprintf(
        out,
        "  - {name: %s, signal: %s, metric: mean, from: 30 ms,\n     equals: %.5g, within: %.2g}\n",
        check_name(plan, axis, "pulls"),
        scenario_signal(plan, axis->name, axis->linear ? "force" : "torque"), torque,
        0.02 * fabs(torque) + 1.1 * axis->motor.value[FRICTION]);
  }
  scenario_end(out, plan);
}

static bool has_plain_motor(const Plan* plan) {
  for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    if (is_plain_motor(axis)) return true;
  }
  return false;
}

bool scenarios_write(Plan* plan, Error* error) {
  AUTO_FREE double* steps = allocate((size_t)plan->axis_count, sizeof(double));
  AUTO_FREE Seen* seen = allocate((size_t)plan->axis_count, sizeof(Seen));
  Stand stand = {.plan = plan, .targets = scenario_targets(plan), .steps = steps, .seen = seen};
  for (int i = 0; i < plan->axis_count; i++)
    steps[i] = step_of(plan, &plan->axes[i], stand.targets[i]);
  const char* scene = twin_stand(plan, false);
  bool ok =
      twin_open(&stand.twin, plan, scene, error) && import_check_copy(plan, stand.twin.m, error);
  if (ok) {
    scene_close(
        scene_open(plan, "rig", "the robot on a test stand, where nothing touches it", scene));
    write_hold(&stand);
    write_step(&stand);
    ok = !twin_failed(&stand.twin);
    write_push(&stand);
    if (plan->bus) write_bus_fault(plan);
    if (has_plain_motor(plan)) write_ctrl(plan);
    ok = (ok && !twin_failed(&stand.twin)) ||
         FAIL(error,
              "the model diverges even with MuJoCo's own actuators; check its inertias, springs "
              "and constraints");
  }
  twin_close(&stand.twin);
  return ok;
}
