// What the control code needs of its chip, and what the chip calls. Every joint's board runs the
// same code. On a slide or a tendon, read metres and newtons.
#ifndef BOARD_H_
#define BOARD_H_

#include <stdint.h>

enum { CONTROL_HZ = 2000 };

// This joint's figures, in the board's non-volatile memory. They follow from drives.yaml.
typedef struct {
  float kp;           // N·m/rad
  float kd;           // N·m·s/rad
  float amps_per_nm;  // at the joint
  float peak_amps;
  float joint_scale;  // rad for each count of the joint's encoder
  float joint_zero;   // rad at its count 0
  float motor_scale;  // rad of the joint for each count of the motor's encoder
  float motor_turn;   // counts after which that wraps
} JointConfig;

const JointConfig* board_config(void);
float board_target(void);  // rad
int32_t board_joint_encoder(void);
uint16_t board_motor_encoder(void);
void board_current(float amps);

void control_init(void);
void control_tick(void);

#endif  // BOARD_H_
