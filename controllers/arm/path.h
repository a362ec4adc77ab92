// The geometry of a move: the joints' positions as a function of a parameter that goes from 0 to 1.
#ifndef JCBSIM_CONTROLLERS_ARM_PATH_H_
#define JCBSIM_CONTROLLERS_ARM_PATH_H_

#include "controllers/arm/posture.h"

enum { PATH_KNOTS = 10 };

// A natural cubic spline, with its knots spaced by their distances. Two knots make a straight line.
typedef struct {
  int count;
  double at[PATH_KNOTS];
  VecN knots[PATH_KNOTS];
  VecN bends[PATH_KNOTS];  // second derivatives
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
  VecN from, to;
  VecN steepest, sharpest;  // the greatest size of each joint's first and second derivative
  Spline spline;  // on a Cartesian path of an arm that is not square: what the tip leaves open
  Sweep sweep;
} Path;

typedef struct {
  Pose pose;
  bool must_turn;  // otherwise an arm with too few joints keeps its attitude as well as it can
  VecN rest;       // the posture that an arm with joints to spare leans towards on the way
} PathGoal;

// Each returns NULL, or why the arm cannot go that way. A Cartesian path is followed in small steps
// from `from`, so it keeps to that branch of the inverse kinematics, and may not pass a
// singularity.
const char* path_through(Path* path, const Tool* tool, const VecN* knots, int count);
const char* path_line(Path* path, const Tool* tool, VecN from, const PathGoal* goal);
const char* path_arc(Path* path, const Tool* tool, VecN from, Vec3 via, const PathGoal* goal);

// The positions and their derivatives at `s`. `near` is the answer for a nearby parameter.
Course path_at(const Path* path, double s, VecN near);

Vec3 path_tip(const Path* path, double s);

#endif  // JCBSIM_CONTROLLERS_ARM_PATH_H_
