#include "verbs/analysis/identify.h"

#include <math.h>

#include "base/memory.h"
#include "runner/util/json.h"
#include "runner/util/linear.h"
#include "verbs/analysis/regressor.h"

// Shares of the RMS torque of any motion. Beyond the first a parameter is not determined, and
// beyond the second the model as a whole. Beyond the third the data do not follow the arm's
// equations.
static const double VAGUE_PARAMETER = 0.02, VAGUE_MODEL = 0.05, POOR_MATCH = 0.15;
static const double VAGUE_VALUE = 0.25;  // a parameter known better than this is determined too
static const double LEAST_TURN = 0.2, LEAST_SLIDE = 0.02;     // rad and m
static const double VAGUE_MASS = 0.02, VAGUE_CENTRE = 0.005;  // a share, and m

enum { FEWEST_EACH_WAY = 5 };

typedef struct {
  const Arm* arm;
  int size;
  double* model;
  Equations any, fitted;
  bool* base;
  double* grouping;  // size × size: row i says what base parameter i is the sum of
  Estimate whole;    // the base parameters, and with a baseline the payload
  Estimate apart;    // without one: the payload and the drives, on the model's links
  const Estimate* payload;
  bool mismatched;  // which makes everything uncertain, however good the motion
  bool wrong;       // the data contradict the arm's equations
  json_t* warnings;
} Work;

//---------------------------------- Base parameters -----------------------------------------------

// A parameter whose column, in any motion, is a sum of earlier ones acts only as part of those.
static void find_base(Work* work) {
  const int rows = work->any.count;
  const int columns = regressor_payload(work->arm);
  AUTO_FREE double* y = matrix_new(rows, columns);
  for (int i = 0; i < rows; i++) mju_copy(ROW(y, i, columns), work->any.items[i].y, columns);
  for (int i = 0; i < rows * columns; i++) {
    if (regressor_term(work->arm, i % columns) >= DRIVE_OPTIONAL) y[i] = 0;
  }
  const int count = matrix_independent(work->base, y, rows, columns);

  AUTO_FREE double* kept = matrix_new(rows, count);
  AUTO_FREE double* normal = matrix_new(count, count);
  AUTO_FREE double* shares = matrix_new(count, columns);
  for (int i = 0, at = 0; i < rows * columns; i++) {
    if (work->base[i % columns]) kept[at++] = y[i];
  }
  mju_mulMatTMat(normal, kept, kept, rows, count, count);
  mju_mulMatTMat(shares, kept, y, rows, count, columns);
  matrix_solve(shares, normal, count, columns);
  for (int i = 0, at = 0; i < columns; i++) {
    if (work->base[i])
      mju_copy(ROW(work->grouping, i, work->size), ROW(shares, at++, columns), columns);
    if (regressor_term(work->arm, i) >= DRIVE_OPTIONAL) ROW(work->grouping, i, work->size)[i] = 1;
  }
}

static double torque_norm(const Equations* equations) {
  double sum = 0;
  for (int i = 0; i < equations->count; i++) sum += pow(equations->items[i].torque, 2);
  return sqrt(sum);
}

// A model that is far too light must not make everything look uncertain.
static double usual_torque_norm(const Work* work) {
  return fmax(torque_norm(&work->any),
              torque_norm(&work->fitted) * sqrt((double)work->any.count / work->fitted.count));
}

static double noise_spread(const Work* work, int index) {
  return sqrt(ROW(work->whole.of_noise, index, work->size)[index]);
}

// By the motion, that is, and whatever the model lacks.
static bool is_determined(const Work* work, int index, double value) {
  const double spread = noise_spread(work, index);
  double sum = 0;
  for (int i = 0; i < work->any.count; i++) sum += pow(work->any.items[i].y[index] * spread, 2);
  return spread < VAGUE_VALUE * fabs(value) ||
         sqrt(sum) < VAGUE_PARAMETER * usual_torque_norm(work);
}

