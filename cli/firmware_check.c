// Stops a command that would not run the build that it names.
#include "cli/cli.h"

#include <stdlib.h>

#include "base/memory.h"
#include "runner/batch/firmware_dirs.h"
#include "runner/util/builds.h"
#include "runner/util/discover.h"

// Logs load no firmware. A scenario that a log follows may have no log but that one.
static void list_models(PathList* list, RunOptions* options, const Arguments* arguments) {
  for (int i = 0; i < arguments->operand_count; i++) {
    const char* path = arguments->operands[i];
    if (!arguments->verb->takes_logs || path_is_scenario(path) || path_is_model(path)) {
      discover_scenarios(list, path, &(Error){""});
    } else if (i == 1 && path_is_scenario(arguments->operands[0])) {
      source_map_add(&options->overrides, "log", path, path);
    }
  }
}

bool firmware_check(const Arguments* arguments, Error* error) {
  if (!(arguments->verb->options & OPTION_FIRMWARE)) return true;
  if (!builds_check_environment(error)) return false;
  const char* ghost = arguments_value(arguments, "--ghost");
  if (arguments->verb->checks_firmware) return true;

  AUTO(path_list_free) PathList list = {0};
  RunOptions options = run_options_copy(&arguments->run);
  if (options.firmware_dir_count || ghost) list_models(&list, &options, arguments);
  const bool ok = firmware_dirs_check_for(&options, list.paths, list.count, error) &&
                  firmware_dirs_check_for(
                      &(RunOptions){options.overrides, &ghost, .firmware_dir_count = ghost != NULL},
                      list.paths, list.count, error);
  free(options.overrides.items);
  return ok;
}
