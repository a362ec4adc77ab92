// Reads a plugin instance's <config> elements into a device, by the table of its type.
#ifndef JCBSIM_PLUGIN_CORE_ATTRIBUTE_H_
#define JCBSIM_PLUGIN_CORE_ATTRIBUTE_H_

#include "plugin/core/system.h"

// The bytes of an instance's device. A text of unlimited length is its last member, and adds to
// them.
size_t attributes_device_size(const mjModel* m, int instance, const JcbsimDeviceType* type);

// Fails on a missing, malformed or out-of-range value.
bool attributes_read(JcbsimPart* device, const mjModel* m, Error* error);

// NULL unless the type has a JCBSIM_NUMBER of that name.
const JcbsimAttribute* attribute_number(const JcbsimType* type, const char* name);

// A number as the instance's <config> states it, before overrides and fitted values; but the one in
// use if either is 0 or the <config> has none.
double attribute_stated(const JcbsimPart* device, const mjModel* m, const char* name);

#endif  // JCBSIM_PLUGIN_CORE_ATTRIBUTE_H_
