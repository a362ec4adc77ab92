#include "verbs/new/import.h"

#include <math.h>

#include "runner/model/files.h"
#include "runner/model/tags.h"
#include "runner/util/text_file.h"
#include "verbs/new/actuators.h"
#include "verbs/new/assets.h"
#include "verbs/new/settings.h"
#include "verbs/new/urdf.h"
#include "verbs/new/wiring_xml.h"

// MuJoCo writes six digits unless it is told otherwise, by a function that its headers leave out.
void set_xml_precision(int digits) __asm__("_mjPRIVATE__set_xml_precision");

//---------------------------------- Reading -------------------------------------------------------

// Names the actuators of a plugin that is not there, if there are any.
static void explain_plugin(const Plan* plan, Error* error) {
  int count = 0;
  for (int i = 0; i < plan->sources.count; i++) {
    AUTO_FREE char* text = text_file_read(plan->sources.blocks[i], "", 256, &(Error){0});
    for (const char* tag = text ? tag_next(text) : NULL; tag; tag = tag_next(tag + 1)) {
      if (!tag_is(tag, "plugin")) continue;
      const char* name = tag_attribute(tag, "joint");
      if (!name) name = tag_attribute(tag, "tendon");
      if (!name || count++) continue;
      if (tag_attribute(tag, "name")) name = tag_attribute(tag, "name");
      error_append(error, "\n  actuator '%.*s' is a plugin's",
                   (int)(strchrnul(name, name[-1]) - name), name);
    }
  }
  if (count > 1) error_append(error, ", and so are %d more", count - 1);
  error_append(
      error, "\njcbsim loads no other plugin. Remove its <extension>, and %s.",
      count ? "put a <position> with the same kp and kv in the place of each" : "what uses it");
}

static bool parse(Plan* plan, const char* path, Error* error) {
  ModelFiles files;
  char message[1024] = "";
  actuators_declare_pid();
  model_files_open(&files);
  plan->spec = mj_parseXML(path, &files.vfs, message, sizeof message);
  plan->sources = files.paths;
  files.paths = (Pile){0};
  *error = files.problem;
  model_files_close(&files);
  if (*error->text) return false;
  for (char* at = message; *at; at++) {
    if (*at == '\n') *at = at[1] ? ' ' : '\0';
  }
  if (plan->spec) return true;
  error_set(error, "MuJoCo cannot read it: %s", message);
  if (strstr(message, "Error: plugin ") && strstr(message, " not found"))
    explain_plugin(plan, error);
  return false;
}

static bool is_follower(const Plan* plan, const char* joint) {
  FOR_ELEMENTS(element, plan->spec, mjOBJ_EQUALITY) {
    const mjsEquality* equality = mjs_asEquality(element);
    if (equality->type == mjEQ_JOINT && !strcmp(mjs_getString(equality->name1), joint)) return true;
  }
  return false;
}

// Their gains are chosen later, with the motors.
static void add_actuators(Plan* plan) {
  plan->positions = true;
  FOR_ELEMENTS(element, plan->spec, mjOBJ_JOINT) {
    const mjsJoint* joint = mjs_asJoint(element);
    if (joint->type == mjJNT_BALL) {
      plan_note(plan, "The ball joint '%s' has no drive, which moves only one coordinate.",
                name_of(element));
    }
    if (joint->type != mjJNT_HINGE && joint->type != mjJNT_SLIDE) continue;
    if (!*name_of(element)) {
      const char* body = name_of(mjs_getParent(element)->element);
      mjs_setName(element, plan_free_name(plan, mjOBJ_JOINT, *body ? body : "joint"));
    }
    if (is_follower(plan, name_of(element))) continue;
    mjsActuator* actuator = mjs_addActuator(plan->spec, NULL);
    mjs_setName(actuator->element, name_of(element));
    actuator->trntype = mjTRN_JOINT;
    mjs_setString(actuator->target, name_of(element));
  }
}

static void rename_actuator(Plan* plan, mjsElement* actuator, const char* name) {
  FOR_ELEMENTS(element, plan->spec, mjOBJ_SENSOR) {
    const mjsSensor* sensor = mjs_asSensor(element);
    if (sensor->objtype == mjOBJ_ACTUATOR &&
        !strcmp(mjs_getString(sensor->objname), name_of(actuator))) {
      mjs_setString(sensor->objname, name);
    }
  }
  mjs_setName(actuator, name);
}

