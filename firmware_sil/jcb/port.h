// All that the firmware needs of its hardware. One file implements this for each chip.
#ifndef JCBSIM_JCB_PORT_H_
#define JCBSIM_JCB_PORT_H_

#include <stdbool.h>
#include <stdint.h>

enum { PORT_PWM_PERIOD = 4000 };

// Every variant.
uint16_t port_motor_encoder(uint8_t axis);
void port_kick_watchdog(void);
void port_show_status(uint8_t mode, uint8_t fault);

// The I2C variants. ADC codes have 12 bits.
uint16_t port_potentiometer(uint8_t axis);
uint16_t port_load_cell(uint8_t axis);
void port_bridge(uint8_t axis, bool in_a, bool in_b, uint16_t pwm);

// The servo. Its joint encoder is absolute over several turns, and its brake holds while it is off.
int32_t port_joint_encoder(void);
uint32_t port_micros(void);
void port_amplifier(bool on, int32_t current_ua);

// The brushless servo has these in place of the amplifier. The codes have 12 bits, and rise with
// the current into the motor. New duties start with the next PWM period, but off is at once.
void port_phase_currents(uint16_t codes[3]);
uint32_t port_supply_mv(void);
void port_inverter(bool on, const uint16_t duty[3]);

#endif  // JCBSIM_JCB_PORT_H_
