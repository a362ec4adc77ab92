#include "runner/result/result.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "runner/result/response_output.h"
#include "runner/run/identity.h"
#include "runner/signals/constants.h"
#include "runner/signals/status.h"
#include "runner/util/computer.h"
#include "runner/util/json.h"

static const char* const statuses[] = {"passed", "failed", "error"};

static json_t* json_seconds(int64_t time_ns) {
  return time_ns == NOT_YET || time_ns == INT64_MAX ? json_null()
                                                    : json_real((double)time_ns / 1e9);
}

const char* outcome_name(Outcome outcome) {
  return statuses[outcome];
}

json_t* result_without_run(const char* scenario, Outcome outcome, const char* problem) {
  return json_pack("{si so sb ss so s[]}", "format", RESULT_FORMAT, "scenario", json_text(scenario),
                   "passed", outcome == OUTCOME_PASSED, "status", statuses[outcome], "problem",
                   json_text(problem), "checks");
}

Outcome result_outcome(const json_t* result) {
  for (int i = 0; i < OUTCOME_ERROR; i++) {
    if (!strcmp(text_of(result, "status"), statuses[i])) return (Outcome)i;
  }
  return OUTCOME_ERROR;
}

const char* result_image_hash(const json_t* result, const char* name) {
  return text_of(json_object_get(json_object_get(result, "images"), name), "hash");
}

bool result_images_differ(const json_t* a, const json_t* b) {
  FOR_EACH_KEY(name, json_object_get(a, "images")) {
    if (strcmp(result_image_hash(a, name), result_image_hash(b, name)) != 0) return true;
  }
  return false;
}

// In the run's time; null until the check's event has happened.
static json_t* describe_window(const Check* check, const Run* run) {
  const int64_t origin_ns = check->after ? check->after->fired_ns : 0;
  if (origin_ns == NOT_YET) return json_null();
  return json_pack(
      "[oo]", json_seconds(origin_ns + check->from_ns),
      json_seconds(check->to_ns == INT64_MAX ? run->duration_ns : origin_ns + check->to_ns));
}

static json_t* describe_tolerance(const Check* check) {
  if (isnan(check->tolerance)) return json_null();
  if (isinf(check->tolerance)) return json_string("none");
  return json_pack("{sf}", check->tolerance_is_share ? "share" : "amount", check->tolerance);
}

Enumeration check_names(const Check* check) {
  const CheckSpec* spec = check->spec;
  const Signal* signal = expression_sole_signal(&check->signal);
  if (!signal || check->target.count) return (Enumeration){0};
  const char* const limits[] = {spec->equals.text, spec->below.text, spec->above.text};
  for (int i = 0; i < COUNT_OF(limits); i++) {
    if (!limits[i] || !isalpha((unsigned char)*limits[i])) continue;
    const Enumeration names = constant_enum(check->signal.signals, signal, limits[i]);
    if (names.count) return names;
  }
  return signal_names(check->signal.signals, signal);
}

Enumeration check_value_names(const Check* check) {
  static const char* const picking[] = {"min", "max", "peak", "final"};
  for (int i = 0; i < COUNT_OF(picking); i++) {
    if (!strcmp(check->metric->name, picking[i])) return check_names(check);
  }
  return (Enumeration){0};
}

// A list of [number, name] for the value and the limits.
static json_t* describe_names(const Check* check, double value) {
  const double numbers[] = {value, check->equals, check->below, check->above};
  const Enumeration names = check_value_names(check);
  json_t* list = json_array();
  for (int i = 0; i < COUNT_OF(numbers); i++) {
    char* name = i && numbers[i] == value ? NULL : enumeration_text(&names, numbers[i], false);
    if (name) json_array_append_new(list, json_pack("[fo]", numbers[i], json_owned(name)));
  }
  return list;
}

