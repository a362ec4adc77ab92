// What the RCU knows of the biped: its boards, their parameters and the joints' limits.
// models/biped/biped.xml is the robot that these describe.
#ifndef JCBSIM_CONTROLLERS_BIPED_ROBOT_H_
#define JCBSIM_CONTROLLERS_BIPED_ROBOT_H_

#include "controllers/common/link.h"

enum { LEFT, RIGHT, LEGS };
enum { Z1, X2, Y3, Y4, Y5, X6, LEG_JOINTS };
enum { LEG_BOARDS = 5, JOINTS = LEGS * LEG_JOINTS };
enum { FIRST_BOARD_ADDRESS = 0x10, POWER_ADDRESS = 0x40, IMU_ADDRESS = 0x68 };

extern const char robot_joint_names[JOINTS][9];

// The dual board has the last two joints of a leg.
static inline int robot_board_of(int leg_joint) {
  return leg_joint < Y5 ? leg_joint : Y5;
}

static inline int robot_axis_of(int leg_joint) {
  return leg_joint == X6;
}

// Sets up the links of one leg with all their parameters.
void robot_init_leg(Link links[LEG_BOARDS]);

// The nearest angle that a joint may be sent to.
double robot_limit(int leg_joint, double angle);

#endif  // JCBSIM_CONTROLLERS_BIPED_ROBOT_H_
