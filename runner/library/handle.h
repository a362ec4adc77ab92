// What is behind a JcbsimRun. The command looks in here to attach its files to a run.
#ifndef JCBSIM_RUNNER_LIBRARY_HANDLE_H_
#define JCBSIM_RUNNER_LIBRARY_HANDLE_H_

#include <jansson.h>

#include "runner/library/jcbsim_run.h"
#include "runner/result/status_log.h"
#include "runner/run/run.h"

// An event from jcbsim_run_event.
typedef struct {
  char* text;
  int64_t added_ns;
  Document* document;
  EventSpec spec;
} AddedEvent;

// The frames of a bus that have not been received yet. Their data lies in `bytes`, in their order.
typedef struct {
  int device;
  JcbsimRunFrame* frames;
  int count;
  uint8_t* bytes;
  size_t size, capacity;
  bool overflowed;
} Inbox;

typedef struct {
  const Signal** columns;
  int count;
  double* rows;
  int64_t row_count, capacity;
  int64_t next_ns;
} KeptTrace;

// What one load gives. All zero is nothing.
typedef struct {
  Run run;
  Pile kept;  // the texts that the run points to
  bool ready;
  bool endless;
  bool awaits_caller;   // the scenario needs a host, and the caller has not acted as one yet
  bool fresh;           // the signals are of the present
  bool has_rk4;         // as it was loaded
  double timestep;      // likewise
  double data_time;     // mjData's, as the run left it
  uint64_t ctrl_hash;   // as the run left it, while it awaits the caller
  uint64_t fresh_hash;  // of what a caller may write, when the signals were last made fresh
  int64_t wanted_ns;    // the sum of what it was asked to advance
  Outcome stopped_as;
  Error problem;  // why it has stopped
  bool resumed;   // from a file, so `bus_hash` is not of the whole run
  uint64_t bus_hash;
  uint64_t identity;  // that a JcbsimSaved must have; 0 until it is needed
  double wall_seconds;
  StatusLog statuses;

  AddedEvent** added;
  int added_count;
  bool* usable_ctrl;  // by ctrl index: something is known to read it
  KeptTrace trace;
  Adapter adapter;  // only to tell whether the caller's sends are heard
  Inbox* inboxes;
  int inbox_count;
  Pile given_names, given_frames, given_result;  // by the last call for each
} Loaded;

// All zero is a new one.
struct JcbsimRun {
  Loaded loaded;
  Error error;

  mjModel* m;  // these outlast a load
  mjData* d;
  uint64_t files_hash;
  mjData* (*adopt)(void* context, mjModel* model);
  void* adopt_context;

  // For the command. Each function may be NULL, and gets the handle as its context.
  JcbsimTap watcher;
  void (*observe)(void* handle);  // at each sample
  bool (*goes_on)(void* handle);  // after each step
  void* owner;
};

//---------------------------------- handle.c ------------------------------------------------------

// jcbsim_run_load for a scenario, with options that outlive it.
JcbsimStatus handle_open(JcbsimRun* handle, const char* path, const RunOptions* options);

// Leaves it holding nothing.
void handle_unload(JcbsimRun* handle);

// Each of these two sets the error if it is false.
bool handle_is_loaded(JcbsimRun* handle);
bool handle_can_go_on(JcbsimRun* handle);

// Steps until its time is at least `end_ns`, or it is complete.
JcbsimStatus handle_step_until(JcbsimRun* handle, int64_t end_ns);

// Stops it for good, for a reason such as a file that cannot be written.
void handle_stop(JcbsimRun* handle, Outcome outcome, const Error* problem);

json_t* handle_result(JcbsimRun* handle);

static inline JcbsimStatus status_of_input(bool good) {
  return good ? JCBSIM_OK : JCBSIM_BAD_INPUT;
}

//---------------------------------- handle_*.c ----------------------------------------------------

// Gives the model just loaded to the handle. A RunOptions.keep.
bool handle_keep_model(void* handle, Model* model, Error* error);

// A caller holds the data, and may step or reset it. The first notes how the run leaves it. The
// second fails if it has been moved in time since, and after a reset at time 0 puts back what the
// scenario had given it.
void handle_mark_data(JcbsimRun* handle);
bool handle_check_data(JcbsimRun* handle);

// jcbsim_run_restore_file, after whose failure the run is of no more use.
bool handle_resume(JcbsimRun* handle, const char* path);

bool handle_add_event(JcbsimRun* handle, const char* text, int64_t added_ns);
void handle_drop_events(Loaded* loaded, int kept);

// Adds the present sample to the trace, if one is kept and a row is due.
void handle_keep_row(Loaded* loaded);

// Drops the rows from the present on.
void handle_cut_trace(Loaded* loaded);

void handle_hear(Loaded* loaded, const JcbsimFrame* frame);

// Empties the inboxes, and joins their buses again.
void handle_restart_listening(Loaded* loaded);

#endif  // JCBSIM_RUNNER_LIBRARY_HANDLE_H_
