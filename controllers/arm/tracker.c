#include "controllers/arm/tracker.h"

// The PID's three poles and the adaptive law's two lie at their bandwidths, so they need lower ones
// for the same damping gain.
static const double PID_BANDWIDTH = 20;
static const double ADAPTIVE_BANDWIDTH = 28;
static const double BANDWIDTH = 35;
static const double DAMPING_RATIO = 0.8;

// The gains grow with the links' inertia, but above the gears' resonance they meet only the
// rotors'. Stretched, computed torque is unstable from 41 rad/s with 0.5 kg, 33 with 2 kg and 24
// with 5 kg.
static const double FULL_BANDWIDTH_MASS = 0.5;  // kg
static const double HALVING_MASS = 6;           // kg more

static double usual_bandwidth(TrackerKind kind, const Tool* tool) {
  const double share = 1 / (1 + fmax(tool->payload.mass - FULL_BANDWIDTH_MASS, 0) / HALVING_MASS);
  if (kind == TRACKER_PID) return share * PID_BANDWIDTH;
  return share * (kind == TRACKER_ADAPTIVE ? ADAPTIVE_BANDWIDTH : BANDWIDTH);
}

void tracker_begin(Tracker* tracker, const TrackerConfig* config, const Senses* senses,
                   Vec6 torque) {
  const Mat6 inertia = posture_inertia(&senses->posture, &senses->tool);
  *tracker = (Tracker){.config = *config, .integral = torque};
  if (config->bandwidth == 0) {
    tracker->config.bandwidth = usual_bandwidth(config->kind, &senses->tool);
  }
  for (int i = 0; i < ARM_JOINTS; i++) tracker->inertia.at[i] = inertia.at[i][i];
  if (config->kind == TRACKER_LQR) {
    lqr_design(&tracker->lqr, senses->feedback, &senses->tool, tracker->config.bandwidth);
  }
}

// Each joint alone, with no model. The integral rests while it would push a saturated joint
// further.
static Vec6 pid(Tracker* tracker, Vec6 error, Vec6 rate) {
  const double w = tracker->config.bandwidth;
  Vec6 torque;
  for (int i = 0; i < ARM_JOINTS; i++) {
    const double inertia = tracker->inertia.at[i];
    torque.at[i] = tracker->integral.at[i] - inertia * 3 * w * (w * error.at[i] + rate.at[i]);
    if (fabs(torque.at[i]) < tracker->config.torque_limit.at[i] || torque.at[i] * error.at[i] > 0) {
      tracker->integral.at[i] -= inertia * w * w * w * error.at[i] * ARM_PERIOD;
    }
  }
  return torque;
}

// The acceleration that a second-order error needs.
static Vec6 restoring(const Tracker* tracker, Vec6 error, Vec6 rate) {
  const double w = tracker->config.bandwidth;
  return vec6_step(vec6_scale(error, -w * w), rate, -2 * DAMPING_RATIO * w);
}

static Vec6 pd_with_gravity(const Tracker* tracker, Vec6 error, Vec6 rate, const Senses* senses) {
  const Vec6 none = {{0}};
  const Vec6 acceleration = restoring(tracker, error, rate);
  Vec6 torque = posture_torque(&senses->posture, &senses->tool, none, none);
  for (int i = 0; i < ARM_JOINTS; i++) torque.at[i] += tracker->inertia.at[i] * acceleration.at[i];
  return torque;
}

static Vec6 mpc(Tracker* tracker, Vec6 error, Vec6 rate, const Motion* motion,
                const Senses* senses) {
  Course ahead[MPC_STEPS];
  MpcProblem problem = {.inertia = posture_inertia(&senses->posture, &senses->tool),
                        .error = error,
                        .rate = rate,
                        .torque_limit = tracker->config.torque_limit,
                        .bandwidth = tracker->config.bandwidth};
  motion_preview(ahead, MPC_STEPS, MPC_STEP, motion);
  for (int k = 0; k < MPC_STEPS; k++)
    problem.feedforward[k] = course_torque(&ahead[k], &senses->tool);
  mpc_solve(tracker->corrections, &problem);
  return vec6_add(problem.feedforward[0], tracker->corrections[0]);
}

static Vec6 unlimited(Tracker* tracker, const Motion* motion, const Senses* senses) {
  const Course* plan = &motion->now;
  const Vec6 error = vec6_sub(senses->feedback, plan->position);
  const Vec6 rate =
      vec6_sub(senses->speed, vec6_step(plan->speed, plan->acceleration, -senses->speed_age));
  switch (tracker->config.kind) {
    case TRACKER_PID:
      return pid(tracker, error, rate);
    case TRACKER_PD:
      return pd_with_gravity(tracker, error, rate, senses);
    case TRACKER_COMPUTED:
      return posture_torque(&senses->posture, &senses->tool, senses->speed,
                            vec6_add(plan->acceleration, restoring(tracker, error, rate)));
    case TRACKER_LQR:
      return vec6_sub(course_torque(plan, &senses->tool),
                      vec6_add(mat6_apply(&tracker->lqr.position, error),
                               mat6_apply(&tracker->lqr.speed, rate)));
    case TRACKER_ADAPTIVE:
      return adaptive_torque(&tracker->adaptive, senses, plan->acceleration, error, rate,
                             tracker->config.bandwidth, tracker->config.torque_limit);
    default:
      return mpc(tracker, error, rate, motion, senses);
  }
}

Vec6 tracker_torque(Tracker* tracker, const Motion* motion, const Senses* senses) {
  Vec6 torque = unlimited(tracker, motion, senses);
  for (int i = 0; i < ARM_JOINTS; i++) {
    const double most = tracker->config.torque_limit.at[i];
    torque.at[i] = limit(torque.at[i], -most, most);
  }
  return torque;
}
