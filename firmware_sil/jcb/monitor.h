// Finds a sensor that has failed and a joint that has jammed.
#ifndef JCBSIM_JCB_MONITOR_H_
#define JCBSIM_JCB_MONITOR_H_

#include "jcb/fixed.h"
#include "jcb/parameters.h"

// One motor after a tick of control. Positions are radians, or metres of a screw.
typedef struct {
  Q24 encoder;   // by the motor's encoder
  Q24 absolute;  // by the potentiometers, or the servo's joint encoder
  Q16 lever;     // those units in a radian of the joint
  bool saturated;
} Health;

// All zero at the start of control.
typedef struct {
  uint16_t apart_ticks, stalled_ticks;
  Q24 stalled_at;
} Monitor;

// Call it every tick of control. Returns a fault, or JCB_FAULT_NONE.
uint8_t monitor_check(Monitor* monitor, const Health* health, const JcbConfig* config);

#endif  // JCBSIM_JCB_MONITOR_H_
