// The line being typed: to a board's console or a UART, or to find a signal to plot.
#ifndef JCBSIM_VIEWER_PROMPT_H_
#define JCBSIM_VIEWER_PROMPT_H_

#include "viewer/completion.h"

enum { PROMPT_SIZE = 200, HISTORY_LINES = 32, MOST_MATCHES = 12 };

typedef enum { PROMPT_CLOSED, PROMPT_CONSOLE, PROMPT_FINDER } PromptKind;

typedef struct {
  const char* name;
  const char *escapes, *bytes;
} LineEnding;

enum { LINE_ENDINGS = 4 };
extern const LineEnding line_endings[LINE_ENDINGS];

typedef struct {
  PromptKind kind;
  char text[PROMPT_SIZE];  // UTF-8
  int cursor;              // in bytes

  int board;                                 // or a UART; -1 if there is neither
  int ending;                                // of a line on a UART, in line_endings
  char history[HISTORY_LINES][PROMPT_SIZE];  // the latest first
  int recalled;                              // how far back the text is from; 0 for a new line
  Completion completion;                     // of the text before the cursor

  const Signal* matches[MOST_MATCHES];  // the first of those that hold every word of the last term
  int match_count;                      // of them all
  int choice;
  Error error;  // why the text cannot be plotted; or empty
} Prompt;

// Closes it, and forgets what belonged to another session.
void prompt_reset(Prompt* prompt, Session* session);

void prompt_open(Prompt* prompt, Session* session, PromptKind kind);
void prompt_type(Prompt* prompt, Session* session, const char* text);

// Takes one of GLFW's keys: for editing, Enter, Escape, Tab, or up and down.
void prompt_key(Prompt* prompt, Session* session, int key);

// Goes on to the next of the line endings.
void prompt_next_ending(Prompt* prompt, Session* session);

bool prompt_is_for_uart(const Prompt* prompt, Session* session);

// The next UART, or board with a console, after this device, round in a circle; or -1.
int prompt_next_console(Session* session, int device);

#endif  // JCBSIM_VIEWER_PROMPT_H_
