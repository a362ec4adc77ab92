// What a host program can ask of the plugin beyond MuJoCo's own API.
//
// A host needs none of this to run a model: loading the library is enough. Loading registers the
// plugins, and problems in a model come back as MuJoCo's compile error.
#ifndef JCBSIM_PLUGIN_JCBSIM_H_
#define JCBSIM_PLUGIN_JCBSIM_H_

#include <mujoco/mujoco.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define JCBSIM_API extern "C" __attribute__((visibility("default")))
#else
#define JCBSIM_API __attribute__((visibility("default")))
#endif

// False if the MuJoCo in this process is not of the version that the plugin was built for. The
// plugin has then said so on standard error, and has registered nothing.
JCBSIM_API bool jcbsim_mujoco_fits(void);

//---------------------------------- Device types --------------------------------------------------

typedef enum {
  JCBSIM_NUMBER,   // a double
  JCBSIM_VECTOR,   // three doubles
  JCBSIM_INTEGER,  // an int, decimal or 0x hexadecimal
  JCBSIM_CHOICE,   // an int: the position of one of the words in `unit`
  JCBSIM_TEXT,     // a char array, up to `max` bytes long
} JcbsimAttributeType;

// One <config> key. Parsing, validation, `jcbsim help` and the manual all read this.
typedef struct {
  const char* name;
  JcbsimAttributeType type;
  size_t offset;     // in the device
  const char* unit;  // alternatives are joined by " or "
  double min, max;
  double fallback;   // when left out; it may lie outside the range, and NAN means required
  const char* help;  // NULL where the name says it all
} JcbsimAttribute;

// One value that a device shows: in its sensordata, and as the signal DEVICE/NAME.
typedef struct {
  const char* name;
  const char* unit;         // NULL for a count or a flag
  const char* linear_unit;  // on a slide joint or a tendon, if it differs
} JcbsimChannel;

typedef struct {
  const char* name;  // of the MuJoCo plugin
  const JcbsimAttribute* attributes;
  int attribute_count;
  const JcbsimChannel* channels;
  int channel_count;
} JcbsimType;

// NULL past the last.
JCBSIM_API const JcbsimType* jcbsim_type(int index);

enum {
  JCBSIM_IS_BUS = 1,
  JCBSIM_ANY_ADDRESS = 2,  // a bus whose frames may carry an address that no device has
  JCBSIM_WEIGHS = 4,       // it feels the load of the body of its site, and of all that carries
  JCBSIM_READS_CTRL = 8,   // of the actuator that its sensor element names
  JCBSIM_IS_LINE = 16,
};

// The type of a plugin instance, or NULL if it is another plugin's. The name at the instance's slot
// does not tell: most instances of a compiled model are at a slot that costs less in a step.
JCBSIM_API const JcbsimType* jcbsim_instance_type(const mjModel* m, int instance);

// Those of the type of that name, or 0.
JCBSIM_API unsigned jcbsim_traits(const char* type);

// A file of users' device types, found like firmware. See docs/devices.md.
typedef struct {
  const char* name;  // NAME.device
  const char* path;
  uint64_t hash;
  const char* problem;  // why it or one of its types was refused, or NULL
} JcbsimLibrary;

// NULL past the last, and for a type that came from none.
JCBSIM_API const JcbsimLibrary* jcbsim_library(int index);
JCBSIM_API const JcbsimLibrary* jcbsim_library_of(const JcbsimType* type);

//---------------------------------- Options -------------------------------------------------------

// A value that stands in for one <config> of a plugin instance.
typedef struct {
  const char* instance;
  const char* attribute;
  const char* value;
} JcbsimOverride;

typedef struct {
  const char* const* firmware_dirs;  // searched before JCBSIM_FIRMWARE_PATH
  int firmware_dir_count;
  const JcbsimOverride* overrides;
  int override_count;
} JcbsimOptions;

// Applies to the models and data that this thread makes from now on. The plugin keeps the pointer;
// NULL clears it. The device libraries in the folders are loaded at once.
JCBSIM_API void jcbsim_set_options(const JcbsimOptions* options);

// A host that applies a fitted.xml's values to MuJoCo's own elements adds a <numeric> of this name.
// Without it, a model is refused where they differ.
#define JCBSIM_FITTED_MARK "jcbsim_applies_fitted"

// Where that <numeric> has this size, this makes every further mjData of `m` run what `d` runs,
// also on a thread without options. Once no mjData runs that any more, a new one is refused.
enum { JCBSIM_MARK_SIZE = 2 };
JCBSIM_API void jcbsim_keep_options(mjModel* m, const mjData* d);

// Seeds all noise. Call it after a reset, which restores the model's seed.
JCBSIM_API void jcbsim_set_seed(const mjModel* m, mjData* d, uint64_t seed);
JCBSIM_API uint64_t jcbsim_seed(const mjModel* m, mjData* d);

