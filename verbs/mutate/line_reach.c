#include "verbs/mutate/line_reach.h"

#include <ctype.h>
#include <unistd.h>

#include "runner/util/builds.h"
#include "runner/util/json.h"
#include "verbs/mutate/build_copy.h"
#include "verbs/mutate/programs.h"

typedef struct {
  const SuiteTask* task;
  const char* counts;  // the folder that gets them
} Counting;

static json_t* run_counting(const Job* job) {
  const Counting* counting = job->context;
  const Suite* suite = counting->task->suite;
  const SuiteScenario* scenario = &suite->scenarios[counting->task->index];
  const BuildCopy* copy = counting->task->context;
  setenv("GCOV_PREFIX", counting->counts, 1);
  unsetenv("GCOV_PREFIX_STRIP");
  json_auto_t* replay = scenario->replay_decides && scenario->recording
                            ? suite_replay(suite, scenario, copy->folder)
                            : NULL;
  json_auto_t* result =
      flag_of(replay, "identical") ? NULL : suite_simulate(suite, scenario, copy->folder);
  return json_pack("{sb}", "complete", !result || flag_of(result, "complete"));
}

// The one that goes with the compiler, as gcov-13 with gcc-13. A launcher such as ccache may come
// before the compiler. The caller frees it.
static char* gcov_for(const BuildStep* step) {
  int at = 0;
  while (at + 1 < step->word_count && *step->words[at + 1] != '-') at++;
  AUTO_FREE char* real = realpath(step->words[at], NULL);
  if (!real) return format_text("gcov");
  const char* name = strrchr(real, '/');
  const char* tool = strstr(name, "gcc") ? strstr(name, "gcc") : strstr(name, "g++");
  AUTO_FREE char* beside =
      tool ? format_text("%.*sgcov%s", (int)(tool - real), real, tool + 3) : NULL;
  return format_text("%s", beside && !access(beside, X_OK) ? beside : "gcov");
}

static bool has_clang_image(const Suite* suite) {
  for (int i = 0; i < suite->count; i++) {
    json_t* images = json_object_get(suite->scenarios[i].result, "images");
    FOR_EACH_KEY(name, images) {
      const json_t* image = json_object_get(images, name);
      if (lies_within(text_of(image, "path"), suite->base) &&
          strstr(text_of(image, "compiler"), "clang")) {
        return true;
      }
    }
  }
  return false;
}

static void mark_line(json_t* reach, const char* path, size_t line, Reach value) {
  const char* before = text_of(reach, path);
  const size_t length = strlen(before);
  if (line < length && before[line] >= '0' + (int)value) return;
  const size_t size = line < length ? length : 2 * line + 1;
  AUTO_FREE char* marks = memset(allocate(size + 1, 1), '0' + REACH_UNKNOWN, size);
  for (size_t i = 0; i < length; i++) marks[i] = before[i];
  marks[line] = (char)('0' + value);
  json_object_set_new(reach, path, json_string(marks));
}

// Lines are "COUNT:NUMBER:TEXT", where the count is ##### if the line never ran and - if it has no
// code. Each file starts with "-:0:Source:PATH".
static json_t* read_listing(char* listing, const char* copy) {
  json_t* reach = json_object();
  AUTO_FREE char* root = format_text("%s/root", copy);
  AUTO_FREE char* path = NULL;
  while (listing) {
    char* line = strsep(&listing, "\n");
    const char count = line[strspn(line, " ")];
    char* text = strchr(line, ':');
    const size_t number = text ? strtoul(text + 1, &text, 10) : 0;
    if (text && !number && !strncmp(text, ":Source:", 8)) {
      const char* source = text + 8;
      free(path);
      path = realpath(source + (strncmp(source, root, strlen(root)) ? 0 : strlen(root)), NULL);
    } else if (path && number && (count == '#' || isdigit((unsigned char)count))) {
      mark_line(reach, path, number, count == '#' ? REACH_NEVER : REACH_RUNS);
    }
  }
  return reach;
}

