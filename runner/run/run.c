// The step of a run. It is mj_step taken apart, so that every signal is sampled at one instant.
#include "runner/run/run.h"

#include <math.h>
#include <string.h>

#include "runner/run/effects.h"
#include "runner/run/log_readers.h"
#include "runner/run/outside.h"
#include "runner/run/response/measure.h"

static void update_derived(Run* run) {
  for (int i = 0; i < run->scenario.signals.count; i++) {
    run->derived[i].value = expression_value(&run->derived[i].expression);
  }
}

void run_refresh(Run* run) {
  run->signals.time = (double)run->time_ns / 1e9;
  log_apply(&run->log);
  scatter_forward(&run->scatter, run->model.m, run->model.d);
  update_derived(run);
}

// The joint that a qpos or dof index belongs to.
static const char* joint_name(const mjModel* m, int warning, int index) {
  int joint = warning == mjWARN_BADQPOS ? 0 : m->dof_jntid[index];
  while (warning == mjWARN_BADQPOS && joint + 1 < m->njnt && m->jnt_qposadr[joint + 1] <= index)
    joint++;
  const char* name = mj_id2name(m, mjOBJ_JOINT, joint);
  return name ? name : "unnamed";
}

// Any of MuJoCo's warnings means that the result cannot be trusted.
static bool check_physics(const Run* run, Error* error) {
  const mjModel* m = run->model.m;
  const mjData* d = run->model.d;
  for (int warning = 0; warning < mjNWARNING; warning++) {
    const mjWarningStat* stat = &d->warning[warning];
    if (!stat->number) continue;
    if (warning == mjWARN_BADQPOS || warning == mjWARN_BADQVEL || warning == mjWARN_BADQACC) {
      return FAIL(error,
                  "the physics diverged at %g s, at joint '%s'; look for an unstable loop, a huge "
                  "force or a spring too stiff for the timestep",
                  run->signals.time, joint_name(m, warning, stat->lastinfo));
    }
    return FAIL(error, "the physics failed at %g s: %s", run->signals.time,
                mju_warningText(warning, (size_t)stat->lastinfo));
  }
  return true;
}

// Whether a ctrl follows anything but time.
static bool feeds_back(const Run* run) {
  for (int i = 0; i < run->model.m->nu; i++) {
    const Expression* control = run->events.controls[i];
    for (int j = 0; control && expression_signal(control, j); j++) {
      if (expression_signal(control, j)->source != &run->signals.time) return true;
    }
  }
  return false;
}

static bool goes_on(Run* run, Outcome outcome) {
  if (outcome != OUTCOME_PASSED) run->stopped_as = outcome;
  return outcome == OUTCOME_PASSED;
}

// A host's ctrl acts from the instant that it has seen, so the forces are computed again.
static bool serve_outside(Run* run, Error* error) {
  if (!goes_on(run, outside_serve(run, error))) return false;
  if (!run->host.has_set_ctrl) return true;
  scatter_forward(&run->scatter, run->model.m, run->model.d);
  mj_checkAcc(run->model.m, run->model.d);
  update_derived(run);
  return check_physics(run, error);
}

// What a ctrl reads must be of this instant, and not left over from the last step.
static bool compute(Run* run, const ExperimentHooks* hooks, Error* error) {
  const mjModel* m = run->model.m;
  mjData* d = run->model.d;
  mj_checkPos(m, d);
  mj_checkVel(m, d);
  if (!check_physics(run, error)) return false;
  log_apply(&run->log);
  if (run->events.controlling && feeds_back(run)) {
    scatter_forward(&run->scatter, m, d);
    update_derived(run);
  }
  events_apply(&run->events, run->time_ns);
  if (hooks && hooks->excite) hooks->excite(hooks->context);
  scatter_forward(&run->scatter, m, d);
  mj_checkAcc(m, d);
  update_derived(run);
  return check_physics(run, error) && (!outside_is_used(run) || serve_outside(run, error));
}

// A word at a time, since it runs at every step.
static uint64_t hash_numbers(uint64_t hash, const mjtNum* numbers, mjtSize count) {
  for (mjtSize i = 0; i < count; i++) {
    uint64_t word = 0;
    memcpy(&word, &numbers[i], sizeof word);
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    hash ^= hash >> 32;
  }
  return hash;
}

static void hash_sample(Run* run) {
  const mjModel* m = run->model.m;
  const mjData* d = run->model.d;
  const uint64_t motion =
      hash_numbers(hash_numbers(run->trajectory_hash, d->qpos, m->nq), d->qvel, m->nv);
  run->trajectory_hash = hash_numbers(motion, d->sensordata, m->nsensordata);
}

