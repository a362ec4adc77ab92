// The arm's model and scenarios. Their forces and lengths are the UR5e's, in proportion to the
// wrist sensor's range and the arm's length, and each check's reference is the command itself.
#include <math.h>

#include "verbs/new/arm_chain.h"
#include "verbs/new/arm_describe.h"
#include "verbs/new/arm_task.h"
#include "verbs/new/keyframes.h"
#include "verbs/new/scenarios.h"
#include "verbs/new/settings.h"
#include "verbs/new/twin.h"
#include "verbs/new/wiring_xml.h"

// Shares of the sensor's ranges.
static const double FORCE_NOISE = 0.004, TORQUE_NOISE = 0.001;
static const double WIPE_FORCE = 0.2;

// Shares of the arm's length; the speed is in a second.
static const double HOVER = 0.015, WIPE_SPEED = 0.1;

static const double APPROACH_TIME = 0.6;    // s in which it feels for the plate
static const double PLATE_STIFFNESS = 2e5;  // N/m for each kg of the tip

typedef struct {
  const ArmChain* arm;
  Plan* plan;
  ArmTask task;
  double slow;  // every time is so many times longer: see arm_slowness
  const char *key, *wrist, *plate;
} Writer;

static double to_digits(double value, int digits) {
  const double step = pow(10, floor(log10(value)) + 1 - digits);
  return step * round(value / step);
}

//---------------------------------- Models --------------------------------------------------------

static void write_exclusions(FILE* out, const Writer* writer) {
  Plan* plan = writer->plan;
  for (int i = 0; i < writer->task.overlap_count; i++) {
    const char* first = mj_id2name(plan->m, mjOBJ_BODY, writer->task.overlaps[i][0]);
    const char* second = mj_id2name(plan->m, mjOBJ_BODY, writer->task.overlaps[i][1]);
    fprintf(out, "  <contact><exclude body1=\"%s\" body2=\"%s\"/></contact>\n",
            plan_xml(plan, first), plan_xml(plan, second));
    plan_note(plan, "'%s' and '%s' rub in every pose, so in arm.xml they do not collide.", first,
              second);
  }
}

static void write_model(const Writer* writer) {
  const ArmChain* arm = writer->arm;
  const ArmTask* task = &writer->task;
  Plan* plan = writer->plan;
  double* targets = pile_keep(&plan->kept, allocate((size_t)plan->axis_count, sizeof(double)));
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = &plan->axes[i];
    targets[i] = axis->joint < 0 ? axis->start : task->qpos[plan->m->jnt_qposadr[axis->joint]];
  }
  const Takeover takeover = {
      .name = "arm",
      .axes = arm->axes,
      .count = arm->count,
      .sensor = writer->wrist,
      .describe = arm_describe(arm, plan, task->force_range, task->torque_range)};
  FILE* out = plan_file(plan, "model/arm.xml");
  wiring_write(out, plan, &takeover);
  keyframes_write_taken(out, plan, &takeover, writer->key, task->qpos, targets);
  fprintf(out,
          "\n  <!-- A guess, sized by the arm's strength. -->\n"
          "  <extension>\n"
          "    <plugin plugin=\"jcbsim.force_torque\">\n"
          "      <instance name=\"%s\">\n"
          "        <config key=\"force_range\" value=\"%g\"/>\n"
          "        <config key=\"force_noise\" value=\"%g\"/>\n"
          "        <config key=\"torque_range\" value=\"%g\"/>\n"
          "        <config key=\"torque_noise\" value=\"%g\"/>\n"
          "      </instance>\n"
          "    </plugin>\n"
          "  </extension>\n"
          "  <sensor>\n"
          "    <plugin name=\"%s\" instance=\"%s\" objtype=\"site\" objname=\"%s\"/>\n"
          "  </sensor>\n",
          writer->wrist, task->force_range, FORCE_NOISE * task->force_range, task->torque_range,
          TORQUE_NOISE * task->torque_range, writer->wrist, writer->wrist, arm->sensor);
  write_exclusions(out, writer);
  scene_close(out);
}

