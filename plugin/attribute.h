// Reads a plugin instance's <config> elements into a device, by the table of its type.
#ifndef JCBSIM_PLUGIN_ATTRIBUTE_H_
#define JCBSIM_PLUGIN_ATTRIBUTE_H_

#include "plugin/device.h"

// Fails on a missing, malformed or out-of-range value.
bool attributes_read(Device* device, const mjModel* m, Error* error);

#endif  // JCBSIM_PLUGIN_ATTRIBUTE_H_
