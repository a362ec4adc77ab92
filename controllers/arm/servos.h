// The six servo boards on the fieldbus: their parameters and set-points.
#ifndef JCBSIM_CONTROLLERS_ARM_SERVOS_H_
#define JCBSIM_CONTROLLERS_ARM_SERVOS_H_

#include "controllers/arm/posture.h"
#include "controllers/common/link.h"
#include "hal/hal.h"

enum { SERVO_RECORD = HAL_RECORD_DATA + JCB_FRAME_SIZE(JCB_SERVO) };
enum { SERVO_FRAME = ARM_JOINTS * SERVO_RECORD };

typedef HAL_PORT(SERVO_FRAME) ServoPort;

// The boards have the addresses 1 to 6.
void servos_init(Link links[ARM_JOINTS]);

// The torque is the whole command if `by_torque`, and else a feedforward.
void servos_command(Link links[ARM_JOINTS], const Course* course, Vec6 torque, bool by_torque);

void servos_send(Link links[ARM_JOINTS], ServoPort* port);

// Each frame ends in one of these: HAL_EVENT_FIELDBUS_DONE has come, or the next cycle came first.
void servos_receive(Link links[ARM_JOINTS], const ServoPort* port);
void servos_miss(Link links[ARM_JOINTS]);

#endif  // JCBSIM_CONTROLLERS_ARM_SERVOS_H_
