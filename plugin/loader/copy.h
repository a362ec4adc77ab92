// Private copies of an image in this process, and the swap of RAM into and out of them.
#ifndef JCBSIM_PLUGIN_LOADER_COPY_H_
#define JCBSIM_PLUGIN_LOADER_COPY_H_

#include "plugin/loader/image.h"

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

// Writes the copy's RAM in the saved form.
void copy_save(uint8_t* ram, const Copy* copy);

#endif  // JCBSIM_PLUGIN_LOADER_COPY_H_
