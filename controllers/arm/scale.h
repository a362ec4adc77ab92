// Fits the controller to the arm that it has been told of.
#ifndef JCBSIM_CONTROLLERS_ARM_SCALE_H_
#define JCBSIM_CONTROLLERS_ARM_SCALE_H_

// Works out the members of `arm` that follow from its description, over a fixed sample of poses.
void arm_derive(void);

#endif  // JCBSIM_CONTROLLERS_ARM_SCALE_H_
