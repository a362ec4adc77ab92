#include "plugin/devices/console.h"

#include <stdio.h>
#include <string.h>

bool console_type(Console* console, const char* text) {
  if ((size_t)console->queued + strlen(text) >= CONSOLE_SIZE) return false;
  for (text += strspn(text, " \t\r\n;"); *text; text += strspn(text, " \t\r\n;")) {
    const size_t length = strcspn(text, "\r\n;");
    memcpy(console->input + console->queued, text, length);
    console->queued += (int)length + 1;
    console->lines_typed++;
    text += length;
  }
  return true;
}

void console_drop_line(Console* console) {
  const size_t length = strlen(console->input) + 1;
  console->queued -= (int)length;
  memmove(console->input, console->input + length, (size_t)console->queued);
  memset(console->input + console->queued, 0, length);
  console->lines_taken++;
}

void console_print(Console* console, const uint8_t* text, int length) {
  for (int i = 0; i < length; i++) {
    console->output[console->written++ % CONSOLE_SIZE] = (char)text[i];
  }
}

void console_refuse(Console* console, const char* reason, int length) {
  if (console->refused_line) return;
  while (length > 0 && reason[length - 1] == '\n') length--;
  console->refused_line = console->lines_taken + 1;
  snprintf(console->refusal, sizeof console->refusal, "'%.100s': %.*s", console->input,
           length < 215 ? length : 215, reason);
}

size_t console_read(char* text, size_t size, uint64_t* cursor, const Console* console) {
  if (*cursor > console->written) *cursor = console->written;
  if (console->written - *cursor > CONSOLE_SIZE) *cursor = console->written - CONSOLE_SIZE;
  size_t length = 0;
  for (; length < size && *cursor < console->written; length++) {
    text[length] = console->output[(*cursor)++ % CONSOLE_SIZE];
  }
  return length;
}