// The task frame of `wipe`, by rows: its z is the plate's normal, and its y the stroke.
static void plate_axes(double axes[3][3], const ArmTask* task) {
  mju_copy3(axes[2], task->axes[0]);
  mju_copy3(axes[1], task->axes[1]);
  mju_cross(axes[0], axes[1], axes[2]);
}

static void write_plate(const Writer* writer) {
  const ArmTask* task = &writer->task;
  const double length = writer->arm->length;
  const double half[3] = {0.05 * length, task->stroke / 2 + 0.05 * length, 0.01 * length};
  double axes[3][3];
  double pos[3];
  plate_axes(axes, task);
  mju_addScl3(pos, task->tip, axes[1], task->stroke / 2);
  mju_addToScl3(pos, axes[2], -(writer->arm->probe_radius + HOVER * length + half[2]));
  FILE* out = plan_file(writer->plan, "model/wipe.xml");
  fprintf(
      out,
      "<!-- Written by jcbsim new: the arm, and a hard plate that only its probe can touch. -->\n"
      "<mujoco model=\"wipe\">\n"
      "  <include file=\"arm.xml\"/>\n"
      "  <option cone=\"elliptic\" solver=\"Newton\" noslip_iterations=\"0\"><flag "
      "contact=\"enable\"/></option>\n"
      "  <extension>\n"
      "    <plugin plugin=\"jcbsim.surface\">\n"
      "      <instance name=\"%s\">\n"
      "        <config key=\"stiffness\" value=\"%g\"/>\n"
      "        <config key=\"damping\" value=\"%g\"/>\n"
      "      </instance>\n"
      "    </plugin>\n"
      "  </extension>\n"
      "  <worldbody>\n"
      "    <geom name=\"%s\" type=\"box\" size=\"%.4f %.4f %.4f\" pos=\"%.6f %.6f %.6f\"\n"
      "          xyaxes=\"%g %g %g %g %g %g\" contype=\"0\" conaffinity=\"%d\" condim=\"3\"\n"
      "          priority=\"1\" friction=\"0.2\" margin=\"0\" group=\"0\" rgba=\"0.76 0.6 0.4 "
      "1\"/>\n"
      "  </worldbody>\n"
      "  <sensor>\n"
      "    <plugin name=\"%s\" instance=\"%s\" objtype=\"geom\" objname=\"%s\"/>\n"
      "  </sensor>\n",
      writer->plate, PLATE_STIFFNESS * task->mass, 1e-4 * PLATE_STIFFNESS * task->mass,
      writer->plate, half[0], half[1], half[2], pos[0], pos[1], pos[2], axes[0][0] + 0,
      axes[0][1] + 0, axes[0][2] + 0, axes[1][0] + 0, axes[1][1] + 0, axes[1][2] + 0, PROBE_CONTYPE,
      writer->plate, writer->plate, writer->plate);
  scene_close(out);
}

//---------------------------------- Scenarios -----------------------------------------------------

// A direction that is one of the world's axes goes by its name.
static const char* direction_name(const Writer* writer, int index) {
  static const char* const names[] = {"x", "y", "z"};
  static const char* const others[] = {"normal", "stroke", "side"};
  for (int i = 0; i < 3; i++) {
    if (fabs(writer->task.axes[index][i]) > 1 - 1e-9) return names[i];
  }
  return others[index];
}

// How far the probe is from the work pose, along a direction.
static void write_offset(FILE* out, const Writer* writer, const char* name,
                         const double* direction) {
  fprintf(out, "  %s: ", name);
  bool first = true;
  for (int i = 0; i < 3; i++) {
    if (fabs(direction[i]) < 1e-9) continue;
    const double from = writer->task.tip[i];
    fputs(first ? "" : " + ", out);
    if (direction[i] != 1) fprintf(out, "%g * (", direction[i]);
    fprintf(out, "%s/%c %c %.6f m%s", writer->arm->probe, 'x' + i, from < 0 ? '+' : '-', fabs(from),
            direction[i] != 1 ? ")" : "");
    first = false;
  }
  fputc('\n', out);
}

static void check_no_stop(FILE* out) {
  fputs("  - {name: no protective stop, signal: arm/fault, metric: max, equals: 0}\n", out);
}

