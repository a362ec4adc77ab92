#include "plugin/core/step.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/clamp.h"
#include "base/noise.h"
#include "plugin/core/linkage.h"
#include "plugin/core/tap_hooks.h"

static uint64_t model_seed(const mjModel* m) {
  const int id = mj_name2id(m, mjOBJ_NUMERIC, "jcbsim_seed");
  const double seed = id < 0 ? 1 : m->numeric_data[m->numeric_adr[id]];
  return seed >= 0 && seed < 0x1p63 ? (uint64_t)seed : 1;
}

void step_reset(mjtNum* plugin_state, const JcbsimSystem* system, const mjModel* m) {
  for (int i = 0; i < m->nplugin; i++) {
    if (instance_type(m, i)) mju_zero(plugin_state + m->plugin_stateadr[i], m->plugin_statenum[i]);
  }
  SystemState* state = (SystemState*)(plugin_state + system->clock);
  state->fingerprint = system->fingerprint;
  state->seed = model_seed(m);
  for (int i = 0; i < system->count; i++) {
    const JcbsimPart* device = system->devices[i];
    if (device->type->reset) device->type->reset(device, plugin_state + device->state);
  }
}

void step_forces(const JcbsimSystem* system, const mjModel* m, mjData* d) {
  const JcbsimStep step = {.system = system, .m = m, .d = d};
  for (int i = 0; i < system->plan.type_count; i++) {
    if (system->plan.types[i]->all_forces) system->plan.types[i]->all_forces(&step);
  }
}

static void fill_sensordata(const Plan* plan, const mjModel* m, mjData* d) {
  if (m->opt.disableflags & mjDSBL_SENSOR) return;
  for (int i = 0; i < plan->channel_count; i++) {
    d->sensordata[plan->channels[i].output] = d->plugin_state[plan->channels[i].state];
  }
  for (int i = 0; i < plan->cut_count; i++) {
    const PlannedCut cut = plan->cuts[i];
    d->sensordata[cut.output] = clamp(d->sensordata[cut.output], -cut.limit, cut.limit);
  }
}

void step_passive(const JcbsimSystem* system, const mjModel* m, mjData* d) {
  const JcbsimStep step = {.system = system, .m = m, .d = d};
  fill_sensordata(&system->plan, m, d);
  for (int i = 0; i < system->plan.type_count; i++) {
    if (system->plan.types[i]->all_passive) system->plan.types[i]->all_passive(&step);
  }
  for (int i = 0; i < system->plan.passive_count; i++) {
    const JcbsimPart* device = system->plan.passives[i];
    device->type->passive(device, &step);
  }
}

// Runs the events up to the end of the step in time order; at one instant buses go before boards.
// An event only ever causes later ones, so each instant takes one pass.
//
// A board that only follows may run ahead, up to the next event of any device that does more. The
// result is the same, and its RAM is swapped once and not for each period of a current loop.
static void run_events(const JcbsimStep* step) {
  const Plan* plan = &step->system->plan;
  const int64_t* times = (const int64_t*)step->d->plugin_state;
  for (;;) {
    int64_t now = NEVER;
    int64_t horizon = step->tapped ? 0 : step->end_ns + 1;
    for (int i = 0; i < plan->actor_count; i++) {
      const int64_t due = times[plan->actors[i].due];
      if (due < now) now = due;
      if (due < horizon && !plan->actors[i].follows) horizon = due;
    }
    if (now > step->end_ns) return;
    for (int i = 0; i < plan->actor_count; i++) {
      const int64_t* due = &times[plan->actors[i].due];
      if (*due != now) continue;
      const JcbsimPart* device = plan->actors[i].device;
      device->type->run(device, step, now);
      if (plan->actors[i].follows && *due < horizon) device->type->run_ahead(device, step, horizon);
    }
  }
}

// MuJoCo computes no forces, contacts or accelerations for a tree that it has put to sleep. Awake,
// tree_asleep counts the quiet steps up to −1. Asleep, any speed but +0 wakes a tree.
static void prevent_sleep(const JcbsimStep* step) {
  for (int i = 0; i < step->system->count; i++) {
    const JcbsimPart* device = step->system->devices[i];
    for (int tree = 0; device->type->keeps_awake && tree < step->m->ntree; tree++) {
      if (!device->type->keeps_awake(device, step->m, tree)) continue;
      if (step->d->tree_asleep[tree] < 0) {
        step->d->tree_asleep[tree] = -(1 + mjMINAWAKE);
      } else {
        step->d->qvel[step->m->tree_dofadr[tree]] = -0.0;
      }
    }
  }
}

// The step goes on to its end, so that no firmware is left half way through a call.
void jcbsim_not_simulated(const JcbsimPart* device, const JcbsimStep* step, const char* format,
                          ...) {
  if (!step->refusal || *step->refusal->text) return;
  char what[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(what, sizeof what, format, arguments);
  va_end(arguments);
  error_set(step->refusal,
            "%s '%s', at %.9g s: the run needs %s, " JCBSIM_NOT_SIMULATED "; see docs/parts.md",
            jcbsim_kind(device), device->name, (double)host_time(step, step->start_ns) / 1e9, what);
}

void step_advance(const JcbsimSystem* system, const mjModel* m, mjData* d) {
  SystemState* state = (SystemState*)(d->plugin_state + system->clock);
  if (state->fingerprint != system->fingerprint) {
    mju_error(
        "jcbsim: this state was made with other firmware or wiring: load the build and model "
        "that made it, or start again with mj_resetData");
    return;
  }

  if (skips_passive(m)) fill_sensordata(&system->plan, m, d);

  Error refusal;
  *refusal.text = '\0';
  const JcbsimStep step = {.refusal = &refusal,
                           .system = system,
                           .m = m,
                           .d = d,
                           .start_ns = state->time_ns,
                           .end_ns = state->time_ns + llround(system->timestep * 1e9),
                           .key = noise_mix(state->seed),
                           .has_faults = state->faults.count > 0,
                           .tapped = tap_begin_step(state->origin_ns)};
  for (int i = 0; i < system->plan.advancing_count; i++) {
    const JcbsimPart* device = system->plan.advancing[i];
    device->type->advance(device, &step);
  }
  if (m->opt.enableflags & mjENBL_SLEEP) prevent_sleep(&step);
  for (int i = 0; i < system->plan.type_count; i++) {
    if (system->plan.types[i]->all_begin) system->plan.types[i]->all_begin(&step);
  }
  run_events(&step);
  for (int i = 0; i < system->plan.type_count; i++) {
    if (system->plan.types[i]->all_finish) system->plan.types[i]->all_finish(&step);
  }
  state->time_ns = step.end_ns;
  if (*refusal.text) mju_error("%s", refusal.text);
}
