// A small random mechanism, as MJCF twice over: with drives and sensors, and as a twin in plain
// MuJoCo whose rotors are joints.
#ifndef JCBSIM_TESTS_PHYSICS_RANDOM_MODEL_H_
#define JCBSIM_TESTS_PHYSICS_RANDOM_MODEL_H_

#include <stdbool.h>
#include <stdint.h>

enum { MOST_DRIVES = 3 };

// At the output. The torque constant is 1 there.
typedef struct {
  double inertia, viscous;
  double stiffness, damping;  // 0 for a rigid gear
  bool cable;
} RandomDrive;

// Both have the same bodies, joints, tendons and equalities first, and the twin's own after them.
// Drive N is the actuator dN with the encoder eN and the load cell lN. In the twin it is the slide
// rN with the motor dN, and the tendon gN as long as the output less the rotor, which the actuator
// gN makes a spring or the equality gN holds. The body "tool" hangs on six springs, and has the
// sensors "imu" and "wrist" and MuJoCo's "accelerometer", "gyro", "force" and "torque".
typedef struct {
  char *ours, *twin;
  RandomDrive drives[MOST_DRIVES];
  int drive_count;
  bool has_outside_loads;  // on the tool, which MuJoCo's force and torque sensors get wrong
} RandomModel;

// The caller frees the two texts.
RandomModel random_model(uint32_t* seed);

#endif  // JCBSIM_TESTS_PHYSICS_RANDOM_MODEL_H_
