// The small changes that can be made to a source file. They are found from its tokens alone, so a
// few will not compile.
#ifndef JCBSIM_VERBS_MUTATE_MUTANTS_H_
#define JCBSIM_VERBS_MUTATE_MUTANTS_H_

#include <stdint.h>

typedef struct {
  const char* path;  // with its links followed
  const char* text;  // of the whole file
  int offset, length;
  char replacement[40];  // ";" removes a statement
  int line;
  int statement_line;  // where its statement starts; 0 outside a function

  // The stretch between the nearest #if lines, which is compiled whole or not at all.
  int first_line, last_line;

  uint64_t rank;  // in the order in which mutants are tried
} Mutant;

typedef struct {
  Mutant* items;
  int count;
} Mutants;

// Adds those of a file. They point to `path` and `text`.
void mutants_add(Mutants* mutants, const char* path, const char* text);

// The file with the change, and with every line still at its number. The caller frees it.
char* mutant_apply(const Mutant* mutant);

// Where its line starts in the file's text.
int mutant_line_offset(const Mutant* mutant);

#endif  // JCBSIM_VERBS_MUTATE_MUTANTS_H_
