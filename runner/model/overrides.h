// What `set` and --set change in a model before it is compiled.
#ifndef JCBSIM_RUNNER_MODEL_OVERRIDES_H_
#define JCBSIM_RUNNER_MODEL_OVERRIDES_H_

#include "base/suggest.h"
#include "runner/input/units.h"
#include "runner/model/model.h"

bool overrides_apply(Model* model, mjSpec* spec, const ModelRequest* request, Error* error);

// Once the model has its data. Fails on a length for a hinge or an angle for a slide, and on what
// the model cannot feel: an instance that nothing uses, an attribute of a part that the device
// lacks, and the mass of a body that nothing moves or weighs.
bool overrides_check(const Model* model, const ModelRequest* request, Error* error);

// The one that `suggestion` has as typed. NULL if the type or the attribute is not ours, with the
// nearest attribute in `suggestion`.
const JcbsimAttribute* attribute_find(Suggestion* suggestion, const char* plugin);

// "N·m or N" is the first on a hinge, and the second on a slide.
Unit attribute_unit(const JcbsimAttribute* attribute, bool linear);

// The plugin instance that holds a device's attributes.
int model_instance_of(const Model* model, int device);

// The origin of a setting that a search tries. Unlike a user's, it may change nothing.
extern const char ON_TRIAL[];

#endif  // JCBSIM_RUNNER_MODEL_OVERRIDES_H_
