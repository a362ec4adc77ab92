#include "cli/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/file_kind.h"
#include "runner/util/discover.h"

extern const Verb run_verb;

// A robot's log may look like a trace, so an empty file marks the folder of a run.
static const char RUN_MARK[] = ".jcbsim-run";

// The folders under --out in which `test` has put runs, each ended by a zero.
static const char RUN_LIST[] = ".jcbsim-runs";

typedef struct {
  const Arguments* arguments;
  struct stat* inputs;
  int input_count;
  bool knows_logs;
  Pile kept;
} Claim;

// The options that write files: first the reports, which hold a verdict, and then the verb's own,
// whose files stay until they are replaced. The name is NULL past the last.
enum { REPORTS = 3 };
static Output option_output(const Arguments* arguments, int index) {
  static const Output reports[REPORTS] = {
      {"--junit", KIND_JUNIT}, {"--markdown", KIND_MARKDOWN}, {"--html", KIND_HTML}};
  if (index < REPORTS) return reports[index];
  for (const Output* output = arguments->verb->outputs; output && output->name; output++) {
    if (*output->name == '-' && index-- == REPORTS) return *output;
  }
  return (Output){0};
}

// Likewise the files that a verb writes under --out.
static Output folder_output(const Verb* verb, int index) {
  for (const Output* output = verb->outputs; output && output->name; output++) {
    if (*output->name != '-' && index-- == 0) return *output;
  }
  if (index == 0) return (Output){"report.html", KIND_HTML};
  return (Output){index == 1 ? verb->result : NULL, KIND_JSON};
}

static const char* path_of(const Arguments* arguments, int option) {
  const char* const reports[REPORTS] = {arguments->junit, arguments->markdown, arguments->html};
  return option < REPORTS ? reports[option]
                          : arguments_value(arguments, option_output(arguments, option).name);
}

static const char* join(Claim* claim, const char* folder, const char* name) {
  return pile_keep(&claim->kept, format_text("%s/%s", folder, name));
}

// Those like /dev/stdout stand for a stream, wherever it leads.
static bool is_stream(const char* path) {
  struct stat status;
  const bool special = !strncmp(path, "/dev/", 5) || !strncmp(path, "/proc/", 6);
  return !(special ? lstat : stat)(path, &status) && !S_ISREG(status.st_mode);
}

//---------------------------------- Inputs --------------------------------------------------------

static void add_input(Claim* claim, const char* path) {
  struct stat status;
  if (stat(path, &status)) return;
  claim->inputs = grow(claim->inputs, claim->input_count, sizeof status);
  claim->inputs[claim->input_count++] = status;
}

static Claim claim_of(const Arguments* arguments) {
  Claim claim = {.arguments = arguments};
  for (int i = 0; i < arguments->operand_count; i++) add_input(&claim, arguments->operands[i]);
  for (int i = 0; i < arguments->run.overrides.count; i++) {
    add_input(&claim, arguments->run.overrides.items[i].value.text);
  }
  for (int i = 0; i < arguments->given_count; i++) {
    bool output = false;
    for (int j = 0; option_output(arguments, j).name; j++) {
      output |= !strcmp(option_output(arguments, j).name, arguments->given[i].option->name);
    }
    if (!output) add_input(&claim, arguments->given[i].value);
  }
  return claim;
}

static void claim_free(Claim* claim) {
  free(claim->inputs);
  pile_free(&claim->kept);
}

// Of all that a scenario names, only its log can be a file that jcbsim wrote. False if a scenario
// cannot be read, for its log is then unknown.
static bool add_logs(Claim* claim) {
  const Arguments* arguments = claim->arguments;
  PathList list = {0};
  Error error;
  bool known = true;
  for (int i = 0; i < arguments->operand_count; i++) {
    known &= discover_scenarios(&list, arguments->operands[i], &error);
  }
  for (int i = 0; i < list.count; i++) {
    Scenario scenario;
    known &= scenario_open(&scenario, list.paths[i], &arguments->run.overrides, &error);
    if (scenario.log.text) add_input(claim, pile_keep(&claim->kept, scenario_path(&scenario.log)));
    for (int j = 0; j < scenario.listed_log_count; j++) {
      add_input(claim, pile_keep(&claim->kept, format_text("%s", scenario.listed_logs[j].path)));
    }
    for (int j = 0; j < scenario.dbc.count; j++) {
      add_input(claim, pile_keep(&claim->kept, scenario_path(&scenario.dbc.items[j].value)));
    }
    scenario_close(&scenario);
  }
  path_list_free(&list);
  return known;
}

