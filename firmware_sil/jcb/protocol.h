// The frames between a supervisor and a JCB. Both sides compile this; docs/jcb.md describes it.
#ifndef JCBSIM_JCB_PROTOCOL_H_
#define JCBSIM_JCB_PROTOCOL_H_

#include <stdbool.h>
#include <stdint.h>

// The variants are bits, so that a parameter can name several.
#define JCB_POSITION 1
#define JCB_TORQUE 2
#define JCB_DUAL 4
#define JCB_SERVO 8
#define JCB_FOC 16  // no variant of its own: a servo that drives the motor's phases itself

#define JCB_FRAME_SIZE(variant) ((variant) == JCB_SERVO ? 15 : (variant) == JCB_DUAL ? 9 : 5)
#define JCB_AXIS_COUNT(variant) ((variant) == JCB_DUAL ? 2 : 1)

enum { JCB_MAX_FRAME = 15, JCB_MAX_AXES = 2 };

// Modes 1 to 62 set the parameter of that number.
enum {
  JCB_MODE_IDLE = 0,        // PWM 0, and clears a fault
  JCB_MODE_STATUS = 63,     // changes nothing; also the reply to a frame that is refused
  JCB_MODE_POSITION = 64,   // the byte is a feedforward torque
  JCB_MODE_STIFFNESS = 65,  // the byte is Ks
  JCB_MODE_DAMPING = 66,    // the byte is the damping
  JCB_MODE_SPEED = 67,      // servo only
  JCB_MODE_TORQUE = 68,     // servo only
  JCB_MODE_IMPEDANCE = 69,  // servo only: see below
};

// An impedance frame has five values in a servo's three words. The first word is the position. The
// second has the speed in its low half and kd in its high half, and the third the torque and kp.
// These four are IEEE 754 half-precision numbers without infinities, in SI units, so that one frame
// suits a finger and a hip alike. A gain has no sign, and takes that bit as a sixth of its
// exponent.

enum { JCB_RIGID = 255 };

enum {
  JCB_FAULT_NONE = 0,
  JCB_FAULT_UNCONFIGURED = 1,  // told to run before it has its scales, as after a reset
  JCB_FAULT_TIMEOUT = 2,       // no command for too long
  JCB_FAULT_MODE = 3,          // an active mode that this variant lacks
  JCB_FAULT_LIMIT = 4,         // past a position or speed limit in torque mode
  JCB_FAULT_SENSOR = 5,        // the motor's encoder and the joint's sensor disagree
  JCB_FAULT_STALL = 6,         // full output, and no motion
  JCB_FAULT_OVER_CURRENT = 7,
  JCB_FAULT_OVERLOAD = 8,   // I²t
  JCB_FAULT_ALIGNMENT = 9,  // the rotor did not follow the field
};

// Fraction bits of the 16- and 8-bit words. A servo's words are the firmware's own Q24 and Q16.
enum { JCB_POSITION_BITS = 13, JCB_TORQUE_BITS = 10, JCB_FEEDFORWARD_BITS = 5 };

// In place of the first word of an active reply: the loop is not running, and the second says why.
#define JCB_NOT_RUNNING INT16_MIN

// One joint's share of a frame. On I2C there is only word[0], which arrives as 0 to 65535.
typedef struct {
  int32_t word[3];
  uint8_t byte;
} JcbSlot;

// Every request, and every reply but an I2C board's active one.
typedef struct {
  uint8_t mode;
  JcbSlot slot[JCB_MAX_AXES];
} JcbFrame;

// An I2C board's active reply: for each joint the potentiometer, then the encoder or the torque.
typedef struct {
  int16_t word[JCB_MAX_AXES][2];
} JcbReport;

// Each reads or writes JCB_FRAME_SIZE(variant) bytes. Unpacking fails on a wrong checksum.
void jcb_pack_frame(uint8_t* bytes, const JcbFrame* frame, uint8_t variant);
bool jcb_unpack_frame(JcbFrame* frame, const uint8_t* bytes, uint8_t variant);
void jcb_pack_report(uint8_t* bytes, const JcbReport* report, uint8_t variant);
bool jcb_unpack_report(JcbReport* report, const uint8_t* bytes, uint8_t variant);

// The low 16 bits of a word, as a signed number.
static inline int16_t jcb_signed(int32_t word) {
  return (int16_t)((word & INT32_C(0x7FFF)) - (word & INT32_C(0x8000)));
}

#endif  // JCBSIM_JCB_PROTOCOL_H_
