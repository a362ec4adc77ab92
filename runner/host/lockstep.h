// The protocol of --host, which docs/host.md defines: in each turn a line of JSON each way, while
// simulated time stands still.
#ifndef JCBSIM_RUNNER_HOST_LOCKSTEP_H_
#define JCBSIM_RUNNER_HOST_LOCKSTEP_H_

#include "runner/host/adapter.h"
#include "runner/host/conversation.h"

enum { HOST_PROTOCOL = 1 };

typedef struct {
  const char* command;  // NULL for no host
  double timeout;       // s of the wall clock for each turn; 0 for the default
  bool never_rewinds;   // and is never saved, so the turns need not be kept
} HostOptions;

// All zero is no host.
typedef struct {
  Conversation conversation;
  Adapter adapter;
  json_t* greeting;
  json_t* warnings;  // that it has given, for the result
  void (*print)(void* context, const char* text);
  void* print_context;

  json_t* watch;  // the texts of `watched`
  Expression* watched;
  bool* sets_ctrl;   // by ctrl index: it has at some time
  int64_t until_ns;  // its next turn
  bool wakes;        // sooner, if it hears anything
  bool finished;
  bool greets;     // in its next line
  int ctrl_count;  // of those that it sets

  bool has_set_ctrl;  // in the last call
  bool is_bad_input;  // why the last call failed; else the host has died or hung
} Host;

// The command starts at the first turn. `print` gets what it prints.
void host_open(Host* host, const HostOptions* options, Network* network, uint64_t seed,
               void (*print)(void* context, const char* text), void* context);
void host_close(Host* host);

static inline bool host_is_given(const Host* host) {
  return host->conversation.command;
}

// Gives the host its turns at this instant, if any is due. All signals must be of this instant.
bool host_serve(Host* host, int64_t time_ns, Error* error);

// Tells it that the run is over. Fails unless it then exits with status 0, and has not said that it
// is unfinished.
bool host_finish(Host* host, int64_t time_ns, Error* error);

// `whole` makes the state good for another run too.
json_t* host_save(const Host* host, bool whole);
bool host_restore(Host* host, const json_t* state);

#endif  // JCBSIM_RUNNER_HOST_LOCKSTEP_H_
