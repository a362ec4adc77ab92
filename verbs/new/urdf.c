#include "verbs/new/urdf.h"

#include <math.h>

#include "runner/model/tags.h"
#include "verbs/new/hips.h"
#include "verbs/new/settings.h"

bool urdf_check(const char* text, Error* error) {
  for (const char* tag = tag_next(text); tag; tag = tag_next(tag + 1)) {
    const char* place = tag_attribute(tag, "xyz");
    const bool computed =
        place && memchr(place, '$', (size_t)(strchrnul(place, place[-1]) - place));
    if (strncmp(tag, "<xacro:", strlen("<xacro:")) != 0 && !computed) continue;
    return FAIL(error, "line %d has a xacro macro; expand it first, with 'xacro FILE > robot.urdf'",
                tag_line(tag, text));
  }
  return true;
}

static const char* text_of(Plan* plan, const char* tag, const char* attribute) {
  const char* value = tag_attribute(tag, attribute);
  return value ? PLAN_TEXT(plan, "%.*s", (int)(strchrnul(value, value[-1]) - value), value) : "";
}

static double number_of(const char* tag, const char* attribute, double otherwise) {
  const char* value = tag_attribute(tag, attribute);
  return value ? strtod(value, NULL) : otherwise;
}

static bool add_mimic(Plan* plan, mjsJoint* joint, const char* tag, Error* error) {
  const char* leader = text_of(plan, tag, "joint");
  if (!mjs_findElement(plan->spec, mjOBJ_JOINT, leader)) {
    return FAIL(error, "joint '%s' mimics '%s', which is no joint that moves; correct the name",
                name_of(joint->element), leader);
  }
  mjsEquality* equality = mjs_addEquality(plan->spec, NULL);
  equality->type = mjEQ_JOINT;
  equality->objtype = mjOBJ_JOINT;
  mjs_setString(equality->name1, name_of(joint->element));
  mjs_setString(equality->name2, leader);
  equality->data[0] = number_of(tag, "offset", 0);
  equality->data[1] = number_of(tag, "multiplier", 1);
  equality->solref[0] = 0.002;
  equality->solimp[0] = equality->solimp[1] = 0.999;
  return true;
}

// A <joint> of a <transmission> has no type.
static bool read_joints(Plan* plan, const char* text, Error* error) {
  static const double ENDLESS = 1e5;  // Gazebo gives a wheel or a propeller limits of ±1e16
  mjsJoint* joint = NULL;
  for (const char* tag = tag_next(text); tag; tag = tag_next(tag + 1)) {
    if (tag_is(tag, "joint") && tag_attribute(tag, "type")) {
      joint = mjs_asJoint(mjs_findElement(plan->spec, mjOBJ_JOINT, text_of(plan, tag, "name")));
      if (joint && !strcmp(text_of(plan, tag, "type"), "continuous")) {
        joint->limited = mjLIMITED_FALSE;
      }
    } else if (!strncmp(tag, "</joint", strlen("</joint"))) {
      joint = NULL;
    } else if (joint && tag_is(tag, "limit")) {
      if (joint->range[1] - joint->range[0] > ENDLESS) joint->limited = mjLIMITED_FALSE;
      APPEND(plan->speed_limits, plan->speed_limit_count,
             (SpeedLimit){PLAN_TEXT(plan, "%s", name_of(joint->element)),
                          number_of(tag, "velocity", 0)});
    } else if (joint && tag_is(tag, "mimic") && !add_mimic(plan, joint, tag, error)) {
      return false;
    }
  }
  return true;
}