static json_t* describe_check(const Check* check, const Verdict* verdict) {
  const CheckSpec* spec = check->spec;
  const Unit* shown = &check->shown;
  json_t* name = spec->name.text
                     ? json_text(spec->name.text)
                     : json_owned(format_text("%s of %s", check->metric->name, spec->signal.text));
  return json_pack(
      "{so so sb so so so ss so so so so so so so sI s{ss sf} si}", "name", name, "value",
      json_finite(verdict->value), "passed", verdict->passed, "reason",
      json_text(*verdict->reason ? verdict->reason : NULL), "signal", json_text(spec->signal.text),
      "target", json_text(spec->target.text), "metric", check->metric->name, "below",
      json_finite(check->below), "above", json_finite(check->above), "equals",
      json_finite(check->equals), "within", json_finite(isnan(check->equals) ? NAN : check->within),
      "after", json_text(spec->after.text), "from", json_seconds(check->from_ns), "to",
      json_seconds(check->to_ns), "samples", (json_int_t)check->series.count, "display", "unit",
      shown->text, "scale", shown->known ? shown->scale : 1.0, "line", spec->where.line);
}

static json_t* describe_signals(const SourceMap* signals) {
  json_t* texts = json_object();
  for (const SourcePair* pair = signals->items; pair < signals->items + signals->count; pair++) {
    json_object_set_new(texts, pair->key.text, json_text(pair->value.text));
  }
  return texts;
}

static json_t* describe_events(const Run* run) {
  json_t* list = json_array();
  for (int i = 0; i < run->events.count; i++) {
    const Event* event = &run->events.items[i];
    const int line = event->spec->where.line;
    json_array_append_new(list, json_pack("{so si so}", "name", json_text(event->spec->name.text),
                                          "line", line, "time", json_seconds(event->fired_ns)));
  }
  return list;
}

static void warn_of_open_pins(json_t* warnings, const Model* model, int device, int pin_count) {
  for (int i = 0; i < pin_count; i++) {
    const JcbsimPin pin = jcbsim_pin(model->m, model->d, device, i);
    if (!pin.missing) continue;
    notes_add(warnings,
              "board '%s' has nothing on its %s '%s'; list a device for it in the board's tuple",
              jcbsim_device(model->m, model->d, device).name, pin.kind, pin.name);
  }
}

static json_t* describe_images(json_t* warnings, const Model* model) {
  json_t* images = json_object();
  const int count = jcbsim_device_count(model->m, model->d);
  for (int i = 0; i < count; i++) {
    const JcbsimLibrary* library = jcbsim_library_of(jcbsim_device(model->m, model->d, i).type);
    if (library) {
      json_object_set_new(images, library->name,
                          json_pack("{so so sn}", "hash", json_hash(library->hash), "path",
                                    json_text(library->path), "compiler"));
    }
    JcbsimBoard board;
    if (!jcbsim_board(&board, model->m, model->d, i)) continue;
    warn_of_open_pins(warnings, model, i, board.pin_count);
    if (json_object_get(images, board.firmware)) continue;
    json_object_set_new(
        images, board.firmware,
        json_pack("{so so so}", "hash", json_hash(board.hash), "path", json_text(board.path),
                  "compiler", computer_compiler_of(board.file, board.file_size)));
  }
  return images;
}

static json_t* describe_console(json_t* warnings, const Transcript* transcript) {
  json_t* list = json_array();
  for (int i = 0; i < transcript->count; i++) {
    const PrintedLine* line = &transcript->lines[i];
    json_array_append_new(list,
                          json_pack("{so so so}", "time", json_seconds(line->time_ns), "board",
                                    json_text(line->board), "text", json_text(line->text)));
  }
  if (transcript->dropped) {
    notes_add(warnings,
              "%" PRId64 " more console lines are only in the console.txt that --out writes",
              transcript->dropped);
  }
  return list;
}

static uint64_t state_hash(const Model* model) {
  const size_t size = (size_t)mj_stateSize(model->m, mjSTATE_FULLPHYSICS);
  AUTO_FREE mjtNum* state = allocate(size, sizeof *state);
  mj_getState(model->m, model->d, state, mjSTATE_FULLPHYSICS);
  jcbsim_blank_state(state + size - model->m->npluginstate, model->m, model->d);  // it comes last
  return hash_bytes(HASH_START, state, size * sizeof *state);
}

