// The options of every verb. One table serves parsing and help.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "cli/cli.h"
#include "runner/signals/quantity.h"
#include "runner/util/discover.h"

enum { MOST_SEEDS = 10000 };

static const Option options[] = {
    {OPTION_FIRMWARE, "--firmware", "DIR", "look for images in DIR first; may be repeated"},
    {OPTION_SEED, "--seed", "N", "seed the noise with N"},
    {OPTION_SEEDS, "--seeds", "A..B", "run every scenario on each seed from A to B"},
    {OPTION_SET, "--set", "KEY=VALUE",
     "change a scenario's key or an INSTANCE.ATTRIBUTE; may be repeated"},
    {OPTION_HOST, "--host", "COMMAND", "step this program in lockstep with each run"},
    {OPTION_HOST, "--host-timeout", "S", "fail a host that is silent for S seconds (default: 20)"},
    {OPTION_PORT, "--port", "BUS=PATH",
     "offer a UART, or CAN as SLCAN, at PATH in real time; may be repeated"},
    {OPTION_OUT, "--out", "DIR", "write the results and report.html under DIR"},
    {OPTION_JOBS, "--jobs", "N", "use N cores (default: all)"},
    {OPTION_JUNIT, "--junit", "FILE", "write a JUnit report"},
    {OPTION_MARKDOWN, "--markdown", "FILE", "write a report for a pull request"},
    {OPTION_HTML, "--html", "FILE", "write a report with plots, in one file"},
    {OPTION_SIGNALS, "--signals", "PATTERN",
     "list only the signals that match, as in 'knee_jcb:*'"},
    {OPTION_JSON, "--json", NULL, "print JSON in place of text"},
    {OPTION_HELP, "--help", NULL, "show this help"},
};

const Option* option_at(const Verb* verb, int index) {
  for (const Option* option = verb->own; option && option->name; option++) {
    if (index-- == 0) return option;
  }
  for (const Option* option = options; option < options + COUNT_OF(options); option++) {
    if ((verb->options | OPTION_HELP) & option->bit && index-- == 0) return option;
  }
  return NULL;
}

void print_verb_help(FILE* out, const Verb* verb) {
  fprintf(out, "Usage: jcbsim %s %s [OPTION]...\n\n%s\n\nOptions:\n", verb->name, verb->operand,
          verb->details);
  for (int i = 0; option_at(verb, i); i++) {
    const Option* option = option_at(verb, i);
    fprintf(out, "  %s %-*s %s\n", option->name, 18 - (int)strlen(option->name),
            option->value ? option->value : "", option->help);
  }
}

static void add_override(Arguments* arguments, const char* key, const char* value, char* origin) {
  source_map_add(&arguments->run.overrides, key, value, pile_keep(&arguments->kept, origin));
}

bool arguments_set(Arguments* arguments, const char* option, const char* value, Error* error) {
  const char* equals = strchr(value, '=');
  if (!equals || equals == value) {
    return FAIL(error, "%s %s: write KEY=VALUE, as in %s duration=2s", option, value, option);
  }
  const char* key = pile_keep(&arguments->kept, format_text("%.*s", (int)(equals - value), value));
  add_override(arguments, key, equals + 1, format_text("%s %s", option, value));
  return true;
}

static bool take_firmware(Arguments* arguments, const char* folder, Error* error) {
  struct stat status;
  if (stat(folder, &status) || !S_ISDIR(status.st_mode)) {
    return FAIL(error, "--firmware %s: no such folder; give the one that holds NAME.so or NAME.elf",
                folder);
  }
  arguments->firmware_dirs[arguments->run.firmware_dir_count++] = folder;
  return true;
}

bool option_count(int* count, const char* option, const char* value, int least, int most,
                  Error* error) {
  if (!value) return true;
  char* end = NULL;
  const long number = strtol(value, &end, 10);
  *count = (int)number;
  return (!*end && number >= least && number <= most) ||
         FAIL(error, "%s %s: give a number from %d to %d", option, value, least, most);
}

static bool take_seeds(Arguments* arguments, const char* value, Error* error) {
  const char* end = NULL;
  const int64_t first = seed_at(&end, value);
  const int64_t last = first >= 0 && !strncmp(end, "..", 2) ? seed_at(&end, end + 2) : -1;
  if (last < 0 || *end || last < first || last - first >= MOST_SEEDS) {
    return FAIL(error, "--seeds %s: write the first and the last of up to %d, as in --seeds 1..20",
                value, MOST_SEEDS);
  }
  arguments->first_seed = first;
  arguments->seed_count = (int)(last - first + 1);
  return true;
}