// Frames and sensors often come with no mass, or with an inertia that no body can have.
static bool mend_inertia(mjsBody* body) {
  static const double LEAST_MASS = 1e-3;
  static const double LEAST_RADIUS = 0.005;
  double* full = body->fullinertia;
  const bool moves = mjs_firstChild(body, mjOBJ_JOINT, 0);
  if (!body->explicitinertial && (!moves || mjs_firstChild(body, mjOBJ_GEOM, 0))) return false;
  if (body->mass <= 0 && !moves && isnan(full[0])) return false;
  double values[3] = {0};
  if (!isnan(full[0])) {
    const double matrix[9] = {full[0], full[3], full[4], full[3], full[1],
                              full[5], full[4], full[5], full[2]};
    mju_eig3(values, (double[9]){0}, (double[4]){0}, matrix);
  }
  if (values[2] > 1e-13 && (body->mass > 0 || !moves)) return false;
  if (moves) body->mass = fmax(body->mass, LEAST_MASS);
  if (isnan(body->ipos[0])) mju_zero3(body->ipos);
  body->explicitinertial = true;
  full[0] = NAN;
  for (int i = 0; i < 3; i++) {
    body->inertia[i] = fmax(values[0], body->mass * LEAST_RADIUS * LEAST_RADIUS);
  }
  return moves || body->mass > LEAST_MASS;
}

bool urdf_complete(Plan* plan, const char* text, Error* error) {
  int mended = 0;
  const char* first = NULL;
  FOR_ELEMENTS(element, plan->spec, mjOBJ_BODY) {
    if (mend_inertia(mjs_asBody(element)) && !mended++) first = name_of(element);
  }
  if (mended) {
    plan_note(plan, "Links with an impossible inertia get that of a small ball: %d, such as '%s'.",
              mended, first);
  }
  plan->spec->compiler.balanceinertia = true;

  // A URDF's shapes overlap freely: another file says which pairs to leave out.
  FOR_ELEMENTS(element, plan->spec, mjOBJ_GEOM) mjs_asGeom(element)->conaffinity = 0;
  return read_joints(plan, text, error);
}

// Legs are limbs of two joints or more that hang down, with all joints at zero. Two of them must
// end well below everything that is fixed to the root, which tells them from arms on a pedestal.
static bool has_legs(const Plan* plan, int root) {
  const mjModel* m = plan->m;
  const double* xpos = plan->d->xpos;
  plan_pose(plan, m->qpos0);
  AUTO_FREE int* joints = allocate((size_t)m->nbody, sizeof(int));
  double fixed = INFINITY;
  int lowest = root;
  for (int body = root; body < m->nbody; body++) {
    joints[body] = joints[m->body_parentid[body]] + m->body_jntnum[body];
    if (!joints[body] && m->body_mass[body] > 0) fixed = fmin(fixed, xpos[3 * body + 2]);
    if (xpos[3 * body + 2] < xpos[3 * lowest + 2]) lowest = body;
  }
  const double depth = fmin(fixed, xpos[3 * root + 2]) - xpos[3 * lowest + 2];
  if (joints[lowest] < 2 || depth < 0.05) return false;
  for (int body = root; body < m->nbody; body++) {
    int fork = body;
    while (!body_is_below(m, lowest, fork)) fork = m->body_parentid[fork];
    if (joints[body] - joints[fork] >= 2 && joints[lowest] - joints[fork] >= 2 &&
        xpos[3 * body + 2] - xpos[3 * lowest + 2] < 0.1 * depth) {
      return true;
    }
  }
  return false;
}

bool urdf_choose_base(Plan* plan, Error* error) {
  const Source* base = &plan->settings->base;
  const mjModel* m = plan->m;
  const bool floats = m->njnt && m->jnt_type[0] == mjJNT_FREE;
  const bool rooted = m->nbody > 1 && !m->body_jntnum[1];
  const bool wanted =
      base->text
          ? !strcmp(base->text, "floating")
          : floats || (rooted && (has_legs(plan, 1) || hips_find((int[MOST_FEET]){0}, plan, 1)));
  if (wanted == floats) return true;
  if (floats || !rooted) {
    return FAIL_AT(error, base, "the URDF says how its base is joined to the world; remove this");
  }
  mjsBody* root = mjs_findBody(plan->spec, mj_id2name(m, mjOBJ_BODY, 1));
  mjs_addFreeJoint(root);
  mend_inertia(root);
  return plan_compile(plan, error);
}