static bool is_input(const Claim* claim, const char* path) {
  struct stat own;
  if (stat(path, &own) || !S_ISREG(own.st_mode)) return false;
  for (const struct stat* input = claim->inputs; input < claim->inputs + claim->input_count;
       input++) {
    if (input->st_dev == own.st_dev && input->st_ino == own.st_ino) return true;
  }
  return false;
}

//---------------------------------- Earlier results -----------------------------------------------

// A link stays, as it does when the file is written.
static void remove_result(const Claim* claim, const char* path, FileKind kind) {
  if (is_stream(path) || !file_is_of_kind(path, kind) || is_input(claim, path)) return;
  struct stat status;
  if (!lstat(path, &status) && S_ISLNK(status.st_mode)) {
    (void)!truncate(path, 0);
  } else {
    remove(path);
  }
}

static void mark_as_run(Claim* claim, const char* folder) {
  const int mark = open(join(claim, folder, RUN_MARK), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (mark >= 0) close(mark);
}

static bool is_run(Claim* claim, const char* folder) {
  return !access(join(claim, folder, RUN_MARK), F_OK) ||
         file_is_of_kind(join(claim, folder, "result.json"), KIND_JSON);
}

// A trace holds no verdict, so it stays if it could be a log of this command.
static void clear_folder(Claim* claim, const char* folder) {
  const bool was_run = is_run(claim, folder);
  for (const Verb* const* verb = verbs; *verb; verb++) {
    for (int i = 0; folder_output(*verb, i).name; i++) {
      const Output file = folder_output(*verb, i);
      if (file.kind == KIND_TRACE && !(was_run && claim->knows_logs)) continue;
      remove_result(claim, join(claim, folder, file.name), file.kind);
    }
  }
  remove(join(claim, folder, RUN_MARK));
  if (was_run && file_is_of_kind(join(claim, folder, "trace.csv"), KIND_TRACE)) {
    mark_as_run(claim, folder);
  }
}

static void clear_runs(Claim* claim) {
  const char* out = claim->arguments->out;
  FILE* list = fopen(join(claim, out, RUN_LIST), "re");
  if (!list) return;
  char* entry = NULL;
  size_t room = 0;
  while (getdelim(&entry, &room, '\0', list) > 0) {
    if (strstr(join(claim, join(claim, "", entry), ""), "/../")) continue;
    char* folder = pile_keep(&claim->kept, format_text("%s/%s", out, entry));
    clear_folder(claim, folder);
    while (strlen(folder) > strlen(out) + 1 && !rmdir(folder)) *strrchr(folder, '/') = '\0';
  }
  free(entry);
  fclose(list);
  remove(join(claim, out, RUN_LIST));
}

static void clear_all(Claim* claim) {
  const char* out = claim->arguments->out;
  for (int i = 0; i < REPORTS; i++) {
    const char* path = path_of(claim->arguments, i);
    if (path) remove_result(claim, path, option_output(claim->arguments, i).kind);
  }
  if (!out) return;
  claim->knows_logs = claim->arguments->verb->keeps_runs && add_logs(claim);
  clear_runs(claim);
  clear_folder(claim, out);
}

//---------------------------------- Claiming ------------------------------------------------------

// Gives the descriptor that holds the lock. Not every file system can lock a folder.
static bool lock_folder(int* held, const char* folder, int mode, Error* error) {
  *held = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return *held < 0 || !flock(*held, mode | LOCK_NB) || errno != EWOULDBLOCK ||
         FAIL(error, "%s: another jcbsim is writing there; wait for it, or give each its own --out",
              folder);
}

static bool lock_out(const Arguments* arguments, Error* error) {
  int held = -1;
  const int mode = arguments_value(arguments, "--shard") ? LOCK_SH : LOCK_EX;
  return !arguments->out || lock_folder(&held, arguments->out, mode, error);
}

static bool check_file(const Claim* claim, const char* path, FileKind kind, bool may_be_ours,
                       Error* error) {
  struct stat status;
  if (is_input(claim, path)) {
    return FAIL(error, "%s: this is an input, and %s would replace it; write that elsewhere", path,
                file_kind_name(kind));
  }
  if (is_stream(path) || stat(path, &status) || !status.st_size) return true;
  return (may_be_ours && file_is_of_kind(path, kind)) ||
         FAIL(error,
              "%s: jcbsim did not write this as %s, and will not replace it; write that "
              "elsewhere, or remove the file",
              path, file_kind_name(kind));
}

// With the links in it followed, once its folder is there.
static const char* real_path(Claim* claim, const char* path) {
  const char* slash = strrchr(path, '/');
  const char* real = pile_keep(&claim->kept, realpath(path, NULL));
  char* folder = format_text("%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
  const char* above = pile_keep(&claim->kept, realpath(pile_keep(&claim->kept, folder), NULL));
  if (real) return real;
  return above ? join(claim, above, slash ? slash + 1 : path) : path;
}

// Whether an option's file is also that of another, or one that the verb writes in the folder.
static bool check_alone(Claim* claim, int option, const char* folder, const Verb* verb,
                        Error* error) {
  const Arguments* arguments = claim->arguments;
  const char* path = path_of(arguments, option);
  if (!path || is_stream(path)) return true;
  const Output own = option_output(arguments, option);
  for (int i = 0; i < option || (folder && folder_output(verb, i - option).name); i++) {
    const Output rival = i < option ? option_output(arguments, i) : folder_output(verb, i - option);
    const char* other = i < option ? path_of(arguments, i) : join(claim, folder, rival.name);
    if (other && rival.kind != own.kind &&
        !strcmp(real_path(claim, path), real_path(claim, other))) {
      return FAIL(error, "%s %s: %s goes to that file too; give each its own", own.name, path,
                  file_kind_name(rival.kind));
    }
  }
  return true;
}

// A run that resumes saves no snapshot of its failure, and may well start from the last one.
static bool check_folder(Claim* claim, const char* folder, const Verb* verb, Error* error) {
  for (int i = 0; folder_output(verb, i).name; i++) {
    const Output file = folder_output(verb, i);
    if (file.kind == KIND_SNAPSHOT && arguments_value(claim->arguments, "--resume")) continue;
    const bool may_be_ours = file.kind != KIND_TRACE || is_run(claim, folder);
    if (!check_file(claim, join(claim, folder, file.name), file.kind, may_be_ours, error))
      return false;
  }
  if (verb == &run_verb) mark_as_run(claim, folder);
  return true;
}

bool outputs_claim(const Arguments* arguments, Error* error) {
  const Verb* verb = arguments->verb;
  Claim claim = claim_of(arguments);
  const char* out = arguments->out;
  bool ok =
      (!out || output_check(join(&claim, out, "report.html"), error)) && lock_out(arguments, error);
  if (ok) clear_all(&claim);
  ok = ok && (!out || check_folder(&claim, out, verb, error));
  for (int i = 0; ok && option_output(arguments, i).name; i++) {
    const char* path = path_of(arguments, i);
    ok = !path || (check_file(&claim, path, option_output(arguments, i).kind, true, error) &&
                   output_check(path, error) && check_alone(&claim, i, out, verb, error));
  }
  claim_free(&claim);
  return ok;
}

static bool claim_run(Claim* claim, const char* folder, Error* error) {
  int held = -1;
  bool ok = output_check(join(claim, folder, "report.html"), error) &&
            lock_folder(&held, folder, LOCK_EX, error);
  if (ok) clear_folder(claim, folder);
  ok = ok && check_folder(claim, folder, &run_verb, error);
  for (int i = 0; ok && i < REPORTS; i++) ok = check_alone(claim, i, folder, &run_verb, error);
  if (held >= 0) close(held);
  pile_free(&claim->kept);
  return ok;
}

bool outputs_claim_runs(const Arguments* arguments, const Job* jobs, int count, Error* error) {
  if (!arguments->out) return true;
  Claim claim = claim_of(arguments);
  claim.knows_logs = add_logs(&claim);
  OutputFile list;
  bool ok = output_open(&list, join(&claim, arguments->out, RUN_LIST), error);
  for (int i = 0; ok && i < count; i++) {
    const char* entry = jobs[i].out + strlen(arguments->out) + 1;
    fwrite(entry, 1, strlen(entry) + 1, list.stream);
  }
  ok = ok && output_commit(&list, error);
  for (int i = 0; ok && i < count; i++) ok = claim_run(&claim, jobs[i].out, error);
  claim_free(&claim);
  return ok;
}

void outputs_withdraw(const Arguments* arguments) {
  Claim claim = claim_of(arguments);
  if (lock_out(arguments, &(Error){""})) clear_all(&claim);
  claim_free(&claim);
}