#define JCBSIM_WARM_START "jcbsim_warm_start"
enum { JCBSIM_LONGEST_WARM_START = 100 };  // s

// Boots the electronics for that long before time 0, while the links are held. Call it after a
// reset, once qpos, qvel and ctrl are set; it leaves those and the time as they are, and ends with
// mj_forward. For 0 seconds it takes the model's <numeric> of the name above, as the first
// step would. False, with nothing done, if that is missing too or the boards have already run.
JCBSIM_API bool jcbsim_warm_start(const mjModel* m, mjData* d, double seconds);

// The seconds that the model asks for, or 0.
JCBSIM_API double jcbsim_warm_start_of(const mjModel* m);

//---------------------------------- Devices -------------------------------------------------------

// Strings stay valid for the life of the process, pointers into the state for that of the mjData.

typedef struct {
  const char* name;
  const JcbsimType* type;
  int element;             // id of its actuator (drives) or sensor (all others)
  bool linear;             // works in metres and newtons
  int address;             // as a slave on a bus, or -1
  const char* bus;         // a chip's, or NULL
  const double* channels;  // type->channel_count values
} JcbsimDevice;

JCBSIM_API int jcbsim_device_count(const mjModel* m, mjData* d);
JCBSIM_API JcbsimDevice jcbsim_device(const mjModel* m, mjData* d, int device);

// Where a device's state is in mjData.plugin_state, in numbers. It has a part whose size its type
// fixes, and then one whose size its attributes or its firmware decide. Within one version each
// part only grows at its end, and zero is a valid start for what is new.
typedef struct {
  int version;
  int start, fixed, variable;
} JcbsimState;

// In place of a device: the seed, the time and the faults.
enum { JCBSIM_SHARED = -1 };

JCBSIM_API JcbsimState jcbsim_state(const mjModel* m, mjData* d, int device);

// The value in use of a number or an integer, or the index of a choice. NAN if there is no such.
JCBSIM_API double jcbsim_number(const mjModel* m, mjData* d, int device, const char* attribute);

// What a device lacks for an attribute to have any effect, or NULL.
JCBSIM_API const char* jcbsim_lack(const mjModel* m, mjData* d, int device, const char* attribute);

// Inertias are at the joint, with the model in qpos0.
typedef struct {
  bool takes_volts, three_phase;
  double gear_ratio;
  double reflected_inertia;
  double link_inertia;      // including the armature
  double resonance_hz;      // this and the next are 0 for a rigid gear
  double antiresonance_hz;  // the link ringing against a held rotor
  double stability_margin;  // inertia over the least that this timestep needs; above 1 is stable
  const char* board;        // NULL if ctrl drives it
  const char* supply;       // NULL if it has none

  // Where a host can break into any loop: what the board or ctrl asked for in the last step, and
  // what the drive adds to that from now on. Amps, volts (along q), or a board's signed duty.
  const double* commanded;
  double* injected;
} JcbsimDrive;

// False if the device is no drive.
JCBSIM_API bool jcbsim_drive(JcbsimDrive* drive, const mjModel* m, mjData* d, int device);

// What a host imposes on a supply or a drive, from now on. It is part of the state.
typedef struct {
  double voltage;  // in place of a supply's `voltage`, or of a drive's `supply_voltage`
  bool enabled;    // a supply's switch; a drive that is not has open switches and a closed brake
  bool sets_voltage, sets_enabled;
} JcbsimPower;

// NULL if the device is neither.
JCBSIM_API JcbsimPower* jcbsim_power(const mjModel* m, mjData* d, int device);

typedef struct {
  const char* firmware;  // its name, with ".elf" for a target binary
  const char* path;
  uint64_t hash;     // of what it loads and runs, and not of its debug information
  const void* file;  // the image as it was loaded, for its debug information
  size_t file_size;
  const void* ram;
  size_t ram_size;
  uint64_t ram_address;  // where RAM starts in the image's address space
  size_t notes_size;     // of what the plugin notes about that RAM, at the end of the state
  int pin_count, gauge_count;
  bool has_console;  // it takes lines
  bool prints;       // through its console, or with printf
  bool up;           // it has booted, and is neither off nor held in reset
} JcbsimBoard;

// False if the device is no board.
JCBSIM_API bool jcbsim_board(JcbsimBoard* board, const mjModel* m, mjData* d, int device);

// For comparing states. In a copy of plugin_state, clears what may differ between equal runs: the
// firmware's stacks, whose frames have gaps, and the plugin's notes. The copy can no longer run.
JCBSIM_API void jcbsim_blank_state(mjtNum* plugin_state, const mjModel* m, mjData* d);

// A host that has written a board's RAM in the state, other than by setting a whole state, says so.
JCBSIM_API void jcbsim_ram_written(const mjModel* m, mjData* d, int board, size_t offset,
                                   size_t size);

// A figure that the plugin keeps about a board, such as the use of its heap.
typedef struct {
  const char *name, *unit;  // the unit may be NULL
  const double* value;
  bool unlisted;  // it is unlikely ever to change, so only its own name should find it
} JcbsimGauge;

