// Who owns a run's mjModel and mjData. They outlast a load, so that a viewer or a renderer that has
// been given them follows the run from one episode to the next.
#include "runner/library/handle.h"
#include "runner/model/storage_file.h"

mjModel* jcbsim_run_model(const JcbsimRun* run) {
  return run->m;
}

mjData* jcbsim_run_data(const JcbsimRun* run) {
  return run->d;
}

void jcbsim_run_share(JcbsimRun* run, mjData* (*adopt)(void* context, mjModel* model),
                      void* context) {
  run->adopt = adopt;
  run->adopt_context = context;
}

// An mjModel starts with its sizes.
static bool has_same_shape(const JcbsimRun* handle, const Model* model) {
  return handle->d && handle->files_hash == model->files_hash &&
         !memcmp(handle->m, model->m, offsetof(mjModel, nbuffer)) &&
         handle->m->nbuffer == model->m->nbuffer;
}

static bool copy_model(void* argument, Error* error) {
  (void)error;
  const JcbsimRun* handle = argument;
  const Model* model = &handle->loaded.run.model;
  if (model->m != handle->m) mj_copyModel(handle->m, model->m);
  handle->d->pstack = handle->d->pbase = 0;
  mj_copyData(handle->d, handle->m, model->d);
  return true;
}

bool handle_keep_model(void* argument, Model* model, Error* error) {
  JcbsimRun* handle = argument;
  if (!has_same_shape(handle, model)) {
    if (!handle->adopt) {
      mj_deleteData(handle->d);
      mj_deleteModel(handle->m);
    }
    handle->m = model->m;
    handle->d = handle->adopt ? handle->adopt(handle->adopt_context, model->m) : model->d;
    handle->files_hash = model->files_hash;
  }
  const bool ok = handle->d ? handle->d == model->d || model_guard(copy_model, handle, error)
                            : FAIL(error, "the program that shares the run gave it no mjData");
  if (model->d != handle->d) mj_deleteData(model->d);
  if (model->m != handle->m) mj_deleteModel(model->m);
  model->m = handle->m;
  model->d = handle->d;
  model->borrowed = true;
  return ok;
}

//---------------------------------- What a caller does to the data --------------------------------

// mj_resetData clears a warning's details, which mean nothing for as long as its count is 0.
enum { NOT_RESET = -1 };

void handle_mark_data(JcbsimRun* handle) {
  handle->loaded.data_time = handle->d->time;
  handle->d->warning[mjWARN_CNSTRFULL].lastinfo = NOT_RESET;
}

bool handle_check_data(JcbsimRun* handle) {
  Loaded* loaded = &handle->loaded;
  Run* run = &loaded->run;
  if (handle->d->time != loaded->data_time) {
    return FAIL(&handle->error,
                "the run is at %.9g s, and its data has been stepped or reset to %.9g s; step only "
                "by advancing the run, and go back by restoring or resetting it",
                jcbsim_run_time(handle), handle->d->time);
  }
  if (run->time_ns || handle->d->warning[mjWARN_CNSTRFULL].lastinfo == NOT_RESET) return true;
  AUTO_FREE char* storage = run->storage_hash ? scenario_path(&run->scenario.storage) : NULL;
  if (storage && !storage_file_read(&run->model, &run->storage_hash, storage, &handle->error)) {
    return false;
  }
  jcbsim_set_seed(handle->m, handle->d, run->seed);
  handle_restart_listening(loaded);
  loaded->fresh = false;
  handle_mark_data(handle);
  return true;
}
