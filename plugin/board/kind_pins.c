// The peripherals that a sensor, a drive or a digital line plugs into.
#include "plugin/board/board.h"

static void take_output(const Running* r, const Wire* wire, uint32_t event, int64_t time_ns) {
  (void)event;
  const HalOutput* output = wire_registers(r, wire);
  if (!(wire->pin->flags & HAL_TRISTATE) || output->level != HAL_FLOATING) {
    wire->connector->write(wire_device(r, wire), r->step, output, time_ns);
  } else if (wire->connector->release) {
    wire->connector->release(wire_device(r, wire), r->step, time_ns);
  }
}

#define REAL(direction, member) direction(HalAxis, member, .format = JCBSIM_REAL)

const PeripheralKind pin_kinds[] = {
    {{HAL_ENCODER, "encoder", REGISTERS(HalEncoder, INPUT(HalEncoder, count, ))},
     .plugs = PLUGS_DEVICE},
    {{HAL_ADC, "ADC", REGISTERS(HalAdc, INPUT(HalAdc, code, ))}, .plugs = PLUGS_DEVICE},
    {{HAL_WRENCH, "wrench",
      REGISTERS(HalWrench, INPUT(HalWrench, force_mn, ), INPUT(HalWrench, torque_unm, ))},
     .plugs = PLUGS_DEVICE},
    {{HAL_SETPOINT, "set-point",
      REGISTERS(HalSetpoint, INPUT(HalSetpoint, value, .format = JCBSIM_REAL))},
     PLUGS_DEVICE,
     .alignment = 8},
    {{HAL_AXIS, "axis",
      REGISTERS(HalAxis, REAL(INPUT, ctrl), REAL(INPUT, position), REAL(INPUT, speed),
                REAL(INPUT, kp), REAL(INPUT, kd), REAL(INPUT, activation),
                REAL(OUTPUT, reply.position), REAL(OUTPUT, reply.speed), REAL(OUTPUT, reply.torque),
                REAL(OUTPUT, reply.fault))},
     PLUGS_DEVICE,
     .alignment = 8},
    {{HAL_INPUT, "input", REGISTERS(HalInput, INPUT(HalInput, level, )),
      .events = {{HAL_EVENT_INPUT, "input edge"}}},
     .plugs = PLUGS_DEVICE},
    {{HAL_OUTPUT, "output", REGISTERS(HalOutput, OUTPUT(HalOutput, level, ))},
     PLUGS_DEVICE,
     .onward = true,
     .take = take_output},
    {{HAL_BRIDGE, "bridge",
      REGISTERS(HalBridge, OUTPUT(HalBridge, enable, ), OUTPUT(HalBridge, duty, ),
                OUTPUT(HalBridge, period, ), OUTPUT(HalBridge, in_a, ), OUTPUT(HalBridge, in_b, ),
                OUTPUT(HalBridge, release_brake, ))},
     PLUGS_DEVICE,
     .alignment = 2},
    {{HAL_CURRENT, "current",
      REGISTERS(HalCurrent, OUTPUT(HalCurrent, enable, ),
                OUTPUT(HalCurrent, current_ua, .format = JCBSIM_SIGNED),
                OUTPUT(HalCurrent, release_brake, ))},
     .plugs = PLUGS_DEVICE},
    {{HAL_INVERTER, "inverter",
      REGISTERS(HalInverter, INPUT(HalInverter, current_code, ), INPUT(HalInverter, supply_mv, ),
                OUTPUT(HalInverter, enable, ), OUTPUT(HalInverter, duty[0], ),
                OUTPUT(HalInverter, duty[1], ), OUTPUT(HalInverter, duty[2], ),
                OUTPUT(HalInverter, period, ), OUTPUT(HalInverter, release_brake, ))},
     .plugs = PLUGS_DEVICE},
    {{HAL_SWITCHED_INVERTER, "switched_inverter",
      REGISTERS(HalSwitchedInverter, INPUT(HalInverter, current_code, ),
                INPUT(HalInverter, supply_mv, ), INPUT(HalSwitchedInverter, idle_code, ),
                OUTPUT(HalInverter, enable, ), OUTPUT(HalInverter, duty[0], ),
                OUTPUT(HalInverter, duty[1], ), OUTPUT(HalInverter, duty[2], ),
                OUTPUT(HalSwitchedInverter, dead[0], ), OUTPUT(HalSwitchedInverter, dead[1], ),
                OUTPUT(HalSwitchedInverter, dead[2], ), OUTPUT(HalInverter, period, ),
                OUTPUT(HalInverter, release_brake, ))},
     .plugs = PLUGS_DEVICE},
    {.info = {0}}};
