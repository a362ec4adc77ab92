#include "runner/batch/reproduce.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "runner/util/json.h"
#include "runner/util/text.h"

char* reproduce_command(const char* scenario, int64_t seed, const RunOptions* options) {
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  print_with(write_shell, out, *scenario == '-' ? "%s run ./%s" : "%s run %s",
             program_invocation_name, scenario);
  if (seed >= 0) fprintf(out, " --seed %" PRId64, seed);
  for (int i = 0; i < options->overrides.count; i++) {
    const SourcePair* pair = &options->overrides.items[i];
    if (seed >= 0 && !strcmp(pair->key.text, "seed")) continue;
    AUTO_FREE char* word = format_text("%s=%s", pair->key.text, pair->value.text);
    print_with(write_shell, out, " --set %s", word);
  }
  for (int i = 0; i < options->firmware_dir_count; i++) {
    print_with(write_shell, out, " --firmware %s", options->firmware_dirs[i]);
  }
  if (options->host.command) print_with(write_shell, out, " --host %s", options->host.command);
  if (options->host.timeout > 0) fprintf(out, " --host-timeout %g", options->host.timeout);
  fclose(out);
  return text;
}

static void add(json_t* list, char* purpose, const char* start, const char* option,
                const char* value) {
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  fprintf(out, "%s %s ", start, option);
  write_shell(out, value);
  fclose(out);
  json_array_append_new(
      list, json_pack("{so so}", "purpose", json_owned(purpose), "command", json_owned(text)));
}

void reproduce_describe(Job* job, const RunOptions* options, const json_t* snapshot) {
  const double seed = number_of(job->result, "seed");
  if (options->ports && !job->scenario_copy) return;
  RunOptions own = *options;
  if (options->ports) own.overrides.count = 0;  // the copy has them
  AUTO_FREE char* start = reproduce_command(options->ports ? job->scenario_copy : job->scenario,
                                            isnan(seed) ? -1 : (int64_t)seed, &own);
  AUTO_FREE char* time = format_text("%.15gs", number_of(job->result, "failed_at"));
  json_t* list = json_array();
  if (!isnan(number_of(snapshot, "saved_at"))) {
    add(list, format_text("Resume from %g s, with this build", number_of(snapshot, "saved_at")),
        start, "--resume", job->failure_snapshot);
    json_object_set_new(job->result, "snapshot", json_text(job->failure_snapshot));
  } else if (snapshot && job->out) {
    notes_add(json_object_get(job->result, "warnings"), "no snapshot is saved: %s",
              text_of(snapshot, "problem"));
  }
  add(list, format_text("Rerun to the failure, with any --firmware"), start, "--until", time);
  json_object_set_new(job->result, "reproduce", list);
}
