#include "controllers/biped/leg.h"

// The thigh and the shank are two masses each, set apart by their inertia.
static const struct {
  int joint;  // the last that moves it
  double mass;
  Vec3 offset;
} masses[LEG_MASSES] = {{Y3, 0.25, {0, 0, -0.04}},
                        {Y3, 0.25, {0, 0, -0.16}},
                        {Y4, 0.25, {0, 0, -0.04}},
                        {Y4, 0.25, {0, 0, -0.16}},
                        {X6, 0.25, {0.008, 0, -0.024}}};

static const double STRAIGHTEST = 0.3;  // sine of the knee; a straight leg cannot feel a load

void leg_angles(double angles[LEG_JOINTS], int leg, const Pose* trunk, const Pose* foot) {
  const Vec3 hip = vec_add(trunk->position, turned(trunk->yaw, 0, leg_side(leg) * HIP_SPACING / 2));
  const Vec3 span = vec_sub(foot->position, hip);
  const Vec3 along = turned(-foot->yaw, span.x, span.y);
  const double down = hypot(along.y, span.z);
  const double bend = acos(fmin(hypot(along.x, down) / (2 * SEGMENT_LENGTH), 1));
  angles[Z1] = foot->yaw - trunk->yaw;
  angles[X2] = atan2(along.y, -span.z);
  angles[Y3] = atan2(-along.x, down) - bend;
  angles[Y4] = 2 * bend;
  angles[Y5] = foot->pitch - angles[Y3] - angles[Y4];
  angles[X6] = foot->roll - angles[X2];
}

// Turns a frame about its own axis 0, 1 or 2, and returns that axis.
static Vec3 rotate(Mat3* frame, int axis, double angle) {
  Vec3* const axes[] = {&frame->x, &frame->y, &frame->z};
  Vec3* first = axes[(axis + 1) % 3];
  Vec3* second = axes[(axis + 2) % 3];
  const Vec3 was = *first;
  *first = vec_add(vec_scale(was, cos(angle)), vec_scale(*second, sin(angle)));
  *second = vec_sub(vec_scale(*second, cos(angle)), vec_scale(was, sin(angle)));
  return *axes[axis];
}

Mat3 pose_frame(const Pose* pose) {
  Mat3 frame = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  rotate(&frame, 2, pose->yaw);
  rotate(&frame, 1, pose->pitch);
  rotate(&frame, 0, pose->roll);
  return frame;
}

LegShape leg_shape(int leg, const Pose* trunk, const double angles[LEG_JOINTS]) {
  static const int axes[LEG_JOINTS] = {2, 0, 1, 1, 1, 0};
  LegShape shape;
  Mat3 frame = pose_frame(trunk);
  Vec3 origin = vec_add(trunk->position, vec_scale(frame.y, leg_side(leg) * HIP_SPACING / 2));
  for (int joint = 0; joint < LEG_JOINTS; joint++) {
    if (joint == Y4 || joint == Y5) origin = vec_sub(origin, vec_scale(frame.z, SEGMENT_LENGTH));
    shape.origins[joint] = origin;
    shape.axes[joint] = rotate(&frame, axes[joint], angles[joint]);
    for (int i = 0; i < LEG_MASSES; i++) {
      if (masses[i].joint != joint) continue;
      shape.masses[i] = vec_add(origin, mat_apply(&frame, masses[i].offset));
    }
  }
  shape.foot = (Pose){origin, atan2(frame.x.y, frame.x.x), asin(limit(-frame.x.z, -1, 1)),
                      atan2(frame.y.z, frame.z.z)};
  return shape;
}

void leg_accelerations(Vec3 accelerations[LEG_MASSES], const LegShape* shape,
                       const LegShape past[2], double period) {
  for (int i = 0; i < LEG_MASSES; i++) {
    const Vec3 around = vec_add(shape->masses[i], past[1].masses[i]);
    accelerations[i] =
        vec_scale(vec_sub(around, vec_scale(past[0].masses[i], 2)), 1 / (period * period));
  }
}

static double moment(const LegShape* shape, int joint, Vec3 force, Vec3 point) {
  return vec_dot(shape->axes[joint], vec_cross(vec_sub(point, shape->origins[joint]), force));
}

void leg_torques(double torques[LEG_JOINTS], const LegShape* shape,
                 const Vec3 accelerations[LEG_MASSES], Vec3 force, Vec3 point) {
  for (int joint = 0; joint < LEG_JOINTS; joint++) {
    torques[joint] = -moment(shape, joint, force, point);
    for (int i = 0; i < LEG_MASSES; i++) {
      if (masses[i].joint < joint) continue;
      const Vec3 felt = vec_add(accelerations[i], (Vec3){0, 0, GRAVITY});
      torques[joint] += moment(shape, joint, vec_scale(felt, masses[i].mass), shape->masses[i]);
    }
  }
}

// Less the ankle's, the hip's and the knee's torques are those of a force at the ankle.
Vec3 leg_foot_force(const double angles[LEG_JOINTS], const double torques[LEG_JOINTS]) {
  const double thigh = angles[Y3];
  const double shank = angles[Y3] + angles[Y4];
  const double across_thigh = (torques[Y3] - torques[Y4]) / SEGMENT_LENGTH;
  const double across_shank = (torques[Y4] - torques[Y5]) / SEGMENT_LENGTH;
  const double bend = fmax(sin(angles[Y4]), STRAIGHTEST);
  return (Vec3){(across_thigh * sin(shank) - across_shank * sin(thigh)) / bend, 0,
                (across_thigh * cos(shank) - across_shank * cos(thigh)) / bend};
}
