// How to write a device type: a drive, a sensor, a chip, a bus or a board. See docs/devices.md.
//
// A device's description is constant and shared between threads. All that changes is in its state,
// which is part of mjData, so it is copied, saved and rewound with the rest.
#ifndef JCBSIM_PLUGIN_DEVICE_H_
#define JCBSIM_PLUGIN_DEVICE_H_

#include <math.h>

#include "hal/abi.h"
#include "jcbsim.h"

// Of the structs and functions for devices. A library that was built for another is refused.
#define JCBSIM_DEVICE_VERSION 2

#define JCBSIM_REQUIRED NAN  // as the fallback of an attribute or a fault's value
#define JCBSIM_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { JCBSIM_MAX_NAME = 96, JCBSIM_MAX_LINES = 4 };

typedef struct JcbsimDeviceType JcbsimDeviceType;
typedef struct JcbsimSystem JcbsimSystem;  // all the devices of one model
typedef struct JcbsimError JcbsimError;
typedef struct JcbsimNodeType JcbsimNodeType;  // in node.h

// The first member of every device's description. Descriptions are compared byte for byte, so they
// refer to each other by index, and hold pointers only to what lives as long as the process.
typedef struct JcbsimPart {
  char name[JCBSIM_MAX_NAME];  // of its actuator or sensor element
  int output;                  // where a sensor element has its sensordata
  double cutoff;               // and its limit, or 0
  const JcbsimDeviceType* type;
  int index;     // in the system
  int instance;  // of the plugin, which holds its attributes
  int element;   // actuator or sensor id
  int state;     // where its state starts in plugin_state; the channels come first

  // The type's hooks may set the rest.
  int address;             // on a bus, or -1
  int bus;                 // a chip's, or -1
  bool linear;             // works in metres and newtons
  bool follows;            // none of its events can cause or change another device's
  bool watches_lines;      // it gets `alert` when a digital line changes
  const JcbsimType* info;  // what hosts see, if it has other channels than its type
  uint64_t identity;       // of the code that gives its state a meaning, such as firmware; or 0
  int line_count, lines[JCBSIM_MAX_LINES];  // see jcbsim_plug_line
} JcbsimPart;

// What a device may see and change while the simulation moves from `start_ns` to `end_ns`.
typedef struct {
  const JcbsimSystem* system;
  const mjModel* m;
  mjData* d;
  int64_t start_ns, end_ns;
  uint64_t key;     // of all noise
  bool has_faults;  // any has been injected since reset. Most runs have none, and skip the search.
  bool tapped;      // the host watches the calls of firmware
  JcbsimError* refusal;  // see jcbsim_not_simulated
} JcbsimStep;

//---------------------------------- Pins ----------------------------------------------------------

// How a connector shares a pin with those before it in the table.
typedef enum {
  JCBSIM_AND,   // it does not: it takes the board's first free pin of its kind, if there is one
  JCBSIM_OR,    // it is an alternative, and the first free pin that suits either is taken
  JCBSIM_ELSE,  // it is tried only if they have found no pin
} JcbsimJoin;

// One kind of peripheral that a device plugs into when a board's tuple lists it. At least one of a
// type's connectors must find a pin. `registers` is the kind's struct in hal/abi.h.
typedef struct {
  uint16_t kind;  // HAL_ENCODER, HAL_ADC, ...; 0 ends the table
  JcbsimJoin join;

  // Accepts or refuses the board's pin, of which `pin` is the number.
  bool (*connect)(JcbsimPart* device, const JcbsimPart* board, int pin, JcbsimSystem* system,
                  JcbsimError* error);

  // Before and after firmware runs, at a time within the step. Time never goes back.
  void (*read)(void* registers, const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns);
  void (*write)(const JcbsimPart* device, const JcbsimStep* step, const void* registers,
                int64_t time_ns);

  // The board is reset or loses power, and its pins float.
  void (*release)(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns);
} JcbsimConnector;

//---------------------------------- Digital lines -------------------------------------------------

typedef enum {
  JCBSIM_LISTENS,     // with the hook `line_changed`
  JCBSIM_DRIVES,      // alone
  JCBSIM_OPEN_DRAIN,  // it can pull the line low, and so can others
} JcbsimLineRole;

// For `plug`: makes a jcbsim.gpio the next of the device's lines, of which it has at `most`.
JCBSIM_API bool jcbsim_plug_line(JcbsimPart* device, JcbsimPart* other, JcbsimLineRole role,
                                 int most, JcbsimSystem* system, JcbsimError* error);

