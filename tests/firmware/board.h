// A JCB on the desk: the firmware of one variant behind a port that the test sets and reads.
// Frames are built here byte by byte, so that the protocol's own code is not its own judge.
#ifndef JCBSIM_TESTS_FIRMWARE_BOARD_H_
#define JCBSIM_TESTS_FIRMWARE_BOARD_H_

#include "jcb/jcb.h"
#include "tests/support/test.h"

typedef struct {
  uint16_t encoder[2], potentiometer[2], load_cell[2];
  int32_t joint_encoder;
  uint32_t micros;

  bool in_a[2], in_b[2];
  uint16_t pwm[2];
  bool amplifier_on;
  int32_t current_ua;
  uint16_t phase_code[3], duty[3];
  uint32_t supply_mv;
  int kicks;
  uint8_t mode, fault;
} Pins;

extern Pins pins;

// Mid-scale ADCs, and jcb_init.
void power_up(void);

// Sends JCB_FRAME − 1 bytes and their sum.
void send_bytes(const uint8_t* bytes);

// The reply, after checking its sum.
const uint8_t* read_reply(void);

// A little-endian signed word of 2 or 4 bytes.
int32_t word_at(const uint8_t* bytes, int size);

// A frame with the same word and byte for every axis.
void send_frame(int mode, int32_t word, int byte);

// Sets a parameter on every axis, and checks the echo.
void set_parameter(int mode, double word);

// A brushless board gets one PWM period after each.
void run_ticks(int count);

// Signed, from −1 to 1, after checking that the pins are complementary.
double duty_of(int axis);

// Whether the output is in its safe state.
bool output_is_off(void);

#endif  // JCBSIM_TESTS_FIRMWARE_BOARD_H_
