// Everything in a simulation that can be recorded or checked, by name.
#ifndef JCBSIM_RUNNER_SIGNALS_SIGNALS_H_
#define JCBSIM_RUNNER_SIGNALS_SIGNALS_H_

#include <math.h>
#include <mujoco/mujoco.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "runner/signals/enumeration.h"

typedef struct Signal Signal;
typedef struct BoardVariables BoardVariables;
typedef struct Status Status;

struct Signal {
  char* name;
  const char* unit;                      // NULL if unknown
  const void* source;                    // a double, or what `read` works on
  double (*read)(const Signal* signal);  // may be NULL
  int id, part;                          // for `read`
  const char* written_unit;              // in which its user knows it, if that is not SI; or NULL
  Enumeration names;                     // read them through status.h, which knows more
};

// The value of what has not been heard yet. It is a NaN that no arithmetic makes.
#define NO_VALUE __builtin_nan("0x4E6F6E65")

static inline bool is_no_value(double value) {
  const union {
    double number;
    uint64_t bits;
  } own = {value}, none = {NO_VALUE};
  return own.bits == none.bits;
}

// For an operation on two numbers, one or both of which are NaN. A true NaN goes before NO_VALUE.
static inline double nan_of(double a, double b) {
  return (!isnan(a) || is_no_value(a)) && (!isnan(b) || is_no_value(b)) ? NO_VALUE : NAN;
}

// Valid after mj_forward.
static inline double signal_value(const Signal* signal) {
  return signal->read ? signal->read(signal) : *(const double*)signal->source;
}

// Signals keep their addresses. Firmware variables join when a name first asks for them.
typedef struct {
  const mjModel* m;
  mjData* d;
  double time;  // the caller keeps it: counted, where MuJoCo's is summed
  Signal** items;
  int count;
  void* by_name;           // a tree for tsearch
  BoardVariables* boards;  // by device
  int board_count;
  Status* statuses;  // each board's mode and fault
  int status_count;
  const Signal** matches;  // of the last pattern
  int match_count;
  double* memory;  // of every filter in every expression
  int memory_size;
} Signals;

// `signals` must not move afterwards.
void signals_open(Signals* signals, const mjModel* m, mjData* d);
void signals_close(Signals* signals);

// Takes over `name`, which came from the heap.
Signal* signals_add(Signals* signals, char* name, const char* unit, const void* source);

// NULL if there is none; the second says why, or gives the nearest name.
const Signal* signals_find(Signals* signals, const char* name);
const Signal* signals_require(Signals* signals, const char* name, Error* error);

// Each signal in turn that matches a pattern, in which * stands for any text. Start `*cursor` at 0.
// Firmware variables match only a pattern that has a colon. One pattern at a time.
const Signal* signals_match(Signals* signals, const char* pattern, int* cursor);

// For a search through `items`: adds every firmware variable, but of a long array only the start.
void signals_add_variables(Signals* signals);

// Whether `text` matches the first `length` bytes of `pattern`.
bool pattern_matches(const char* pattern, size_t length, const char* text);

// Only a firmware's variable can be written. An integer takes the nearest value that it can hold.
bool signal_is_variable(const Signal* signal);
void signal_store(const Signals* signals, const Signal* variable, double value);

// For the files that give the built-in signals.
void signals_add_physics(Signals* signals);
void signals_add_devices(Signals* signals);
const Signal* signals_find_added(const Signals* signals, const char* name);
void signals_add_match(Signals* signals, const Signal* signal);

// Adds OBJECT/QUANTITY, or OBJECT/KIND_QUANTITY if an object of another kind has taken that name.
Signal* signals_add_quantity(Signals* signals, const char* kind, const char* object,
                             const char* quantity, const char* unit, const void* source);

#endif  // JCBSIM_RUNNER_SIGNALS_SIGNALS_H_