// Puts each object's notes beside its counts, where gcov looks for them.
static char* list_counts(const BuildCopy* copy, const char* counts, Error* error) {
  AUTO(pile_free) Pile words = {0};
  for (const BuildStep* step = copy->build->steps;
       step < copy->build->steps + copy->build->step_count; step++) {
    if (step->kind != STEP_COMPILE || !step->files) continue;
    AUTO_FREE char* stem = build_copy_output(copy, step);
    if (word_matches("*.@(o|obj)", stem)) *strrchr(stem, '.') = '\0';
    AUTO_FREE char* data = format_text("%s%s.gcda", counts, stem);
    AUTO_FREE char* notes = format_text("%s.gcno", stem);
    AUTO_FREE char* beside = format_text("%s%s", counts, notes);
    if (access(data, F_OK) || symlink(notes, beside)) continue;
    if (!words.count) pile_keep(&words, gcov_for(step));
    pile_keep(&words, format_text("%s", data));
  }
  if (!words.count) return format_text("%s", "");
  pile_keep(&words, format_text("--stdout"));
  pile_keep(&words, NULL);
  return program_output(counts, (const char* const*)words.blocks, error);
}

// The counts are written as their process exits.
static json_t* measure_scenario(const SuiteTask* task) {
  const BuildCopy* copy = task->context;
  AUTO_FREE char* counts = format_text("%s/counts-%d", task->suite->scratch, task->index);
  AUTO(job_free)
  Job job = {.scenario = "", .task = run_counting, .context = &(Counting){task, counts}};
  batch_run(&(Batch){.workers = 1}, &job, 1);
  Error error = {"it does not pass when it is built to count them"};
  AUTO_FREE char* listing =
      flag_of(job.result, "complete") ? list_counts(copy, counts, &error) : NULL;
  if (!listing) return json_pack("{so}", "problem", json_text(error.text));
  return json_pack("{so}", "reach", read_listing(listing, copy->folder));
}

void line_reach_measure(Suite* suite) {
  static const char LOSS[] = "unreached lines may be listed as having no effect";
  AUTO_FREE char* folder = format_text("%s/counting", suite->scratch);
  const BuildCopy copy = {.build = &suite->build, .folder = folder, .counts_lines = true};
  int binaries = 0;
  for (int i = 0; i < suite->image_count; i++)
    binaries += word_matches("*.elf", suite->build.steps[suite->images[i]].output);
  if (binaries)
    notes_add(suite->warnings, "gcov cannot count a target binary's lines, so %s", LOSS);
  if (binaries == suite->image_count) return;
  if (has_clang_image(suite)) {
    notes_add(suite->warnings, "lines are counted only in a build with gcc, so %s", LOSS);
    return;
  }
  Error error;
  if (!suite_build(suite, folder, true, &error)) {
    notes_add(suite->warnings, "the firmware does not build for gcov, so %s: %s", LOSS, error.text);
    return;
  }
  json_auto_t* results = suite_for_each(suite, suite->count, measure_scenario, &copy);
  bool warned = false;
  FOR_EACH(result, results) {
    SuiteScenario* scenario = &suite->scenarios[result_at];
    scenario->reach = json_incref(json_object_get(result, "reach"));
    if (scenario->reach || warned) continue;
    notes_add(suite->warnings, "the lines of %s were not counted, so %s: %s", scenario->path, LOSS,
              text_of(result, "problem"));
    warned = true;
  }
}

static Reach reach_of_line(const char* marks, int line) {
  return (size_t)line < strlen(marks) ? (Reach)(marks[line] - '0') : REACH_UNKNOWN;
}

Reach line_reach_of(const SuiteScenario* scenario, const Mutant* mutant) {
  const char* marks = text_of(scenario->reach, mutant->path);
  const Reach own = reach_of_line(marks, mutant->line);
  return own ? own : reach_of_line(marks, mutant->statement_line);
}
