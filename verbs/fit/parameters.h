// What a fit may change, and the coordinates in which it does so.
#ifndef JCBSIM_VERBS_FIT_PARAMETERS_H_
#define JCBSIM_VERBS_FIT_PARAMETERS_H_

#include "runner/model/property.h"
#include "runner/run/run.h"

enum { MOST_PARAMETERS = 64 };

// A coordinate is the logarithm of a parameter whose bounds are above 0. Any other's is linear, and
// its range is four of these wide. This is the step that should plainly show in a run: a factor
// of 2.
#define WIDE_STEP 0.6931471805599453

typedef double Coordinates[MOST_PARAMETERS];

typedef struct {
  const ParameterSpec* spec;
  char* owner;               // the name before the dot
  const Property* property;  // or NULL
  bool is_delay;             // of the column `owner`, less its "log/"
  int instance;              // of a plugin, or -1
  Unit unit;                 // to show it in
  double model, start, min, max;
  double low, high;  // the bounds as coordinates
  double coulomb;    // of its drive, in the model
} Parameter;

// A rigid gear's inertia is its actuator's armature, which must follow the drive's numbers.
typedef struct {
  char* actuator;
  int instance;
  double armature;
} Follower;

typedef struct {
  Parameter items[MOST_PARAMETERS];
  int count;
  Follower* followers;
  int follower_count;
} Parameters;

// Adds those that the run's scenario lists, which must outlive them.
bool parameters_add(Parameters* parameters, const Run* run, Error* error);
void parameters_free(Parameters* parameters);

double parameter_value(const Parameter* parameter, double coordinate);
double parameter_coordinate(const Parameter* parameter, double value);

// The value's change for a unit of the coordinate.
double parameter_slope(const Parameter* parameter, double coordinate);

// The coordinate, kept within the bounds.
double parameter_clamp(const Parameter* parameter, double coordinate);

// A parameter's lowest coordinate at a point. A breakaway_friction's is at its coulomb_friction,
// below which the drive refuses it.
double parameters_floor(const Parameters* parameters, int index, const double* coordinates);

bool parameter_delays(const Parameter* parameter, const LogColumn* column);

// With the parameters at `values`, in which NAN leaves one as the model has it.
double follower_armature(const Follower* follower, const Parameters* parameters,
                         const double* values);

// Writes FOLDER/fitted.xml. A model may include that already, so if it exists with other text, this
// takes the first free name from fitted-2.xml on. A NAN leaves a parameter out, and each of
// `remarks` that is not NULL becomes a comment. Returns the path, which the caller frees, or NULL
// with an error.
char* mjcf_save(const char* folder, const Parameters* parameters, const double* values,
                const char* const* remarks, Error* error);

#endif  // JCBSIM_VERBS_FIT_PARAMETERS_H_
