// Moves a board's RAM between the state and a loaded copy of its image.
//
// In the saved form, a pointer into the image is an offset from a base that no host has, so the
// state means the same in every thread and process.
#ifndef JCBSIM_PLUGIN_LOADER_SWAP_H_
#define JCBSIM_PLUGIN_LOADER_SWAP_H_

#include "plugin/loader/image.h"

// Divides RAM into Image.parts. The descriptor must have been read.
void swap_plan(Image* image);

// All but the I/O block. `base` is where the copy is loaded.
void swap_in(uint8_t* base, const uint8_t* ram, const Image* image);
void swap_out(uint8_t* ram, const uint8_t* base, const Image* image);

// The I/O block alone.
void swap_io_in(uint8_t* base, const uint8_t* ram, const Image* image);
void swap_io_out(uint8_t* ram, const uint8_t* base, const Image* image);

#endif  // JCBSIM_PLUGIN_LOADER_SWAP_H_
