#include "controllers/arm/adaptive.h"

// Γ over ω². With the arm's inertia as each parameter meets it, gravity's share of the error then
// fades at about a fifth of ω.
static const double MASS_GAIN = 0.015;
static const double MOMENT_GAIN = 3e-4;
static const double INERTIA_GAIN = 1e-4;

// Both Y and s hold de/dt, so the gears' vibration would rectify into an ever greater θ, and so
// into more gain and more vibration. Y takes de/dt from below their resonance.
static const double RATE_FILTER = 0.04;  // s

// A force on the tool looks like a payload, so the estimate is kept within what the arm may carry.
static const double MOST_MASS = 6;       // kg
static const double MOST_MOMENT = 1.5;   // kg·m
static const double MOST_INERTIA = 0.1;  // kg·m²

enum { FITTED = 4 };
static const double MEMORY = 3;               // s
static const double FIT_RATE = 5;             // 1/s
static const double LEAST_INFORMATION = 0.5;  // (N·m)² a unit², below which the fit holds back

// The flange's motion in its own frame, from which Y follows. C is the one of Christoffel's
// symbols, for which dM/dt − 2·C is skew: C·v = c((dq/dt + v) / 2) − c(s / 2), with c the speeds'
// torque.
typedef struct {
  Vec3 acceleration, spin_rate;  // with gravity
  Vec3 spins[2];                 // for those two speeds
} Regressor;

static Vec6 in_flange(const Posture* flange, Vec6 v) {
  return vec6_of(mat_apply_transposed(&flange->tip.rotation, vec6_linear(v)),
                 mat_apply_transposed(&flange->tip.rotation, vec6_angular(v)));
}

static Regressor regressor_of(const Posture* flange, const VecN speeds[2], VecN acceleration) {
  Vec6 motion =
      vec6_add(posture_twist(flange, acceleration),
               vec6_sub(posture_drift(flange, speeds[0]), posture_drift(flange, speeds[1])));
  motion = in_flange(flange, vec6_sub(motion, vec6_of(arm.gravity, (Vec3){0})));
  Regressor y = {.acceleration = vec6_linear(motion), .spin_rate = vec6_angular(motion)};
  for (int i = 0; i < 2; i++) {
    y.spins[i] = vec6_angular(in_flange(flange, posture_twist(flange, speeds[i])));
  }
  return y;
}

// Newton's and Euler's equations about the flange's origin.
static Vec6 wrench_for(const Regressor* y, const Learnt* body) {
  Vec3 force =
      vec_add(vec_scale(y->acceleration, body->mass), vec_cross(y->spin_rate, body->moment));
  Vec3 moment =
      vec_add(mat_apply(&body->inertia, y->spin_rate), vec_cross(body->moment, y->acceleration));
  for (int i = 0; i < 2; i++) {
    const Vec3 spin = y->spins[i];
    const Vec3 signed_spin = vec_scale(spin, i ? -1 : 1);
    force = vec_add(force, vec_cross(signed_spin, vec_cross(spin, body->moment)));
    moment = vec_add(moment, vec_cross(signed_spin, mat_apply(&body->inertia, spin)));
  }
  return vec6_of(force, moment);
}

static Vec3 bounded_step(Vec3 from, Vec3 slope, double step, double most) {
  const Vec3 to = vec_add(from, vec_scale(slope, step));
  return (Vec3){limit(to.x, -most, most), limit(to.y, -most, most), limit(to.z, -most, most)};
}

// m + (a·bᵀ + b·aᵀ) / 2
static Mat3 add_symmetric(Mat3 m, Vec3 a, Vec3 b) {
  const Vec3 half_a = vec_scale(a, 0.5);
  const Vec3 half_b = vec_scale(b, 0.5);
  return (Mat3){vec_add(m.x, vec_add(vec_scale(half_a, b.x), vec_scale(half_b, a.x))),
                vec_add(m.y, vec_add(vec_scale(half_a, b.y), vec_scale(half_b, a.y))),
                vec_add(m.z, vec_add(vec_scale(half_a, b.z), vec_scale(half_b, a.z)))};
}

