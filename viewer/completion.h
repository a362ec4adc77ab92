// Help and completion for a line that is being typed to a board.
//
// No description of a firmware's console exists, so the board is asked, with a probe: `help` for
// its commands, and if it answers as the shipped supervisors do, a wrong key or value for what a
// command takes. The lines of the scenario and those typed so far add their words.
#ifndef JCBSIM_VIEWER_COMPLETION_H_
#define JCBSIM_VIEWER_COMPLETION_H_

#include "viewer/sim/session.h"

enum { MOST_WORDS = 64, WORD_SIZE = 48 };

typedef struct {
  int start;                          // of the word being typed, in the line
  char words[MOST_WORDS][WORD_SIZE];  // that it could become
  int count;
  Error help;  // what the board says of it; or empty
} Completion;

// `ending` is a UART's line ending, or NULL for a board's console.
void completion_find(Completion* completion, Session* session, int device, const char* ending,
                     const char* line);

// How many bytes all its words start with.
size_t completion_shared(const Completion* completion);

#endif  // JCBSIM_VIEWER_COMPLETION_H_
