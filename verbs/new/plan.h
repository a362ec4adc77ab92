// What `jcbsim new --from` knows of a robot, and what it will build around it. The stages fill a
// Plan in the order of project.c: import, survey, motors, gains, and then the files.
#ifndef JCBSIM_VERBS_NEW_PLAN_H_
#define JCBSIM_VERBS_NEW_PLAN_H_

#include <mujoco/mujoco.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"

// The figures of a motor in drives.yaml. All are SI and at the joint; on a slide or a tendon, read
// metres and newtons.
enum {
  PEAK_TORQUE,
  TOP_SPEED,
  ARMATURE,  // the rotor's inertia times the square of the gear ratio
  FRICTION,
  GEAR_RATIO,
  KP,             // in place of the model's, or where it has none
  KD,             // the same
  STIFFNESS,      // of the gear; rigid without one
  ARM_STIFFNESS,  // the same under the arm controller, if there is no STIFFNESS
  ARM_ARMATURE,   // in place of ARMATURE under the arm controller
  BACKLASH,
  VISCOUS_FRICTION,
  BRAKE_TORQUE,
  PEAK_CURRENT,
  CURRENT_BANDWIDTH,
  MOTOR_BITS,
  JOINT_BITS,
  FIGURES
};

// What a JCB's parameters hold, at the joint: see docs/jcb.md. A model's larger limit means none.
#define LEAST_TORQUE 1e-3
#define TORQUE_STEP 0x1p-16
#define MOST_TORQUE 15000.0
#define MOST_SPEED 1500.0
#define MOST_ROTOR 1500.0

// The contype of an arm's probe, which touches nothing but its plate.
enum { PROBE_CONTYPE = 1 << 30 };

typedef enum { ABSENT, GUESSED, STATED } Origin;

typedef struct {
  double value[FIGURES];  // 0 where absent
  Origin origin[FIGURES];
} Motor;

// A hinge, slide or tendon with a drive and a board. Figures are at the joint, without the
// actuator's `gear`.
typedef struct {
  const char* name;             // the actuator's, and so the drive's
  const char* word;             // the same with only letters, digits and underscores, and unique
  const char *board, *replies;  // the names of its JCB and its jcbsim.axis
  int actuator;
  int joint, tendon;  // one of them is -1
  bool linear;        // in metres
  bool turns;         // a hinge, or a tendon that adds up the angles of hinges
  bool wraps;         // a tendon that goes round a geom, on which MuJoCo takes no armature
  bool lopsided;      // a servo that the model lets push harder one way than the other
  bool in_leg;
  double min, max;  // its travel; infinite without limits
  double start;     // where it is in the start pose

  // The original actuator: torque = gain·ctrl + bias − kp·position − kd·speed.
  struct {
    double ctrl_min, ctrl_max;  // infinite without limits
    double gain, bias, kp, kd;
    double lag;               // s of a filter on ctrl, or 0
    bool integrates;          // ctrl is the rate of what the gain multiplies
    double act_min, act_max;  // of what the gain multiplies, behind a lag or an integrator
    int act;                  // where the original keeps that in its act, or -1
    double ki, imax;          // of a PID, with the limit as a torque; 0 without
    double slewmax;           // the fastest that it follows ctrl; 0 without a limit
  } law;

  // Without the rotor, over the poses tried: with all other joints free, and with them locked.
  double least_inertia, most_inertia;
  double weight;   // the most that gravity asks of it
  double damping;  // that stays in the model

  Motor motor;
  double kp, kd;  // with which it holds a position: the law's if it has any and they are stable
} Axis;

typedef struct {
  char* path;  // within the project
  char* text;
  size_t size;
  bool mounted;  // it is in the plan's `vfs`
  bool derived;  // it is in model/, and not for the user to edit
} ProjectFile;

typedef struct Settings Settings;

// What a URDF says of a joint, and MuJoCo does not read.
typedef struct {
  const char* joint;
  double top_speed;
} SpeedLimit;