// Yᵀ·s is the gradient by θ of the power that wrench_for puts into the flange's twist for s.
static void learn(Learnt* learnt, const Regressor* y, Vec6 twist, double bandwidth) {
  const Vec3 shift = vec6_linear(twist);
  const Vec3 turn = vec6_angular(twist);
  Vec3 moment = vec_add(vec_cross(shift, y->spin_rate), vec_cross(y->acceleration, turn));
  Mat3 inertia = add_symmetric((Mat3){0}, turn, y->spin_rate);
  for (int i = 0; i < 2; i++) {
    const Vec3 spin = y->spins[i];
    const Vec3 signed_spin = vec_scale(spin, i ? -1 : 1);
    moment = vec_add(moment, vec_cross(signed_spin, vec_cross(spin, shift)));
    inertia = add_symmetric(inertia, vec_cross(turn, signed_spin), spin);
  }

  const double step = -bandwidth * bandwidth * ARM_PERIOD;
  const Scale* scale = &arm.scale;
  const double most_mass = MOST_MASS * scale->payload;
  const double most_moment = MOST_MOMENT * scale->payload * scale->length;
  const double most_inertia = MOST_INERTIA * scale->inertia;
  const double inertia_step = step * INERTIA_GAIN * scale->inertia;
  Mat3* own = &learnt->inertia;
  learnt->mass =
      limit(learnt->mass + step * MASS_GAIN * scale->mass * vec_dot(y->acceleration, shift),
            -most_mass, most_mass);
  learnt->moment =
      bounded_step(learnt->moment, moment, step * MOMENT_GAIN * scale->inertia, most_moment);
  *own = (Mat3){bounded_step(own->x, inertia.x, inertia_step, most_inertia),
                bounded_step(own->y, inertia.y, inertia_step, most_inertia),
                bounded_step(own->z, inertia.z, inertia_step, most_inertia)};
}

static VecN torque_for(const Posture* flange, const Regressor* y, const Learnt* body) {
  const Vec6 own = wrench_for(y, body);
  const Mat3* rotation = &flange->tip.rotation;
  return posture_load(flange, vec6_of(mat_apply(rotation, vec6_linear(own)),
                                      mat_apply(rotation, vec6_angular(own))));
}

// The tracking error alone lets θ wander along whatever the present attitude does not feel. So mass
// and moment also move towards the least-squares fit of the gears' torques over the last seconds.
static void fit(Adaptive* adaptive, const Senses* senses, const Posture* flange,
                const Regressor* y) {
  static const Learnt units[FITTED] = {
      {.mass = 1}, {.moment.x = 1}, {.moment.y = 1}, {.moment.z = 1}};
  Learnt* learnt = &adaptive->learnt;
  VecN columns[6] = {0};
  for (int i = 0; i < FITTED; i++) columns[i] = gears_weigh(torque_for(flange, y, &units[i]));
  const VecN measured = gears_weigh(
      vecn_sub(senses_load(senses), torque_for(flange, y, &(Learnt){.inertia = learnt->inertia})));

  const double share = ARM_PERIOD / MEMORY;
  const Mat6 gram = rows_gram(columns, 0);
  adaptive->evidence = vec6_towards(adaptive->evidence, rows_apply(columns, measured), share);
  Mat6 normal;
  for (int i = 0; i < 6; i++) {
    for (int j = 0; j < 6; j++) {
      double* own = &adaptive->information.at[i][j];
      *own += share * (gram.at[i][j] - *own);
      normal.at[i][j] = *own + (i == j ? LEAST_INFORMATION : 0);
    }
  }

  Mat6 inverse;
  if (!mat6_invert(&inverse, &normal)) return;
  const Vec6 now = {{learnt->mass, learnt->moment.x, learnt->moment.y, learnt->moment.z}};
  const Vec6 way =
      mat6_apply(&inverse, vec6_sub(adaptive->evidence, mat6_apply(&adaptive->information, now)));
  learnt->mass += FIT_RATE * ARM_PERIOD * way.at[0];
  learnt->moment = vec_add(
      learnt->moment, vec_scale((Vec3){way.at[1], way.at[2], way.at[3]}, FIT_RATE * ARM_PERIOD));
}

VecN adaptive_torque(Adaptive* adaptive, const Senses* senses, VecN acceleration, VecN error,
                     VecN rate, double bandwidth, VecN most) {
  const VecN none = {{0}};
  const VecN sliding = vecn_step(rate, error, bandwidth);
  const VecN reference = vecn_step(acceleration, rate, -bandwidth);
  const VecN speeds[2] = {vecn_step(senses->speed, sliding, -0.5), vecn_scale(sliding, 0.5)};
  Posture flange;
  posture_at(&flange, senses->feedback, &(Tool){0});
  adaptive->rate = vecn_towards(adaptive->rate, rate, ARM_PERIOD / RATE_FILTER);
  const Regressor y =
      regressor_of(&flange, speeds, vecn_step(acceleration, adaptive->rate, -bandwidth));

  const VecN surplus = arm_inverse_dynamics(&arm, &senses->tool.payload, &flange.frames,
                                            &(ArmMotion){&speeds[1], &none, {0, 0, 0}});
  const VecN declared =
      posture_torque(&flange, &senses->tool, speeds[0], vecn_step(reference, sliding, -bandwidth));
  const VecN torque =
      vecn_add(vecn_sub(declared, surplus), torque_for(&flange, &y, &adaptive->learnt));

  for (int i = 0; i < arm.count; i++) {
    if (fabs(torque.at[i]) > most.at[i]) return torque;
  }
  fit(adaptive, senses, &flange, &y);
  learn(&adaptive->learnt, &y, in_flange(&flange, posture_twist(&flange, sliding)), bandwidth);
  return torque;
}
