// Users' text in outputs, where it must stay text.
#ifndef JCBSIM_RUNNER_BASE_TEXT_H_
#define JCBSIM_RUNNER_BASE_TEXT_H_

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// A JSON string, with U+FFFD for each byte that is not UTF-8. NULL gives null.
json_t* json_text(const char* text);

// The same, and frees the text.
json_t* json_owned(char* text);

// Sixteen hexadecimal digits.
json_t* json_hash(uint64_t hash);

// A JSON number, or null if it is not finite.
json_t* json_finite(double value);

// A string member of a JSON object, or "".
const char* text_of(const json_t* object, const char* key);

// A number member, or NAN.
double number_of(const json_t* object, const char* key);

// Whether a member is true.
bool flag_of(const json_t* object, const char* key);

// Each replaces the control characters that its medium would obey or reject.
void write_terminal(FILE* out, const char* text);
void write_xml(FILE* out, const char* text);

// For the terminal, with an ending. Empty text gives nothing.
void print_line(FILE* out, const char* before, const char* text);

// The same, with `indent` before each of its lines.
void write_indented(FILE* out, const char* indent, const char* text);

// On one line, with nothing that Markdown would take for markup or a mention. The second is for
// the HTML within it.
void write_markdown(FILE* out, const char* text);
void write_inline_html(FILE* out, const char* text);

// One word of a command, quoted as needed.
void write_shell(FILE* out, const char* text);

// One word of a log or a dump: white space, $ and control characters become underscores.
void write_word(FILE* out, const char* text);

// One cell: quoted as needed, and with an apostrophe before what a spreadsheet would run.
void write_csv(FILE* out, const char* text);

// Characters, not bytes.
int text_width(const char* text);

#endif  // JCBSIM_RUNNER_BASE_TEXT_H_
