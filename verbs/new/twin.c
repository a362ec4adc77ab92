#include "verbs/new/twin.h"

#include <math.h>

#include "verbs/new/wiring_xml.h"

void seen_add(Seen* seen, double value) {
  seen->min = seen->count ? fmin(seen->min, value) : value;
  seen->max = seen->count ? fmax(seen->max, value) : value;
  seen->mean += (value - seen->mean) / ++seen->count;
}

static void write_actuator(FILE* out, Plan* plan, const Axis* axis) {
  const double* value = axis->motor.value;
  fprintf(out,
          "<position name=\"%s\" %s kp=\"%.12g\" kv=\"%.12g\" armature=\"%.12g\" damping=\"%.12g\" "
          "forcelimited=\"true\" forcerange=\"%.12g %.12g\"/>\n",
          plan_xml(plan, axis->name), wiring_target(plan, axis), axis->kp, axis->kd,
          value[ARMATURE], value[VISCOUS_FRICTION], -value[PEAK_TORQUE], value[PEAK_TORQUE]);
}

// As hard as MuJoCo can make it, so that it hardly creeps.
static void add_friction(const mjModel* m, const Axis* axis) {
  const bool joint = axis->joint >= 0;
  const ptrdiff_t id = joint ? m->jnt_dofadr[axis->joint] : axis->tendon;
  double* solimp = (joint ? m->dof_solimp : m->tendon_solimp_fri) + mjNIMP * id;
  double* solref = (joint ? m->dof_solref : m->tendon_solref_fri) + mjNREF * id;
  (joint ? m->dof_frictionloss : m->tendon_frictionloss)[id] += axis->motor.value[FRICTION];
  solimp[0] = solimp[1] = 0.99;
  solref[0] = 0.002;
  solref[1] = 1;
}

bool twin_open(Twin* twin, Plan* plan, const char* scene, Error* error) {
  AUTO_FREE char* xml = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&xml, &size);
  if (!out) abort();
  fputs("<mujoco><include file=\"links.xml\"/><actuator>\n", out);
  const Axis* axis = plan->axes;
  for (int i = 0; i < plan->m->nactuator; i++) {
    if (plan->ideal_lines[i]) {
      fputs(plan->ideal_lines[i], out);
    } else {
      write_actuator(out, plan, axis++);
    }
  }
  fprintf(out, "</actuator>%s</mujoco>", scene);
  fclose(out);
  *twin = (Twin){plan, plan_load(plan, xml, error), NULL};
  if (!twin->m) return false;
  twin->d = mj_makeData(twin->m);
  twin->m->opt.disableflags |= mjDSBL_SENSOR;
  for (int i = 0; i < plan->axis_count; i++) add_friction(twin->m, &plan->axes[i]);
  return true;
}

void twin_close(Twin* twin) {
  mj_deleteData(twin->d);
  mj_deleteModel(twin->m);
  *twin = (Twin){0};
}

void twin_aim(const Twin* twin, const double* targets) {
  for (int i = 0; i < twin->plan->axis_count; i++) {
    twin->d->ctrl[twin->m->actuator_ctrladr[twin->plan->axes[i].actuator]] = targets[i];
  }
}

void twin_reset(const Twin* twin, const double* qpos, const double* targets) {
  mj_resetData(twin->m, twin->d);
  mju_copy(twin->d->qpos, qpos, (int)twin->plan->m->nq);
  twin_aim(twin, targets);
  mj_fwdKinematics(twin->m, twin->d);
}

void twin_run(Seen* seen, const Twin* twin, double seconds) {
  const int count = seen ? twin->plan->axis_count : 0;
  for (int i = 0; i < count; i++) seen[i] = (Seen){0};
  for (long step = lround(seconds / twin->m->opt.timestep); step > 0; step--) {
    mj_step(twin->m, twin->d);
    for (int i = 0; i < count; i++) {
      seen_add(&seen[i], axis_position(&twin->plan->axes[i], twin->m, twin->d));
    }
  }
}

bool twin_failed(const Twin* twin) {
  const mjWarningStat* warning = twin->d->warning;
  return warning[mjWARN_BADQACC].number || warning[mjWARN_BADQVEL].number ||
         warning[mjWARN_BADQPOS].number;
}

const char* twin_stand(Plan* plan, bool contacts) {
  const mjModel* m = plan->m;
  const char* option = contacts ? "" : "  <option><flag contact=\"disable\"/></option>\n";
  if (!plan->base) return option;
  const double* pose = plan->start + m->jnt_qposadr[m->body_jntadr[plan->base]];
  return PLAN_TEXT(
      plan,
      "%s  <equality>\n"
      "    <weld body1=\"world\" body2=\"%s\" relpose=\"%.8g %.8g %.8g %.8g %.8g %.8g %.8g\"\n"
      "          active=\"true\" solref=\"0.001 1\" solimp=\"0.9999 0.9999 0.001\"/>\n"
      "  </equality>\n",
      option, plan_xml(plan, mj_id2name(m, mjOBJ_BODY, plan->base)), pose[0], pose[1], pose[2],
      pose[3], pose[4], pose[5], pose[6]);
}

int scene_contact_kinds(const mjModel* m) {
  int kinds = 1;
  for (int i = 0; i < m->ngeom; i++) kinds |= m->geom_contype[i] | m->geom_conaffinity[i];
  return kinds & ~PROBE_CONTYPE;
}

FILE* scene_open(Plan* plan, const char* name, const char* purpose, const char* scene) {
  FILE* out = plan_file(plan, PLAN_TEXT(plan, "model/%s.xml", name));
  fprintf(out,
          "<!-- Written by jcbsim new: %s. -->\n<mujoco model=\"%s\">\n  <include "
          "file=\"%s.xml\"/>\n%s",
          purpose, name, plan->legged ? "legged" : "robot", scene);
  return out;
}

void scene_close(FILE* out) {
  fputs("</mujoco>\n", out);
  fclose(out);
}
