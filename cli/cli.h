// The jcbsim command: its verbs, and the options that they share.
#ifndef JCBSIM_CLI_CLI_H_
#define JCBSIM_CLI_CLI_H_

#include <stdio.h>

#include "base/memory.h"
#include "cli/file_kind.h"
#include "runner/batch/batch.h"

// Bits, so that a verb can list the options that it takes.
enum {
  OPTION_FIRMWARE = 1 << 0,
  OPTION_SEED = 1 << 1,
  OPTION_SET = 1 << 2,
  OPTION_OUT = 1 << 3,
  OPTION_JOBS = 1 << 4,
  OPTION_JUNIT = 1 << 5,
  OPTION_SIGNALS = 1 << 6,
  OPTION_JSON = 1 << 7,
  OPTION_HELP = 1 << 8,
  OPTION_SEEDS = 1 << 9,
  OPTION_MARKDOWN = 1 << 10,
  OPTION_HTML = 1 << 11,
  OPTION_HOST = 1 << 12,
  OPTION_PORT = 1 << 13,
  OPTION_REPORTS = OPTION_OUT | OPTION_JUNIT | OPTION_MARKDOWN | OPTION_HTML | OPTION_JSON,
};

typedef struct {
  int bit;  // 0 for a verb's own
  const char* name;
  const char* value;  // as the help shows it; NULL for a flag
  const char* help;
} Option;

typedef struct {
  const Option* option;
  const char* value;
} Given;

typedef struct Verb Verb;

typedef struct {
  const Verb* verb;
  const char** operands;
  const char** firmware_dirs;
  RunOptions run;
  const char* out;
  const char *junit, *markdown, *html;
  const char* signals;
  int operand_count;
  int jobs;
  int64_t first_seed;
  int seed_count;  // 0 without --seeds
  bool json, help;
  Given* given;  // the verb's own options, in order
  int given_count;
  const char** ports;  // as BUS=PATH
  int port_count;
  Pile kept;  // that the overrides point to
} Arguments;

// A file that a verb writes: its name under --out, or the verb's own option that gives its path.
typedef struct {
  const char* name;
  FileKind kind;
} Output;

// A verb is a file NAME_command.c that defines NAME_verb, and its name in main.c's list.
struct Verb {
  const char* name;
  const char* operand;  // as the usage line shows it; "..." at its end allows several
  const char* summary;
  const char* details;
  int options;
  Outcome (*execute)(const Arguments* arguments);

  // The rest may be left out. Lists end in a zero entry.
  const Option* own;      // options that this verb reads itself
  const char* result;     // the name of its JSON under --out, where report.html goes too
  const Output* outputs;  // its other files, less those that a later command should find there
  const char* usual_out;  // in place of a missing --out
  bool keeps_runs;        // under --out, each with its trace
  bool checks_firmware;   // itself, as it knows better which images --firmware must give
  bool takes_logs;        // among its operands
};

// All of them, up to a NULL.
extern const Verb* const verbs[];

// Reads what follows the verb. Call arguments_free even on failure.
bool arguments_parse(Arguments* arguments, const Verb* verb, int argc, char** argv, Error* error);
void arguments_free(Arguments* arguments);

// The last value given for one of the verb's own options: empty for a flag, NULL if it is left out.
const char* arguments_value(const Arguments* arguments, const char* name);

// Reads an option's value, if it is not NULL, as a whole number within limits.
bool option_count(int* count, const char* option, const char* value, int least, int most,
                  Error* error);

// Adds an override, from the KEY=VALUE of an option such as --set.
bool arguments_set(Arguments* arguments, const char* option, const char* value, Error* error);

// Makes the ports of --port, and enters them in `run`. Call ports_close even on failure.
bool arguments_ports(Ports* ports, RunOptions* run, const Arguments* arguments, bool paced,
                     Error* error);

// The last value that --set or --seed gave to a key, or NULL.
const char* arguments_override(const Arguments* arguments, const char* key);

// The model that the first operand names, with what --set changes in it.
bool arguments_model(ModelRequest* request, const Arguments* arguments, Error* error);

// The verb's own options, and then the shared ones that it takes. NULL past the last.
const Option* option_at(const Verb* verb, int index);

void print_help(FILE* out);
void print_verb_help(FILE* out, const Verb* verb);

// What `jcbsim help` takes besides a verb, separated by spaces. The caller frees it.
char* help_topics(void);

// Prints to standard error, and returns OUTCOME_ERROR.
Outcome complain(const char* text);

// Looks at --firmware, --ghost and JCBSIM_FIRMWARE_PATH.
bool firmware_check(const Arguments* arguments, Error* error);

// Prints `json` for --json, and writes --junit, --markdown and --html. If the verb has a result,
// --out gets `json` under that name, and the report as report.html. Returns `outcome`, or
// OUTCOME_ERROR if a file cannot be written.
Outcome reports_save(const Arguments* arguments, json_t* report, json_t* json, Outcome outcome);

// Prints the report or the result, writes the files that were asked for, and releases both. Returns
// `outcome`, unless a file cannot be written.
Outcome reports_finish(const Arguments* arguments, json_t* result, json_t* report, Outcome outcome);

#endif  // JCBSIM_CLI_CLI_H_
