// A supervisor's end of the exchange with one JCB: upload and verify, locate, then command.
//
// The caller owns the bus. It sends what link_request() gives and passes back what came, if
// anything. A fieldbus reply answers the frame before, so each step simply repeats until it shows.
#ifndef JCBSIM_CONTROLLERS_COMMON_LINK_H_
#define JCBSIM_CONTROLLERS_COMMON_LINK_H_

#include "jcb/parameters.h"

typedef enum {
  LINK_CLEARING,   // idle frames, which clear an old fault
  LINK_UPLOADING,  // parameters, each until its echo matches
  LINK_LOCATING,   // status frames, until the position is known
  LINK_READY,      // status frames, or commands while `enabled`
  LINK_FAILED,     // idle frames
} LinkState;

// Faults of the link itself, beside the board's JCB_FAULT_*.
enum { LINK_FAULT_SILENT = 100, LINK_FAULT_ECHO = 101, LINK_FAULT_NAMEPLATE = 102 };

// As both position limits, with either sign, this means that there are none.
#define LINK_NO_LIMIT 97.65625

// SI units.
typedef struct {
  double position, speed, torque;
} LinkMotion;

typedef struct {
  JcbConfig config;
  LinkMotion command;   // only a servo takes the speed; the torque is a feedforward
  LinkMotion measured;  // an endless joint's position does not wrap here
  double kp, kd;        // for JCB_MODE_IMPEDANCE; not negative
  double encoder;       // a position board reports this in place of a torque
  uint8_t ks, damping;
  int16_t sent_ks, sent_damping;
} LinkAxis;

typedef struct {
  uint8_t variant, address;
  bool brushless;  // a parameter of jcb_foc has been set, so a restart sends those too
  bool enabled;
  uint8_t servo_mode;  // JCB_MODE_SPEED, _TORQUE or _IMPEDANCE, or 0 for position control
  LinkState state;
  uint8_t fault;
  uint8_t sent_mode;
  uint16_t misses;   // exchanges in a row without the reply that was due
  uint32_t frames;   // commands sent
  uint64_t pending;  // a bit for each parameter that is not verified yet
  LinkAxis axis[JCB_MAX_AXES];
} Link;

// A parameter in SI units. Lists end with a NULL name.
typedef struct {
  const char* name;
  double value;
} Setting;

// A rigid joint with the firmware's initial parameters, about to upload them all.
void link_init(Link* link, uint8_t variant, uint8_t address);

// Disables the joint, and clears and uploads everything again.
void link_restart(Link* link);

// The position in the parameter table, or -1.
int link_find_parameter(const char* name);

// False if the board has no such parameter, or its word cannot hold the value.
bool link_accepts(const Link* link, int parameter, double value);

// Has the value uploaded, during which the board's output is off. Ignores what it does not accept.
void link_set(Link* link, int axis, int parameter, double value);

// Sets on one axis those of the settings that the variant has.
void link_apply(Link* link, int axis, const Setting* settings);

// Writes the next frame, of JCB_FRAME_SIZE(link->variant) bytes.
void link_request(Link* link, uint8_t* bytes);

// Takes the reply, or NULL if none came. True if it was the one that was due.
bool link_reply(Link* link, const uint8_t* bytes);

// In words, for the console.
const char* link_fault_text(const Link* link);

#endif  // JCBSIM_CONTROLLERS_COMMON_LINK_H_