static json_t* describe_parameter(const Work* work, int index) {
  const double* shares = ROW(work->grouping, index, work->size);
  const double spread = sqrt(ROW(work->whole.covariance, index, work->size)[index]);
  const double value = mju_dot(shares, work->whole.values, work->size);
  json_t* parts = json_object();
  for (int i = 0; i < work->size; i++) {
    if (i == index || fabs(shares[i]) < 1e-7) continue;
    AUTO_FREE char* name = regressor_name(work->arm, i);
    json_object_set_new_nocheck(parts, name, json_finite(shares[i]));
  }
  return json_pack(
      "{so ss sb so so so sb so}", "name", json_owned(regressor_name(work->arm, index)), "unit",
      regressor_unit(work->arm, index), "of_drive", index >= regressor_drive(work->arm, 0), "value",
      json_finite(value), "uncertainty", json_finite(spread), "model",
      json_finite(mju_dot(shares, work->model, work->size)), "determined",
      is_determined(work, index, value), "includes", parts);
}

static json_t* describe_parameters(const Work* work) {
  json_t* list = json_array();
  int vague = 0;
  for (int i = 0; i < work->size; i++) {
    if (!work->whole.chosen[i] || i >= regressor_payload(work->arm)) continue;
    json_t* parameter = describe_parameter(work, i);
    vague += json_is_false(json_object_get(parameter, "determined"));
    json_array_append_new(list, parameter);
  }
  if (vague) {
    notes_add(work->warnings, "the motion does not determine %d of the %zu parameters", vague,
              json_array_size(list));
  }
  return list;
}

//---------------------------------- Payload -------------------------------------------------------

// The centre is moment over mass, and its uncertainty follows to first order.
static json_t* describe_payload(const Work* work, bool has_baseline) {
  const int first = regressor_payload(work->arm);
  const double* values = work->payload->values + first;
  const double mass = values[BODY_MASS];
  AUTO_FREE double* weights = matrix_new(1, work->size);
  weights[first + BODY_MASS] = 1;
  const double spread = estimate_spread(work->payload, weights);

  // Less than a thousandth of the arm is more likely an error of the model than a payload.
  const double least = 1e-3 * work->arm->model.m->body_subtreemass[work->arm->joints[0].body];
  const bool found = mass > fmax(3 * spread, least);
  double centre[3];
  double spreads[3];
  for (int i = 0; i < 3; i++) {
    centre[i] = found ? values[BODY_MOMENT + i] / mass : NAN;
    weights[first + BODY_MASS] = -centre[i] / mass;
    weights[first + BODY_MOMENT + i] = 1 / mass;
    spreads[i] = found ? estimate_spread(work->payload, weights) : NAN;
    weights[first + BODY_MOMENT + i] = 0;
  }
  if (found ? spread > VAGUE_MASS * mass || mju_norm3(spreads) > VAGUE_CENTRE
            : spread > 10 * least) {
    notes_add(work->warnings, "the payload is known only roughly; %s",
              has_baseline ? "turn the last joints further"
                           : "turn the last joints further, or give a --baseline");
  }
  if (mass < -fmax(3 * spread, least)) {
    notes_add(
        work->warnings,
        "the arm is lighter than its model; check the torque constants, or give a --baseline");
  }
  return json_pack("{sb ss so so so so}", "found", found, "against",
                   has_baseline ? "baseline" : "model", "mass", json_finite(mass),
                   "mass_uncertainty", json_finite(spread), "centre", json_vector(centre, 3),
                   "centre_uncertainty", json_vector(spreads, 3));
}

//---------------------------------- Quality -------------------------------------------------------

static json_t* describe_excitation(const Work* work) {
  const Equations* fitted = &work->fitted;
  for (int i = 0; i < work->arm->count; i++) {
    const ArmJoint* joint = &work->arm->joints[i];
    const double travel = fitted->highest[i] - fitted->lowest[i];
    if (travel < (joint->linear ? LEAST_SLIDE : LEAST_TURN)) {
      notes_add(work->warnings, "%s moves only %.2g%s", joint->name,
                travel * (joint->linear ? 1 : 180 / M_PI), joint->linear ? " m" : "°");
    } else if (fitted->forward[i] < FEWEST_EACH_WAY || fitted->backward[i] < FEWEST_EACH_WAY) {
      notes_add(work->warnings, "%s moves only one way, so its friction looks like a load",
                joint->name);
    }
  }
  AUTO_FREE double* gradient = matrix_new(1, work->size);
  double sum = 0;
  double of_noise = 0;
  for (int i = 0; i < work->any.count; i++) {
    equation_torque(gradient, &work->any.items[i], work->arm, work->whole.values);
    sum += pow(estimate_spread(&work->whole, gradient), 2);
    of_noise += mju_mulVecMatVec(gradient, work->whole.of_noise, gradient, work->size);
  }
  const double share = sqrt(sum) / usual_torque_norm(work);
  if (!(sqrt(of_noise) / usual_torque_norm(work) <= VAGUE_MODEL) && !work->mismatched) {
    notes_add(
        work->warnings,
        "the motion is too poor: the torque of other motions is uncertain by %.0f%%; move all "
        "joints at once, both ways, further and faster",
        100 * share);
  }
  return json_finite(share);
}

