// The model 'lift', in the shape that Simulink's Embedded Coder gives: structs of inputs, outputs,
// states and parameters, and functions to initialize and to step. No generator wrote it.
// Its sample time is 2 ms.
#ifndef LIFT_H_
#define LIFT_H_

#include <stdint.h>

typedef float real32_T;
typedef int32_t int32_T;
typedef uint8_t boolean_T;

typedef struct {
  real32_T HeightTarget;  // '<Root>/HeightTarget', m
  real32_T ElbowTarget;   // '<Root>/ElbowTarget', rad
  int32_T EncoderCount;   // '<Root>/EncoderCount'
  boolean_T ElbowHeard;   // '<Root>/ElbowHeard'
} ExtU_lift_T;

typedef struct {
  real32_T Current;       // '<Root>/Current', A
  real32_T ElbowCommand;  // '<Root>/ElbowCommand', rad
  boolean_T ElbowLost;    // '<Root>/ElbowLost'
} ExtY_lift_T;

typedef struct {
  real32_T UnitDelay_DSTATE;   // '<S1>/Unit Delay'
  real32_T Integrator_DSTATE;  // '<S1>/Integrator'
  real32_T PrevY;              // '<S1>/Rate Limiter'
  real32_T PrevY_e;            // '<S2>/Rate Limiter'
  int32_T Counter_DSTATE;      // '<S2>/Counter'
} DW_lift_T;

typedef struct {
  real32_T MetresPerCount, PositionGain, SpeedGain, IntegralGain;
  real32_T Integrator_IC, CurrentLimit, HeightRate, ElbowRate;
  int32_T ElbowTimeout;
} P_lift_T;

extern ExtU_lift_T lift_U;
extern ExtY_lift_T lift_Y;
extern DW_lift_T lift_DW;
extern P_lift_T lift_P;

void lift_initialize(void);
void lift_step(void);

#endif  // LIFT_H_
