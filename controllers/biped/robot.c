#include "controllers/biped/robot.h"

#include <stddef.h>

#include "controllers/common/maths.h"

const char robot_joint_names[JOINTS][9] = {"left_z1",  "left_x2",  "left_y3",  "left_y4",
                                           "left_y5",  "left_x6",  "right_z1", "right_x2",
                                           "right_y3", "right_y4", "right_y5", "right_x6"};

// A little inside the mechanical stops.
static const double limits[LEG_JOINTS][2] = {{-0.7, 0.7}, {-0.5, 0.5},  {-1.6, 0.7},
                                             {0, 2.2},    {-1.05, 0.6}, {-0.4, 0.4}};

// Rad between encoder and potentiometer. A sound gear has its backlash and its twist; the joints
// that travel far also have room for an encoder that loses a few counts.
static const double sensor_limits[LEG_JOINTS] = {0.035, 0.06, 0.1, 0.1, 0.1, 0.1};

static const Setting every_joint[] = {
    {"pot_span", 5}, {"ramp_time", 0.0125}, {"dead_band", 0.002}, {"stall_time", 0.12}, {NULL, 0}};

// The rigid tuning is 3 V a rotor radian on 12 V, with an integral of 1 /s. A faster one chases
// the backlash whenever the load reverses, and rocks the trunk.
static const Setting hip[] = {{"encoder_counts", 64 * 200},
                              {"kpp", 50.0 / 255},
                              {"kp_max", 50},
                              {"ki", 50.0 / 255},
                              {"ki_max", 50},
                              {"kpd", 0.012},
                              {NULL, 0}};

// The gains reach their cap at Ks = 50, or sooner under load.
static const Setting pitch[] = {{"encoder_counts", 64 * 140},
                                {"load_span", 20},
                                {"kpp", 0.7},
                                {"kpf", 0.1},
                                {"kp_max", 35},
                                {"ki", 0.7},
                                {"ki_max", 35},
                                {"kpd", 0.012},
                                {NULL, 0}};

// The rigid tuning is 2 V a rotor radian.
static const Setting ankle[] = {{"screw_counts", 48 * 4.4 / 0.004},
                                {"screw_back", 0.045},
                                {"screw_side", 0.030},
                                {"screw_length", 0.160},
                                {"load_span", 500},
                                {"mkpp", 600},
                                {"bkpp", 6},
                                {"kp_max", 1150},
                                {"kpd", 0.010},
                                {"stiffness_unit", 0.5},
                                {"damping_unit", 1.0 / 16},
                                {NULL, 0}};

void robot_init_leg(Link links[LEG_BOARDS]) {
  static const uint8_t variants[LEG_BOARDS] = {JCB_POSITION, JCB_POSITION, JCB_TORQUE, JCB_TORQUE,
                                               JCB_DUAL};
  static const Setting* const settings[LEG_BOARDS] = {hip, hip, pitch, pitch, ankle};
  for (int board = 0; board < LEG_BOARDS; board++) {
    link_init(&links[board], variants[board], (uint8_t)(FIRST_BOARD_ADDRESS + board));
  }
  for (int joint = 0; joint < LEG_JOINTS; joint++) {
    const Setting own[] = {{"position_min", limits[joint][0]},
                           {"position_max", limits[joint][1]},
                           {"sensor_limit", sensor_limits[joint]},
                           {NULL, 0}};
    Link* link = &links[robot_board_of(joint)];
    link_apply(link, robot_axis_of(joint), every_joint);
    link_apply(link, robot_axis_of(joint), settings[robot_board_of(joint)]);
    link_apply(link, robot_axis_of(joint), own);
  }
}

double robot_limit(int leg_joint, double angle) {
  return limit(angle, limits[leg_joint][0], limits[leg_joint][1]);
}
