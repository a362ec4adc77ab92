#include "controllers/biped/observer.h"

static const double IMU_HEIGHT = 0.08;  // m above the hips, at the trunk's centre of mass
static const double BANDWIDTH = 12;     // rad/s, below which the legs overrule the accelerometer
static const double SMOOTHING = 0.02;   // s, twice over, against the potentiometers' noise

// The trunk, with its IMU at the origin.
static Pose trunk_about_imu(const Attitude* attitude, double yaw) {
  Pose trunk = {.yaw = yaw, .pitch = attitude->pitch, .roll = attitude->roll};
  trunk.position = vec_scale(pose_frame(&trunk).z, -IMU_HEIGHT);
  return trunk;
}

static Vec3 felt_acceleration(const Attitude* attitude, double yaw) {
  const Mat3 frame =
      pose_frame(&(Pose){.yaw = yaw, .pitch = attitude->pitch, .roll = attitude->roll});
  return vec_sub(mat_apply(&frame, attitude->force), (Vec3){0, 0, GRAVITY});
}

// A complementary filter. The legs measure from the soles, which stay put even when a foot tips.
static void track_trunk(Observer* observer, const Senses* senses, const Footing* footing,
                        double period) {
  Vec3 seen = {0};
  Vec3 acceleration = {0};
  for (int leg = 0; leg < LEGS; leg++) {
    const double* angles = of_leg(senses->angles, leg);
    const double yaw = footing->feet[leg].yaw - angles[Z1];
    const Pose trunk = trunk_about_imu(&observer->attitudes[0], yaw);
    const Pose foot = leg_shape(leg, &trunk, angles).foot;
    const Vec3 sole = vec_sub(foot.position, vec_scale(pose_frame(&foot).z, ANKLE_HEIGHT));
    const double load = footing->loads[leg];
    seen = vec_add(seen, vec_scale(vec_sub(footing->feet[leg].position, sole), load));
    acceleration = vec_add(acceleration, vec_scale(felt_acceleration(senses->attitude, yaw), load));
  }
  if (observer->samples < 2) {
    observer->position = seen;
    observer->velocity = acceleration = (Vec3){0};
  }
  const Vec3 error = vec_sub(seen, observer->position);
  acceleration = vec_add(acceleration, vec_scale(error, BANDWIDTH * BANDWIDTH));
  observer->velocity = vec_add(observer->velocity, vec_scale(acceleration, period));
  observer->position =
      vec_add(observer->position,
              vec_scale(vec_add(observer->velocity, vec_scale(error, 2 * BANDWIDTH)), period));
  observer->position.z = observer->velocity.z = 0;
}

// Inverse dynamics for the instant two cycles ago, which has a sample on either side.
static void weigh_leg(Observer* observer, const Senses* senses, int leg, double period) {
  const Attitude* attitudes = observer->attitudes;
  const Pose trunk = trunk_about_imu(&attitudes[0], attitudes[0].yaw);
  const LegShape shape = leg_shape(leg, &trunk, of_leg(senses->angles, leg));
  const Vec3 carried = felt_acceleration(&attitudes[1], attitudes[1].yaw);
  LegShape* past = observer->shapes[leg];
  Vec3 accelerations[LEG_MASSES];
  double needed[LEG_JOINTS];
  leg_accelerations(accelerations, &shape, past, period);
  for (int i = 0; i < LEG_MASSES; i++) accelerations[i] = vec_add(accelerations[i], carried);
  leg_torques(needed, &past[0], accelerations, (Vec3){0}, (Vec3){0});
  past[1] = past[0];
  past[0] = shape;

  const double share = observer->samples < 3 ? 0 : 1 - exp(-period / SMOOTHING);
  for (int own = Y3; own < LEG_JOINTS; own++) {
    const int joint = leg * LEG_JOINTS + own;
    double* first = &observer->unsmoothed[joint];
    *first += share * (observer->torques[joint] - needed[own] - *first);
    observer->residuals[joint] += share * (*first - observer->residuals[joint]);
    observer->torques[joint] = senses->torques[joint];
  }
}

void observer_update(Observer* observer, const Senses* senses, const Footing* footing,
                     double period) {
  track_trunk(observer, senses, footing, period);
  for (int leg = 0; leg < LEGS; leg++) weigh_leg(observer, senses, leg, period);
  observer->attitudes[1] = observer->attitudes[0];
  observer->attitudes[0] = *senses->attitude;
  observer->samples += observer->samples < 3;
}
