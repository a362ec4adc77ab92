// Tells the files that jcbsim has written from all others, by their content.
#ifndef JCBSIM_CLI_FILE_KIND_H_
#define JCBSIM_CLI_FILE_KIND_H_

#include <stdbool.h>

typedef enum {
  KIND_HTML,
  KIND_JUNIT,
  KIND_MARKDOWN,
  KIND_JSON,
  KIND_CONSOLE,
  KIND_TRACE,  // a robot's log may start in the same way
  KIND_BODE_CSV,
  KIND_SNAPSHOT,
  KIND_RECORDING,
  KIND_BUS_LOG,
  KIND_VCD,
  KIND_CANDUMP,
  KIND_MCAP,
  KIND_STORAGE,
  KIND_SCENARIO,
  KIND_BUS_INPUT,
  KIND_PICTURE,
} FileKind;

// False too for a pipe or a device, which is never opened.
bool file_is_of_kind(const char* path, FileKind kind);

// As in "an HTML report".
const char* file_kind_name(FileKind kind);

#endif  // JCBSIM_CLI_FILE_KIND_H_