JCBSIM_API JcbsimGauge jcbsim_gauge(const mjModel* m, mjData* d, int board, int gauge);

// True, with the reason, if what a running binary has done so far casts doubt on its pin map.
JCBSIM_API bool jcbsim_doubts_wiring(char* text, size_t size, const mjModel* m, mjData* d,
                                     int board);

// Copies a board's non-volatile memory, unless `bytes` is NULL, and returns its size; 0 if it has
// none.
JCBSIM_API size_t jcbsim_storage(void* bytes, const mjModel* m, mjData* d, int board);

// Gives it such bytes, until the next mj_resetData. False, with the reason, if they do not fit.
JCBSIM_API bool jcbsim_storage_load(const mjModel* m, mjData* d, int board, const void* bytes,
                                    size_t size, char* error, size_t error_size);

// One peripheral of a board.
typedef struct {
  const char* name;
  const char* kind;
  double rate_hz;    // timers only
  const char* wire;  // what is plugged in, or NULL
  bool missing;      // nothing is, and the firmware expects something
} JcbsimPin;

JCBSIM_API JcbsimPin jcbsim_pin(const mjModel* m, mjData* d, int board, int pin);

//---------------------------------- Faults --------------------------------------------------------

enum { JCBSIM_MAX_FAULTS = 32 };

typedef enum {
  JCBSIM_LASTS,      // for its duration
  JCBSIM_ON_FRAMES,  // likewise, and takes some of a bus's frames
  JCBSIM_ONCE,
  JCBSIM_AT_START,  // only before the first step
} JcbsimFaultTiming;

// A name has several rows where its value differs from device to device. See docs/faults.md.
typedef struct {
  const char* name;
  const char* devices;  // types without "jcbsim.", between spaces
  JcbsimFaultTiming timing;
  const char* unit;  // of its value; "/s" follows the unit of the sensor; NULL if it has none
  double min, max;
  double fallback;   // NAN means required
  const char* help;  // what it does; may be NULL
} JcbsimFaultType;

// NULL past the last.
JCBSIM_API const JcbsimFaultType* jcbsim_fault_type(int index);
JCBSIM_API bool jcbsim_fault_fits(int type, const JcbsimType* device);

// Left at zero, the fields after `value` mean: for ever, and every frame.
typedef struct {
  int type, device;
  double value;
  int64_t duration_ns;
  double spared;   // the share of frames that it lets through
  uint32_t count;  // the most frames that it takes
  bool has_address;
  uint32_t address;  // of the only slave, or CAN identifier, whose frames it takes
} JcbsimFault;

// Starts a fault now, in place of any other in its slot. It is part of the state, so it rewinds.
// False if the slot, the device, the value or the time does not suit it.
JCBSIM_API bool jcbsim_inject(const mjModel* m, mjData* d, int slot, const JcbsimFault* fault);

// How often the fault in a slot has made a difference, in frames or steps.
JCBSIM_API int64_t jcbsim_fault_hits(const mjModel* m, mjData* d, int slot);

//---------------------------------- Crashes -------------------------------------------------------

// Firmware that crashes or hangs raises mju_error, with its board, tick and place, from this step
// and every later one. The process stays sound, and an earlier state runs again.

// A step in which firmware uses what a part lacks raises mju_error too, with this in its text.
#define JCBSIM_NOT_SIMULATED "which jcbsim does not simulate"

// Writes the source lines of an address in an image's file, each after a newline; or "".
typedef void (*JcbsimLocator)(char* text, size_t size, const void* file, size_t file_size,
                              uint64_t address);

// For the whole process. Without a locator the place is given as a command for addr2line.
JCBSIM_API void jcbsim_set_locator(JcbsimLocator locator);

//---------------------------------- Consoles ------------------------------------------------------

// Types lines, separated by newlines or semicolons, which the board gets in the next step. Returns
// how many lines it has been sent since reset, or -1 if it has no console or its queue is full.
JCBSIM_API int jcbsim_console_send(const mjModel* m, mjData* d, int board, const char* text);

// Copies the output after byte `*cursor` (start at 0), moves the cursor and returns the length.
// A host that reads until it gets 0, after every step, gets all of it; the state keeps the last
// 1024 bytes. If text was lost, the cursor moves by more than the length.
JCBSIM_API size_t jcbsim_console_read(char* text, size_t size, uint64_t* cursor, const mjModel* m,
                                      mjData* d, int board);

// How many of the lines that it was sent the board has been given.
JCBSIM_API int jcbsim_console_taken(const mjModel* m, mjData* d, int board);

// The number, from 1, of the first line that the board refused, with the line and the reason; or 0.
JCBSIM_API int jcbsim_console_refusal(const char** reason, const mjModel* m, mjData* d, int board);

#endif  // JCBSIM_PLUGIN_JCBSIM_H_
