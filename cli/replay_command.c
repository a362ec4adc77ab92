// jcbsim replay

#include "base/memory.h"
#include "cli/cli.h"
#include "runner/replay/replay.h"
#include "runner/report/terminal.h"
#include "runner/result/result.h"
#include "runner/util/builds.h"
#include "runner/util/json.h"
#include "runner/util/text.h"

enum { VARIABLES_SHOWN = 12 };

static void print_variables(const json_t* variables, bool has_ticks) {
  const size_t count = json_array_size(variables);
  printf("\nVariables that differ after that call, the oldest difference first:\n");
  const char* const columns[] = {"variable", has_ticks ? "since tick" : "since (s)", "recorded",
                                 "replayed"};
  const char* const keys[] = {has_ticks ? "since_tick" : "since", "recorded", "replayed"};
  json_auto_t* table = table_new(columns, COUNT_OF(columns));
  for (size_t i = 0; i < count && i < VARIABLES_SHOWN; i++) {
    const json_t* variable = json_array_get(variables, i);
    json_t* row = report_add_row(table, text_of(variable, "name"));
    for (int j = 0; j < COUNT_OF(keys); j++)
      report_add_cell(row, format_text("%.10g", number_of(variable, keys[j])));
  }
  terminal_print_table(stdout, table, (TableStyle){0});
  if (count > VARIABLES_SHOWN) printf("  and %zu more with --json\n", count - VARIABLES_SHOWN);
}

static void print_memory(const json_t* names) {
  const size_t count = json_array_size(names);
  puts("\nOther memory that differs after that call, or that only one build has:");
  for (size_t i = 0; i < count && i < VARIABLES_SHOWN; i++) {
    print_line(stdout, "  ", json_string_value(json_array_get(names, i)));
  }
  if (count > VARIABLES_SHOWN) printf("  and %zu more with --json\n", count - VARIABLES_SHOWN);
}

static void print_causes(const json_t* difference) {
  const json_t* variables = json_object_get(difference, "variables");
  const json_t* memory = json_object_get(difference, "other_memory");
  if (json_array_size(variables)) {
    print_variables(variables, !json_is_null(json_object_get(difference, "tick")));
  }
  if (json_array_size(memory)) print_memory(memory);
  if (json_array_size(variables) || json_array_size(memory)) return;
  puts(json_is_array(variables)
           ? "No variable differs: the change is in how this output is computed."
           : "To see the variables that differ, add --recorded DIR: the build that made the "
             "recording. Both builds need -g, and the same peripherals.");
}

static void print_replay(const json_t* replay) {
  FOR_EACH_KEY(name, json_object_get(replay, "images")) {
    const json_t* image = json_object_get(json_object_get(replay, "images"), name);
    const bool same = flag_of(image, "as_recorded");
    print_line(stdout, same ? "as recorded  " : "changed      ", text_of(image, "path"));
  }
  const json_t* differences = json_object_get(replay, "differences");
  const json_t* first = json_array_get(differences, 0);
  if (first) {
    AUTO_FREE char* place = replay_place(first);
    AUTO_FREE char* recorded = replay_value(first, "recorded");
    AUTO_FREE char* replayed = replay_value(first, "replayed");
    print_terminal(stdout, "\nFirst difference: %s\n  recorded  %s\n  replayed  %s\n", place,
                   recorded, replayed);
    print_causes(first);
  }
  for (size_t i = 1; i < json_array_size(differences); i++) {
    AUTO_FREE char* place = replay_place(json_array_get(differences, i));
    print_line(stdout, i == 1 ? "\nOther boards:\n  " : "  ", place);
  }
  printf("\n%s  %zu of %.0f boards differ in %.0f calls over %.4g s\n",
         first ? "DIFFERENT" : "IDENTICAL", json_array_size(differences),
         number_of(replay, "boards"), number_of(replay, "calls"), number_of(replay, "duration"));
}

// In a process of its own, since an image's constructors may crash as it loads.
static json_t* replay_apart(const Job* job) {
  Error error;
  json_t* replay = replay_run(job->context, &error);
  return replay ? replay : result_without_run(job->scenario, OUTCOME_ERROR, error.text);
}

static Outcome execute(const Arguments* arguments) {
  const char* folder = arguments_value(arguments, "--recorded");
  const JcbsimOptions recorded = {.firmware_dirs = &folder, .firmware_dir_count = folder != NULL};
  const JcbsimOptions replayed = {.firmware_dirs = arguments->run.firmware_dirs,
                                  .firmware_dir_count = arguments->run.firmware_dir_count};
  Error error;
  if (folder && !build_check(folder, &error)) return complain(error.text);
  const ReplayRequest request = {arguments->operands[0], replayed, recorded, false,
                                 arguments->jobs};
  Job job = {.scenario = request.path, .task = replay_apart, .context = &request};
  batch_run(&(Batch){.workers = 1}, &job, 1);
  json_auto_t* replay = job.result;
  if (*text_of(replay, "problem")) {
    complain(text_of(replay, "problem"));
    return result_outcome(replay);
  }
  if (arguments->json) {
    json_print(stdout, replay);
  } else {
    print_replay(replay);
  }
  return flag_of(replay, "identical") ? OUTCOME_PASSED : OUTCOME_FAILED;
}

static const Option own[] = {
    {0, "--recorded", "DIR",
     "the build that made the recording, to show the variables that differ"},
    {0}};

const Verb replay_verb = {
    .name = "replay",
    .operand = "RECORDING",
    .summary = "feed recorded inputs to a build, and find the first output that differs",
    .details =
        "Feeds the pin and bus inputs of 'jcbsim run --record FILE' to a build, without physics,\n"
        "and names the first tick, board and output that differ. Exits with 1 if any does. See\n"
        "docs/replay.md.",
    .options = OPTION_FIRMWARE | OPTION_JOBS | OPTION_JSON,
    .execute = execute,
    .own = own,
    .checks_firmware = true};
