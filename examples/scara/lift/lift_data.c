#include "lift.h"

P_lift_T lift_P = {
    9.765625E-6F,  // MetresPerCount
    40.0F,         // PositionGain
    18.0F,         // SpeedGain
    500.0F,        // IntegralGain
    0.26F,         // Integrator_IC
    3.0F,          // CurrentLimit
    0.2F,          // HeightRate
    3.0F,          // ElbowRate
    25,            // ElbowTimeout
};