static bool take_host(HostOptions* host, const char* option, const char* value, Error* error) {
  if (!strcmp(option, "--host")) {
    host->command = value;
    return true;
  }
  char* end = NULL;
  host->timeout = strtod(value, &end);
  end += strspn(end, " ");
  return (host->timeout > 0 && (!*end || !strcmp(end, "s"))) ||
         FAIL(error, "%s %s: give a number of seconds above 0", option, value);
}

bool arguments_ports(Ports* ports, RunOptions* run, const Arguments* arguments, bool paced,
                     Error* error) {
  *ports = (Ports){.paced = paced};
  if (!arguments->port_count) return true;
  run->ports = ports;
  ports_catch_signals(ports);
  for (int i = 0; i < arguments->port_count; i++) {
    if (!ports_add(ports, arguments->ports[i], error)) return false;
  }
  return true;
}

// Of most options the last counts. But these would drop a file or seeds that were asked for.
static bool contradicts_earlier(const Arguments* arguments, const Option* option,
                                const char* value) {
  const char* earlier = NULL;
  if (option->bit == OPTION_SEEDS) return arguments->seed_count > 0;
  if (!strcmp(option->name, "--host")) earlier = arguments->run.host.command;
  if (option->bit == OPTION_JUNIT) earlier = arguments->junit;
  if (option->bit == OPTION_MARKDOWN) earlier = arguments->markdown;
  if (option->bit == OPTION_HTML) earlier = arguments->html;
  if (!option->bit && option->value && !strcmp(option->value, "FILE") &&
      !strstr(option->help, "repeated")) {
    earlier = arguments_value(arguments, option->name);
  }
  return earlier && strcmp(earlier, value) != 0;
}

static bool take(Arguments* arguments, const Option* option, const char* value, Error* error) {
  const int bit = option->bit;
  if (contradicts_earlier(arguments, option, value)) {
    return FAIL(error, "%s is given twice, and only one can count; keep one", option->name);
  }
  if (!bit) APPEND(arguments->given, arguments->given_count, (Given){option, value});
  if (bit == OPTION_FIRMWARE) return take_firmware(arguments, value, error);
  if (bit == OPTION_SET) return arguments_set(arguments, option->name, value, error);
  if (bit == OPTION_JOBS) return option_count(&arguments->jobs, "--jobs", value, 1, 1000, error);
  if (bit == OPTION_SEEDS) return take_seeds(arguments, value, error);
  if (bit == OPTION_HOST) return take_host(&arguments->run.host, option->name, value, error);
  if (bit == OPTION_PORT) APPEND(arguments->ports, arguments->port_count, value);
  if (bit == OPTION_SEED) add_override(arguments, "seed", value, format_text("--seed"));
  if (bit == OPTION_OUT) arguments->out = value;
  if (bit == OPTION_JUNIT) arguments->junit = value;
  if (bit == OPTION_MARKDOWN) arguments->markdown = value;
  if (bit == OPTION_HTML) arguments->html = value;
  if (bit == OPTION_SIGNALS) arguments->signals = value;
  if (bit == OPTION_JSON) arguments->json = true;
  if (bit == OPTION_HELP) arguments->help = true;
  return true;
}

static const Option* find_option(const Verb* verb, const char* name, Error* error) {
  Suggestion suggestion = {.typed = name};
  for (int i = 0; option_at(verb, i); i++) {
    const Option* option = option_at(verb, i);
    if (!strcmp(option->name, name)) return option;
    suggestion_offer(&suggestion, option->name);
  }
  error_set(error, "jcbsim %s has no option '%s'", verb->name, name);
  suggestion_append(error, &suggestion, "see --help");
  return NULL;
}

