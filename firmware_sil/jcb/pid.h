// The position loop of the I2C variants: P and D act on the encoder, I on the potentiometer.
#ifndef JCBSIM_JCB_PID_H_
#define JCBSIM_JCB_PID_H_

#include "jcb/fixed.h"
#include "jcb/parameters.h"

// Duty for each radian or metre of error; times a second for D, over a second for I.
typedef struct {
  Q16 p, d, i;
} PidGains;

// The terms are kept so that they can be logged.
typedef struct {
  PidGains gains;
  Q24 request;
  Q16 proportional, derivative;
  Q24 integral;
  Q16 duty;
} Pid;

// P = Ks·Kpp + Ks·Kpf·|torque| and I = Ki·Ks, each up to its cap; D = Kpd·P.
PidGains pid_single_gains(const JcbConfig* config, uint8_t ks, Q16 torque);

// P = mKpp + Ks·bKpp up to the cap; D = Kpd·P; no I.
PidGains pid_dual_gains(const JcbConfig* config, uint8_t ks);

typedef struct {
  Q24 encoder, potentiometer;
  Q16 speed;
} PidFeedback;

// One tick towards pid->request with pid->gains. Returns the duty, from −1 to 1.
Q16 pid_update(Pid* pid, const PidFeedback* feedback, const JcbConfig* config, int32_t rate_hz);

#endif  // JCBSIM_JCB_PID_H_
