#include "runner/model/model.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/model/files.h"
#include "runner/model/overrides.h"
#include "runner/model/property.h"

static bool explain_unknown_type(Error* error, const char* path, const char* plugin) {
  error_set(error, "%s: unknown device type '%s'", path, plugin);
  Suggestion suggestion = {.typed = plugin};
  for (int i = 0; jcbsim_type(i); i++) suggestion_offer(&suggestion, jcbsim_type(i)->name);
  suggestion_append(error, &suggestion, "see docs/mjcf.md");
  error_append(error,
               "\n  for one of your own, name the folder of its NAME.device.so with --firmware or "
               "JCBSIM_FIRMWARE_PATH");
  for (int i = 0; jcbsim_library(i); i++) {
    const JcbsimLibrary* library = jcbsim_library(i);
    if (library->problem) error_append(error, "\n  %s: %s", library->path, library->problem);
  }
  return false;
}

// Rewrites MuJoCo's message without its preamble, and adds the way out of an unknown attribute.
static bool explain(Error* error, const char* path, const char* message) {
  static const char* const preambles[] = {"XML Error: ", "Error: ", "engine error: ", "jcbsim: "};
  for (int i = 0; i < COUNT_OF(preambles); i++) {
    if (!strncmp(message, preambles[i], strlen(preambles[i]))) message += strlen(preambles[i]);
  }
  char key[64];
  char plugin[64];
  if (sscanf(message, "unrecognized attribute 'plugin:%63[^']' for plugin %63[^']", key, plugin) ==
      2) {
    Suggestion suggestion = {.typed = key};
    attribute_find(&suggestion, plugin);
    error_set(error, "%s: unknown key '%s' in an instance of %s", path, key, plugin);
    suggestion_append(error, &suggestion, "see docs/mjcf.md");
    return false;
  }
  if (sscanf(message, "plugin %63s not foun%1[d]", plugin, key) == 2 &&
      !strncmp(plugin, "jcbsim.", strlen("jcbsim."))) {
    return explain_unknown_type(error, path, plugin);
  }
  int length = (int)strlen(message);
  while (length > 0 && message[length - 1] == '\n') length--;
  return FAIL(error, "%s: %.*s", path, length, message);
}

typedef struct {
  Model* model;
  const ModelRequest* request;
  mjSpec* spec;
  ModelFiles files;
} Loading;

static bool parse(Loading* loading, Error* error) {
  const ModelRequest* request = loading->request;

  // MuJoCo finds an include within an include only from an absolute path.
  char* path = realpath(request->path, NULL);
  if (!path) {
    error_set(error, "cannot open the model %s: %s; give the path of an MJCF file%s", request->path,
              strerror(errno), request->named_at.line ? ", from the scenario's folder" : "");
    if (strchr(request->path, '\\')) error_append(error, ", with / between folders and no \\");
    return request->named_at.file ? LOCATE(error, &request->named_at) : false;
  }
  char message[1024] = "";
  loading->spec = mj_parseXML(pile_keep(&loading->model->kept, path), &loading->files.vfs, message,
                              sizeof message);
  if (*loading->files.problem.text) return FAIL(error, "%s", loading->files.problem.text);
  return loading->spec || explain(error, request->path, message);
}

// A body's mass is known only once the model is compiled.
static bool compile(Loading* loading, Error* error) {
  Model* model = loading->model;
  const char* path = loading->request->path;
  if (!properties_apply(loading->spec, error)) return FAIL_IN(error, "%s", path);
  for (int pass = 0; pass < 2; pass++) {
    mj_deleteModel(model->m);
    model->m = NULL;
    model->m = mj_compile(loading->spec, &loading->files.vfs);
    if (!model->m) return explain(error, path, mjs_getError(loading->spec));
    if (!properties_check(loading->spec, model->m, error)) return FAIL_IN(error, "%s", path);
    if (!properties_scale_masses(loading->spec, model->m)) return true;
  }
  return FAIL(error, "%s: a mass cannot be set; give its body some, and remove settotalmass", path);
}

static bool load(void* argument, Error* error) {
  Loading* loading = argument;
  Model* model = loading->model;
  if (!parse(loading, error) || !overrides_apply(model, loading->spec, loading->request, error)) {
    return false;
  }

  // A run that MuJoCo had quietly restarted could pass.
  loading->spec->option.disableflags |= mjDSBL_AUTORESET;

  // A sleeping body has no contact forces, and sleep is no part of the state that a snapshot holds.
  loading->spec->option.enableflags &= ~mjENBL_SLEEP;

  // Fusing would merge the body of one of our force sensors into its parent.
  loading->spec->compiler.fusestatic = false;

  // This command applies a fitted.xml's values, which the plugin would otherwise refuse.
  mjsNumeric* mark = mjs_addNumeric(loading->spec);
  mjs_setName(mark->element, JCBSIM_FITTED_MARK);
  mark->size = JCBSIM_MARK_SIZE;
  if (!loading->request->timestep.text &&
      !pitfalls_check_timestep(&loading->files.pitfalls, loading->spec->option.timestep, error)) {
    return FAIL_IN(error, "%s", loading->request->path);
  }
  if (!compile(loading, error)) return false;
  model->d = mj_makeData(model->m);
  return overrides_check(model, loading->request, error);
}

