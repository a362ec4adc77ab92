// What the legs should do: rise, stand, squat, or follow the operator.
//
// The tilt is not fed back. On two flat feet, with the lag of an 80 Hz bus, that only rocks the
// robot.
#ifndef JCBSIM_CONTROLLERS_BIPED_POSTURE_H_
#define JCBSIM_CONTROLLERS_BIPED_POSTURE_H_

#include "controllers/biped/robot.h"

// Heights are of the hips above the floor.
#define STANCE_HEIGHT 0.407
#define LOWEST_HEIGHT 0.29
#define HIGHEST_HEIGHT 0.44

typedef struct {
  double depth, period;
  int count;
} Squat;

typedef struct {
  bool following;
  double height;
  Squat squat;
  double squat_time;      // since the first squat began, which is when the blend is over
  double from[JOINTS];    // the angles that the blend leaves
  double blend_time;      // how long it takes; 0 until the next update has planned it
  double blended;         // from 0 to 1
  double angles[JOINTS];  // to send
} Posture;

// Moves smoothly from the present angles to a stance.
void posture_stand(Posture* posture, double height);

// The same to the present stance, and then squats.
void posture_squat(Posture* posture, Squat squat);

// Moves to `ctrl` at a limited speed, with all joints arriving together.
void posture_follow(Posture* posture);

// One cycle.
void posture_update(Posture* posture, const double ctrl[JOINTS], double period);

#endif  // JCBSIM_CONTROLLERS_BIPED_POSTURE_H_