// A spring has the natural frequency `rate` in rad/s, and is pushed with a share of the range.
static const struct {
  const char *name, *law;
  double rate, force;
  double settling, push;  // s
} springs[] = {{"soft impedance", "impedance", 10, 0.1, 0.7, 1.7},
               {"firm impedance", "impedance", 25, 0.4, 0.5, 1},
               {"admittance", "admittance", 15, 0.2, 0.5, 1}};

static const double FIRST_SPRING = 0.5, SPRING_PAUSE = 0.3;  // s

static double stiffness_of(const Writer* writer, int spring) {
  return to_digits(writer->task.mass * springs[spring].rate * springs[spring].rate, 2);
}

static void write_pushes(FILE* out, const Writer* writer) {
  const ArmTask* task = &writer->task;
  double time = FIRST_SPRING;
  for (int s = 0; s < COUNT_OF(springs); s++) {
    const double force = springs[s].force * task->force_range;
    const double rate = springs[s].rate / writer->slow;
    const double mass = to_digits(stiffness_of(writer, s) / (rate * rate), 2);
    const double damping = to_digits(1.4 * mass * rate, 2);
    const double push = springs[s].push * writer->slow;
    fprintf(out, "  - {at: %g s, board: arm, send: %s stiffness=%g damping=%g mass=%g}\n", time,
            springs[s].law, stiffness_of(writer, s), damping, mass);
    time += SPRING_PAUSE;
    for (int i = 0; i < task->freedoms; i++, time += push) {
      const double* way = task->axes[i];
      fprintf(out, "  - {name: push_%d, at: %g s, push: %s, force: [%g, %g, %g], for: %g s}\n",
              s * task->freedoms + i + 1, time, writer->arm->probe, force * way[0] + 0,
              force * way[1] + 0, force * way[2] + 0, push);
    }
    time += SPRING_PAUSE;
  }
}

static void write_stiffness(const Writer* writer) {
  const ArmTask* task = &writer->task;
  double duration = FIRST_SPRING;
  for (int s = 0; s < COUNT_OF(springs); s++)
    duration += 2 * SPRING_PAUSE + task->freedoms * springs[s].push * writer->slow;
  FILE* out = scenario_begin(
      writer->plan, "stiffness",
      "The arm renders springs, by joint torques and by positions. Each push on its probe must\n"
      "  move it by the force over the stiffness.",
      "arm", writer->key, duration);
  fputs("\nsignals:\n", out);
  for (int i = 0; i < task->freedoms; i++)
    write_offset(out, writer, direction_name(writer, i), task->axes[i]);
  fputs("events:\n", out);
  write_pushes(out, writer);
  fputs("checks:\n", out);
  for (int s = 0; s < COUNT_OF(springs); s++) {
    for (int i = 0; i < task->freedoms; i++) {
      const char* way = direction_name(writer, i);
      fprintf(out,
              "  - {name: %s along %s, signal: %s, metric: mean, after: push_%d, from: %g s, to: "
              "%g s,\n"
              "     equals: %g / %g, within: 5%%}\n",
              springs[s].name, way, way, s * task->freedoms + i + 1,
              springs[s].settling * writer->slow, springs[s].push * writer->slow,
              springs[s].force * task->force_range, stiffness_of(writer, s));
    }
  }
  check_no_stop(out);
  fputs("plots: [\"", out);
  for (int i = 0; i < task->freedoms; i++)
    fprintf(out, "%s%s", i ? "; " : "", direction_name(writer, i));
  fputs("\"]\n", out);
  fclose(out);
}

// The speed that keeps the impact below the force. It is 2.5 mm/s on the UR5e, which has a range of
// 50 N and 7 kg at its tip.
static double approach_of(const Writer* writer) {
  const double force = writer->task.force_range / 50;
  const double mass = writer->task.mass / 7;
  return to_digits(0.0025 * fmin(writer->arm->length, force / fmax(mass, sqrt(mass))), 2);
}

