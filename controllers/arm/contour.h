// Learns the surface under a tool that presses on it, from the tip's track and the force.
//
// The surface is at the tip's height plus compliance·force. The compliance is fitted while the
// force builds up at rest. A Kalman filter then follows the height, with its slope and curvature
// along the track. It cannot learn both at once: sinking into a soft surface looks like a slope.
//
// All vectors have z against the wanted force.
#ifndef JCBSIM_CONTROLLERS_ARM_CONTOUR_H_
#define JCBSIM_CONTROLLERS_ARM_CONTOUR_H_

#include "controllers/arm/algebra.h"

enum { CONTOUR_HEIGHT, CONTOUR_SLOPE, CONTOUR_CURVATURE, CONTOUR_STATES };

typedef struct {
  double count;
  double force, height;           // means
  double force_squared, product;  // sums about those
} ComplianceFit;

typedef struct {
  Vec3 tip, force;    // filtered alike; the force is that on the tool
  double compliance;  // m/N
  ComplianceFit fit;
  Vec3 track;  // the unit vector along which slope and curvature count
  double cross_slope;
  double mean[CONTOUR_STATES];
  double covariance[CONTOUR_STATES][CONTOUR_STATES];
} Contour;

// `compliance` stays unless the force changes enough to show another.
void contour_begin(Contour* contour, Vec3 tip, Vec3 force, double compliance);

// Each cycle takes one of these: first at rest, and then at the plan's velocity, which may be zero.
void contour_press(Contour* contour, Vec3 tip, Vec3 force);
void contour_slide(Contour* contour, Vec3 tip, Vec3 force, Vec3 velocity);

// Changes the compliance by a factor, without a jump in the height.
void contour_soften(Contour* contour, double factor);

// The speed along z that keeps a tip on the surface at this velocity across it.
double contour_rise(const Contour* contour, Vec3 velocity);

Vec3 contour_normal(const Contour* contour);

#endif  // JCBSIM_CONTROLLERS_ARM_CONTOUR_H_
