#include "runner/run/snapshot_file.h"

#include <string.h>

#include "runner/base/container.h"
#include "runner/base/json.h"
#include "runner/run/snapshot.h"

static const ContainerType TYPE = {"JCBSNAP\n", 2, "a snapshot",
                                   "jcbsim run --until T --save FILE"};

static json_t* describe(const Run* run) {
  const Model* model = &run->model;
  json_t* images = json_object();
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    JcbsimBoard board;
    if (!jcbsim_board(&board, model->m, model->d, i)) continue;
    json_object_set_new(images, board.firmware, json_hash(board.hash));
  }
  return json_pack("{so sI sf so so}", "scenario", json_text(run->scenario.where.file), "seed",
                   (json_int_t)run->seed, "time", (double)run->time_ns / 1e9, "simulator",
                   json_sprintf("jcbsim %s with MuJoCo %s", JCBSIM_VERSION, mj_versionString()),
                   "images", images);
}

bool snapshot_write(Run* run, const char* path, Error* error) {
  ContainerWriter writer;
  json_t* header = describe(run);
  const bool created = container_create(&writer, &TYPE, path, header, error);
  json_decref(header);
  if (!created) return false;
  Snapshot snapshot = {0};
  snapshot_save(&snapshot, run);
  container_write(&writer, snapshot.bytes, snapshot.size);
  snapshot_free(&snapshot);
  return container_commit(&writer, error);
}

static bool check_origin(const json_t* saved, const json_t* own, Error* error) {
  if (strcmp(text_of(saved, "simulator"), text_of(own, "simulator")) != 0) {
    return FAIL(error, "it was made by %s; use that, or rerun with --until",
                text_of(saved, "simulator"));
  }
  const char* name = NULL;
  const json_t* hash = NULL;
  json_object_foreach(json_object_get(own, "images"), name, hash) {
    const json_t* other = json_object_get(json_object_get(saved, "images"), name);
    if (!other || json_equal(other, hash)) continue;
    return FAIL(error,
                "it holds the RAM of another build of %s; name that build with --firmware, or "
                "rerun this one with --until %.9g",
                name, number_of(saved, "time"));
  }
  return number_of(saved, "seed") == number_of(own, "seed") ||
         FAIL(error, "it is of another seed; add --seed %.0f", number_of(saved, "seed"));
}

bool snapshot_read(Run* run, const char* path, Error* error) {
  Container file;
  bool ok = container_open(&file, &TYPE, path, error);
  if (ok) {
    json_t* own = describe(run);
    ok = check_origin(file.header, own, error) &&
         (snapshot_restore(run, &(Snapshot){file.body, file.size, 0}) ||
          FAIL(error, "it has another model, or other events or checks; it was made from %s",
               text_of(file.header, "scenario")));
    if (!ok) error_prefix(error, "%s", path);
    json_decref(own);
  }
  container_close(&file);

  // The duration may have been made longer.
  run->complete &= run->time_ns >= run->duration_ns;
  return ok;
}