// Keeps the earliest failure in `failed_ns`.
static json_t* judge_checks(int64_t* failed_ns, const Run* run, bool paused) {
  json_t* checks = json_array();
  for (int i = 0; i < run->scenario.checks.count; i++) {
    const Check* check = &run->checks[i];
    const Verdict verdict = check_verdict(check, run->sampled_ns, run->complete);
    const bool open = !verdict.passed && verdict.failed_ns == NOT_YET;
    json_t* described = describe_check(check, &verdict);
    json_object_update_new(
        described, json_pack("{sb so so so so}", "pending", open && paused, "failed_at",
                             json_seconds(verdict.failed_ns), "window", describe_window(check, run),
                             "tolerance", describe_tolerance(check), "band",
                             json_text(check->spec->band.text)));
    json_object_set_new(described, "names", describe_names(check, verdict.value));
    json_array_append_new(checks, described);
    if (verdict.failed_ns != NOT_YET && verdict.failed_ns < *failed_ns)
      *failed_ns = verdict.failed_ns;
  }
  return checks;
}

// A wrong pin map shows only as a robot that fails.
static void doubt_wiring(json_t* warnings, const Model* model) {
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    char doubt[400];
    if (!jcbsim_doubts_wiring(doubt, sizeof doubt, model->m, model->d, i)) continue;
    notes_add(warnings, "board '%s': %s", jcbsim_device(model->m, model->d, i).name, doubt);
  }
}

json_t* result_of_run(const Run* run, const char* problem) {
  const Scenario* scenario = &run->scenario;
  int64_t failed_ns = problem ? run->time_ns : INT64_MAX;
  json_t* checks = judge_checks(&failed_ns, run, !problem);
  Outcome outcome = failed_ns == INT64_MAX ? OUTCOME_PASSED : OUTCOME_FAILED;
  if (problem) outcome = strstr(problem, JCBSIM_NOT_SIMULATED) ? OUTCOME_ERROR : run->stopped_as;

  json_t* result = result_without_run(scenario->where.file, outcome, problem);
  json_t* warnings = json_array();
  if (!scenario->checks.count) notes_add(warnings, "the scenario has no checks");
  bus_input_warn(warnings, &run->bus_input);
  json_array_extend(warnings, run->host.warnings);
  if (outcome != OUTCOME_PASSED) doubt_wiring(warnings, &run->model);
  for (int i = 0; i < scenario->responses.count; i++) {
    AUTO_FREE char* doubt = response_warning(&run->responses[i]);
    if (doubt) notes_add(warnings, "%s: %s", response_name(&run->responses[i]), doubt);
  }
  json_object_set_new(result, "checks", checks);
  json_object_set_new(result, "description", json_text(scenario->description.text));
  json_object_set_new(result, "model", json_text(run->model_path));
  json_object_set_new(result, "seed", json_integer((json_int_t)run->seed));
  json_object_set_new(result, "timestep", json_seconds(run->step_ns));
  json_object_set_new(result, "simulated", json_seconds(run->sampled_ns));
  json_object_set_new(result, "complete", json_boolean(run->complete));
  json_object_set_new(result, "failed_at", json_seconds(failed_ns));
  json_object_set_new(result, "signals", describe_signals(&scenario->signals));
  json_object_set_new(result, "events", describe_events(run));
  json_object_set_new(result, "console", describe_console(warnings, &run->transcript));
  json_object_set_new(result, "images", describe_images(warnings, &run->model));
  json_object_set_new(result, "drives", sizing_result(warnings, &run->sizing));
  json_object_set_new(result, "log", log_result(&run->log));
  json_object_set_new(result, "inputs_hash", json_hash(run_inputs_hash(run)));
  json_object_set_new(result, "state_hash", json_hash(state_hash(&run->model)));
  json_object_set_new(result, "trajectory_hash", json_hash(run->trajectory_hash));
  json_object_set_new(result, "warnings", warnings);
  json_object_set_new(result, "versions", computer_versions());
  json_object_set_new(result, "machine", computer_describe());
  return result;
}