static void integrate(const mjModel* m, mjData* d) {
  if (m->opt.integrator == mjINT_EULER) {
    mj_Euler(m, d);
  } else if (m->opt.integrator == mjINT_RK4) {
    mj_RungeKutta(m, d, 4);
  } else {
    mj_implicit(m, d);
  }
}

static bool bad_input(Run* run) {
  run->stopped_as = OUTCOME_ERROR;
  return false;
}

void run_warm_start(Run* run) {
  const mjModel* m = run->model.m;
  const double seconds = run->warm_ns ? (double)run->warm_ns / 1e9 : jcbsim_warm_start_of(m);
  if (seconds == 0) return;
  log_apply(&run->log);
  update_derived(run);
  events_prepare_start(&run->events);
  jcbsim_warm_start(m, run->model.d, seconds);
}

static bool take_samples(Run* run, Error* error) {
  run->signals.time = (double)run->time_ns / 1e9;
  if (run->time_ns == 0) run_warm_start(run);
  if (!events_fire(&run->events, run->time_ns, false, error)) return bad_input(run);
  if (!compute(run, NULL, error)) return false;
  if (!events_fire(&run->events, run->time_ns, true, error)) return bad_input(run);

  if (!log_readers_check(run, error)) return bad_input(run);
  for (int i = 0; i < run->scenario.checks.count; i++) check_sample(&run->checks[i], run->time_ns);
  effects_watch(run);
  log_sample(&run->log);
  sizing_sample(&run->sizing);
  trace_sample(&run->trace, run->time_ns);
  if (run->observe) run->observe(run->observer);
  hash_sample(run);
  run->sampled_ns = run->time_ns;
  return true;
}

static void hear_uart(void* context, int bus, int sender, char byte) {
  Run* run = context;
  transcript_hear(&run->transcript, bus, sender, byte, run->time_ns + run->step_ns);
}

// The buses get what is due once all signals are of this instant, and carry it as the step is
// taken.
static bool advance(Run* run, UartListener* on_uart, Error* error) {
  Network* network = &run->network;
  if (outside_is_used(run) && !goes_on(run, outside_send(run, error))) return false;
  if (network->send_count) events_hold_up_buses(&run->events, network, run->time_ns);
  const SendField* bad =
      network->send_count ? network_send(network, run->time_ns, run->step_ns, error) : NULL;
  if (bad) return goes_on(run, effects_of_field(run, bad));
  network_listen(network, run->time_ns, on_uart, run);
  integrate(run->model.m, run->model.d);
  network_stop_listening(network);
  run->time_ns += run->step_ns;
  return true;
}

// A run that was complete and has been made longer has its present sampled already.
static bool step(Run* run, Error* error) {
  run->stopped_as = OUTCOME_FAILED;
  const bool sampled = run->time_ns > 0 && run->sampled_ns == run->time_ns;
  if (!sampled && !take_samples(run, error)) return false;
  run->complete = run->time_ns >= run->duration_ns;
  if (run->complete) {
    return goes_on(run, outside_review(run, error)) && goes_on(run, effects_review(run, error));
  }

  return advance(run, hear_uart, error) &&
         transcript_update(&run->transcript, run->time_ns, error) &&
         goes_on(run, effects_of_lines(run, error));
}

static void check_responses(Run* run) {
  for (int i = 0; i < run->scenario.responses.count; i++) {
    if (run->responses[i].checked) response_measure(&run->responses[i], run);
  }
  for (Check* check = run->checks; check < run->checks + run->scenario.checks.count; check++) {
    if (!check->response) continue;
    const double value = response_read(check->response, (Quantity)check->metric->quantity).value;
    if (!isnan(value)) series_add(&check->series, value);
  }
}

bool run_step(Run* run, Error* error) {
  if (!step(run, error)) return false;
  if (!run->complete) return true;
  check_responses(run);
  return goes_on(run, outside_finish(run, error));
}

static bool step_to_the_end(void* argument, Error* error) {
  Run* run = argument;
  while (!run->complete) {
    if (!step(run, error)) return false;
  }
  return true;
}

bool run_to_its_end(Run* run, Error* error) {
  return model_guard(step_to_the_end, run, error);
}

bool run_step_experiment(Run* run, const ExperimentHooks* hooks, Error* error) {
  run->signals.time = (double)run->time_ns / 1e9;
  if (run->time_ns == 0) run_warm_start(run);
  if (!compute(run, hooks, error)) return false;
  if (hooks->observe) hooks->observe(hooks->context);
  return advance(run, NULL, error);
}
