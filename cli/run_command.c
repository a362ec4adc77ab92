// jcbsim run
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "runner/batch/run_report.h"
#include "runner/batch/summary.h"
#include "runner/result/result.h"
#include "runner/signals/quantity.h"
#include "runner/util/json.h"

// Without --out it goes to the user's cache, where each scenario's name keeps its latest.
static char* snapshot_path(const Arguments* arguments) {
  if (arguments->out) return format_text("%s/failure.snapshot", arguments->out);
  const char* cache = getenv("XDG_CACHE_HOME");
  const char* home = getenv("HOME");
  const char* slash = strrchr(arguments->operands[0], '/');
  const char* name = slash ? slash + 1 : arguments->operands[0];
  if (cache && *cache) return format_text("%s/jcbsim/%s.snapshot", cache, name);
  return home && *home ? format_text("%s/.cache/jcbsim/%s.snapshot", home, name) : NULL;
}

// A second file goes beside it.
static bool check_copy(const char* path, const Arguments* arguments, Error* error) {
  AUTO_FREE char* input = format_text("%s.input", path);
  if (!arguments->port_count) return FAIL(error, "--save-scenario goes with --port; add that");
  if (!access(input, F_OK) && !file_is_of_kind(input, KIND_BUS_INPUT)) {
    return FAIL(error, "--save-scenario would replace %s; remove it, or give another name", input);
  }
  return output_check(input, error);
}

static bool make_job(Job* job, const Arguments* arguments, Error* error) {
  const Source until = {.text = arguments_value(arguments, "--until"), .file = "--until"};
  *job = (Job){.scenario = arguments->operands[0],
               .has_until = until.text != NULL,
               .resume = arguments_value(arguments, "--resume"),
               .out = arguments->out ? format_text("%s", arguments->out) : NULL,
               .save = arguments_value(arguments, "--save"),
               .record = arguments_value(arguments, "--record"),
               .bus_log = arguments_value(arguments, "--bus-log"),
               .vcd = arguments_value(arguments, "--vcd"),
               .candump = arguments_value(arguments, "--candump"),
               .mcap = arguments_value(arguments, "--mcap"),
               .storage = arguments_value(arguments, "--save-storage"),
               .scenario_copy = arguments_value(arguments, "--save-scenario"),
               .keeps_figures = arguments->html ? FIGURES_ALWAYS : FIGURES_NEVER};

  // The snapshot takes a second run, which a debugger must not meet.
  if (!job->resume && !getenv("JCBSIM_DEBUG_BOARD"))
    job->failure_snapshot = snapshot_path(arguments);
  if (job->resume && job->record) {
    return FAIL(error, "--record starts at power-up, so it cannot go with --resume; use --until");
  }
  if (arguments->port_count && (job->resume || job->save)) {
    return FAIL(error, "a snapshot cannot hold the program at a --port; use --save-scenario");
  }
  return (!job->scenario_copy || check_copy(job->scenario_copy, arguments, error)) &&
         read_time(&job->until_ns, &until, error);
}

static Outcome execute(const Arguments* arguments) {
  AUTO(job_free) Job job;
  Error error;
  AUTO(ports_close) Ports ports = {0};
  Batch batch = {arguments->run, 1, isatty(STDERR_FILENO) && !arguments->port_count, NULL};
  if (!make_job(&job, arguments, &error) ||
      !arguments_ports(&ports, &batch.options, arguments, true, &error)) {
    return complain(error.text);
  }
  batch_run(&batch, &job, 1);
  const Outcome outcome = result_outcome(job.result);
  const char* problem = text_of(job.result, "problem");
  if (!arguments->json && (outcome != OUTCOME_ERROR || flag_of(job.result, "complete"))) {
    summary_print_run(stdout, job.result, job.seconds);
  }
  if (*problem) complain(problem);
  if (!arguments->json) summary_print_commands(stdout, job.result);
  json_auto_t* report = report_of_jobs("jcbsim run", &job, 1);
  return reports_save(arguments, report, job.result, outcome);
}

static const Option own[] = {
    {0, "--record", "FILE", "keep every board's inputs and outputs, for jcbsim replay"},
    {0, "--bus-log", "FILE", "write the bus traffic as text"},
    {0, "--vcd", "FILE", "write the bus traffic as a waveform"},
    {0, "--candump", "FILE", "write the CAN frames as a candump log"},
    {0, "--mcap", "FILE", "write the recorded signals and a log as MCAP, for Foxglove"},
    {0, "--until", "TIME", "stop at TIME, and judge only what is settled by then"},
    {0, "--save", "FILE", "write a snapshot of where the run stops"},
    {0, "--save-storage", "FILE", "if it passes, write the boards' non-volatile memory"},
    {0, "--save-scenario", "FILE", "write a scenario that repeats what came in through --port"},
    {0, "--resume", "FILE", "start from a snapshot"},
    {0}};

static const Output outputs[] = {{"trace.csv", KIND_TRACE},
                                 {"console.txt", KIND_CONSOLE},
                                 {"failure.snapshot", KIND_SNAPSHOT},
                                 {"result.json", KIND_JSON},
                                 {"--record", KIND_RECORDING},
                                 {"--save", KIND_SNAPSHOT},
                                 {"--bus-log", KIND_BUS_LOG},
                                 {"--vcd", KIND_VCD},
                                 {"--candump", KIND_CANDUMP},
                                 {"--save-storage", KIND_STORAGE},
                                 {"--save-scenario", KIND_SCENARIO},
                                 {"--mcap", KIND_MCAP},
                                 {0}};

const Verb run_verb = {
    .name = "run",
    .operand = "SCENARIO",
    .summary = "run one scenario and print its checks",
    .details =
        "Runs a scenario, and prints what the boards say and how each check came out.\n"
        "docs/scenarios.md describes scenario files, and docs/results.md what a run writes.",
    .options =
        OPTION_FIRMWARE | OPTION_SEED | OPTION_SET | OPTION_HOST | OPTION_PORT | OPTION_REPORTS,
    .execute = execute,
    .own = own,
    .outputs = outputs,
    .keeps_runs = true};