bool model_open(Model* model, const ModelRequest* request, Error* error) {
  *model = (Model){.options = {request->firmware_dirs, request->firmware_dir_count, NULL, 0}};
  Loading loading = {.model = model, .request = request};
  model_files_open(&loading.files);
  jcbsim_set_options(&model->options);
  const bool ok = model_guard(load, &loading, error);
  if (loading.spec) mj_deleteSpec(loading.spec);
  model->files_hash = loading.files.hash;
  model_files_close(&loading.files);
  return ok;
}

void model_close(Model* model) {
  jcbsim_set_options(NULL);
  if (!model->borrowed) {
    mj_deleteData(model->d);
    mj_deleteModel(model->m);
  }
  pile_free(&model->kept);
  free(model->overrides);
  free(model->written);
  *model = (Model){0};
}

bool model_weighs(const mjModel* m, int body) {
  for (int i = 0; i < m->nsensor; i++) {
    const int type = m->sensor_type[i];
    const JcbsimType* device =
        type == mjSENS_PLUGIN ? jcbsim_instance_type(m, m->sensor_plugin[i]) : NULL;
    const bool ours = device && jcbsim_traits(device->name) & JCBSIM_WEIGHS;
    if ((!ours && type != mjSENS_FORCE && type != mjSENS_TORQUE) ||
        m->sensor_objtype[i] != mjOBJ_SITE) {
      continue;
    }
    for (int above = body; above; above = m->body_parentid[above]) {
      if (above == m->site_bodyid[m->sensor_objid[i]]) return true;
    }
  }
  return false;
}

bool model_feels_load(const mjModel* m, int body) {
  for (int above = body; above; above = m->body_parentid[above]) {
    if (m->body_dofnum[above]) return true;
  }
  return model_weighs(m, body);
}

static mjtSize object_count(const mjModel* m, int type) {
  if (type == mjOBJ_BODY) return m->nbody;
  if (type == mjOBJ_JOINT) return m->njnt;
  return type == mjOBJ_ACTUATOR ? m->nactuator : m->nkey;
}

int model_find(const mjModel* m, int type, const Source* name, Error* error) {
  const int id = mj_name2id(m, type, name->text);
  if (id >= 0) return id;
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < object_count(m, type); i++) {
    if (mj_id2name(m, type, i)) suggestion_offer(&suggestion, mj_id2name(m, type, i));
  }
  error_set(error, "the model has no %s '%s'", mju_type2Str(type), name->text);
  suggestion_append(error, &suggestion, "check the name in the model");
  error_locate(error, name);
  return -1;
}

int model_find_ctrl(const mjModel* m, const Source* name, Error* error) {
  const int actuator = model_find(m, mjOBJ_ACTUATOR, name, error);
  if (actuator < 0) return -1;
  if (m->actuator_ctrlnum[actuator] == 1) return m->actuator_ctrladr[actuator];
  error_set(error, "only an actuator with one ctrl can be set here");
  error_locate(error, name);
  return -1;
}

int model_find_board(const mjModel* m, mjData* d, const Source* name, bool with_console,
                     Error* error) {
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < jcbsim_device_count(m, d); i++) {
    JcbsimBoard board;
    if (!jcbsim_board(&board, m, d, i) || (with_console && !board.has_console)) continue;
    if (!strcmp(jcbsim_device(m, d, i).name, name->text)) return i;
    suggestion_offer(&suggestion, jcbsim_device(m, d, i).name);
  }
  error_set(error, "the model has no board '%s'%s", name->text,
            with_console ? " with a console" : "");
  suggestion_append(error, &suggestion,
                    with_console
                        ? "'jcbsim info MODEL' lists the boards, and a UART takes 'bus' and 'text'"
                        : "'jcbsim info MODEL' lists the boards");
  error_locate(error, name);
  return -1;
}

int model_find_drive(JcbsimDrive* drive, const mjModel* m, mjData* d, int actuator) {
  for (int i = 0; i < jcbsim_device_count(m, d); i++) {
    if (jcbsim_drive(drive, m, d, i) && jcbsim_device(m, d, i).element == actuator) return i;
  }
  return -1;
}

bool model_has_board(const Model* model) {
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    if (jcbsim_board(&(JcbsimBoard){0}, model->m, model->d, i)) return true;
  }
  return false;
}
