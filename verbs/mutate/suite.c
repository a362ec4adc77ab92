#include "verbs/mutate/suite.h"

#include <math.h>
#include <sys/times.h>
#include <unistd.h>

#include "runner/batch/firmware_dirs.h"
#include "runner/batch/summary.h"
#include "runner/batch/worker.h"
#include "runner/replay/replay.h"
#include "runner/result/result.h"
#include "runner/util/builds.h"
#include "runner/util/json.h"
#include "verbs/mutate/build_copy.h"

//---------------------------------- Tasks ---------------------------------------------------------

typedef struct {
  SuiteTask task;
  json_t* (*run)(const SuiteTask*);
} Errand;

static json_t* run_errand(const Job* job) {
  const Errand* errand = job->context;
  return errand->run(&errand->task);
}

json_t* suite_for_each(const Suite* suite, int count, json_t* (*task)(const SuiteTask*),
                       const void* context) {
  AUTO_FREE Errand* errands = allocate((size_t)count, sizeof(Errand));
  AUTO_FREE Job* jobs = allocate((size_t)count, sizeof(Job));
  for (int i = 0; i < count; i++) {
    errands[i] = (Errand){{suite, context, i}, task};
    jobs[i] = (Job){
        .scenario = "", .task = run_errand, .context = &errands[i], .skips_exit_handlers = true};
  }
  if (count) batch_run(&suite->batch, jobs, count);
  json_t* results = json_array();
  for (int i = 0; i < count; i++) json_array_append_new(results, jobs[i].result);
  return results;
}

static json_t* problem_of(const Error* error) {
  return json_pack("{so}", "problem", json_text(error->text));
}

static bool has_no_problem(const json_t* results, Error* error) {
  FOR_EACH(result, results) {
    if (*text_of(result, "problem")) return FAIL(error, "%s", text_of(result, "problem"));
  }
  return true;
}

//---------------------------------- Images --------------------------------------------------------

static void add_once(int** list, int* count, int value) {
  for (int i = 0; i < *count; i++) {
    if ((*list)[i] == value) return;
  }
  APPEND(*list, *count, value);
}

static bool add_image_folders(Suite* suite, const char* named, Error* error) {
  RunOptions* options = &suite->batch.options;
  const char** folders = NULL;
  int count = 0;
  int images = 0;
  for (int i = 0; i < options->firmware_dir_count; i++)
    APPEND(folders, count, options->firmware_dirs[i]);
  for (const BuildStep* step = suite->build.steps;
       step < suite->build.steps + suite->build.step_count; step++) {
    images += step_makes_image(step);
    if (!step_makes_image(step) || access(step->output, F_OK)) continue;
    const char* folder = pile_keep(
        &suite->kept,
        format_text("%.*s", (int)(strrchr(step->output, '/') - step->output), step->output));
    int known = 0;
    while (known < count && !is_same_place(folders[known], folder)) known++;
    if (known == count) APPEND(folders, count, folder);
  }
  pile_keep(&suite->kept, (void*)folders);
  options->firmware_dirs = folders;
  options->firmware_dir_count = count;
  if (!images) {
    return FAIL(error,
                "%s: its commands make no firmware; give a build that calls jcbsim_add_firmware() "
                "or links a NAME.elf. If it does, see that `cmake --build %s` passes, and that "
                "CMAKE_NINJA_FORCE_RESPONSE_FILE is not set",
                named, named);
  }
  return count || FAIL(error, "%s: it has not been built; run `cmake --build %s`", named, named);
}

