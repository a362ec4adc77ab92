#include "verbs/new/project.h"

#include "runner/model/mujoco_errors.h"
#include "runner/model/stamps.h"
#include "runner/util/text_file.h"
#include "verbs/new/arm_chain.h"
#include "verbs/new/gripper.h"
#include "verbs/new/import.h"
#include "verbs/new/legs.h"
#include "verbs/new/motors.h"
#include "verbs/new/scenarios.h"
#include "verbs/new/settings.h"
#include "verbs/new/survey.h"
#include "verbs/new/twin.h"
#include "verbs/new/wiring_xml.h"

typedef struct {
  Plan* plan;
  const char* folder;  // absolute
  const char* model;   // the user's file, from the current folder
  Legs legs;
  ArmChain arm;
} Project;

//---------------------------------- Paths ---------------------------------------------------------

// Without links, "." and "..", also for a folder that is not there yet.
static const char* absolute(Plan* plan, const char* path) {
  char* real = realpath(*path ? path : "/", NULL);
  if (real) return pile_keep(&plan->kept, real);
  const char* slash = strrchr(path, '/');
  const char* last = slash ? slash + 1 : path;
  if (!slash && !strcmp(path, ".")) return path;
  const char* above =
      absolute(plan, slash ? PLAN_TEXT(plan, "%.*s", (int)(slash - path), path) : ".");
  if (!*last || !strcmp(last, ".")) return above;
  return PLAN_TEXT(plan, "%s/%s", strcmp(above, "/") ? above : "", last);
}

// Both are absolute. The way from the folder to the file, so that the two can be moved together.
static const char* relative(Plan* plan, const char* folder, const char* file) {
  const char* from = PLAN_TEXT(plan, "%s/", folder);
  size_t common = 0;
  for (size_t i = 0; from[i] && from[i] == file[i]; i++) {
    if (from[i] == '/') common = i + 1;
  }
  const char* path = file + common;
  for (const char* at = from + common; *at; at++) {
    if (*at == '/') path = PLAN_TEXT(plan, "../%s", path);
  }
  return path;
}

//---------------------------------- Stages --------------------------------------------------------

static bool size_drives(Project* project, Error* error) {
  Plan* plan = project->plan;
  if (!import_model(plan, project->model, error)) return false;
  if (!survey_axes(plan, error)) return FAIL_IN(error, "%s", project->model);
  legs_find(&project->legs, plan);
  survey_loads(plan);
  if (plan->supervisor && !arm_find(&project->arm, plan, error)) return false;
  if (!settings_apply(plan, error)) return false;
  motors_guess(plan);
  survey_loads(plan);
  arm_guess(&project->arm, plan);
  return motors_choose_gains(plan, error) ||
         FAIL_IN(error, "%s", plan->settings->document ? SETTINGS_FILE : project->model);
}

static void stamp_file(FILE* out, const Project* project, const char* path) {
  size_t size = 0;
  AUTO_FREE char* bytes = file_read(&size, path, "", 1024, &(Error){0});
  if (!bytes) return;
  const char* folder = PLAN_TEXT(project->plan, "%s/model", project->folder);
  stamp_write(out, relative(project->plan, folder, absolute(project->plan, path)),
              stamp_hash(bytes, size));
}

static bool write_links(const Project* project, Error* error) {
  Plan* plan = project->plan;
  FILE* out = plan_file(plan, "model/links.xml");
  if (plan->settings->document) {
    stamp_file(out, project, PLAN_TEXT(plan, "%s/" SETTINGS_FILE, project->folder));
  } else {
    FILE* settings = plan_file(plan, SETTINGS_FILE);
    settings_write(settings, plan);
    fclose(settings);
    const ProjectFile* file = plan->files[plan->file_count - 1];
    stamp_write(out, "../" SETTINGS_FILE, stamp_hash(file->text, file->size));
  }
  for (int i = 0; i < plan->sources.count; i++) stamp_file(out, project, plan->sources.blocks[i]);
  fputs("<!-- Written by jcbsim new: the original model without its actuators and keyframes. -->\n",
        out);
  const bool ok = import_write_links(out, plan, error);
  fclose(out);
  return ok;
}

// The user's own firmware may not be built yet, and then the first run does the checking.
static bool write_robot(const Project* project, Error* error) {
  Plan* plan = project->plan;
  FILE* out = plan_file(plan, "model/robot.xml");
  wiring_write(out, plan, NULL);
  scene_close(out);
  if (plan->legged || (project->legs.count && plan->supervisor)) {
    out = plan_file(plan, "model/legged.xml");
    wiring_write_legged(out, plan);
    scene_close(out);
  }
  if (plan->settings->firmware.text) return true;
  mjModel* m = plan_load(plan, "<mujoco><include file=\"robot.xml\"/></mujoco>", error);
  mj_deleteModel(m);
  return m || FAIL_IN(error, "the model with its drives would not run");
}

static bool build(void* argument, Error* error) {
  Project* project = argument;
  Plan* plan = project->plan;
  return size_drives(project, error) && write_links(project, error) &&
         write_robot(project, error) && scenarios_write(plan, error) &&
         legs_write(&project->legs, plan, error) && gripper_write(plan, error) &&
         arm_write(&project->arm, plan, error);
}

bool project_plan(Plan* plan, const char* folder, Error* error) {
  Source* model = &plan->settings->model;
  Project project = {.plan = plan, .folder = absolute(plan, folder), .model = model->text};
  if (!plan->settings->document) {
    model->text = relative(plan, project.folder, absolute(plan, model->text));
  } else if (*model->text != '/') {
    project.model = PLAN_TEXT(plan, "%s/%s", folder, model->text);
  }
  mj_defaultVFS(&plan->vfs);
  const bool ok = model_guard(build, &project, error);
  mj_deleteVFS(&plan->vfs);
  return ok;
}