// An axis finds the rest of its legged command by these names.
static void clear_legged_names(Plan* plan) {
  FOR_ELEMENTS(element, plan->spec, mjOBJ_ACTUATOR) {
    for (int i = 0; i < COUNT_OF(LEGGED_INPUTS); i++) {
      const char* name = PLAN_TEXT(plan, "%s_%s", name_of(element), LEGGED_INPUTS[i]);
      mjsElement* other = mjs_findElement(plan->spec, mjOBJ_ACTUATOR, name);
      if (!other) continue;
      rename_actuator(plan, other, plan_free_name(plan, mjOBJ_ACTUATOR, name));
      plan_note(plan,
                "The legged command of '%s' needs the name '%s', so that actuator is now '%s'.",
                name_of(element), name, name_of(other));
    }
  }
}

// A board's tuple lists its drive by name, and MuJoCo splits a name there at white space.
static void name_actuators(Plan* plan) {
  static const char SPACES[] = " \t\r\n";
  bool noted = false;
  FOR_ELEMENTS(element, plan->spec, mjOBJ_ACTUATOR) {
    const char* own = name_of(element);
    if (*own && !strpbrk(own, SPACES)) continue;
    AUTO_FREE char* name =
        format_text("%s", *own ? own : mjs_getString(mjs_asActuator(element)->target));
    for (char* at = name; (at = strpbrk(at, SPACES));) *at = '_';
    const char* unique = plan_free_name(plan, mjOBJ_ACTUATOR, name);
    if (*own && !noted) {
      plan_note(plan, "A drive's name has no spaces, so '%s' is now '%s'.", own, unique);
    }
    noted |= *own != '\0';
    rename_actuator(plan, element, unique);
  }
}

static void set_options(Plan* plan) {
  mjOption* option = &plan->spec->option;
  if (!plan->is_urdf && (option->timestep > 0.0005 || option->integrator == mjINT_RK4)) {
    plan_note(plan, "The timestep of %g ms%s becomes the joint boards' period, 0.5 ms at most.",
              option->timestep * 1e3, option->integrator == mjINT_RK4 ? " with RK4" : "");
  }
  option->timestep = fmin(option->timestep, 0.0005);
  if (option->integrator == mjINT_RK4 || plan->is_urdf) option->integrator = mjINT_IMPLICITFAST;
  option->enableflags &= ~mjENBL_SLEEP;
  plan->spec->compiler.fusestatic = false;
  plan->spec->compiler.saveinertial = true;
}

// MuJoCo's writer forgets settotalmass, writes a moment below 1e-12 as 0, and may round those of a
// flat plate to ones that it then refuses.
static bool settle_inertias(Plan* plan, Error* error) {
  static const double LEAST_MOMENT = 2e-12, ROUNDING = 1e-10;
  const mjModel* m = plan->m;
  FOR_ELEMENTS(element, plan->spec, mjOBJ_BODY) {
    const ptrdiff_t id = mjs_getId(element);
    const double* moments = m->body_inertia + 3 * id;
    const double largest = fmax(moments[0], fmax(moments[1], moments[2]));
    const double margin = LEAST_MOMENT + ROUNDING * largest;
    const bool frail = largest > 0 && mju_sum(moments, 3) - 2 * largest < margin;
    if (m->body_mass[id] == 0) continue;
    mjsBody* body = mjs_asBody(element);
    body->explicitinertial = true;
    body->mass = m->body_mass[id];
    mju_copy3(body->ipos, m->body_ipos + 3 * id);
    mju_copy4(body->iquat, m->body_iquat + 4 * id);
    body->ialt.type = mjORIENTATION_QUAT;
    body->fullinertia[0] = NAN;
    for (int i = 0; i < 3; i++) body->inertia[i] = moments[i] + (frail ? margin : 0);
    mjsCompiler* compiler = mjs_getCompiler(element);
    if (compiler->inertiafromgeom == mjINERTIAFROMGEOM_TRUE) {
      compiler->inertiafromgeom = mjINERTIAFROMGEOM_AUTO;
    }
  }
  plan->spec->compiler.settotalmass = -1;
  return plan_compile(plan, error);
}

static const char* root_tag(const char* text) {
  const char* tag = tag_next(text);
  while (tag && (tag[1] == '?' || tag[1] == '!')) tag = tag_next(tag + 1);
  return tag ? tag : "";
}

