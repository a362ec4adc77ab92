// Scenario files around one or two bare boards, and what their failures must name.
#ifndef JCBSIM_TESTS_SUPPORT_BOARDS_H_
#define JCBSIM_TESTS_SUPPORT_BOARDS_H_

#include "tests/support/command.h"
#include "tests/support/probe.h"

// Writes NAME.xml, with board "b" and perhaps "c", and NAME.yaml, which runs it for half a second.
static inline void write_boards(const char* name, const char* b, const char* c,
                                const char* events) {
  char* boards = format_text("%s%s" ANCHOR("b") "%s", instance_xml("board", "b", b),
                             c ? instance_xml("board", "c", c) : "", c ? ANCHOR("c") : "");
  char* xml = rig_xml((Rig){.xml = boards});
  char path[64];
  snprintf(path, sizeof path, "%s.xml", name);
  write_file(path, "%s", xml);
  snprintf(path, sizeof path, "%s.yaml", name);
  write_file(path,
             "model: %s.xml\nduration: 0.5\nevents: [%s]\n"
             "checks: [{signal: b/ticks, metric: final, equals: 500}]",
             name, events);
  free(boards);
  free(xml);
}

// The number of the line of a test image's source that ends with a comment.
static inline int line_of(const char* image, const char* comment) {
  char* path = format_text(SOURCE_DIR "/tests/images/%s.c", image);
  char* ending = format_text("// %s\n", comment);
  char* source = read_file(path);
  const char* end = strstr(source, ending);
  require(end, comment);
  int line = 1;
  for (const char* at = source; at < end; at++) line += *at == '\n';
  free(source);
  free(ending);
  free(path);
  return line;
}

static inline void assert_names_line(const char* text, const char* image, const char* comment) {
  char place[64];
  snprintf(place, sizeof place, "%s.c:%d", image, line_of(image, comment));
  assert_contains(text, place);
}

#endif  // JCBSIM_TESTS_SUPPORT_BOARDS_H_
