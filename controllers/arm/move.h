// A move as the operator asks for it, and its path and timing from a given start.
#ifndef JCBSIM_CONTROLLERS_ARM_MOVE_H_
#define JCBSIM_CONTROLLERS_ARM_MOVE_H_

#include "controllers/arm/path.h"
#include "controllers/arm/profile.h"

// Of each joint, in rad/s², and the share of its limits that a move uses unless told otherwise.
#define ACCELERATION_LIMIT (10 * arm.scale.acceleration)
#define BRISK (1.0 / 3)

typedef enum { MOVE_JOINTS, MOVE_LINE, MOVE_ARC } MoveKind;

// A number that is 0 was not given.
typedef struct {
  MoveKind kind;
  ProfileKind profile;
  bool relative;  // the points are from the tip's start
  bool oriented;  // the goal's last three are roll, pitch and yaw, and not a turn from the start
  VecN goal;      // the joints' positions, or a point and three angles
  Vec3 via;       // on an arc
  double duration;
  Limits limits;  // of the fastest joint, or of the tip
  double effort;  // optimal: the share of the torque limits
  double pace;    // the most of the joints' speed limits, as a share
  double zone;    // m from the goal within which the next move may begin
  Shaper shaper;
} Move;

typedef struct {
  Path path;
  Profile profile;
} Trajectory;

// A goal for the tip, without a turn.
static inline VecN goal_at(Vec3 point) {
  return (VecN){{point.x, point.y, point.z}};
}

// `knots` has the start, then any waypoints of a joint move, and room for the goal. Returns NULL,
// or why the arm cannot do it. A move that is given too little time takes longer. For `rest`, see
// path.h.
const char* move_plan(Trajectory* trajectory, const Move* move, VecN* knots, int count,
                      const Tool* tool, VecN rest);

#endif  // JCBSIM_CONTROLLERS_ARM_MOVE_H_
