// What differs between the variants: sensors, control law and output. Each links one loop_*.c.
#ifndef JCBSIM_JCB_LOOP_H_
#define JCBSIM_JCB_LOOP_H_

#include "jcb/fixed.h"
#include "jcb/jcb.h"
#include "jcb/monitor.h"
#include "jcb/parameters.h"

// What the supervisor asks of one joint.
typedef struct {
  Q24 position;
  Q16 speed;        // servo only
  Q16 torque;       // feedforward
  uint16_t kp, kd;  // servo only, in half precision
  uint8_t ks, damping;
} Command;

// What the board knows of one joint.
typedef struct {
  Q24 position;  // by the potentiometer, or the servo's joint encoder
  Q24 encoder;   // by the motor's encoder, once calibrated
  Q16 speed;
  Q16 torque;
} Measured;

// Every array has JCB_AXES elements.

// Back to power-up.
void loop_init(void);

// Derives scales and filters. False while a scale that the loop needs is still 0.
bool loop_configure(const JcbConfig* config);

// Reads the sensors. Runs every tick, so that no encoder count is lost.
void loop_sense(Measured* measured, const JcbConfig* config);

// Sets the encoders' offsets from the absolute sensors.
void loop_calibrate(Measured* measured, const JcbConfig* config);

// Clears the controller's memory, and makes the present position its target.
void loop_start(const Measured* measured);

// Notes that a frame has just set `command`.
void loop_command(const Command* command, const JcbConfig* config);

// One tick of control. Returns a fault, or JCB_FAULT_NONE.
uint8_t loop_run(uint8_t mode, const Command* command, const Measured* measured,
                 const JcbConfig* config);

// The safe state: PWM 0 with the motor shorted, or no current and the brake on.
void loop_stop(void);

// One motor, as loop_run has left it.
Health loop_health(uint8_t axis, const Measured* measured, const JcbConfig* config);

#endif  // JCBSIM_JCB_LOOP_H_
