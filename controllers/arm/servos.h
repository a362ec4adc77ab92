// The servo boards on the fieldbus: their parameters and set-points.
#ifndef JCBSIM_CONTROLLERS_ARM_SERVOS_H_
#define JCBSIM_CONTROLLERS_ARM_SERVOS_H_

#include "controllers/arm/posture.h"
#include "controllers/common/link.h"
#include "hal/hal.h"

enum { SERVO_RECORD = HAL_RECORD_DATA + JCB_FRAME_SIZE(JCB_SERVO) };
enum { SERVO_FRAME = ARM_MOST_JOINTS * SERVO_RECORD };

typedef HAL_PORT(SERVO_FRAME) ServoPort;

// The UR5e's drives have no nameplates. Its boards have the addresses 1 to 6.
void servos_init_ur5e(Link links[ARM_MOST_JOINTS]);

// Sets what no nameplate does: the loops and the monitors.
void servos_tune(Link links[ARM_MOST_JOINTS]);

// Takes the settings of the servos' loops into `arm`, so that the controller's models of them
// follow any change.
void servos_read_back(const Link links[ARM_MOST_JOINTS]);

// The torque is the whole command if `by_torque`, and else a feedforward.
void servos_command(Link links[ARM_MOST_JOINTS], const Course* course, VecN torque, bool by_torque);

void servos_send(Link links[ARM_MOST_JOINTS], ServoPort* port);

// Each frame ends in one of these: the port's status is no longer HAL_PORT_BUSY, or the next cycle
// came first.
void servos_receive(Link links[ARM_MOST_JOINTS], const ServoPort* port);
void servos_miss(Link links[ARM_MOST_JOINTS]);

#endif  // JCBSIM_CONTROLLERS_ARM_SERVOS_H_