// The curves have a gap wherever the joint gave no equation.
static json_t* describe_joint(double sums[3], const Work* work, const Equations* equations,
                              int joint) {
  static const char* const keys[] = {"time", "measured", "fitted", "model"};
  json_t* curves[COUNT_OF(keys)] = {json_array(), json_array(), json_array(), json_array()};
  double own[3] = {0};
  int count = 0;
  int block = -1;
  for (const Equation* it = equations->items; it < equations->items + equations->count; it++) {
    if (it->joint != joint) continue;
    const double values[] = {it->time, it->torque,
                             equation_torque(NULL, it, work->arm, work->whole.values),
                             equation_torque(NULL, it, work->arm, work->model)};
    for (int k = 0; k < COUNT_OF(keys); k++) {
      if (count && it->block > block + 1) {
        json_array_append_new(curves[k], json_finite(k ? NAN : it->time - 1e-3));
      }
      json_array_append_new(curves[k], json_finite(values[k]));
      if (k) own[k - 1] += pow(k == 1 ? it->torque : values[k] - it->torque, 2);
    }
    block = it->block;
    count++;
  }
  mju_addTo3(sums, own);
  json_t* json =
      json_pack("{so sb si so so so}", "name", json_text(work->arm->joints[joint].name), "linear",
                work->arm->joints[joint].linear, "equations", count, "rms_torque",
                json_finite(sqrt(own[0] / count)), "error", json_finite(sqrt(own[1] / own[0])),
                "model_error", json_finite(sqrt(own[2] / own[0])));
  for (int k = 0; k < COUNT_OF(keys); k++) json_object_set_new(json, keys[k], curves[k]);
  return json;
}

static json_t* describe_trial(Work* work, const Trial* trial, const Equations* equations) {
  static const char* const roles[] = {"fitted", "baseline", "held out"};
  json_t* joints = json_array();
  double sums[3] = {0};
  for (int i = 0; i < work->arm->count; i++) {
    json_array_append_new(joints, describe_joint(sums, work, equations, i));
  }
  const double error = sqrt(sums[1] / sums[0]);
  const json_t* worst = json_array_get(joints, 0);
  FOR_EACH(joint, joints) {
    if (number_of(joint, "error") > fmax(number_of(worst, "error"), 0)) worst = joint;
  }
  if (error > POOR_MATCH) {
    work->wrong = true;
    work->mismatched |= trial->role != ROLE_HELD_OUT;
    notes_add(work->warnings,
              "the fit misses the torque of %s by %.0f%%, most at %s; check signs, units and "
              "zeros, and that "
              "nothing touched the arm",
              trial->motion.path, 100 * error, text_of(worst, "name"));
  }
  return json_pack("{so ss so sO so so so}", "file", json_text(trial->motion.path), "role",
                   roles[trial->role], "rate", json_finite(1 / trial->motion.interval), "notes",
                   trial->motion.notes, "error", json_finite(error), "model_error",
                   json_finite(sqrt(sums[2] / sums[0])), "joints", joints);
}

// Friction that drives a joint means that its torque or its angle has the wrong sign.
static void check_signs(Work* work) {
  for (int i = 0; i < work->arm->count; i++) {
    const int index = regressor_drive(work->arm, i) + DRIVE_COULOMB;
    const double* own = work->whole.values + index - DRIVE_COULOMB;
    const bool by_load =
        work->whole.chosen[index - DRIVE_COULOMB + DRIVE_LOAD] && own[DRIVE_LOAD] > 0;
    if (by_load ||
        own[DRIVE_COULOMB] + fmax(own[DRIVE_STRIBECK], 0) > -5 * noise_spread(work, index))
      continue;
    work->wrong = true;
    notes_add(work->warnings,
              "%s has negative friction; check the signs of its position and torque",
              work->arm->joints[i].name);
  }
}