// Reads the option at argv[*at], whose value follows an equals sign or is the next word.
static bool parse_option(Arguments* arguments, const Verb* verb, char** argv, int* at,
                         Error* error) {
  const char* word = strcmp(argv[*at], "-h") ? argv[*at] : "--help";
  const char* equals = strchr(word, '=');
  const char* name =
      equals ? pile_keep(&arguments->kept, format_text("%.*s", (int)(equals - word), word)) : word;
  const Option* option = find_option(verb, name, error);
  if (!option) return false;
  if (!option->value) {
    return equals ? FAIL(error, "%s takes no value", name) : take(arguments, option, "", error);
  }
  const char* value = equals ? equals + 1 : argv[*at + 1];
  if (!value || !*value || (!equals && !strncmp(value, "--", 2))) {
    return FAIL(error, "%s needs a value: write %s %s", name, name, option->value);
  }
  *at += !equals;
  return take(arguments, option, value, error);
}

// The usage line has a word for each operand that is needed, or one in brackets.
static bool check_operands(const Verb* verb, int count, Error* error) {
  int needed = 1;
  for (const char* at = verb->operand; *at; at++) needed += *at == ' ';
  if (count == 0 && *verb->operand == '[') return true;
  if (count == needed || (count > needed && strstr(verb->operand, "..."))) return true;
  return FAIL(error, "%s: write jcbsim %s %s, or see jcbsim --help",
              count > needed ? "too many arguments" : "an argument is missing", verb->name,
              verb->operand);
}

bool arguments_parse(Arguments* arguments, const Verb* verb, int argc, char** argv, Error* error) {
  const long cores = sysconf(_SC_NPROCESSORS_ONLN);
  *arguments =
      (Arguments){.verb = verb, .out = verb->usual_out, .jobs = cores > 1 ? (int)cores : 1};
  arguments->operands = (const char**)allocate((size_t)argc, sizeof(char*));
  arguments->firmware_dirs = (const char**)allocate((size_t)argc, sizeof(char*));
  arguments->run.firmware_dirs = arguments->firmware_dirs;

  // It reads on after an error, to learn which earlier results must go.
  Error later;
  bool ok = true;
  bool only_operands = false;
  for (int i = 0; i < argc; i++) {
    if (only_operands || argv[i][0] != '-') {
      arguments->operands[arguments->operand_count++] = argv[i];
    } else if (!strcmp(argv[i], "--")) {
      only_operands = true;
    } else {
      ok &= parse_option(arguments, verb, argv, &i, ok ? error : &later);
    }
  }
  if (!ok) return false;
  if (arguments->seed_count && arguments_override(arguments, "seed")) {
    return FAIL(error, "--seeds and --seed contradict each other; give one");
  }
  if (arguments->run.host.timeout > 0 && !arguments->run.host.command) {
    return FAIL(error, "--host-timeout goes with --host; add that");
  }
  return arguments->help || check_operands(verb, arguments->operand_count, error);
}

bool arguments_model(ModelRequest* request, const Arguments* arguments, Error* error) {
  const RunOptions* run = &arguments->run;
  *request = (ModelRequest){.path = arguments->operands[0],
                            .sets = {run->overrides},
                            .firmware_dirs = run->firmware_dirs,
                            .firmware_dir_count = run->firmware_dir_count};
  for (int i = 0; i < run->overrides.count; i++) {
    const SourcePair* pair = &run->overrides.items[i];
    if (!strcmp(pair->key.text, "timestep")) {
      request->timestep = pair->value;
    } else if (!strchr(pair->key.text, '.')) {
      return FAIL_AT(error, &pair->key, "a model has only timestep and INSTANCE.ATTRIBUTE to set");
    }
  }
  if (path_is_scenario(request->path)) {
    return FAIL(error, "%s: this is a scenario; give the MJCF file that it names", request->path);
  }
  return true;
}

const char* arguments_override(const Arguments* arguments, const char* key) {
  const SourceMap* map = &arguments->run.overrides;
  for (int i = map->count - 1; i >= 0; i--) {
    if (!strcmp(map->items[i].key.text, key)) return map->items[i].value.text;
  }
  return NULL;
}

const char* arguments_value(const Arguments* arguments, const char* name) {
  for (int i = arguments->given_count - 1; i >= 0; i--) {
    if (!strcmp(arguments->given[i].option->name, name)) return arguments->given[i].value;
  }
  return NULL;
}

void arguments_free(Arguments* arguments) {
  free(arguments->given);
  free((void*)arguments->ports);
  pile_free(&arguments->kept);
  free((void*)arguments->operands);
  free((void*)arguments->firmware_dirs);
  free(arguments->run.overrides.items);
}
