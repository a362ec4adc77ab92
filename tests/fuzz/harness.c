#include "tests/fuzz/harness.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int accepted_inputs;

void insist(bool holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "finding: %s\n", what);
  abort();
}

void note_outcome(bool accepted, const Error* error) {
  accepted_inputs += accepted;
  insist(accepted || *error->text, "a refusal without a message");
}

char* text_of_input(const uint8_t* data, size_t size) {
  return memcpy(allocate(size + 1, 1), data, size);
}

const char* file_of_input(const uint8_t* data, size_t size) {
  static int file = -1;
  static char path[32];
  if (file < 0) file = memfd_create("input", MFD_CLOEXEC);
  insist(!ftruncate(file, (off_t)size) && pwrite(file, data, size, 0) == (ssize_t)size,
         "cannot write the input");
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  return path;
}

void open_model(Model* model, const char* path) {
  char* whole = format_text("%s/%s", SOURCE_DIR, path);
  Error error = {""};
  insist(model_open(model, &(ModelRequest){.path = whole}, &error), error.text);
  mj_forward(model->m, model->d);
  free(whole);
}