static json_t* survey(const SuiteTask* task) {
  const PathList* paths = task->context;
  AUTO(run_close) Run run;
  Error error;
  if (!run_open(&run, paths->paths[task->index], &task->suite->batch.options, &error))
    return problem_of(&error);
  json_t* images = json_object();
  int boards = 0;
  for (int i = 0; i < jcbsim_device_count(run.model.m, run.model.d); i++) {
    const JcbsimLibrary* library =
        jcbsim_library_of(jcbsim_device(run.model.m, run.model.d, i).type);
    if (library) json_object_set_new(images, library->name, json_string(""));
    JcbsimBoard board;
    if (!jcbsim_board(&board, run.model.m, run.model.d, i)) continue;
    json_object_set_new(images, board.firmware, json_text(board.path));
    boards++;
  }
  bool sees_more =
      run.printed.count || run.scenario.responses.count || task->suite->batch.options.host.command;
  for (int i = 0; i < run.signals.count; i++)
    sees_more |= strchr(run.signals.items[i]->name, ':') != NULL;
  const double steps =
      (double)run.duration_ns / (double)run.step_ns + 2e4 * run.scenario.responses.count;
  return json_pack("{so sb sf}", "images", images, "replay_decides", !sees_more, "cost",
                   steps * (double)(2 + run.model.m->nv + boards));
}

// The step that makes an image, or -1 if it comes from elsewhere.
static bool find_maker(int* found, const Suite* suite, const RunOptions* given, const char* name,
                       const char* path, Error* error) {
  const bool chosen = firmware_dirs_find(given, name) < given->firmware_dir_count;
  *found = -1;
  for (int i = 0; *path && i < suite->build.step_count; i++) {
    const BuildStep* step = &suite->build.steps[i];
    if (strcmp(strrchr(step->output, '/'), strrchr(path, '/') ? strrchr(path, '/') : "") != 0 ||
        !step_makes_image(step))
      continue;
    if (is_same_place(step->output, path)) {
      *found = i;
    } else if (!chosen) {
      return access(step->output, F_OK)
                 ? FAIL(error, "%s: it has not been built; run `cmake --build`", step->output)
                 : FAIL(error,
                        "the build makes both %s and %s; choose the folder of one with --firmware",
                        path, step->output);
    }
  }
  return true;
}

static bool add_scenario(Suite* suite, const RunOptions* given, const char* path, json_t* facts,
                         Error* error) {
  SuiteScenario* scenario = APPEND_ZERO(suite->scenarios, suite->count);
  *scenario = (SuiteScenario){.path = path,
                              .cost = number_of(facts, "cost"),
                              .replay_decides = flag_of(facts, "replay_decides")};
  json_t* images = json_object_get(facts, "images");
  bool has_binary = false;
  FOR_EACH_KEY(name, images) {
    int step = -1;
    if (!find_maker(&step, suite, given, name, text_of(images, name), error)) return false;
    has_binary |= word_matches("*.elf", name);
    if (step < 0) continue;
    add_once(&scenario->images, &scenario->image_count, step);
    add_once(&suite->images, &suite->image_count, step);
    cmake_build_select(&suite->build, &suite->build.steps[step]);
  }
  if (!scenario->image_count) {
    notes_add(suite->warnings, "%s runs no firmware of this build, and was left out", path);
    suite->count--;
  } else if (!has_binary) {
    scenario->recording = format_text("%s/%d.recording", suite->scratch, suite->count);
  }
  return true;
}

static int by_cost(const void* a, const void* b) {
  const SuiteScenario *x = a, *y = b;
  return x->cost != y->cost ? (x->cost > y->cost) - (x->cost < y->cost) : strcmp(x->path, y->path);
}

static bool add_scenarios(Suite* suite, const PathList* paths, const RunOptions* given,
                          Error* error) {
  json_auto_t* surveys = suite_for_each(suite, paths->count, survey, paths);
  json_auto_t* images = json_object();
  if (!has_no_problem(surveys, error)) return false;
  FOR_EACH(facts, surveys) {
    json_object_update(images, json_object_get(facts, "images"));
    if (!add_scenario(suite, given, paths->paths[facts_at], facts, error)) return false;
  }
  if (!suite->count) {
    return FAIL(error, "the scenarios run no firmware that %s makes; give the build of theirs",
                suite->build.folder);
  }
  qsort(suite->scenarios, (size_t)suite->count, sizeof(SuiteScenario), by_cost);
  return firmware_dirs_check(given, images, error);
}

