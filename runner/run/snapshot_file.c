// A snapshot on disk, with what it takes to tell whether it fits a run.
#include <string.h>

#include "base/memory.h"
#include "runner/run/identity.h"
#include "runner/run/snapshot.h"
#include "runner/run/snapshot_upgrade.h"
#include "runner/util/container.h"
#include "runner/util/json.h"

static const ContainerType TYPE = {"JCBSNAP\n", SNAPSHOT_FORMAT, "a snapshot",
                                   "jcbsim run --until T --save FILE"};

static json_t* describe_libraries(const Model* model) {
  json_t* hashes = json_object();
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    const JcbsimLibrary* library = jcbsim_library_of(jcbsim_device(model->m, model->d, i).type);
    if (library) json_object_set_new(hashes, library->name, json_hash(library->hash));
  }
  return hashes;
}

static json_t* describe(const Run* run, int format) {
  const Model* model = &run->model;
  json_t* images = json_object();
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    JcbsimBoard board;
    if (!jcbsim_board(&board, model->m, model->d, i)) continue;
    json_object_set_new(images, board.firmware,
                        json_hash(format < 3 ? snapshot_upgrade_hash(&board) : board.hash));
  }
  return json_pack("{si so sI sf so so so so so}", "format", format, "scenario",
                   json_text(run->scenario.where.file), "seed", (json_int_t)run->seed, "time",
                   (double)run->time_ns / 1e9, "simulator",
                   json_sprintf("jcbsim %s with MuJoCo %s", JCBSIM_VERSION, mj_versionString()),
                   "images", images, "inputs", json_hash(run_state_identity(run)), "libraries",
                   describe_libraries(model), "host", json_text(run->host.conversation.command));
}

bool snapshot_write(Run* run, json_t* changes, const char* path, Error* error) {
  ContainerWriter writer;
  json_auto_t* header = describe(run, SNAPSHOT_FORMAT);
  json_object_set(header, "changes", changes);
  const bool created = container_create(&writer, &TYPE, path, header, error);
  if (!created) return false;
  AUTO(snapshot_free) Snapshot snapshot = {0};
  snapshot_save_whole(&snapshot, run);
  container_write(&writer, snapshot.bytes, snapshot.size);
  return container_commit(&writer, error);
}

static bool check_origin(const json_t* saved, const json_t* own, Error* error) {
  const char* host = text_of(saved, "host");
  if (*host && !*text_of(own, "host")) return FAIL(error, "it had a host; add --host \"%s\"", host);
  if (!*host && *text_of(own, "host")) return FAIL(error, "it had no host; drop --host");

  // Formats 1 and 2 do not say what their inputs were.
  const json_t* inputs = json_object_get(saved, "inputs");
  if (inputs && !json_equal(inputs, json_object_get(own, "inputs"))) {
    return FAIL(error,
                "it has another model, or other events or checks, settings or log; it was made "
                "from %s: undo the change, or rerun with --until %.9g",
                text_of(saved, "scenario"), number_of(saved, "time"));
  }
  FOR_EACH_KEY(name, json_object_get(own, "images")) {
    const char* hash = text_of(json_object_get(saved, "images"), name);
    if (!*hash || !strcmp(hash, text_of(json_object_get(own, "images"), name))) continue;
    return FAIL(error,
                "it holds the RAM of another build of %s; name that build with --firmware, or "
                "rerun this one with --until %.9g",
                name, number_of(saved, "time"));
  }
  // After an upgrade the earlier build may no longer load, and the states' versions decide.
  const bool upgraded = strcmp(text_of(saved, "simulator"), text_of(own, "simulator")) != 0;
  FOR_EACH_KEY(name, json_object_get(own, "libraries")) {
    const char* hash = text_of(json_object_get(saved, "libraries"), name);
    if (upgraded || !*hash || !strcmp(hash, text_of(json_object_get(own, "libraries"), name)))
      continue;
    return FAIL(error,
                "it holds the state of another build of %s; name that build with --firmware, or "
                "rerun this one with --until %.9g",
                name, number_of(saved, "time"));
  }
  return number_of(saved, "seed") == number_of(own, "seed") ||
         FAIL(error, "it is of another seed; add --seed %.0f", number_of(saved, "seed"));
}

// The last sample of a run is the first at or after its duration.
static bool check_duration(Run* run, const json_t* saved, Error* error) {
  if (run->sampled_ns >= run->duration_ns + run->step_ns) {
    return FAIL(error, "it is of %.9g s, and the run ends at %.9g s; give a longer duration",
                number_of(saved, "time"), (double)run->duration_ns / 1e9);
  }
  run->complete &= run->time_ns >= run->duration_ns;
  return true;
}

bool snapshot_read(Run* run, json_t** changes, const char* path, Error* error) {
  AUTO(container_close) Container file;
  if (!container_open(&file, &TYPE, path, error)) return false;
  // Formats 1 and 2 have the same body, and do not name themselves in the header.
  const int format = json_object_get(file.header, "format") ? SNAPSHOT_FORMAT : 2;
  json_auto_t* own = describe(run, format);
  if (!check_origin(file.header, own, error)) return FAIL_IN(error, "%s", path);
  if (!snapshot_restore_format(run, &(Snapshot){file.body, file.size, 0}, format)) {
    return FAIL(error,
                "%s: it has another model, or other events or checks; it was made from %s by %s",
                path, text_of(file.header, "scenario"), text_of(file.header, "simulator"));
  }
  *changes = json_incref(json_object_get(file.header, "changes"));
  return check_duration(run, file.header, error) || FAIL_IN(error, "%s", path);
}
