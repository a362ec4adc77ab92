// jcbsim compare
#include "verbs/compare/compare.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "runner/signals/quantity.h"

enum { MOST_SEEDS = 10000 };

// make_side finds each pair by its place.
static const Option own[] = {
    {0, "--set-a", "KEY=VALUE", "like --set, for side A alone; may be repeated"},
    {0, "--set-b", "KEY=VALUE", "the same for side B"},
    {0, "--tree-a", "DIR", "side A reads its scenarios, and so its models, under DIR"},
    {0, "--tree-b", "DIR", "the same for side B"},
    {0, "--name-a", "TEXT", "what the reports call side A"},
    {0, "--name-b", "TEXT", "the same for side B"},
    {0, "--max-seeds", "N", "add seeds up to N (default: 1024, or fewer in a long scenario)"},
    {0, "--strict", NULL, "exit with 1 on inconclusive, in place of 3"},
    {0}};

// `holder` keeps what the side points to. Call arguments_free on it even on failure.
static bool make_side(Side* side, Arguments* holder, const Arguments* arguments, int index,
                      Error* error) {
  const RunOptions* shared = &arguments->run;
  holder->firmware_dirs =
      (const char**)allocate((size_t)shared->firmware_dir_count + 1, sizeof(char*));
  holder->firmware_dirs[0] = arguments->operands[index];
  for (int i = 0; i < shared->firmware_dir_count; i++)
    holder->firmware_dirs[i + 1] = shared->firmware_dirs[i];
  SourceMap* map = &holder->run.overrides;
  source_map_append(map, &shared->overrides);
  for (const Given* given = arguments->given;
       given && given < arguments->given + arguments->given_count; given++) {
    if (given->option != &own[index]) continue;
    if (!strncmp(given->value, "seed=", 5)) {
      return FAIL(error, "%s %s: both sides must meet the same noise; use --seed", own[index].name,
                  given->value);
    }
    if (!arguments_set(holder, own[index].name, given->value, error)) return false;
  }
  *side = (Side){.options = {.overrides = *map,
                             .firmware_dirs = holder->firmware_dirs,
                             .firmware_dir_count = shared->firmware_dir_count + 1,
                             .host = shared->host},
                 .own_overrides = map->count - shared->overrides.count,
                 .tree = arguments_value(arguments, own[SIDES + index].name),
                 .name = arguments_value(arguments, own[2 * SIDES + index].name)};
  return !side->tree || access(side->tree, X_OK) == 0 ||
         FAIL(error, "%s %s: no such folder; give the root of that side's files",
              own[SIDES + index].name, side->tree);
}

static bool read_first_seed(int64_t* first, const Arguments* arguments, Error* error) {
  const char* text = arguments_override(arguments, "seed");
  *first = arguments->seed_count ? arguments->first_seed : 1;
  return !text || read_seed(first, &(Source){.text = text, .file = "--seed"}, MOST_SEEDS, error);
}

static bool read_budget(SeedBudget* budget, const Arguments* arguments, Error* error) {
  const char* text = arguments_value(arguments, "--max-seeds");
  *budget = (SeedBudget){arguments->seed_count, arguments->seed_count > 0};
  if (text && budget->fixed)
    return FAIL(error, "--seeds and --max-seeds contradict each other; give one");
  return option_count(&budget->most, "--max-seeds", text, FEWEST_SEEDS, MOST_SEEDS, error);
}

static Outcome outcome_of(Change change, const Arguments* arguments) {
  if (change <= CHANGE_BETTER) return OUTCOME_PASSED;
  if (change == CHANGE_WORSE || arguments_value(arguments, "--strict")) return OUTCOME_FAILED;
  return OUTCOME_UNDECIDED;
}

static Outcome execute(const Arguments* arguments) {
  CompareRequest request = {.paths = arguments->operands + SIDES,
                            .path_count = arguments->operand_count - SIDES,
                            .workers = arguments->jobs,
                            .shows_bar = isatty(STDERR_FILENO),
                            .draws = arguments->out || arguments->html};
  AUTO(arguments_free) Arguments holder_a = {0};
  AUTO(arguments_free) Arguments holder_b = {0};
  Error error;
  const bool ready = make_side(&request.sides[0], &holder_a, arguments, 0, &error) &&
                     make_side(&request.sides[1], &holder_b, arguments, 1, &error) &&
                     read_first_seed(&request.first_seed, arguments, &error) &&
                     read_budget(&request.budget, arguments, &error);
  json_auto_t* comparison = ready ? compare_run(&request, &error) : NULL;
  if (!comparison) return complain(error.text);
  json_auto_t* report = report_of_comparison(comparison);
  if (!arguments->json) comparison_print(stdout, report);
  return reports_save(arguments, report, comparison, outcome_of(change_of(comparison), arguments));
}

const Verb compare_verb = {
    .name = "compare",
    .operand = "BUILD_A BUILD_B PATH...",
    .summary = "tell whether a firmware build does better or worse than another",
    .details =
        "Runs every scenario under the paths with each folder of images, on the same seeds, and\n"
        "calls B identical, equivalent, better, worse or inconclusive. Exits with 0 only if B is\n"
        "shown to be no worse, with 1 if it is worse, and with 3 if that is undecided. It runs 4\n"
        "seeds from --seed (default 1), and doubles them where it cannot tell; --seeds fixes\n"
        "them. --firmware names images that both sides share. See docs/comparing.md.",
    .options = OPTION_FIRMWARE | OPTION_SEED | OPTION_SEEDS | OPTION_SET | OPTION_HOST |
               OPTION_JOBS | OPTION_REPORTS,
    .execute = execute,
    .own = own,
    .result = "comparison.json",
    .checks_firmware = true};