typedef struct {
  mjSpec* spec;  // becomes model/links.xml, less its actuators
  mjModel* m;    // of the spec, with MuJoCo's own actuators
  mjData* d;
  mjVFS vfs;  // the files of model/, by their paths from there
  Settings* settings;
  Pile sources;  // the paths of the user's model and its includes
  bool is_urdf;
  bool positions;  // every ctrl becomes a position: the model has no actuators, or no supervisor
  SpeedLimit* speed_limits;
  int speed_limit_count;
  const char *supervisor, *bus;  // the usual ones' names; NULL if each board reads its own ctrl
  const char** ideal_lines;      // for each actuator: its MJCF if it stays MuJoCo's, else NULL
  Axis* axes;                    // in the order of their actuators
  int axis_count;
  int base;       // the body with the robot's free joint, or 0
  double* start;  // the qpos of the keyframe `start_key`, at which the scenarios begin
  const char* start_key;
  bool has_start;  // it is a keyframe of the user's
  bool legged;     // the scenarios send legged commands, as not every ctrl is a position
  ProjectFile** files;
  int file_count;
  Pile notes;  // for the user: what was changed or left out
  Pile kept;
} Plan;

// Compiles the spec again, after bodies without joints, geoms or sites were added to it.
bool plan_compile(Plan* plan, Error* error);

// Puts `d` at a qpos, at rest, with its positions and mass matrix worked out.
void plan_pose(const Plan* plan, const double* qpos);

// Whether its law pulls it to a position that ctrl has a say in.
static inline bool axis_has_spring(const Axis* axis) {
  return axis->law.kp > 0 && axis->law.gain != 0;
}

// Whether its ctrl is the position of a plain PD loop, perhaps behind a lag.
static inline bool axis_is_servo(const Axis* axis) {
  return axis_has_spring(axis) && !axis->law.integrates && axis->law.ki + axis->law.slewmax == 0;
}

// NULL if the actuator stays MuJoCo's.
const Axis* plan_axis_of(const Plan* plan, int actuator);

// Where an axis is in `d`, and the row of its Jacobian, which has nv numbers.
double axis_position(const Axis* axis, const mjModel* m, const mjData* d);
void axis_moment(double* row, const Axis* axis, const mjModel* m, const mjData* d);

// Whether `body` is `top` or hangs from it.
bool body_is_below(const mjModel* m, int body, int top);

// Compiles MJCF as if it lay in model/, with the files that are closed by now. NULL with an error.
mjModel* plan_load(Plan* plan, const char* xml, Error* error);

// `wanted`, or that with a number after it if an object of this type has the name already.
const char* plan_free_name(Plan* plan, mjtObj type, const char* wanted);

// A sentence for the user.
void plan_note(Plan* plan, const char* format, ...) __attribute__((format(printf, 2, 3)));

// A new file of the project, kept in memory until all are ready. The caller closes the stream. The
// paths of derived files begin with model/.
FILE* plan_file(Plan* plan, const char* path);

// The same for bytes from malloc, which it takes over.
void plan_add_file(Plan* plan, const char* path, char* bytes, size_t size);

// Closes nothing that is still open.
void plan_release(Plan* plan);

// An element's name, which may be empty.
static inline const char* name_of(mjsElement* element) {
  return mjs_getString(mjs_getName(element));
}

// Loops over a spec's elements of one type, which the body must not delete.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_ELEMENTS(element, spec, type)                           \
  for (mjsElement* element = mjs_firstElement(spec, type); element; \
       element = mjs_nextElement(spec, element))
// NOLINTEND(bugprone-macro-parentheses)

// A text that lasts as long as the plan.
#define PLAN_TEXT(plan, ...) ((const char*)pile_keep(&(plan)->kept, format_text(__VA_ARGS__)))

// A name as a YAML scalar or in an XML attribute, and a signal of an object as a term of an
// expression in double quotes.
const char* plan_yaml(Plan* plan, const char* name);
const char* plan_xml(Plan* plan, const char* name);
const char* plan_signal(Plan* plan, const char* name, const char* quantity);

#endif  // JCBSIM_VERBS_NEW_PLAN_H_
