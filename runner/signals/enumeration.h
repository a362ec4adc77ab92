// Names for a signal's values: a firmware's enum, or the value table of a message's field.
#ifndef JCBSIM_RUNNER_SIGNALS_ENUMERATION_H_
#define JCBSIM_RUNNER_SIGNALS_ENUMERATION_H_

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char* name;
  double value;
} NamedValue;

// All zero names nothing.
typedef struct {
  const char* type;  // its tag or typedef; NULL if it has none
  const NamedValue* values;
  int count;
  const char* scope;  // the namespaces and classes around it, each followed by ::; or NULL
} Enumeration;

// The length of the words that all its names start with, as the MODE_ of MODE_IDLE and MODE_RUN.
size_t enumeration_prefix(const Enumeration* enumeration);

// The constant of that name, with or without the prefix and any of its inner scopes, as in
// motor::Mode::RUN; or NULL.
const NamedValue* enumeration_find(const Enumeration* enumeration, const char* name);

// With all its scopes. The caller frees it.
char* enumeration_full_name(const Enumeration* enumeration, const NamedValue* named);

// The name of a value, which the caller frees; or NULL. If each constant is one bit, a sum of them
// is A|B. A `brief` name lacks the prefix.
char* enumeration_text(const Enumeration* enumeration, double value, bool brief);

// Each file that includes an enum has a copy of its own.
bool enumerations_equal(const Enumeration* a, const Enumeration* b);

#endif  // JCBSIM_RUNNER_SIGNALS_ENUMERATION_H_
