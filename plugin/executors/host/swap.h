// Moves a board's RAM between the state and a loaded copy of its image.
//
// In the saved form, a pointer into the image is an offset from a base that no host has, so the
// state means the same in every thread and process. The offsets past the image's end stand for the
// addresses of foreign.h.
#ifndef JCBSIM_PLUGIN_EXECUTORS_HOST_SWAP_H_
#define JCBSIM_PLUGIN_EXECUTORS_HOST_SWAP_H_

#include <string.h>

#include "plugin/executors/host/copy.h"

// Divides RAM into Image.parts. The descriptor must have been read from the copy that has `ram`.
void swap_plan(Image* image, uint8_t* ram);

// All but the I/O block; and but for Image.pages, unless `whole`.
void swap_in(const Copy* copy, const uint8_t* ram, bool whole);
void swap_out(uint8_t* ram, const Copy* copy, bool whole);

// Whole words of one part, with no pointer across either end.
void swap_span(uint8_t* to, const uint8_t* from, size_t size, PartKind kind, const Copy* copy,
               bool saving);

// Whether a pointer lies across this place in the copy's RAM.
bool swap_pointer_spans(const uint8_t* place, const Copy* copy);

// The I/O block alone, either way, less any large storage.
static inline void swap_io(uint8_t* to, const uint8_t* from, const Image* image, size_t spare) {
  const size_t start = image->firmware->io_offset;
  const size_t end = start + image->firmware->io_size;
  const size_t rest = image->storage.offset + image->storage.size;
  memcpy(to + start, from + start, image->storage.offset - start - (rest < end ? 0 : spare));
  if (rest < end) memcpy(to + rest, from + rest, end - rest - spare);
}

#endif  // JCBSIM_PLUGIN_EXECUTORS_HOST_SWAP_H_
