// Saving and restoring: a snapshot, and what the handle keeps beside the run.
#include "base/hash.h"
#include "runner/library/handle.h"
#include "runner/run/effects.h"
#include "runner/run/identity.h"
#include "runner/run/snapshot.h"

struct JcbsimSaved {
  uint64_t identity;
  const JcbsimRun* origin;  // only to compare
  Snapshot snapshot;
  StatusHistory statuses;
  uint64_t seed, bus_hash, ctrl_hash;
  int64_t wanted_ns;
  bool resumed, awaits_caller;
  AddedEvent* events;  // with text and time alone
  int event_count;
  json_t* adapter;
};

// Only a scatter makes the seed a part of the model.
static uint64_t identity_of(JcbsimRun* handle) {
  Loaded* loaded = &handle->loaded;
  const Run* run = &loaded->run;
  if (!loaded->identity) {
    const uint64_t parts[] = {run_inputs_hash(run), run_state_identity(run),
                              (uint64_t)run->duration_ns,
                              jcbsim_run_scatters(handle) ? run->seed : 0};
    uint8_t bytes[sizeof parts];
    memcpy(bytes, parts, sizeof bytes);
    loaded->identity = hash_bytes(HASH_START, bytes, sizeof bytes);
  }
  return loaded->identity;
}

static bool can_save(JcbsimRun* handle) {
  return handle_is_loaded(handle) && handle_check_data(handle) &&
         (!handle->loaded.stopped_as || handle_can_go_on(handle));
}

static JcbsimSaved* save(JcbsimRun* run) {
  Loaded* loaded = &run->loaded;
  JcbsimSaved* own = allocate(1, sizeof *own);
  *own = (JcbsimSaved){.identity = identity_of(run),
                       .origin = run,
                       .seed = loaded->run.seed,
                       .bus_hash = loaded->bus_hash,
                       .wanted_ns = loaded->wanted_ns,
                       .resumed = loaded->resumed,
                       .awaits_caller = loaded->awaits_caller,
                       .ctrl_hash = loaded->ctrl_hash,
                       .events = allocate((size_t)loaded->added_count, sizeof(AddedEvent)),
                       .event_count = loaded->added_count,
                       .adapter = adapter_save(&loaded->adapter)};
  for (int i = 0; i < own->event_count; i++) {
    own->events[i].text = format_text("%s", loaded->added[i]->text);
    own->events[i].added_ns = loaded->added[i]->added_ns;
  }
  status_history_copy(&own->statuses, &loaded->statuses.history);
  snapshot_save(&own->snapshot, &loaded->run);
  return own;
}

JcbsimStatus jcbsim_run_save(JcbsimRun* run, JcbsimSaved** saved) {
  *saved = can_save(run) ? save(run) : NULL;
  return status_of_input(*saved);
}

void jcbsim_saved_free(JcbsimSaved* saved) {
  if (!saved) return;
  for (int i = 0; i < saved->event_count; i++) free(saved->events[i].text);
  free(saved->events);
  json_decref(saved->adapter);
  status_history_free(&saved->statuses);
  snapshot_free(&saved->snapshot);
  free(saved);
}

typedef struct {
  JcbsimRun* handle;
  const JcbsimSaved* saved;
  const char* path;
} Transfer;

static bool is_same_event(const AddedEvent* a, const AddedEvent* b) {
  return a->added_ns == b->added_ns && !strcmp(a->text, b->text);
}

