// drives.yaml: the one file of a project that holds what the user's model does not say.
#ifndef JCBSIM_VERBS_NEW_SETTINGS_H_
#define JCBSIM_VERBS_NEW_SETTINGS_H_

#include "runner/input/document.h"
#include "verbs/new/plan.h"

#define SETTINGS_FILE "drives.yaml"

struct Settings {
  Source source;
  Source format;
  Source model;       // from the project's folder
  Source base;        // fixed or floating, for a URDF
  Source supervisor;  // joints, or none for boards that read ctrl themselves
  Source firmware;    // the joint boards' image
  SourceList ideal;   // patterns of the actuators that stay MuJoCo's
  Source figures[FIGURES];
  Records motors;
  Document* document;
};

static inline bool settings_unsupervised(const Settings* settings) {
  return settings->supervisor.text && !strcmp(settings->supervisor.text, "none");
}

// Call settings_free even on failure.
bool settings_read(Settings* settings, const char* path, Error* error);
void settings_free(Settings* settings);

// Gives the axes the file's figures, in place of the model's.
bool settings_apply(Plan* plan, Error* error);

// With the figures that were guessed. Axes whose motors are alike share an entry.
void settings_write(FILE* out, Plan* plan);

#endif  // JCBSIM_VERBS_NEW_SETTINGS_H_
