#include "cli/analysis.h"

#include <string.h>

#include "runner/report/sheet.h"
#include "runner/result/result.h"

bool arguments_model(ModelRequest* request, const Arguments* arguments, Error* error) {
  const RunOptions* options = &arguments->run;
  *request = (ModelRequest){.path = arguments->operands[0],
                            .sets = {options->overrides},
                            .firmware_dirs = options->firmware_dirs,
                            .firmware_dir_count = options->firmware_dir_count};
  for (int i = 0; i < options->overrides.count; i++) {
    const SourcePair* pair = &options->overrides.items[i];
    if (!strcmp(pair->key.text, "timestep")) {
      request->timestep = pair->value;
    } else if (!strchr(pair->key.text, '.')) {
      return FAIL_AT(error, &pair->key, "a model has only timestep and INSTANCE.ATTRIBUTE to set");
    }
  }
  const char* suffix = strrchr(request->path, '.');
  if (suffix && (!strcmp(suffix, ".yaml") || !strcmp(suffix, ".yml"))) {
    return FAIL(error, "%s: this is a scenario; give the MJCF file that it names", request->path);
  }
  return true;
}

Outcome analysis_finish(const Arguments* arguments, const char* json_name, json_t* result,
                        json_t* sheet, Outcome outcome) {
  if (arguments->json) {
    result_print(stdout, result);
  } else {
    sheet_print(stdout, sheet);
  }
  outcome = reports_save(arguments, sheet, json_name, result, outcome);
  json_decref(sheet);
  json_decref(result);
  return outcome;
}
