// The frame of jcbsim's binary files: a magic word, a version, a JSON header, a body and a hash.
// docs/results.md has the layout.
#ifndef JCBSIM_RUNNER_OUTPUT_CONTAINER_H_
#define JCBSIM_RUNNER_OUTPUT_CONTAINER_H_

#include <jansson.h>
#include <stdint.h>

#include "runner/output/file.h"

typedef struct {
  const char* magic;  // eight bytes
  uint32_t version;
  const char* name;    // as in "a recording"
  const char* origin;  // the command that makes one
} ContainerType;

typedef struct {
  OutputFile file;
  uint64_t hash;
} ContainerWriter;

// End with container_commit, or with output_abandon on its file.
bool container_create(ContainerWriter* writer, const ContainerType* type, const char* path,
                      const json_t* header, Error* error);
void container_write(ContainerWriter* writer, const void* data, size_t size);
bool container_commit(ContainerWriter* writer, Error* error);

typedef struct {
  json_t* header;
  uint8_t* body;  // read only
  size_t size;    // of the body
  void* mapped;
  size_t mapped_size;
} Container;

// Fails on a file of another type, a newer version, or any damage. Call container_close even then.
bool container_open(Container* container, const ContainerType* type, const char* path,
                    Error* error);
void container_close(Container* container);

#endif  // JCBSIM_RUNNER_OUTPUT_CONTAINER_H_