//---------------------------------- Building ------------------------------------------------------

// The steps that compile for the images, by their numbers.
typedef struct {
  BuildCopy copy;
  int* steps;
  int count;
} Compiling;

// NOLINTNEXTLINE(misc-no-recursion): an image, its libraries, their objects
static void list_compiling(Compiling* compiling, int number) {
  const BuildStep* step = &compiling->copy.build->steps[number];
  if (step->has_sources) add_once(&compiling->steps, &compiling->count, number);
  for (int i = 0; i < step->word_count; i++) {
    if (step->makers[i]) list_compiling(compiling, step->makers[i] - 1);
  }
}

static json_t* scan_step(const SuiteTask* task) {
  const Compiling* compiling = task->context;
  Error error;
  json_t* files = build_copy_scan(&compiling->copy,
                                  &task->suite->build.steps[compiling->steps[task->index]], &error);
  return files ? json_pack("{so}", "files", files) : problem_of(&error);
}

// Links wait until all objects are there, since two of them may need the same.
static json_t* compile_step(const SuiteTask* task) {
  const Compiling* compiling = task->context;
  const BuildStep* step = &task->suite->build.steps[compiling->steps[task->index]];
  Error error;
  return step->kind == STEP_LINK || build_copy_make(&compiling->copy, step, &error)
             ? json_object()
             : problem_of(&error);
}

static bool cannot_build(const Suite* suite, Error* error) {
  return FAIL_IN(error,
                 "%s: the firmware does not build as it is; see to it that `cmake --build` passes",
                 suite->build.folder);
}

static bool scan_sources(Suite* suite, Error* error) {
  AUTO_FREE char* folder = format_text("%s/scan", suite->scratch);
  Compiling compiling = {.copy = {.build = &suite->build, .folder = folder}};
  for (int i = 0; i < suite->image_count; i++) list_compiling(&compiling, suite->images[i]);
  json_auto_t* scans = suite_for_each(suite, compiling.count, scan_step, &compiling);
  for (int i = 0; i < compiling.count; i++) {
    suite->build.steps[compiling.steps[i]].files =
        json_incref(json_object_get(json_array_get(scans, (size_t)i), "files"));
  }
  free(compiling.steps);
  return has_no_problem(scans, error) || cannot_build(suite, error);
}

bool suite_build(const Suite* suite, const char* folder, bool counts_lines, Error* error) {
  Compiling compiling = {
      .copy = {.build = &suite->build, .folder = folder, .counts_lines = counts_lines}};
  AUTO_FREE int* images = NULL;
  int count = 0;
  for (int i = 0; i < suite->image_count; i++) {
    if (counts_lines && word_matches("*.elf", suite->build.steps[suite->images[i]].output))
      continue;
    APPEND(images, count, suite->images[i]);
    list_compiling(&compiling, suite->images[i]);
  }
  json_auto_t* results = suite_for_each(suite, compiling.count, compile_step, &compiling);
  free(compiling.steps);
  bool ok = has_no_problem(results, error);
  for (int i = 0; ok && i < count; i++)
    ok = build_copy_make(&compiling.copy, &suite->build.steps[images[i]], error);
  return ok || counts_lines ? ok : cannot_build(suite, error);
}

bool suite_open(Suite* suite, const char* build, const PathList* paths, const Batch* batch,
                const char* scratch, Error* error) {
  *suite = (Suite){.batch = *batch, .scratch = scratch, .warnings = json_array()};
  suite->base = pile_keep(&suite->kept, format_text("%s/base", scratch));
  return cmake_build_open(&suite->build, build, error) && add_image_folders(suite, build, error) &&
         add_scenarios(suite, paths, &batch->options, error) && scan_sources(suite, error);
}

