// Runs a scenario or a model from a program: libjcbsim_run.so, or jcbsim::run in CMake. The jcbsim
// command and the Python package are built on it. See docs/python.md.
//
// One thread at a time may use a run, and runs on different threads do not disturb each other.
// Names are those of scenario files, times are in seconds, and values are in SI units. Whatever a
// function gives by pointer stays the run's, until that function's next call or the next load.
#ifndef JCBSIM_RUNNER_LIBRARY_JCBSIM_RUN_H_
#define JCBSIM_RUNNER_LIBRARY_JCBSIM_RUN_H_

#include <mujoco/mujoco.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct JcbsimRun JcbsimRun;

// The numbers are the command's exit statuses.
typedef enum {
  JCBSIM_OK = 0,
  JCBSIM_FAILED = 1,  // the firmware or the robot
  JCBSIM_BAD_INPUT = 2,
} JcbsimStatus;

// As in "0.1.0".
const char* jcbsim_version(void);

//---------------------------------- Loading -------------------------------------------------------

// It holds nothing until it is loaded. Freeing NULL does nothing.
JcbsimRun* jcbsim_run_new(void);
void jcbsim_run_free(JcbsimRun* run);

// Why the last call that did not give JCBSIM_OK failed, in the command's words.
const char* jcbsim_run_error(const JcbsimRun* run);

// Puts a scenario, or an .xml model, at time 0 in place of whatever the run held. After a failure
// it holds nothing. `firmware` has folders as for --firmware, and `settings` KEY=VALUE as for
// --set, such as "seed=3". Each ends with NULL, or is NULL.
JcbsimStatus jcbsim_run_load(JcbsimRun* run, const char* path, const char* const* firmware,
                             const char* const* settings);

// NULL until it is loaded. They keep their addresses over a load of the same model files, unless
// other settings change a size. Set ctrl, applied forces and positions as you like, and at time 0
// reset the data to a keyframe. The run refuses to go on after another's mj_step, or a new
// timestep.
mjModel* jcbsim_run_model(const JcbsimRun* run);
mjData* jcbsim_run_data(const JcbsimRun* run);

// For bindings in which the model and the data may outlive the run; call it before the first load.
// `adopt` is given each new model, and returns mj_makeData of it. The run then frees neither, and
// uses them until `adopt` is called again or the run is freed.
void jcbsim_run_share(JcbsimRun* run, mjData* (*adopt)(void* context, mjModel* model),
                      void* context);

// Gives all noise from now on another seed. Refused if the scenario has a `scatter`, since then
// each seed is another robot, which takes a load.
JcbsimStatus jcbsim_run_reseed(JcbsimRun* run, int64_t seed);
bool jcbsim_run_scatters(const JcbsimRun* run);

//---------------------------------- Stepping ------------------------------------------------------

double jcbsim_run_time(const JcbsimRun* run);

// INFINITY for a model that was given no duration.
double jcbsim_run_duration(const JcbsimRun* run);

// True once it has reached its duration, or has been stopped by a failure.
bool jcbsim_run_done(const JcbsimRun* run);

// Steps for that long, or until the scenario ends. What is left over of a step counts in the next
// call. A check that fails does not stop a run. A firmware crash, physics that diverges, a refused
// console line or an event without effect does, until it is restored or loaded again.
// The first call makes the warm start, if there is one, from the pose and ctrl that the data then
// has. Advancing by 0 does only that. For a scenario that names a `host`, the caller is that host.
JcbsimStatus jcbsim_run_advance(JcbsimRun* run, double seconds);

// Steps to the end, which is the present if it has no duration, and gives the verdict.
JcbsimStatus jcbsim_run_finish(JcbsimRun* run);

// The result so far: as the JSON of docs/results.md, and as `jcbsim run` prints it.
JcbsimStatus jcbsim_run_result(JcbsimRun* run, const char** json, const char** text);

//---------------------------------- Signals -------------------------------------------------------