bool import_model(Plan* plan, const char* path, Error* error) {
  AUTO_FREE char* text = text_file_read(path, "an MJCF or URDF file", 256, error);
  AUTO_FREE char* real = realpath(path, NULL);
  if (!text || !real) return false;
  plan->is_urdf = !strncmp(root_tag(text), "<robot", strlen("<robot"));
  bool ok = false;
  if (strstr(text, "plugin=\"jcbsim.")) {
    error_set(error, "it has jcbsim's devices already; give the plain model that it came from");
  } else if (!plan->is_urdf && strncmp(root_tag(text), "<mujoco", strlen("<mujoco")) != 0) {
    error_set(error, "it starts with neither <mujoco> nor <robot>; give an MJCF or URDF file");
  } else if ((!plan->is_urdf || urdf_check(text, error)) && parse(plan, real, error)) {
    set_options(plan);
    ok = (!plan->is_urdf || urdf_complete(plan, text, error)) && assets_collect(plan, real, error);
  }
  if (!ok) return FAIL_IN(error, "%s", path);
  if (plan->settings->base.text && !plan->is_urdf) {
    return FAIL_AT(error, &plan->settings->base,
                   "only a URDF takes this; MJCF has its <freejoint>");
  }

  if (!mjs_firstElement(plan->spec, mjOBJ_ACTUATOR)) add_actuators(plan);
  name_actuators(plan);
  clear_legged_names(plan);
  bool compiled = plan_compile(plan, error);
  while (!compiled && assets_mend(plan, error)) compiled = plan_compile(plan, error);
  if (!compiled) return FAIL_IN(error, "%s: MuJoCo cannot compile it", path);
  if (plan->is_urdf && !urdf_choose_base(plan, error)) return false;
  if (!settle_inertias(plan, error)) return FAIL_IN(error, "%s", path);
  return plan->m->nactuator ||
         FAIL(error, "%s: it has no actuator, hinge or slide; give the file with the whole robot",
              path);
}

//---------------------------------- Writing -------------------------------------------------------

static mjsElement* element_of(const Plan* plan, mjtObj type, int id) {
  return mjs_findElement(plan->spec, type, mj_id2name(plan->m, (int)type, id));
}

// The armature and friction are now the drive's, and the actuator's damping stays behind.
static void strip_axis(Plan* plan, const Axis* axis) {
  const mjModel* m = plan->m;
  const double gear = m->actuator_gear[6 * (ptrdiff_t)m->actuator_outadr[axis->actuator]];
  const double damping = m->actuator_damping[axis->actuator] * gear * gear;
  if (axis->joint >= 0) {
    mjsJoint* joint = mjs_asJoint(element_of(plan, mjOBJ_JOINT, axis->joint));
    joint->armature = joint->frictionloss = 0;
    joint->damping[0] += damping;
    return;
  }
  mjsTendon* tendon = mjs_asTendon(element_of(plan, mjOBJ_TENDON, axis->tendon));
  tendon->armature = tendon->frictionloss = 0;
  tendon->damping[0] += damping;
  tendon->actfrclimited = mjLIMITED_FALSE;

  // A rotor between two branches needs a primal solver.
  mjOption* option = &plan->spec->option;
  if (option->solver != mjSOL_PGS && !option->noslip_iterations) return;
  option->solver = mjSOL_NEWTON;
  option->noslip_iterations = 0;
  plan_note(plan, "The solver becomes Newton without noslip, as the tendon of '%s' needs.",
            axis->name);
}

// MuJoCo would apply these where no rotor feels them.
static void strip_joints(Plan* plan) {
  const mjModel* m = plan->m;
  AUTO_FREE bool* driven = allocate((size_t)m->njnt, sizeof(bool));
  for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    if (axis->joint >= 0) driven[axis->joint] = true;
    for (int i = 0; axis->tendon >= 0 && i < m->ten_J_rownnz[axis->tendon]; i++) {
      driven[m->dof_jntid[m->ten_J_colind[m->ten_J_rowadr[axis->tendon] + i]]] = true;
    }
  }
  bool compensated = false;
  FOR_ELEMENTS(element, plan->spec, mjOBJ_JOINT) {
    mjsJoint* joint = mjs_asJoint(element);
    if (!driven[mjs_getId(element)]) continue;
    compensated |= joint->actgravcomp;
    joint->actgravcomp = false;
    joint->actfrclimited = mjLIMITED_FALSE;
    joint->actfrcrange[0] = joint->actfrcrange[1] = 0;
  }
  if (compensated || m->ngravcomp) {
    plan_note(plan, "The model's gravcomp stays a force of MuJoCo's, which loads no motor.");
  }
}

// Drives would inherit it, and MuJoCo writes what each actuator and class had of it.
static void clear_actuator_default(const Plan* plan) {
  mjsActuator* own = mjs_getSpecDefault(plan->spec)->actuator;
  mjsActuator plain;
  mjs_defaultActuator(&plain);
  plain.element = own->element;
  plain.target = own->target;
  plain.refsite = own->refsite;
  plain.slidersite = own->slidersite;
  plain.userdata = own->userdata;
  plain.plugin = own->plugin;
  plain.info = own->info;
  *own = plain;
}

