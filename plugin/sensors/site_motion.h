// What a gyroscope, an accelerometer and a force sensor at a site feel.
//
// MuJoCo's own answer needs mj_rnePostConstraint, which works out every body's forces and costs a
// legged robot 2% of its step. This follows only the chain from the site to the world.
#ifndef JCBSIM_PLUGIN_SENSORS_SITE_MOTION_H_
#define JCBSIM_PLUGIN_SENSORS_SITE_MOTION_H_

#include <mujoco/mujoco.h>
#include <stdbool.h>

// In the site's frame, with gravity as an acceleration upwards. For a plugin's `advance`: there
// qvel has moved on, and the answer is for the start of the step, like all else in mjData.
void site_motion(mjtNum rate[3], mjtNum acceleration[3], const mjModel* m, const mjData* d,
                 int site);

// The body's cfrc_int, for the same use. False if only mj_rnePostConstraint will do: the model has
// an active connect or weld, or the body carries many others.
bool carrying_force(mjtNum sum[6], const mjModel* m, const mjData* d, int first);

// The speeds of a body's joints at the start of the step, for the same use.
void joint_speeds_before(mjtNum* speeds, const mjModel* m, const mjData* d, int body);

#endif  // JCBSIM_PLUGIN_SENSORS_SITE_MOTION_H_