static bool restore_saved(void* argument, Error* error) {
  JcbsimRun* handle = ((const Transfer*)argument)->handle;
  const JcbsimSaved* saved = ((const Transfer*)argument)->saved;
  Loaded* loaded = &handle->loaded;
  int common = 0;
  while (common < saved->event_count && common < loaded->added_count &&
         is_same_event(&saved->events[common], loaded->added[common])) {
    common++;
  }
  handle_drop_events(loaded, common);
  for (int i = common; i < saved->event_count; i++) {
    if (!handle_add_event(handle, saved->events[i].text, saved->events[i].added_ns)) return false;
  }
  const int64_t before_ns = loaded->run.time_ns;
  if (!snapshot_restore(&loaded->run, &saved->snapshot)) {
    return FAIL(error, "the saved state does not fit this run; load or reset the run");
  }

  // Only its own past is known to the run.
  if (saved->origin != handle || common < saved->event_count || loaded->run.time_ns > before_ns) {
    effects_resume(&loaded->run);
  }
  status_history_copy(&loaded->statuses.history, &saved->statuses);
  loaded->run.seed = saved->seed;
  loaded->bus_hash = saved->bus_hash;
  loaded->wanted_ns = saved->wanted_ns;
  loaded->resumed = saved->resumed;
  loaded->awaits_caller = saved->awaits_caller;
  loaded->ctrl_hash = saved->ctrl_hash;
  handle_mark_data(handle);
  return adapter_restore(&loaded->adapter, saved->adapter);
}

static void go_on_from_here(Loaded* loaded) {
  loaded->stopped_as = OUTCOME_PASSED;
  loaded->fresh = false;
  handle_cut_trace(loaded);
  handle_restart_listening(loaded);
}

JcbsimStatus jcbsim_run_restore(JcbsimRun* run, const JcbsimSaved* saved) {
  if (!handle_is_loaded(run)) return JCBSIM_BAD_INPUT;
  if (saved->identity != identity_of(run)) {
    return status_of_input(FAIL(&run->error,
                                "the state was saved with another scenario, model, firmware, "
                                "setting or scatter; restore it into a run that has the same"));
  }
  if (!model_guard(restore_saved, &(Transfer){run, saved, NULL}, &run->error)) {
    handle_unload(run);
    return JCBSIM_BAD_INPUT;
  }
  go_on_from_here(&run->loaded);
  return JCBSIM_OK;
}

//---------------------------------- Files ---------------------------------------------------------

JcbsimStatus jcbsim_run_save_file(JcbsimRun* run, const char* path) {
  if (!can_save(run)) return JCBSIM_BAD_INPUT;
  if (run->loaded.added_count) {
    return status_of_input(FAIL(&run->error,
                                "%s: a snapshot file cannot hold added events; write them in the "
                                "scenario, or save in memory",
                                path));
  }
  json_auto_t* changes = status_log_save(&run->loaded.statuses);
  return status_of_input(snapshot_write(&run->loaded.run, changes, path, &run->error));
}

static bool restore_file(void* argument, Error* error) {
  const Transfer* transfer = argument;
  Loaded* loaded = &transfer->handle->loaded;
  handle_drop_events(loaded, 0);
  json_auto_t* changes = NULL;
  if (!snapshot_read(&loaded->run, &changes, transfer->path, error)) return false;
  status_log_resume(&loaded->statuses, changes);
  return true;
}

bool handle_resume(JcbsimRun* handle, const char* path) {
  Loaded* loaded = &handle->loaded;
  if (!model_guard(restore_file, &(Transfer){handle, NULL, path}, &handle->error)) return false;
  effects_resume(&loaded->run);
  loaded->wanted_ns = loaded->run.time_ns;
  loaded->resumed = true;
  loaded->awaits_caller = false;
  memset(loaded->adapter.buses, 0, (size_t)loaded->run.network.bus_count * sizeof(AdapterBus));
  handle_mark_data(handle);
  go_on_from_here(loaded);
  return true;
}

// A file may turn out not to fit when half of it has been read, and then the run is put back.
JcbsimStatus jcbsim_run_restore_file(JcbsimRun* run, const char* path) {
  if (!handle_is_loaded(run)) return JCBSIM_BAD_INPUT;
  JcbsimSaved* before = save(run);
  const bool ok = handle_resume(run, path);
  if (!ok && !model_guard(restore_saved, &(Transfer){run, before, NULL}, &(Error){""})) {
    handle_unload(run);
  }
  jcbsim_saved_free(before);
  return status_of_input(ok);
}