// MuJoCo writes all of a body's frames where it meets the first, and so may reorder its children
// and with them qpos. With a frame for each child, it keeps the order.
static void keep_order(const Plan* plan) {
  const mjModel* m = plan->m;
  AUTO_FREE mjsElement** bodies = (mjsElement**)allocate((size_t)m->nbody, sizeof(mjsElement*));
  AUTO_FREE bool* has_frames = allocate((size_t)m->nbody, sizeof(bool));

  // A new frame makes the spec forget its ids.
  FOR_ELEMENTS(element, plan->spec, mjOBJ_BODY) {
    bodies[mjs_getId(element)] = element;
    has_frames[m->body_parentid[mjs_getId(element)]] |= mjs_getFrame(element) != NULL;
  }
  for (ptrdiff_t id = 1; id < m->nbody; id++) {
    if (!has_frames[m->body_parentid[id]]) continue;
    mjsBody* body = mjs_asBody(bodies[id]);
    mju_copy3(body->pos, m->body_pos + 3 * id);
    mju_copy4(body->quat, m->body_quat + 4 * id);
    body->alt.type = mjORIENTATION_QUAT;
    mjs_setFrame(bodies[id], mjs_addFrame(mjs_getParent(bodies[id]), NULL));
  }
}

static char* save(const Plan* plan, Error* error) {
  char message[1024] = "";
  int size = 1 << 16;
  set_xml_precision(12);
  for (int attempt = 0; attempt < 2 && size > 0; attempt++) {
    char* text = allocate((size_t)size + 1, 1);
    size = mj_saveXMLString(plan->spec, text, size + 1, message, sizeof message);
    if (!size) return text;
    free(text);
  }
  error_set(error, "MuJoCo cannot write the model again: %s", message);
  return NULL;
}

// Each actuator starts a line with four spaces, and the next such line or the section's end
// follows.
static void keep_ideal_lines(Plan* plan, const char* section) {
  plan->ideal_lines =
      (const char**)pile_keep(&plan->kept, allocate((size_t)plan->m->nactuator, sizeof(char*)));
  const char* start = strchr(section, '\n') + 1;
  for (int i = 0; i < plan->m->nactuator; i++) {
    const char* end = start;
    do {
      end = strchr(end, '\n') + 1;
    } while (!strncmp(end, "     ", 5) || !strncmp(end, "    </", 6));
    plan->ideal_lines[i] = PLAN_TEXT(plan, "%.*s", (int)(end - start), start);
    start = end;
  }
  for (int i = 0; i < plan->axis_count; i++) plan->ideal_lines[plan->axes[i].actuator] = NULL;
}

static void cut_section(char* text, const char* name) {
  AUTO_FREE char* opening = format_text("\n  <%s>\n", name);
  AUTO_FREE char* closing = format_text("\n  </%s>", name);
  char* start = strstr(text, opening);
  if (!start) return;
  const char* rest = strstr(start, closing) + strlen(closing);
  memmove(start, rest, strlen(rest) + 1);
}

// A keyframe's ctrl and act depend on the actuators, so each model with drives has its own.
bool import_write_links(FILE* out, Plan* plan, Error* error) {
  for (int i = 0; i < plan->axis_count; i++) strip_axis(plan, &plan->axes[i]);
  strip_joints(plan);
  clear_actuator_default(plan);
  keep_order(plan);
  if (!plan_compile(plan, error)) return false;
  AUTO_FREE char* text = save(plan, error);
  if (!text) return false;
  keep_ideal_lines(plan, strstr(text, "\n  <actuator>\n") + 1);
  cut_section(text, "extension");
  cut_section(text, "actuator");
  cut_section(text, "keyframe");
  fputs(text, out);
  return true;
}

static bool differ(const double* a, const double* b, mjtSize count) {
  for (mjtSize i = 0; i < count; i++) {
    if (fabs(a[i] - b[i]) > 1e-7 * (1 + fabs(a[i]))) return true;
  }
  return false;
}

bool import_check_copy(const Plan* plan, const mjModel* copy, Error* error) {
  const mjModel* m = plan->m;
  bool same = copy->njnt == m->njnt && copy->nbody == m->nbody && copy->nq == m->nq &&
              !differ(m->qpos0, copy->qpos0, m->nq) &&
              !differ(m->body_mass, copy->body_mass, m->nbody) &&
              !differ(m->body_pos, copy->body_pos, 3 * m->nbody) &&
              !differ(m->jnt_axis, copy->jnt_axis, 3 * m->njnt);
  for (int i = 0; same && i < m->njnt; i++) {
    same = !strcmp(m->names + m->name_jntadr[i], copy->names + copy->name_jntadr[i]);
  }
  return same || FAIL(error,
                      "MuJoCo does not write this model back as it read it; give one without "
                      "<frame>, <attach> and <replicate>");
}
