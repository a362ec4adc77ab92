// The host's process: a shell command that exchanges lines with us, and leaves nothing behind.
#ifndef JCBSIM_RUNNER_HOST_HOST_PROCESS_H_
#define JCBSIM_RUNNER_HOST_HOST_PROCESS_H_

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "base/error.h"

// Ends in a zero once it has any room.
typedef struct {
  char* text;
  size_t length, room;
} HostText;

// All zero is not running.
typedef struct {
  pid_t keeper;                // the command's parent, which ends all its descendants
  int link, output, lifeline;  // for lines; its stdout and stderr; to the keeper
  HostText received;           // on the link, and not given out yet
  HostText printed;            // in the last exchange; of a flood, only the end
  bool link_ended, output_ended;
} HostProcess;

typedef enum {
  HOST_ANSWERED,
  HOST_FINISHED,  // with status 0
  HOST_FAILED,    // it died or hung
  HOST_UNUSABLE,  // the command cannot be run, or sends no lines
} HostReply;

bool host_process_start(HostProcess* process, const char* command, Error* error);

// Sends a line, and waits `timeout` seconds at most for one in return, which the caller frees.
// Without a line it closes the link and waits for the exit; the answer is then the last line, if
// any. After any reply but HOST_ANSWERED the process has been stopped, and after the last two
// `error` has a predicate, such as "hung".
HostReply host_process_exchange(char** answer, HostProcess* process, const char* line,
                                double timeout, Error* error);

// Returns once the command and all its descendants are gone. It keeps `printed`.
void host_process_stop(HostProcess* process);

#endif  // JCBSIM_RUNNER_HOST_HOST_PROCESS_H_
