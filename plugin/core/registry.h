// The device types that have registered themselves.
#ifndef JCBSIM_PLUGIN_CORE_REGISTRY_H_
#define JCBSIM_PLUGIN_CORE_REGISTRY_H_

#include "plugin/device.h"

// NULL for an instance of somebody else's plugin.
const JcbsimDeviceType* instance_type(const mjModel* m, int instance);

// Whether a model may use the type: its name is not in doubt, and its library is the one on disk.
bool registry_check(const JcbsimDeviceType* type, JcbsimError* error);

// Stands in the error while hooks run, for one that fails without a word.
#define NO_REASON "a hook of its type returned false: give the reason with jcbsim_fail()"

// The type's own row for a row of jcbsim_fault_type, or NULL if it takes no such fault.
const JcbsimFaultKind* registry_fault(const JcbsimDeviceType* type, int row);

// Says on standard error if the process has a MuJoCo of another version. False if that is the one
// that the plugin's calls would reach. It reads no struct.
bool version_check(void);

enum { MAX_ATTRIBUTES = 64 };

// Makes the type a plugin of MuJoCo's: the one that models name, or else its standby plugin.
void callbacks_register(const JcbsimDeviceType* type, const char* standby_name);

// At most three instances act for all. Yet MuJoCo looks up the plugin of every instance six times
// in a step, and each time measures the length of its name. So as a model compiles, the other
// instances move to their type's standby plugin, whose name is a short number, and which has no
// callback in a step.
int registry_standby_slot(const JcbsimDeviceType* type);

#endif  // JCBSIM_PLUGIN_CORE_REGISTRY_H_
