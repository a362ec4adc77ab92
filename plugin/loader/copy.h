// Private copies of an image in this process, and calls into them.
#ifndef JCBSIM_PLUGIN_LOADER_COPY_H_
#define JCBSIM_PLUGIN_LOADER_COPY_H_

#include "plugin/loader/image.h"

#define DEBUG_VARIABLE "JCBSIM_DEBUG_BOARD"

typedef struct Copy {
  const Image* image;
  void* library;
  int file;  // stays open: dlopen knows a library by its path, which holds this number
  uint8_t* base;
  struct Copy* next;
} Copy;

// Loads the image's bytes as a new library. NULL with an error.
Copy* copy_open(const Image* image, Error* error);
void copy_close(Copy* copy);

// Gives a copy to the threads that will call its image.
void copy_share(Copy* copy);

// These two need the image's descriptor to have been read. The log is NULL if it has none.
void copy_protect_stack(const Copy* copy);
HalLog* copy_log(const Copy* copy);

#endif  // JCBSIM_PLUGIN_LOADER_COPY_H_