// Returns whether the model fits.
static bool warn_of_lacks(const Work* work) {
  Error list = {""};
  for (int i = 0; i < work->arm->count; i++) {
    if (!work->whole.lacks[i]) continue;
    error_append(&list, "%s%s, at %s", *list.text ? "; " : "", work->whole.lacks[i],
                 work->arm->joints[i].name);
  }
  if (!*list.text) return true;
  notes_add(work->warnings,
            "the model does not fit: its errors are more than noise, so the values imitate "
            "something that it lacks, and their σ is widened for that. The errors look like %.600s",
            list.text);
  return false;
}

static void fit(Work* work, bool has_baseline) {
  AUTO_FREE bool* chosen = allocate((size_t)work->size, sizeof(bool));
  for (int i = 0; i < work->size; i++) {
    chosen[i] = i < regressor_payload(work->arm) ? work->base[i] : has_baseline;
  }
  work->whole = estimate_from(&work->fitted, work->arm, work->model, chosen);
  work->payload = has_baseline ? &work->whole : &work->apart;
  for (int i = 0; i < work->size; i++)
    chosen[i] = i >= regressor_drive(work->arm, 0) && regressor_term(work->arm, i) < DRIVE_OPTIONAL;
  if (!has_baseline) work->apart = estimate_from(&work->fitted, work->arm, work->model, chosen);
}

static json_t* describe(Work* work, const Trial* trials, const Equations* equations, int count) {
  bool has_baseline = false;
  for (int i = 0; i < count; i++) has_baseline |= trials[i].role == ROLE_BASELINE;
  regressor_model(work->model, work->arm);
  equations_of_any_motion(&work->any, work->arm, work->model);
  find_base(work);
  fit(work, has_baseline);
  for (int i = 0; i < work->arm->count; i++) work->mismatched |= work->whole.lacks[i] != NULL;

  json_t* list = json_array();
  for (int i = 0; i < count; i++) {
    json_array_append_new(list, describe_trial(work, &trials[i], &equations[i]));
  }
  json_t* result = json_pack("{si so so so}", "format", IDENTIFY_FORMAT, "model",
                             json_text(work->arm->path), "tip", json_text(arm_tip_name(work->arm)),
                             "torque_uncertainty", describe_excitation(work));
  json_object_set_new(result, "payload", describe_payload(work, has_baseline));
  json_object_set_new(result, "parameters", describe_parameters(work));
  check_signs(work);
  json_object_set_new(result, "matches", json_boolean(!work->wrong));
  json_object_set_new(result, "model_fits", json_boolean(warn_of_lacks(work) && !work->wrong));
  json_object_set(result, "warnings", work->warnings);
  json_object_set_new(result, "motions", list);
  return result;
}

json_t* identify(const Arm* arm, const Trial* trials, int count, Error* error) {
  const int size = regressor_size(arm);
  AUTO_FREE double* model = matrix_new(1, size);
  AUTO_FREE bool* base = allocate((size_t)size, sizeof(bool));
  AUTO_FREE double* grouping = matrix_new(size, size);
  json_auto_t* warnings = json_array();
  Work work = {arm, size, model, .base = base, .grouping = grouping, .warnings = warnings};
  AUTO_FREE Equations* equations = allocate((size_t)count, sizeof(Equations));
  bool ok = true;
  for (int i = 0; ok && i < count; i++) {
    equations_of(&equations[i], arm, &trials[i].motion, trials[i].role != ROLE_BASELINE);
    if (trials[i].role != ROLE_HELD_OUT) equations_join(&work.fitted, &equations[i], arm);
    ok = equations[i].count ||
         FAIL(error, "%s: no joint moves in it for long enough; log a few seconds of motion",
              trials[i].motion.path);
    for (int j = 0; ok && j < i; j++) {
      ok = !motions_equal(&trials[i].motion, &trials[j].motion, arm) ||
           FAIL(error, "%s has the same torques as %s; give each motion once",
                trials[i].motion.path, trials[j].motion.path);
    }
  }
  json_t* result = ok ? describe(&work, trials, equations, count) : NULL;
  for (int i = 0; i < count; i++) equations_free(&equations[i]);
  estimate_free(&work.whole);
  estimate_free(&work.apart);
  equations_free(&work.any);
  equations_free(&work.fitted);
  return result;
}
