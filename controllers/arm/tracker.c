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
  const double beyond = fmax(tool->payload.mass / arm.scale.mass - FULL_BANDWIDTH_MASS, 0);
  const double share = arm.scale.bandwidth / (1 + beyond / HALVING_MASS);
  if (kind == TRACKER_PID) return share * PID_BANDWIDTH;
  return share * (kind == TRACKER_ADAPTIVE ? ADAPTIVE_BANDWIDTH : BANDWIDTH);
}

void tracker_begin(Tracker* tracker, const TrackerConfig* config, const Senses* senses,
                   VecN torque) {
  const MatN inertia = posture_inertia(&senses->posture, &senses->tool);
  *tracker = (Tracker){.config = *config, .integral = torque};
  if (config->bandwidth == 0) {
    tracker->config.bandwidth = usual_bandwidth(config->kind, &senses->tool);
  }
  for (int i = 0; i < arm.count; i++) tracker->inertia.at[i] = inertia.at[i][i];
  if (config->kind == TRACKER_LQR) {
    lqr_design(&tracker->lqr, senses->feedback, &senses->tool, tracker->config.bandwidth);
  }
}

// Each joint alone, with no model. The integral rests while it would push a saturated joint
// further.
static VecN pid(Tracker* tracker, VecN error, VecN rate) {
  const double w = tracker->config.bandwidth;
  VecN torque = {{0}};
  for (int i = 0; i < arm.count; i++) {
    const double inertia = tracker->inertia.at[i];
    torque.at[i] = tracker->integral.at[i] - inertia * 3 * w * (w * error.at[i] + rate.at[i]);
    if (fabs(torque.at[i]) < tracker->config.torque_limit.at[i] || torque.at[i] * error.at[i] > 0) {
      tracker->integral.at[i] -= inertia * w * w * w * error.at[i] * ARM_PERIOD;
    }
  }
  return torque;
}

// The acceleration that a second-order error needs.
static VecN restoring(const Tracker* tracker, VecN error, VecN rate) {
  const double w = tracker->config.bandwidth;
  return vecn_step(vecn_scale(error, -w * w), rate, -2 * DAMPING_RATIO * w);
}

static VecN pd_with_gravity(const Tracker* tracker, VecN error, VecN rate, const Senses* senses) {
  const VecN none = {{0}};
  const VecN acceleration = restoring(tracker, error, rate);
  VecN torque = posture_torque(&senses->posture, &senses->tool, none, none);
  for (int i = 0; i < arm.count; i++) torque.at[i] += tracker->inertia.at[i] * acceleration.at[i];
  return torque;
}

static VecN mpc(Tracker* tracker, VecN error, VecN rate, const Motion* motion,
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
  return vecn_add(problem.feedforward[0], tracker->corrections[0]);
}

static VecN unlimited(Tracker* tracker, const Motion* motion, const Senses* senses) {
  const Course* plan = &motion->now;
  const VecN error = vecn_sub(senses->feedback, plan->position);
  const VecN rate =
      vecn_sub(senses->speed, vecn_step(plan->speed, plan->acceleration, -senses->speed_age));
  switch (tracker->config.kind) {
    case TRACKER_PID:
      return pid(tracker, error, rate);
    case TRACKER_PD:
      return pd_with_gravity(tracker, error, rate, senses);
    case TRACKER_COMPUTED:
      return posture_torque(&senses->posture, &senses->tool, senses->speed,
                            vecn_add(plan->acceleration, restoring(tracker, error, rate)));
    case TRACKER_LQR:
      return vecn_sub(course_torque(plan, &senses->tool),
                      vecn_add(matn_apply(&tracker->lqr.position, error),
                               matn_apply(&tracker->lqr.speed, rate)));
    case TRACKER_ADAPTIVE:
      return adaptive_torque(&tracker->adaptive, senses, plan->acceleration, error, rate,
                             tracker->config.bandwidth, tracker->config.torque_limit);
    default:
      return mpc(tracker, error, rate, motion, senses);
  }
}

VecN tracker_torque(Tracker* tracker, const Motion* motion, const Senses* senses) {
  VecN torque = unlimited(tracker, motion, senses);
  for (int i = 0; i < arm.count; i++) {
    const double most = tracker->config.torque_limit.at[i];
    torque.at[i] = limit(torque.at[i], -most, most);
  }
  return torque;
}