// `line` counts the device's own from 0. To set one that is not plugged in does nothing.
JCBSIM_API void jcbsim_line_set(const JcbsimPart* device, int line, const JcbsimStep* step,
                                bool level, int64_t time_ns);
JCBSIM_API bool jcbsim_line_level(const JcbsimPart* device, int line, const JcbsimStep* step);

//---------------------------------- Faults --------------------------------------------------------

// States store these numbers. A type numbers its own kinds from JCBSIM_FAULT_OWN.
enum {
  JCBSIM_FAULT_CORRUPT = 1,
  JCBSIM_FAULT_DROP,
  JCBSIM_FAULT_NACK,
  JCBSIM_FAULT_STUCK,
  JCBSIM_FAULT_FREEZE,
  JCBSIM_FAULT_SLIP,
  JCBSIM_FAULT_OPEN,
  JCBSIM_FAULT_DRIFT,
  JCBSIM_FAULT_BROWNOUT,
  JCBSIM_FAULT_RESET,
  JCBSIM_FAULT_HANG,
  JCBSIM_FAULT_JAM,
  JCBSIM_FAULT_WRAP,
  JCBSIM_FAULT_MAGNET_LOST,
  JCBSIM_FAULT_OWN = 256,
};

// A fault that a type takes. The fields after `kind` are those of JcbsimFaultType.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): they are in the order of a table's row.
typedef struct {
  int kind;  // 0 ends the table
  const char* name;
  JcbsimFaultTiming timing;
  const char* unit;
  double min, max, fallback;
  const char* help;  // of the types that take one fault, one needs to give it
} JcbsimFaultKind;

#define JCBSIM_NO_VALUE NULL, 0, 0, 0

// A fault that a host has injected.
typedef struct {
  int kind, device;
  int64_t start_ns, end_ns;
  double value, rate;
  int64_t address, most_hits;
  int64_t hits;  // how often it has made a difference, which its device counts. None is an error.
} JcbsimActiveFault;

// The fault of this kind that is on the device at that time, or NULL. Of several, the last to
// start.
JCBSIM_API JcbsimActiveFault* jcbsim_fault_find(const JcbsimPart* device, const JcbsimStep* step,
                                                int kind, int64_t time_ns);

// The same for the whole of a step, and it counts as a hit.
JCBSIM_API const JcbsimActiveFault* jcbsim_fault_hit(const JcbsimPart* device,
                                                     const JcbsimStep* step, int kind);

// A fault that happens once: it is found until its device has counted a hit.
JCBSIM_API JcbsimActiveFault* jcbsim_fault_pending(const JcbsimPart* device, const JcbsimStep* step,
                                                   int kind);

//---------------------------------- Types ---------------------------------------------------------

// The order in which devices advance. Within a phase they go by name. A drive is an <actuator>
// element, and all others are <sensor> elements.
typedef enum {
  JCBSIM_PHASE_DRIVE = 1,
  JCBSIM_PHASE_SUPPLY,
  JCBSIM_PHASE_SENSOR,
  JCBSIM_PHASE_BUS,
  JCBSIM_PHASE_BOARD,
  JCBSIM_PHASE_COUNT,
} JcbsimPhase;

// A type leaves out what it has no use for. Its state starts with a double for each channel.
struct JcbsimDeviceType {
  JcbsimType info;
  JcbsimPhase phase;
  size_t size;        // of the struct that starts with JcbsimPart
  size_t state_size;  // in bytes
  int state_version;  // for snapshots; the same while the state only grows at its end, from zero
  bool needs_acceleration;  // it reads MuJoCo's cacc or cfrc_int
  unsigned traits;          // of those in jcbsim.h
  const JcbsimFaultKind* faults;
  const JcbsimConnector* connectors;

  // Checks the attributes and resolves what the state's size depends on. Of the model, only the
  // attributes are valid yet. Returns the bytes to add to state_size in `extra`.
  bool (*prepare)(JcbsimPart* device, size_t* extra, JcbsimError* error);

  // Finishes the description against the compiled model. Other devices have only their attributes.
  bool (*configure)(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, JcbsimError* error);

  // Takes one element of the device's tuple. Every device is configured by then.
  bool (*plug)(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, JcbsimError* error);

  // Checks the finished wiring.
  bool (*verify)(const JcbsimPart* device, const JcbsimSystem* system, JcbsimError* error);

  // What it lacks for an attribute to have any effect, or NULL. To set that one is then an error.
  const char* (*lack)(const JcbsimPart* device, const char* attribute);

