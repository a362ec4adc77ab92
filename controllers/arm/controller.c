#include "controllers/arm/controller.h"

State state;
Link servos[ARM_MOST_JOINTS];
Senses senses;
Motion motion;
Program program;
Gains gains;
Control control;
Protection protection;

void controller_shut_down(Fault fault) {
  state.mode = MODE_OFF;
  state.fault = fault;
  for (int i = 0; i < arm.count; i++) servos[i].state = LINK_FAILED;
}

void controller_follow(void) {
  program_clear(&program);
  state.orders.follow = true;
}
