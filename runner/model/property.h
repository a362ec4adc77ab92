// Numbers of MuJoCo's own elements that can be changed by name, as a plugin's attributes can.
//
// A key such as "lever.mass" becomes the <numeric> "lever/mass", which a file that the model
// includes may hold too. Loading applies these to the spec, so the result is that of editing the
// XML.
#ifndef JCBSIM_RUNNER_MODEL_PROPERTY_H_
#define JCBSIM_RUNNER_MODEL_PROPERTY_H_

#include <mujoco/mujoco.h>

#include "runner/input/source.h"

typedef struct {
  int type;
  const char* name;
  const char* long_name;  // for when a plugin instance has the element's name too
  const char *unit, *linear_unit;
} Property;

// What the text after a key's last dot stands for, or NULL.
const Property* property_named(const char* key);

// Of an element in a compiled model.
double property_value(const Property* property, const mjModel* m, int id);
const char* property_unit(const Property* property, const mjModel* m, int id);

// Whether a key is a property's, and not a plugin instance's.
bool property_claims(mjSpec* spec, const char* key);
bool property_set(mjSpec* spec, const SourcePair* pair, Error* error);

// The first goes before a spec is compiled. The second needs the masses that this gave, and says
// whether the spec must be compiled again.
bool properties_apply(mjSpec* spec, Error* error);
bool properties_scale_masses(mjSpec* spec, const mjModel* m);

// Refuses a friction that other geoms override in every contact.
bool properties_check(mjSpec* spec, const mjModel* m, Error* error);

#endif  // JCBSIM_RUNNER_MODEL_PROPERTY_H_
