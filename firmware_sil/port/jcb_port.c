// The JCB firmware's port to jcbsim's HAL: the one file that a real chip replaces.
#include "hal/hal.h"
#include "jcb/jcb.h"
#include "jcb/port.h"

enum { WATCHDOG_US = 10000, BUS_BUFFER = 16 };

typedef struct {
  HalCore core;
  HalTimer tick;
  HalWatchdog watchdog;
  HalEncoder motor_encoder[JCB_AXES];
#if JCB_VARIANT == JCB_SERVO
  HalEncoder joint_encoder;
#if JCB_BRUSHLESS
  HalTimer pwm;
  HalInverter inverter;
#else
  HalCurrent amplifier;
#endif
#else
  HalAdc potentiometer[JCB_AXES];
  HalAdc load_cell[JCB_AXES];
  HalBridge bridge[JCB_AXES];
#endif
  HAL_PORT(BUS_BUFFER) bus;
} Io;

static Io io;

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, tick, JCB_RATE_HZ, 0),
    HAL_PINS(Io, watchdog, HAL_WATCHDOG, 1),
    HAL_PINS(Io, motor_encoder, HAL_ENCODER, JCB_AXES),
#if JCB_VARIANT == JCB_SERVO
    HAL_PINS(Io, joint_encoder, HAL_ENCODER, 1),
#if JCB_BRUSHLESS
    HAL_TIMER_HZ(Io, pwm, JCB_PWM_HZ, HAL_SUBSTEP),
    HAL_PINS(Io, inverter, HAL_INVERTER, 1),
#else
    HAL_PINS(Io, amplifier, HAL_CURRENT, 1),
#endif
    HAL_PORTS(Io, bus, HAL_FIELDBUS_SLAVE, 1, BUS_BUFFER),
#else
    HAL_PINS(Io, potentiometer, HAL_ADC, JCB_AXES),
#if JCB_VARIANT != JCB_POSITION
    HAL_PINS(Io, load_cell, HAL_ADC, JCB_AXES),
#endif
    HAL_PINS(Io, bridge, HAL_BRIDGE, JCB_AXES),
    HAL_PORTS(Io, bus, HAL_I2C_SLAVE, 1, BUS_BUFFER),
#endif
};

uint16_t port_motor_encoder(uint8_t axis) {
  return (uint16_t)io.motor_encoder[axis].count;
}

void port_kick_watchdog(void) {
  hal_watchdog_kick(&io.watchdog, WATCHDOG_US);
}

void port_show_status(uint8_t mode, uint8_t fault) {
  io.core.mode = mode;
  io.core.fault = fault;
}

#if JCB_VARIANT == JCB_SERVO

int32_t port_joint_encoder(void) {
  return (int32_t)io.joint_encoder.count;
}

uint32_t port_micros(void) {
  return hal_micros(&io.core);
}

#if JCB_BRUSHLESS

// A PWM unit's shadow registers, which it loads as each period starts.
static struct {
  uint16_t duty[3];
  bool on;
} shadow;

void port_phase_currents(uint16_t codes[3]) {
  for (int i = 0; i < 3; i++) codes[i] = (uint16_t)io.inverter.current_code[i];
}

uint32_t port_supply_mv(void) {
  return io.inverter.supply_mv;
}

void port_inverter(bool on, const uint16_t duty[3]) {
  for (int i = 0; i < 3; i++) shadow.duty[i] = duty[i];
  io.inverter.release_brake = shadow.on = on;
  if (!on) io.inverter.enable = 0;
}

static void start_period(void) {
  for (int i = 0; i < 3; i++) io.inverter.duty[i] = shadow.duty[i];
  io.inverter.period = PORT_PWM_PERIOD;
  io.inverter.enable = shadow.on ? HAL_ALL_PHASES : 0;
  jcb_pwm_period();
}

#else

void port_amplifier(bool on, int32_t current_ua) {
  io.amplifier.current_ua = current_ua;
  io.amplifier.enable = io.amplifier.release_brake = on;
}

#endif
#else

uint16_t port_potentiometer(uint8_t axis) {
  return (uint16_t)io.potentiometer[axis].code;
}

uint16_t port_load_cell(uint8_t axis) {
  return (uint16_t)io.load_cell[axis].code;
}

void port_bridge(uint8_t axis, bool in_a, bool in_b, uint16_t pwm) {
  io.bridge[axis] = (HalBridge){pwm, PORT_PWM_PERIOD, in_a, in_b, 1, 1};
}

#endif

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel;
  (void)time_ns;
#if JCB_BRUSHLESS
  if (kind == HAL_EVENT_TIMER && channel == 1) {
    start_period();
    return;
  }
#endif
  if (kind == HAL_EVENT_BOOT) jcb_init();
  if (kind == HAL_EVENT_TIMER) jcb_tick();
  if (kind == HAL_EVENT_I2C_RECEIVED || kind == HAL_EVENT_FIELDBUS_RECEIVED) {
    jcb_receive(io.bus.rx, io.bus.port.rx_length);
  }

  // I2C asks for the reply. The fieldbus takes it in passing, so there it is always kept ready.
  if (kind == HAL_EVENT_I2C_REQUEST || JCB_VARIANT == JCB_SERVO) {
    jcb_reply(io.bus.tx);
    io.bus.port.tx_length = JCB_FRAME;
  }
}

HAL_IMAGE(io, peripherals, on_event);
