// What comes in through ports, as a list of timed packets. The list is the only way from a port to
// its bus, so a rewound run, and a scenario that names it under bus_input, repeat it bit for bit.
#ifndef JCBSIM_RUNNER_HOST_BUS_INPUT_H_
#define JCBSIM_RUNNER_HOST_BUS_INPUT_H_

#include "runner/host/adapter.h"
#include "runner/host/ports.h"

// All zero has no input.
typedef struct {
  Adapter adapter;
  Packets recorded;  // from the scenario's file
  Packets live;      // from the ports
  bool* joins;       // by bus: it takes part from the start
  uint64_t hash;     // of the file

  Ports* ports;        // or NULL
  int* port_buses;     // the index of each port's
  int64_t reached_ns;  // the first instant at which the ports have not been served
  int64_t due_ns;      // the next at which they will be
  int64_t origin_ns;   // the wall clock's reading at simulated time 0, plus `lost_ns`
  int64_t served_ns;   // its reading at the last step
  int64_t lost_ns;     // how far the run has fallen behind for good
} BusInput;

// Either `file`'s text or `ports` may be NULL. Call bus_input_close even on failure.
bool bus_input_open(BusInput* input, const Source* file, Ports* ports, Network* network,
                    Error* error);
void bus_input_close(BusInput* input);

static inline bool bus_input_is_given(const BusInput* input) {
  return input->joins;
}

// Keeps pace with the wall clock, serves the ports, and gives the buses what is due in the step.
bool bus_input_serve(BusInput* input, int64_t time_ns, int64_t step_ns, Error* error);

// Forgets what the ports gave from this time on, so that they are heard again.
void bus_input_cut(BusInput* input, int64_t time_ns);

// Whether a signal has asked the run to end.
static inline bool bus_input_is_interrupted(const BusInput* input) {
  return input->ports && input->ports->signal && *input->ports->signal;
}

// Fails if no program has opened one of the ports.
bool bus_input_was_used(const BusInput* input, Error* error);

// Adds a sentence for each thing that went amiss at a port.
void bus_input_warn(json_t* warnings, const BusInput* input);

// Writes the input before that time, for a scenario's bus_input.
bool bus_input_write(const BusInput* input, int64_t end_ns, const char* path, Error* error);

#endif  // JCBSIM_RUNNER_HOST_BUS_INPUT_H_
