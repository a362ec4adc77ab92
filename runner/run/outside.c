#include "runner/run/outside.h"

#include "runner/run/effects.h"
#include "runner/util/json.h"

static void overhear(void* context, const NetworkBus* bus, const JcbsimFrame* frame) {
  Run* run = context;
  if (host_is_given(&run->host)) adapter_hear(&run->host.adapter, bus, frame);
  if (bus_input_is_given(&run->bus_input)) adapter_hear(&run->bus_input.adapter, bus, frame);
}

static void print(void* context, const char* text) {
  Run* run = context;
  for (; *text; text++) transcript_hear(&run->transcript, -1, JCBSIM_HOST, *text, run->time_ns);
}

bool outside_open(Run* run, const RunOptions* options, Error* error) {
  const Scenario* scenario = &run->scenario;
  run->needs_host = scenario->host.text && strcmp(scenario->host.text, "false") != 0;
  if (run->needs_host || options->host.command) transcript_add_host(&run->transcript);
  if (options->host.command) {
    HostOptions own = options->host;
    own.never_rewinds &= !scenario->responses.count;
    host_open(&run->host, &own, &run->network, run->seed, print, run);
  }
  if ((scenario->bus_input.text || options->ports) &&
      !bus_input_open(&run->bus_input, &scenario->bus_input, options->ports, &run->network,
                      error)) {
    return false;
  }
  if (outside_is_used(run)) network_overhear(&run->network, overhear, run);
  return true;
}

void outside_close(Run* run) {
  host_close(&run->host);
  bus_input_close(&run->bus_input);
}

//---------------------------------- Steps ---------------------------------------------------------

// Whether anything reads a ctrl is asked only when the host has set a new one.
static bool check_ctrl(const Run* run, bool are_new, Error* error) {
  const mjModel* m = run->model.m;
  for (int i = 0; i < m->nactuator; i++) {
    const int ctrl = m->actuator_ctrladr[i];
    if (ctrl < 0 || ctrl >= m->nu || !run->host.sets_ctrl[ctrl]) continue;
    bool taken = run->events.controls[ctrl];
    const char* name = mj_id2name(m, mjOBJ_ACTUATOR, i);
    for (int j = 0; are_new && name && j < run->scenario.columns.count; j++) {
      const char* other = ((const ColumnSpec*)run->scenario.columns.items)[j].ctrl.text;
      taken |= other && !strcmp(other, name);
    }
    if (taken) error_set(error, "the scenario sets it too; leave it to one of the two");
    if (taken || (are_new && !effects_of_ctrl(run, i, error))) {
      return FAIL_IN(error, "the host's ctrl for '%s'", name);
    }
  }
  return true;
}

static Outcome blame_host(const Host* host) {
  return host->is_bad_input ? OUTCOME_ERROR : OUTCOME_FAILED;
}

Outcome outside_send(Run* run, Error* error) {
  BusInput* input = &run->bus_input;
  return !bus_input_is_given(input) || bus_input_serve(input, run->time_ns, run->step_ns, error)
             ? OUTCOME_PASSED
             : OUTCOME_ERROR;
}

// A program at a port, or the record of one, may stand in for a host.
Outcome outside_serve(Run* run, Error* error) {
  Host* host = &run->host;
  const BusInput* input = &run->bus_input;
  if (bus_input_is_interrupted(input) && run->time_ns) run->duration_ns = run->time_ns;
  if (!host_is_given(host)) {
    if (bus_input_is_given(input)) return OUTCOME_PASSED;
    error_set(error,
              "the scenario needs a host (%s), and a file never starts a program; add --host "
              "\"COMMAND\" to jcbsim run, test, compare, sweep or view",
              run->scenario.host.text);
    error_locate(error, &run->scenario.host);
    return OUTCOME_ERROR;
  }
  const int before = host->ctrl_count;
  if (!host_serve(host, run->time_ns, error)) return blame_host(host);
  return !host->ctrl_count || check_ctrl(run, host->ctrl_count > before, error) ? OUTCOME_PASSED
                                                                                : OUTCOME_ERROR;
}

//---------------------------------- The end -------------------------------------------------------

static bool has_sent(const Adapter* adapter) {
  for (int i = 0; adapter->buses && i < adapter->network->bus_count; i++) {
    if (adapter->buses[i].tried) return true;
  }
  return false;
}

bool outside_host_has_acted(const Host* host) {
  return host->ctrl_count || has_sent(&host->adapter);
}

static bool host_has_looked(const Host* host) {
  for (int i = 0; i < host->adapter.network->bus_count; i++) {
    if (host->adapter.buses[i].listening) return true;
  }
  return json_array_size(host->watch);
}

// A host that only looks may be a logger, or a policy that never got to act. So the scenario must
// say that it needs none.
Outcome outside_review(const Run* run, Error* error) {
  const Host* host = &run->host;
  const Adapter* ports = &run->bus_input.adapter;
  const bool may_watch = run->scenario.host.text && !run->needs_host;
  if (host_is_given(host) && !outside_host_has_acted(host) &&
      !(may_watch && host_has_looked(host))) {
    error_set(error, "the host '%.200s' had no effect: it %sset no ctrl and sent nothing; %s",
              host->conversation.command, host->finished ? "exited, having " : "",
              host_has_looked(host) ? "if it is only to watch, add --set host=false"
                                    : "docs/host.md says how a program takes part");
    return OUTCOME_ERROR;
  }
  if (!bus_input_was_used(&run->bus_input, error)) return OUTCOME_ERROR;
  if (run->needs_host && !host_is_given(host) && !has_sent(ports)) {
    error_set(error, "the scenario needs a host, and nothing came in through a port");
    error_locate(error, &run->scenario.host);
    return OUTCOME_ERROR;
  }
  return adapter_was_heard(&host->adapter, "the host", error) &&
                 adapter_was_heard(ports, "the port", error)
             ? OUTCOME_PASSED
             : OUTCOME_FAILED;
}

Outcome outside_finish(Run* run, Error* error) {
  Host* host = &run->host;
  return !host_is_given(host) || run->outlasts_duration || host_finish(host, run->time_ns, error)
             ? OUTCOME_PASSED
             : blame_host(host);
}

//---------------------------------- State ---------------------------------------------------------

char* outside_save(const Run* run, bool whole) {
  const bool has_host = host_is_given(&run->host);
  const bool has_input = bus_input_is_given(&run->bus_input);
  if (!has_host && !has_input) return NULL;
  json_auto_t* state =
      json_pack("{so* so*}", "host", has_host ? host_save(&run->host, whole) : NULL, "input",
                has_input ? adapter_save(&run->bus_input.adapter) : NULL);
  return json_dumps(state, JSON_COMPACT);
}

bool outside_restore(Run* run, const char* text, size_t length) {
  json_auto_t* state = json_loadb(text, length, 0, NULL);
  return state &&
         (!host_is_given(&run->host) || host_restore(&run->host, json_object_get(state, "host"))) &&
         (!bus_input_is_given(&run->bus_input) ||
          adapter_restore(&run->bus_input.adapter, json_object_get(state, "input")));
}
