// The fifth-order polynomial from one position, speed and acceleration to rest at another.
#ifndef JCBSIM_CONTROLLERS_ARM_QUINTIC_H_
#define JCBSIM_CONTROLLERS_ARM_QUINTIC_H_

// From rest to rest: peak speed · duration / distance, and peak acceleration · duration² /
// distance.
#define QUINTIC_PEAK_SPEED 1.875
#define QUINTIC_PEAK_ACCELERATION 5.773502691896258

typedef struct {
  double position, speed, acceleration;
} Sample;

// The sample `time` after `start`, on the way to `goal` in `duration`. Past that it is at the goal.
Sample quintic_at(Sample start, double goal, double duration, double time);

#endif  // JCBSIM_CONTROLLERS_ARM_QUINTIC_H_
