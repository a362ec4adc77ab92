#include "runner/batch/firmware_dirs.h"

#include "base/memory.h"
#include "runner/batch/batch.h"
#include "runner/util/json.h"

// In a process of its own, since loading boots the firmware.
static json_t* list_images(const Job* job) {
  AUTO(run_close) Run run;
  Error error;
  const bool opened = run_open_either(&run, job->scenario, job->context, &error);
  return json_pack("{so*}", "images", opened ? firmware_in_use(&run.model) : NULL);
}

bool firmware_dirs_check_for(const RunOptions* options, char** paths, int count, Error* error) {
  json_auto_t* images = json_object();
  bool ok = !options->firmware_dir_count || !count;
  for (int i = 0; !ok && i < count; i++) {
    AUTO(job_free) Job job = {.scenario = paths[i], .task = list_images, .context = options};
    batch_run(&(Batch){.workers = 1}, &job, 1);
    ok = json_object_update(images, json_object_get(job.result, "images")) != 0 ||
         firmware_dirs_check(options, images, error);
  }
  return ok;
}
