// Whether a model can feel what `set` and --set have changed in it.
#ifndef JCBSIM_RUNNER_MODEL_SETTINGS_H_
#define JCBSIM_RUNNER_MODEL_SETTINGS_H_

#include "runner/model/model.h"

// Once the model has its data. Fails on an instance that nothing uses, an attribute of a part that
// the device lacks, and the mass of a body that nothing moves or weighs.
bool settings_check(const Model* model, const ModelRequest* request, Error* error);

#endif  // JCBSIM_RUNNER_MODEL_SETTINGS_H_
