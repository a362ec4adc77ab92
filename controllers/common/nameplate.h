// Sets a servo's link up from its drive's electronic nameplate, so that no figure is typed twice.
#ifndef JCBSIM_CONTROLLERS_COMMON_NAMEPLATE_H_
#define JCBSIM_CONTROLLERS_COMMON_NAMEPLATE_H_

#include "controllers/common/link.h"
#include "hal/abi.h"

// As link_init, and sets the scales, the motor's figures and the limits of torque and position; the
// gains and the speed limit are left to the caller. Returns NULL, or in words what the board cannot
// serve and the way out. The link has then failed, with LINK_FAULT_NAMEPLATE.
const char* link_commission(Link* link, const HalNameplate* plate);

#endif  // JCBSIM_CONTROLLERS_COMMON_NAMEPLATE_H_
