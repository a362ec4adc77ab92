// The geometry of a move: joint angles as a function of a parameter that goes from 0 to 1.
#ifndef JCBSIM_CONTROLLERS_ARM_PATH_H_
#define JCBSIM_CONTROLLERS_ARM_PATH_H_

#include "controllers/arm/posture.h"

enum { PATH_KNOTS = 10 };

// A natural cubic spline, with its knots spaced by their distances. Two knots make a straight line.
typedef struct {
  int count;
  double at[PATH_KNOTS];
  Vec6 knots[PATH_KNOTS];
  Vec6 bends[PATH_KNOTS];  // second derivatives
} Spline;

// The tip goes along a line or an arc, and turns evenly about a fixed axis (SLERP).
typedef struct {
  Pose start;
  Vec3 tangent;  // at the start, as long as the whole way
  Vec3 inward;   // from the start to an arc's centre
  double angle;  // of the arc; 0 for a line
  Vec3 turn;
} Sweep;

typedef struct {
  bool cartesian;
  Tool tool;
  Vec6 from, to;
  Vec6 steepest, sharpest;  // the greatest size of each joint's first and second derivative
  union {
    Spline spline;
    Sweep sweep;
  };
} Path;

// Each returns NULL, or why the arm cannot go that way. A Cartesian path is followed in small steps
// from `from`, so it keeps to that branch of the inverse kinematics, and may not pass a
// singularity.
const char* path_through(Path* path, const Tool* tool, const Vec6* knots, int count);
const char* path_line(Path* path, const Tool* tool, Vec6 from, const Pose* goal);
const char* path_arc(Path* path, const Tool* tool, Vec6 from, Vec3 via, const Pose* goal);

// The joint angles and their derivatives at `s`. `near` is the answer for a nearby parameter.
Course path_at(const Path* path, double s, Vec6 near);

Vec3 path_tip(const Path* path, double s);

#endif  // JCBSIM_CONTROLLERS_ARM_PATH_H_