void suite_close(Suite* suite) {
  for (int i = 0; i < suite->count; i++) {
    free(suite->scenarios[i].images);
    free(suite->scenarios[i].recording);
    json_decref(suite->scenarios[i].result);
    json_decref(suite->scenarios[i].reach);
  }
  free(suite->scenarios);
  free(suite->images);
  json_decref(suite->warnings);
  cmake_build_close(&suite->build);
  pile_free(&suite->kept);
}

//---------------------------------- Running -------------------------------------------------------

// The caller frees the array.
static const char** folders_with(int* count, const Suite* suite, const char* folder) {
  const RunOptions* options = &suite->batch.options;
  *count = 2 + options->firmware_dir_count;
  const char** folders = (const char**)allocate((size_t)*count, sizeof(char*));
  folders[0] = folder;
  folders[1] = suite->base;
  for (int i = 2; i < *count; i++) folders[i] = options->firmware_dirs[i - 2];
  return folders;
}

static json_t* run_job(const Suite* suite, const Job* job, const char* folder) {
  RunOptions options = suite->batch.options;
  AUTO_FREE const char** folders = folders_with(&options.firmware_dir_count, suite, folder);
  options.firmware_dirs = folders;
  json_t* result = worker_run(job, &options, &(Progress){0});
  json_object_del(result, "failed_at");  // or the batch would work out how to repeat the run
  return result;
}

json_t* suite_simulate(const Suite* suite, const SuiteScenario* scenario, const char* folder) {
  return run_job(suite, &(Job){.scenario = scenario->path, .stops_at_failure = true}, folder);
}

json_t* suite_replay(const Suite* suite, const SuiteScenario* scenario, const char* folder) {
  ReplayRequest request = {.path = scenario->recording, .first_only = true};
  AUTO_FREE const char** folders =
      folders_with(&request.replayed.firmware_dir_count, suite, folder);
  request.replayed.firmware_dirs = folders;
  Error error;
  json_t* replay = replay_run(&request, &error);
  return replay ? replay : problem_of(&error);
}

char* suite_failure(const json_t* result) {
  const char* problem = text_of(result, "problem");
  if (*problem) return format_text("%.*s", (int)strcspn(problem, "\n"), problem);
  FOR_EACH(check, json_object_get(result, "checks")) {
    if (flag_of(check, "passed") || flag_of(check, "pending")) continue;
    AUTO_FREE char* summary = summary_of_check(check);
    return format_text("%s: %s", text_of(check, "name"), summary);
  }
  return format_text("it did not pass");
}

static json_t* record_scenario(const SuiteTask* task) {
  const SuiteScenario* scenario = &task->suite->scenarios[task->index];
  const Job job = {.scenario = scenario->path, .needs_checks = true, .record = scenario->recording};
  json_t* result = run_job(task->suite, &job, task->suite->base);

  // With the children, for a host program runs under the same limit.
  struct tms used;
  times(&used);
  const clock_t ticks = used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime;
  json_object_set_new(result, "seconds", json_real((double)ticks / (double)sysconf(_SC_CLK_TCK)));
  json_auto_t* replay = scenario->recording && flag_of(result, "passed")
                            ? suite_replay(task->suite, scenario, task->suite->base)
                            : NULL;
  json_object_set_new(result, "repeats", json_boolean(flag_of(replay, "identical")));
  return result;
}

Outcome suite_record(Suite* suite, Error* error) {
  json_auto_t* results = suite_for_each(suite, suite->count, record_scenario, NULL);
  FOR_EACH(result, results) {
    SuiteScenario* scenario = &suite->scenarios[result_at];
    scenario->result = json_incref(result);
    scenario->seconds = number_of(result, "seconds");
    if (!flag_of(result, "repeats")) {
      free(scenario->recording);
      scenario->recording = NULL;
    }
    if (result_outcome(result) == OUTCOME_PASSED) continue;
    AUTO_FREE char* reason = suite_failure(result);
    error_set(error,
              "%s: it fails without any mutant, so it would kill them all; mend it, or leave it "
              "out\n  %s",
              scenario->path, reason);
    return result_outcome(result);
  }
  return OUTCOME_PASSED;
}
