#include "controllers/arm/scale.h"

#include "controllers/arm/inverse.h"

enum { POSES = 32 };

// A slide's travel of this many m counts as a radian, on an arm of the UR5e's length.
static const double SLIDE_UNIT = 0.5;

static const double LEAST_ACCELERATION = 0.1;

// Sums and extremes over the poses.
typedef struct {
  double mobility, turn_mobility;  // the flange's acceleration under a unit force, and torque
  double compliance;
  VecN inertia, weight;  // the most that each joint's links have
} Survey;

// The fractions of the primes' square roots spread the poses evenly, each joint in its own way.
static VecN pose_of(const Arm* chain, int index) {
  static const double primes[ARM_MOST_JOINTS] = {2, 3, 5, 7, 11, 13, 17, 19};
  VecN q = {{0}};
  for (int i = 0; i < chain->count; i++) {
    const ArmDrive* drive = &chain->drives[i];
    const double travel = fmin(drive->max - drive->min, chain->links[i].slides ? INFINITY : 2 * PI);
    const double share = fmod((index + 1) * sqrt(primes[i]), 1) - 0.5;
    q.at[i] = (drive->min + drive->max) / 2 + share * travel;
  }
  return q;
}

static double length_of(const Arm* chain) {
  double length = chain->has_flange ? vec_length(chain->flange.position) : 0;
  for (int i = 0; i < chain->count; i++) {
    if (i > 0) length += vec_length(chain->links[i].origin);
    if (chain->links[i].slides) length += fmin(chain->drives[i].max - chain->drives[i].min, 1);
  }
  return fmax(length, 0.01);
}

static void survey_pose(Survey* survey, const Arm* chain, VecN q) {
  const VecN rest = {{0}};
  Frames frames;
  Jacobian jacobian;
  arm_kinematics(&frames, chain, &q);
  arm_jacobian(&jacobian, chain, &frames, (Vec3){0});
  const VecN weight =
      arm_inverse_dynamics(chain, &(Body){0}, &frames, &(ArmMotion){&rest, &rest, chain->gravity});
  MatN inertia = arm_mass_matrix(chain, &(Body){0}, &frames);
  for (int i = 0; i < chain->count; i++) {
    const Vec3 lever = vec6_linear(jacobian.column[i]);
    survey->compliance += vec_dot(lever, lever) / chain->drives[i].stiffness;
    survey->inertia.at[i] = fmax(survey->inertia.at[i], inertia.at[i][i]);
    survey->weight.at[i] = fmax(survey->weight.at[i], fabs(weight.at[i]));
    inertia.at[i][i] += chain->drives[i].rotor_inertia;
  }
  MatN mobility = {{{0}}};
  matn_invert(&mobility, &inertia, chain->count);
  for (int i = 0; i < chain->count; i++) {
    for (int j = 0; j < chain->count; j++) {
      const Vec6 a = jacobian.column[i];
      const Vec6 b = jacobian.column[j];
      survey->mobility += mobility.at[i][j] * vec_dot(vec6_linear(a), vec6_linear(b));
      survey->turn_mobility += mobility.at[i][j] * vec_dot(vec6_angular(a), vec6_angular(b));
    }
  }
}

static Survey survey_of(const Arm* chain) {
  Survey survey = {0};
  for (int i = 0; i < POSES; i++) survey_pose(&survey, chain, pose_of(chain, i));
  return survey;
}

// Of the weakest joint, in rad/s².
static double acceleration_of(const Arm* chain, const Survey* survey) {
  double least = INFINITY;
  for (int i = 0; i < chain->count; i++) {
    const ArmDrive* drive = &chain->drives[i];
    least = fmin(least, (drive->torque_limit - survey->weight.at[i]) /
                            (survey->inertia.at[i] + drive->rotor_inertia) / chain->unit.at[i]);
  }
  return least;
}

// A torque law's gains grow with the whole inertia, but above the gears' resonance they meet only
// the rotor's. So both the rotor's share and the resonance bound its bandwidth.
static void bounds_of(double* share, double* resonance, const Arm* chain, const Survey* survey) {
  *share = *resonance = INFINITY;
  for (int i = 0; i < chain->count; i++) {
    const ArmDrive* drive = &chain->drives[i];
    const double whole = survey->inertia.at[i] + drive->rotor_inertia;
    *share = fmin(*share, drive->rotor_inertia / whole);
    *resonance = fmin(*resonance, sqrt(drive->stiffness / whole));
  }
}

static double bandwidth_of(const Survey* own, const Survey* usual) {
  double shares[2];
  double resonances[2];
  bounds_of(&shares[0], &resonances[0], &arm, own);
  bounds_of(&shares[1], &resonances[1], &ur5e, usual);
  return fmin(1, fmin(shares[0] / shares[1], resonances[0] / resonances[1]));
}

static void count_freedoms(void) {
  arm.shifts = arm.turns = 0;
  for (int i = 0; i < POSES; i++) {
    Posture posture;
    int shifts = 0;
    int turns = 0;
    posture_at(&posture, pose_of(&arm, i), &(Tool){0});
    posture_freedoms(&shifts, &turns, &posture);
    if (shifts > arm.shifts || (shifts == arm.shifts && turns > arm.turns)) {
      arm.shifts = shifts;
      arm.turns = turns;
    }
  }
}

void arm_derive(void) {
  Scale* scale = &arm.scale;
  const Survey own = survey_of(&arm);
  const Survey usual = survey_of(&ur5e);
  scale->length = length_of(&arm) / length_of(&ur5e);
  for (int i = 0; i < arm.count; i++) {
    arm.unit.at[i] = arm.links[i].slides ? SLIDE_UNIT * scale->length : 1;
  }
  count_freedoms();

  // A flange that cannot shift, or cannot turn, is measured by what it can do.
  const double squared = scale->length * scale->length;
  const double inertia = usual.turn_mobility / own.turn_mobility;
  scale->mass = arm.shifts ? usual.mobility / own.mobility : inertia / squared;
  scale->inertia = isfinite(inertia) ? inertia : scale->mass * squared;
  scale->compliance = arm.shifts ? own.compliance / usual.compliance : 1 / scale->mass;
  scale->force = arm.force_range / ur5e.force_range;
  scale->torque = arm.torque_range / ur5e.torque_range;
  scale->deflection = scale->force * scale->compliance;
  scale->payload = fmax(scale->force, scale->mass);
  scale->acceleration =
      limit(acceleration_of(&arm, &own) / acceleration_of(&ur5e, &usual), LEAST_ACCELERATION, 1);
  scale->bandwidth = bandwidth_of(&own, &usual);
  scale->slowness = fmax(0.5 / scale->bandwidth, 1);
}
