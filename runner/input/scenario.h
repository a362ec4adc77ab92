// A scenario file as it was written. Its values get their meaning when they meet the model.
#ifndef JCBSIM_RUNNER_INPUT_SCENARIO_H_
#define JCBSIM_RUNNER_INPUT_SCENARIO_H_

#include <stdint.h>

#include "base/memory.h"
#include "runner/input/document.h"

enum { SCENARIO_FORMAT = 1 };

// That a program may add to those of a running scenario.
enum { MOST_ADDED_EVENTS = 1000 };

typedef struct {
  Source where;
  Source name, at, after, when;
  Source board, send;
  Source push, duration;
  SourceList force, torque;
  SourceMap ctrl;
  Source fault, device, value, rate, count, address;
  Source bus, bytes, text, message, every, read, reply, slave, heard;
  SourceMap frame, fields;
  SourceList stop;
} EventSpec;

typedef struct {
  Source where;
  Source name, signal, target, metric, band;
  Source after, from, to;
  Source below, above, equals, within, tolerance;
  Source printed, by;
} CheckSpec;

typedef struct {
  Source where;
  Source name, type, order, scale, offset, bytes, value, checksum, from;
  SourceList range, each;
  SourceMap names;
} FieldSpec;

typedef struct {
  Source where;
  Source name, bus, id, extended, fd, brs, address, order;
  Records fields;  // of FieldSpec
} MessageSpec;

typedef struct {
  Source where;
  Source name, board, send, min, max, value;
} SliderSpec;

typedef struct {
  Source where;
  Source name, column, unit, scale, zero, delay, between;
  Source ctrl, supply, enable, matches, from;
} ColumnSpec;

typedef struct {
  Source where;
  Source file, holdout;
  SourceMap set;
} LogSpec;

// One file that LogSpecs name.
typedef struct {
  const char* path;  // from the working directory
  uint64_t device, inode;
  SourceMap set;
  bool held_out;
} ListedLog;

typedef struct {
  Source where;
  Source name, start, min, max;
} ParameterSpec;

typedef struct {
  Source where;
  Source name, inject, amplitude, output, input, returned;
  Source from, to, points;
} ResponseSpec;

typedef struct Scenario {
  Source where;
  Source format, description, model, duration, timestep, seed, keyframe, storage, record_every;
  Source warm_start;
  SourceMap variables, initial, set, scatter, signals;
  SourceMap vary;  // only sweep reads it
  SourceList extends, record;
  Records events;     // of EventSpec
  Records checks;     // of CheckSpec
  Records responses;  // of ResponseSpec

  Source host;  // what it needs as one, in words
  Source bus_input;
  SourceMap dbc;
  Records messages;  // of MessageSpec

  Source log, log_start;
  Records logs;        // of LogSpec
  Records columns;     // of ColumnSpec
  Records parameters;  // of ParameterSpec; only fit reads them

  // Only the viewer reads these.
  SourceList plots;
  Records sliders;  // of SliderSpec

  ListedLog* listed_logs;
  int listed_log_count;
  const ListedLog* listed_log;  // the one that is `log`, or NULL

  uint64_t hash;  // of it and its bases as written, less comments and layout
  Document* document;
  struct Scenario* bases;  // those that it extends
  int base_count;
  Pile kept;  // their paths, and the arrays that join their items to its own
} Scenario;

extern const Schema scenario_schema, event_schema;

// Reads the file. `overrides` without a dot in their key replace its single values and variables;
// those with one are the caller's to apply to the model. Without `overrides` it stays as written,
// and may be incomplete. Call scenario_close even on failure.
bool scenario_open(Scenario* scenario, const char* path, const SourceMap* overrides, Error* error);
void scenario_close(Scenario* scenario);

// Of its values as they are now. `skipped` has the keys to leave out, each between spaces.
uint64_t scenario_hash(const Scenario* scenario, const char* skipped);

// The model's path from the working directory. The caller frees it.
char* scenario_model_path(const Scenario* scenario);

// The same for any path that a scenario or the command line gives.
char* scenario_path(const Source* path);

#endif  // JCBSIM_RUNNER_INPUT_SCENARIO_H_
