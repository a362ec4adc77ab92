// All that a run and its host have said to each other, so that the run can be rewound though the
// host cannot.
//
// The turns form a tree. While a rewound run says what it said before, the answers come from there.
// Once it says something new, the host is started again and taken through the turns up to that one.
#ifndef JCBSIM_RUNNER_HOST_CONVERSATION_H_
#define JCBSIM_RUNNER_HOST_CONVERSATION_H_

#include <jansson.h>
#include <stdint.h>

#include "runner/host/host_process.h"

enum { HOST_TAIL = 1000 };

typedef struct {
  int parent, child;  // the child is the latest, or 0
  uint64_t hash;      // of all that has been told up to here
  char* told;         // NULL for the run's end
  HostReply reply;
  char* answer;   // its line, or else what became of it
  char* printed;  // or NULL
} Turn;

typedef struct {
  const char* command;
  double timeout;
  bool forgets;  // the run will not be rewound or saved, so only the last turn is kept
  Turn* turns;   // from an empty one, which is the root
  int count;
  int at;    // the run's last turn
  int live;  // the process's last turn
  HostProcess process;
  char tail[HOST_TAIL + 1];  // the end of what the process has printed
} Conversation;

void conversation_open(Conversation* conversation, const char* command, double timeout,
                       bool forgets);
void conversation_close(Conversation* conversation);

// Takes over `told`, which is a line or NULL. The turn lasts until the next call.
const Turn* conversation_take_turn(Conversation* conversation, char* told);

// Where the run is. `whole` adds the turns that led there, for another run.
json_t* conversation_save(const Conversation* conversation, bool whole);
bool conversation_restore(Conversation* conversation, const json_t* state);

#endif  // JCBSIM_RUNNER_HOST_CONVERSATION_H_
