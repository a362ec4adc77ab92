// Looks through the text of an XML file for what MuJoCo's parser does not hand over. A tag is a
// pointer to its "<".
#ifndef JCBSIM_RUNNER_MODEL_TAGS_H_
#define JCBSIM_RUNNER_MODEL_TAGS_H_

#include <stdbool.h>

// The next tag at or after `at` that is no comment, or NULL.
const char* tag_next(const char* at);

// Whether it has that name, and white space after it.
bool tag_is(const char* tag, const char* name);

// Where the value of an attribute starts, or NULL.
const char* tag_attribute(const char* tag, const char* name);

bool tag_has_children(const char* tag);
int tag_line(const char* tag, const char* text);

#endif  // JCBSIM_RUNNER_MODEL_TAGS_H_