// An arm with weak motors starts and ends its stroke gently, which takes up to 2 s more.
static double time_to_spare(const Writer* writer) {
  static const double BRISK = 8;  // rad/s²
  for (int i = 0; i < writer->arm->count; i++) {
    const Axis* axis = &writer->plan->axes[writer->arm->axes[i]];
    const double* value = axis->motor.value;
    const double inertia = axis->most_inertia + value[ARM_ARMATURE];
    if (value[PEAK_TORQUE] - axis->weight <
        BRISK * arm_unit(writer->arm, writer->plan, i) * inertia)
      return 2;
  }
  return 0;
}

static void write_wipe(const Writer* writer) {
  const ArmTask* task = &writer->task;
  const double length = writer->arm->length;
  const double force = WIPE_FORCE * task->force_range;
  const double speed =
      to_digits(fmin(fmin(WIPE_SPEED * length, task->stroke / 2) / writer->slow, task->speed), 2);
  const double lasting = task->stroke / speed;
  const double descent = to_digits(fmax(0.4 * writer->slow, 2 * HOVER * length / task->speed), 2);
  double axes[3][3];
  plate_axes(axes, task);
  double down[3];
  mju_scl3(down, axes[2], APPROACH_TIME * approach_of(writer) - HOVER * length);
  const double pitch = asin(-axes[0][2]);
  const bool upright = fabs(axes[0][2]) > 1 - 1e-9;
  const double roll = upright ? 0 : atan2(axes[1][2], axes[2][2]);
  const double yaw = upright ? atan2(-axes[1][0], axes[1][1]) : atan2(axes[0][1], axes[0][0]);

  FILE* out = scenario_begin(
      writer->plan, "wipe",
      PLAN_TEXT(writer->plan,
                "Hybrid control. The arm finds a hard plate, and wipes it with %g N at %g mm/s.",
                force, speed * 1e3),
      "wipe", writer->key, to_digits(3.3 + descent + 1.1 * lasting + time_to_spare(writer), 2));
  fprintf(out, "\nsignals:\n  force: %s/normal_force\n", writer->plate);
  write_offset(out, writer, "along", axes[1]);
  write_offset(out, writer, "across", axes[0]);
  fprintf(
      out,
      "events:\n"
      "  - {at: 0.3 s, board: arm, send: \"line by=%.5f,%.5f,%.5f profile=quintic speed=%.2g; wait "
      "time=0.2\"}\n"
      "  - {at: %g s, board: arm, send: \"wipe force=%g length=%g speed=%g approach=%g "
      "frame=%.7g,%.7g,%.7g\"}\n"
      "  - {name: contact, when: force > 0}\n"
      "  - {name: sliding, when: along > %.4f m}\n"
      "checks:\n"
      "  - {name: force, signal: force, target: %g N, metric: rms, after: sliding, to: %.3g s, "
      "below: %g N}\n"
      "  - {name: path, signal: across, metric: rms, after: sliding, to: %.3g s, below: %.2g mm}\n"
      "  - {name: stroke, signal: along, metric: max, equals: %g m, within: 1%%}\n"
      "  - {name: impact, signal: force, metric: max, after: contact, to: 0.3 s, below: %g N}\n",
      down[0] + 0, down[1] + 0, down[2] + 0, 1.9 * HOVER * length / descent, descent + 0.4, force,
      task->stroke, speed, approach_of(writer), roll + 0, pitch + 0, yaw + 0, 0.15 * task->stroke,
      force, 0.7 * lasting, 0.05 * force, 0.7 * lasting, 0.1 * length * writer->slow, task->stroke,
      2 * force);
  check_no_stop(out);
  fputs("plots: [force, across]\n", out);
  fclose(out);
}

// The controller would take its torque for a load, or for a collision.
static const Axis* find_spring(const Writer* writer) {
  static const double SLIGHT = 1e-3;  // of the peak torque, for a radian
  for (int i = 0; i < writer->arm->count; i++) {
    const Axis* axis = &writer->plan->axes[writer->arm->axes[i]];
    const double torque =
        writer->plan->m->jnt_stiffness[axis->joint] * arm_unit(writer->arm, writer->plan, i);
    if (torque > SLIGHT * axis->motor.value[PEAK_TORQUE]) return axis;
  }
  return NULL;
}