  // Sets what is not zero at power-up.
  void (*reset)(const JcbsimPart* device, void* state);

  // Moves to the end of the step, before any of its events.
  void (*advance)(const JcbsimPart* device, const JcbsimStep* step);

  // Events within a step: where in the state the int64_t time of the next is, or INT64_MAX, and
  // what handles it. An event may only cause later ones.
  size_t due_offset;
  void (*run)(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns);

  // For a device that `follows`: runs its events before `horizon_ns` in one go.
  void (*run_ahead)(const JcbsimPart* device, const JcbsimStep* step, int64_t horizon_ns);

  // A fault has been injected, between two steps; or it is to look at its lines at that time.
  void (*alert)(void* state, int64_t time_ns);

  // A line to which it listens has a new level.
  void (*line_changed)(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns);

  // Runs with MuJoCo's passive forces, and changes no state.
  void (*passive)(const JcbsimPart* device, const JcbsimStep* step);

  // Whether MuJoCo must not put a kinematic tree to sleep, since the device moves or feels it.
  bool (*keeps_awake)(const JcbsimPart* device, const mjModel* m, int tree);

  // Once for all devices of the type, later phases first: to set actuator forces, before any
  // `passive`, before the step's first event, and after its last. The first two change no state.
  void (*all_forces)(const JcbsimStep* step);
  void (*all_passive)(const JcbsimStep* step);
  void (*all_begin)(const JcbsimStep* step);
  void (*all_finish)(const JcbsimStep* step);

  // Once for all devices of the type: adds to a viewer's scene.
  void (*all_draw)(mjvScene* scene, const JcbsimStep* step, const mjvOption* option);

  const JcbsimNodeType* node;      // of a chip: how it answers on its bus
  const struct JcbsimBusOps* bus;  // of a bus: see buses/bus.h in the source
};

// JcbsimDeviceType.info, for the MuJoCo plugin jcbsim.NAME.
#define JCBSIM_TYPE(name, attributes, channels) \
  {"jcbsim." name, attributes, JCBSIM_COUNT(attributes), channels, JCBSIM_COUNT(channels)}

// Makes a type known for the life of the process; call it from one thread at a time. Give it
// JCBSIM_DEVICE_VERSION and mjVERSION_HEADER. False, with the reason on standard error, if the type
// is refused.
JCBSIM_API bool jcbsim_register_device(const JcbsimDeviceType* type, int version, int mujoco);

// Registers a type when its library is loaded. In C++ that is after the type's own initialiser.
#ifdef __cplusplus
#define JCBSIM_REGISTER(type)                                   \
  [[maybe_unused]] static const bool jcbsim_registered_##type = \
      jcbsim_register_device(&(type), JCBSIM_DEVICE_VERSION, mjVERSION_HEADER);
#else
#define JCBSIM_REGISTER(type)                                                  \
  __attribute__((constructor(200))) static void jcbsim_register_##type(void) { \
    jcbsim_register_device(&(type), JCBSIM_DEVICE_VERSION, mjVERSION_HEADER);  \
  }
#endif

//---------------------------------- For hooks -----------------------------------------------------

static inline void* jcbsim_state_of(const JcbsimPart* device, const JcbsimStep* step) {
  return step->d->plugin_state + device->state;
}

// The type's name without "jcbsim.".
static inline const char* jcbsim_kind(const JcbsimPart* device) {
  return device->type->info.name + sizeof "jcbsim";
}

// Whether that is `kind`.
JCBSIM_API bool jcbsim_is(const JcbsimPart* device, const char* kind);

// The device of an index.
JCBSIM_API const JcbsimPart* jcbsim_part(const JcbsimSystem* system, int index);

// Refuses the model, for `return jcbsim_fail(...)`. Say what is wrong and the way out; the
// device's name is put in front.
JCBSIM_API bool jcbsim_fail(JcbsimError* error, const char* format, ...)
    __attribute__((format(printf, 2, 3)));

// Ends the run with this step, as bad input, since it needs something that the device lacks. Say
// what, as in "register 0x1F".
JCBSIM_API void jcbsim_not_simulated(const JcbsimPart* device, const JcbsimStep* step,
                                     const char* format, ...) __attribute__((format(printf, 3, 4)));

// Nearly normal, with mean 0 and variance 1. It depends on nothing but the seed, the device's name,
// the number of one of its sources of noise, and the time.
JCBSIM_API double jcbsim_noise(const JcbsimPart* device, const JcbsimStep* step, int source,
                               int64_t time_ns);

#endif  // JCBSIM_PLUGIN_DEVICE_H_
