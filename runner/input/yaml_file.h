// Loads a YAML file within fixed limits, and words what is wrong with its text.
#ifndef JCBSIM_RUNNER_INPUT_YAML_FILE_H_
#define JCBSIM_RUNNER_INPUT_YAML_FILE_H_

#include <yaml.h>

#include "runner/input/source.h"

// Fails if the file is unreadable, beyond a limit, or not one YAML document. On success the caller
// deletes the document. `given` is NULL, or the text itself, which `path` then only names.
bool yaml_file_load(yaml_document_t* document, const char* path, const char* given, Error* error);

static inline Source source_at_mark(const char* path, yaml_mark_t mark) {
  return (Source){NULL, path, (int)mark.line + 1, (int)mark.column + 1};
}

#endif  // JCBSIM_RUNNER_INPUT_YAML_FILE_H_
