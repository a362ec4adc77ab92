// Lists the variables in an image's RAM, from its debug information.
#ifndef JCBSIM_RUNNER_SIGNALS_DWARF_H_
#define JCBSIM_RUNNER_SIGNALS_DWARF_H_

#include "plugin/tap.h"
#include "runner/signals/variable_tree.h"

// A variable's bare name is as in C, and a function's static follows the function's name and a dot.
// Its other names put namespaces and classes in front, and then its file: `hip.gain`, `pid.gain`,
// `pid.c.gain`, `left/pid.gain`. The tree is empty if the image has no debug information.
void dwarf_read_variables(VariableTree* tree, const JcbsimFirmware* firmware);

#endif  // JCBSIM_RUNNER_SIGNALS_DWARF_H_
