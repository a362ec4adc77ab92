// Tells whether a copy of an image still has the RAM that the state has, so that it need not be
// moved in again.
//
// Firmware's RAM follows from the RAM that it started with and from the inputs of each call since.
// A board's history is a hash of those, and is kept in its notes. Like the RAM, it depends on the
// simulation alone, so any state may be set between steps. 0 is a history that is not known, as
// after a reset or a write by the host.
#ifndef JCBSIM_PLUGIN_EXECUTORS_HOST_HISTORY_H_
#define JCBSIM_PLUGIN_EXECUTORS_HOST_HISTORY_H_

#include "plugin/executors/host/image.h"

// Whether the image's RAM takes much longer to move than its I/O block takes to hash.
bool history_pays(const Image* image);

// A new history, from the processor's RAM as it is.
uint64_t history_start(const Processor* processor);

// The history after a call that is about to be made.
uint64_t history_add(uint64_t history, const Processor* processor, const Call* call);

#endif  // JCBSIM_PLUGIN_EXECUTORS_HOST_HISTORY_H_
