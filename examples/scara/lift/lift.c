// '<S1>' is the lift's position and speed loops. '<S2>' commands the elbow and watches it.
#include "lift.h"

ExtU_lift_T lift_U;
ExtY_lift_T lift_Y;
DW_lift_T lift_DW;

static real32_T rt_saturate(real32_T u, real32_T limit) {
  if (u > limit) return limit;
  return u < -limit ? -limit : u;
}

void lift_step(void) {
  // Gain: '<S1>/To Metres'
  const real32_T rtb_Height = lift_P.MetresPerCount * (real32_T)lift_U.EncoderCount;

  // Sum: '<S1>/Difference'
  const real32_T rtb_Speed = (rtb_Height - lift_DW.UnitDelay_DSTATE) * 500.0F;

  // RateLimiter: '<S1>/Rate Limiter'
  lift_DW.PrevY += rt_saturate(lift_U.HeightTarget - lift_DW.PrevY, lift_P.HeightRate * 0.002F);

  // Sum: '<S1>/Speed Error'
  const real32_T rtb_Error = (lift_DW.PrevY - rtb_Height) * lift_P.PositionGain - rtb_Speed;

  // Outport: '<Root>/Current'
  lift_Y.Current =
      rt_saturate(lift_P.SpeedGain * rtb_Error + lift_DW.Integrator_DSTATE, lift_P.CurrentLimit);

  // Outport: '<Root>/ElbowLost'
  if (lift_U.ElbowHeard) lift_DW.Counter_DSTATE = 0;
  lift_Y.ElbowLost = lift_DW.Counter_DSTATE >= lift_P.ElbowTimeout;

  // RateLimiter: '<S2>/Rate Limiter', in an enabled subsystem
  if (!lift_Y.ElbowLost) {
    lift_DW.PrevY_e += rt_saturate(lift_U.ElbowTarget - lift_DW.PrevY_e, lift_P.ElbowRate * 0.002F);
    lift_DW.Counter_DSTATE++;
  }
  lift_Y.ElbowCommand = lift_DW.PrevY_e;

  // Update for UnitDelay: '<S1>/Unit Delay', and DiscreteIntegrator: '<S1>/Integrator'
  lift_DW.UnitDelay_DSTATE = rtb_Height;
  lift_DW.Integrator_DSTATE = rt_saturate(
      lift_DW.Integrator_DSTATE + lift_P.IntegralGain * rtb_Error * 0.002F, lift_P.CurrentLimit);
}

void lift_initialize(void) {
  // InitializeConditions for DiscreteIntegrator: '<S1>/Integrator'
  lift_DW.Integrator_DSTATE = lift_P.Integrator_IC;
}
