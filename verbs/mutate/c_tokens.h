// The tokens of a C or C++ file as it is written, before preprocessing.
#ifndef JCBSIM_VERBS_MUTATE_C_TOKENS_H_
#define JCBSIM_VERBS_MUTATE_C_TOKENS_H_

#include <stdbool.h>

typedef enum {
  C_WORD,
  C_NUMBER,
  C_SYMBOL,
  C_QUOTED,
  C_CONDITIONAL,  // a whole #if, #else or the like
  C_DIRECTIVE,    // any other; the body of a #define follows it as tokens
} CTokenKind;

typedef struct {
  CTokenKind kind;
  const char* text;  // within the file's
  int length, line;
  bool in_macro;
} CToken;

// An empty directive comes first and last, so that every other token has two neighbours. The
// caller frees the array.
CToken* c_tokens_read(int* count, const char* text);

// Whether it is one of the words in a list such as "if for while".
bool c_token_is(const CToken* token, const char* list);

#endif  // JCBSIM_VERBS_MUTATE_C_TOKENS_H_