// Their values at the present time. A field of a message that has not come yet is NaN.
JcbsimStatus jcbsim_run_read(JcbsimRun* run, const char* const* names, int count, double* values);

// Sets each ACTUATOR/ctrl or BOARD:variable, or on failure none. A ctrl keeps its value, in place
// of an earlier event's expression, until it is written again or a later event sets it.
JcbsimStatus jcbsim_run_write(JcbsimRun* run, const char* const* names, int count,
                              const double* values);

// The names that a pattern matches, in which * stands for any text; or, for NULL, those that the
// scenario records. The list ends with NULL. A pattern that matches nothing is refused.
JcbsimStatus jcbsim_run_signals(JcbsimRun* run, const char* pattern, const char* const** names);

// From now until the next load, keeps the time and these signals at each sample, or as often as the
// scenario's `record_every` says. It drops the rows so far. Restoring drops those that are later.
JcbsimStatus jcbsim_run_record(JcbsimRun* run, const char* const* names, int count);

// Those rows, one after the other, each of 1 + count numbers. They may move in the next step.
const double* jcbsim_run_trace(const JcbsimRun* run, int64_t* rows);

//---------------------------------- Events and faults ---------------------------------------------

// Adds an event, written as in a scenario: "{fault: freeze, device: hip_encoder, for: 0.1 s}".
// Without `at`, `after` or `when` it fires in the next step. There is room for 1,000.
JcbsimStatus jcbsim_run_event(JcbsimRun* run, const char* yaml);

//---------------------------------- Buses and consoles --------------------------------------------

enum {
  JCBSIM_FRAME_EXTENDED = 1,  // these four are for CAN; an identifier over 0x7FF implies the first
  JCBSIM_FRAME_REMOTE = 2,
  JCBSIM_FRAME_FD = 4,
  JCBSIM_FRAME_SWITCH = 8,
};

// A CAN frame, a byte on a UART, or one direction of a transfer.
typedef struct {
  double time;         // at which it ended
  int64_t address;     // identifier, address or chip select; or -1
  const char* sender;  // a device's name, "host" for the run itself, or NULL if the bus has none
  const char* error;   // NULL, or a word such as "crc", "framing", "unanswered" or "dropped"
  const uint8_t* data;
  int length;
  int flags;
  bool is_read;  // it goes to the master of I2C, SPI or a fieldbus
} JcbsimRunFrame;

// Queues a CAN frame, bytes on a UART, or a transfer as a bus's master, which on I2C then reads
// `read_length` bytes. To a board, it types the text on the console. `address` is -1 for none.
// The run fails at its end if no node of a bus has heard any of what was sent there.
JcbsimStatus jcbsim_run_send(JcbsimRun* run, const char* to, int64_t address, const void* data,
                             int length, int flags, int read_length);

// From now until the next load, keeps what passes over the bus, and acknowledges it if it is CAN.
// Up to 2^20 frames may wait. Restoring drops them.
JcbsimStatus jcbsim_run_listen(JcbsimRun* run, const char* bus);

// Takes the frames that have ended since the last call, in that order.
JcbsimStatus jcbsim_run_receive(JcbsimRun* run, const char* bus, const JcbsimRunFrame** frames,
                                int* count);

//---------------------------------- Saving --------------------------------------------------------

typedef struct JcbsimSaved JcbsimSaved;

// All that changes in a run, with its checks and added events. The caller frees it.
JcbsimStatus jcbsim_run_save(JcbsimRun* run, JcbsimSaved** saved);
void jcbsim_saved_free(JcbsimSaved* saved);

// Into any run of the same scenario, settings and firmware, which then goes on bit for bit.
JcbsimStatus jcbsim_run_restore(JcbsimRun* run, const JcbsimSaved* saved);

// The same through a file, as --save writes and --resume reads. It cannot hold added events.
JcbsimStatus jcbsim_run_save_file(JcbsimRun* run, const char* path);
JcbsimStatus jcbsim_run_restore_file(JcbsimRun* run, const char* path);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif  // JCBSIM_RUNNER_LIBRARY_JCBSIM_RUN_H_
