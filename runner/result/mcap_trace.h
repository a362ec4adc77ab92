// The rows of trace.csv as MCAP, for Foxglove and its like: a topic for each object, with a field
// for each of its signals. The topic /log has the console, the events, the modes and the faults.
#ifndef JCBSIM_RUNNER_RESULT_MCAP_TRACE_H_
#define JCBSIM_RUNNER_RESULT_MCAP_TRACE_H_

#include "runner/run/run.h"
#include "runner/util/mcap.h"

typedef struct {
  const Signal* signal;
  char* key;
  char* name_key;  // for the name of its value; NULL if it can have none
  char* name;      // as JSON, for `named`; or NULL
  double named;
} McapField;

typedef struct {
  McapField* fields;
  int count;
} McapTopic;

// All zero is closed.
typedef struct {
  Run* run;
  OutputFile file;
  Mcap mcap;
  McapTopic* topics;  // by channel
  int topic_count;
  int64_t next_ns;
  FILE* message;  // in memory, at `text`
  char* text;
  size_t length;
} McapTrace;

// `trace` must not move afterwards. Call mcap_trace_free even on failure.
bool mcap_trace_open(McapTrace* trace, Run* run, const char* path, Error* error);
void mcap_trace_free(McapTrace* trace);

// Call it from Run.observe. It does nothing unless the file is open and a row is due.
void mcap_trace_sample(McapTrace* trace);

// Adds the log from the run's result, and gives the file its name.
bool mcap_trace_commit(McapTrace* trace, const json_t* result, Error* error);

#endif  // JCBSIM_RUNNER_RESULT_MCAP_TRACE_H_
