// What the legs should do: rise, stand, squat, walk, or follow the operator.
#ifndef JCBSIM_CONTROLLERS_BIPED_POSTURE_H_
#define JCBSIM_CONTROLLERS_BIPED_POSTURE_H_

#include "controllers/biped/walker.h"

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
  Gait gait;
  bool walk_due;  // as soon as the robot stands still at the gait's height
  Walker walker;
} Posture;

// Forgets any walk, and rises to the nominal stance.
void posture_init(Posture* posture);

// Standing, squatting and following are for a robot that is not walking.
bool posture_walking(const Posture* posture);

// Starts a walk, or steers the one under way.
void posture_walk(Posture* posture, Order order);

// Ends a walk with the next step.
void posture_stop(Posture* posture);

// Moves smoothly from the present angles to a stance.
void posture_stand(Posture* posture, double height);

// The same to the present stance, and then squats.
void posture_squat(Posture* posture, Squat squat);

// Moves to `ctrl` at a limited speed, with all joints arriving together.
void posture_follow(Posture* posture);

// One cycle.
void posture_update(Posture* posture, const double ctrl[JOINTS], const Senses* senses,
                    double period);

#endif  // JCBSIM_CONTROLLERS_BIPED_POSTURE_H_
