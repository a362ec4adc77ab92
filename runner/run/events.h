// A scenario's events: when each one fires, and what it does to the simulation.
#ifndef JCBSIM_RUNNER_RUN_EVENTS_H_
#define JCBSIM_RUNNER_RUN_EVENTS_H_

#include "runner/model/faults.h"
#include "runner/network/network.h"

typedef struct {
  int ctrl;  // index into mjData.ctrl
  Expression value;
} Control;

typedef struct Event {
  const EventSpec* spec;
  const struct Event* after;  // or NULL
  int64_t at_ns;              // from the start, or from `after`
  Expression when;            // empty if it has no condition
  int64_t fired_ns;           // or NOT_YET

  int board;                  // or -1
  int first_line, last_line;  // the numbers that the board gave to the lines sent

  int64_t duration_ns;
  mjtNum* pushed;  // in xfrc_applied or qfrc_applied; or NULL
  int push_size;
  mjtNum push[6];
  bool unfelt;  // it pushes a body, and no joint or force sensor has had any of that yet

  Control* controls;
  int control_count;

  JcbsimFault fault;
  int fault_slot;  // or -1

  Send* send;       // on a bus; or NULL
  int* stops;       // the events whose sends it stops, one for each in its spec
  uint8_t in_vain;  // one of those was not being sent
} Event;

typedef struct {
  Signals* signals;
  Event* items;
  int count;
  const Expression** controls;  // by ctrl index: the latest that an event set, or NULL
  bool controlling;
  int fault_count;

  // A caller's own push on a body, which those of the events add to.
  mjtNum* held_at;  // in xfrc_applied; or NULL
  mjtNum held[6];
} Events;

// Call events_free even on failure.
bool events_bind(Events* events, const Scenario* scenario, Network* network, Error* error);
void events_free(Events* events);

// Up to MOST_ADDED_EVENTS more, at any time. Even one that fails is there until it is dropped.
bool events_add(Events* events, const EventSpec* spec, Network* network, Error* error);
void events_drop_last(Events* events, Network* network);

// False for one that only marks a time.
bool event_acts(const Event* event);

// One of the first `count` events, by name. NULL with an error.
const Event* events_find(const Events* events, int count, const Source* name, Error* error);

// Fires what is due. Call it before mj_forward without `conditions`, and after it with them.
// Fails if a board's console is full.
bool events_fire(Events* events, int64_t time_ns, bool conditions, Error* error);

// Sets ctrl and the applied forces for the step from `time_ns`.
void events_apply(const Events* events, int64_t time_ns);

// For a warm start: sets the ctrl of time 0, and injects the faults that must be there at power-up.
// The events themselves still fire at time 0.
void events_prepare_start(const Events* events);

// Tells the network of each bus that is stuck in that step.
void events_hold_up_buses(const Events* events, const Network* network, int64_t time_ns);

// The event that sent a board its line of this number, or NULL if the model did.
const Event* events_sender(const Events* events, int board, int line);

#endif  // JCBSIM_RUNNER_RUN_EVENTS_H_
