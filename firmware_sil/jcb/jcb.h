// The joint control board's firmware, as its port calls it. Compile with JCB_VARIANT defined as
// JCB_POSITION, JCB_TORQUE, JCB_DUAL or JCB_SERVO; for a servo with an inverter, also with
// JCB_BRUSHLESS defined as 1.
//
// These functions must not interrupt each other: give the timers and the bus the same priority.
#ifndef JCBSIM_JCB_JCB_H_
#define JCBSIM_JCB_JCB_H_

#include "jcb/protocol.h"

#ifndef JCB_BRUSHLESS
#define JCB_BRUSHLESS 0
#endif

#define JCB_BUILD (JCB_VARIANT | (JCB_BRUSHLESS ? JCB_FOC : 0))
#define JCB_AXES ((uint8_t)JCB_AXIS_COUNT(JCB_VARIANT))
#define JCB_FRAME JCB_FRAME_SIZE(JCB_VARIANT)
#define JCB_RATE_HZ (JCB_VARIANT == JCB_DUAL ? INT32_C(1000) : INT32_C(2000))
#define JCB_PERIOD_US (INT32_C(1000000) / JCB_RATE_HZ)
#define JCB_PWM_HZ INT32_C(20000)

void jcb_init(void);

// Call at JCB_RATE_HZ.
void jcb_tick(void);

// Brushless only: call at JCB_PWM_HZ, when the phase currents have been sampled.
void jcb_pwm_period(void);

// Takes a frame from the bus. One of the wrong length or checksum is counted and dropped.
void jcb_receive(const uint8_t* bytes, uint16_t length);

// Writes the JCB_FRAME bytes that answer the last good frame, with the latest measurements.
void jcb_reply(uint8_t* bytes);

#endif  // JCBSIM_JCB_JCB_H_