// The bounds are where our own and other arms begin to miss the scenarios' limits.
static void note_coarse_parts(const Writer* writer) {
  static const double JOINT_LEAST = 16, MOTOR_LEAST = 18;  // bits in a turn of the joint
  static const double MOST_BACKLASH = 3.5e-4;              // rad
  Plan* plan = writer->plan;
  for (int i = 0; i < writer->arm->count; i++) {
    const Axis* axis = &plan->axes[writer->arm->axes[i]];
    const double* value = axis->motor.value;
    const double unit = arm_unit(writer->arm, plan, i);
    const char* cause = NULL;
    if (value[JOINT_BITS] < JOINT_LEAST) {
      cause = PLAN_TEXT(plan, "fewer than %g joint_bits", JOINT_LEAST);
    } else if (value[MOTOR_BITS] + log2(value[GEAR_RATIO] * unit) < MOTOR_LEAST) {
      cause = PLAN_TEXT(
          plan,
          "motor_bits and a gear_ratio that give fewer than 2^%g counts in a turn of the joint",
          MOTOR_LEAST);
    } else if (value[BACKLASH] > MOST_BACKLASH * unit) {
      cause = PLAN_TEXT(plan, "a backlash over %.2g %s", MOST_BACKLASH * unit,
                        axis->linear ? "m" : "rad");
    }
    if (!cause) continue;
    plan_note(plan,
              "stiffness and wipe may miss their limits: the arm controller measures torque by the "
              "twist between a joint's two encoders, and '%s' has %s.",
              axis->name, cause);
    return;
  }
}

static void write_scenarios(const Writer* writer) {
  static const double SLOWEST = 12;
  Plan* plan = writer->plan;
  const Axis* sprung = find_spring(writer);
  if (sprung) {
    plan_note(
        plan,
        "There is no stiffness or wipe scenario: the joint of '%s' has a spring, which the arm "
        "controller does not model. To get them, remove that joint's stiffness.",
        sprung->name);
    return;
  }
  if (writer->slow > SLOWEST) {
    plan_note(plan,
              "There is no stiffness or wipe scenario: the rotors are too light, or the gears too "
              "soft, for force control. Raise arm_armature and arm_stiffness.");
    return;
  }
  if (writer->slow > 1) {
    plan_note(plan,
              "These rotors and gears slow the arm controller, so stiffness and wipe take %g times "
              "as long, and the path has that much more room. %s",
              writer->slow,
              writer->slow > 3
                  ? "They may still miss their limits: raise the gears' stiffness, or arm_armature."
                  : "With much friction they may miss their limits.");
  }
  note_coarse_parts(writer);
  write_stiffness(writer);
  if (writer->task.stroke > 0) {
    write_plate(writer);
    write_wipe(writer);
  } else {
    plan_note(plan, "The arm has no room for a straight stroke, so there is no wipe scenario.");
  }
}

bool arm_write(const ArmChain* arm, Plan* plan, Error* error) {
  if (!arm->count) return true;
  Writer writer = {.arm = arm,
                   .plan = plan,
                   .slow = arm_slowness(arm, plan),
                   .key = plan_free_name(plan, mjOBJ_KEY, "work"),
                   .wrist = plan_free_name(plan, mjOBJ_SENSOR, "wrist_sensor"),
                   .plate = plan_free_name(plan, mjOBJ_GEOM, "plate")};

  // wipe.xml has contacts even if the model has none, so the search must see them.
  const int flags = plan->m->opt.disableflags;
  plan->m->opt.disableflags &= ~mjDSBL_CONTACT;
  arm_task_choose(&writer.task, arm, plan);
  plan->m->opt.disableflags = flags;
  if (!writer.task.freedoms) return true;
  write_model(&writer);
  write_scenarios(&writer);
  if (plan->settings->firmware.text) return true;
  mjModel* m = plan_load(plan, "<mujoco><include file=\"arm.xml\"/></mujoco>", error);
  mj_deleteModel(m);
  return m || FAIL_IN(error, "the model with the arm controller would not run");
}
