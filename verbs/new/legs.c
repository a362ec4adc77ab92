#include "verbs/new/legs.h"

#include <math.h>

#include "base/clamp.h"
#include "verbs/new/keyframes.h"
#include "verbs/new/scenarios.h"
#include "verbs/new/survey.h"
#include "verbs/new/twin.h"

static bool is_solid(const mjModel* m, int geom) {
  for (int i = 0; i < m->npair; i++) {
    if (m->pair_geom1[i] == geom || m->pair_geom2[i] == geom) return true;
  }
  return m->geom_contype[geom] || m->geom_conaffinity[geom];
}

static const double* place_of(const mjData* d, int geom) {
  return d->geom_xpos + 3 * (ptrdiff_t)geom;
}

static bool moves_geom(const Plan* plan, const Axis* axis, int geom) {
  const mjModel* m = plan->m;
  return axis->joint >= 0 && body_is_below(m, m->geom_bodyid[geom], m->jnt_bodyid[axis->joint]);
}

//---------------------------------- Feet ----------------------------------------------------------

// Of the axes that move the geom, how many do not move `other`, which may be -1.
static int own_axes(const Plan* plan, int geom, int other) {
  int count = 0;
  for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    count += moves_geom(plan, axis, geom) && (other < 0 || !moves_geom(plan, axis, other));
  }
  return count;
}

// The lowest geom with two axes above it that move no foot so far, or -1.
static int next_foot(const Legs* legs, const Plan* plan) {
  const mjModel* m = plan->m;
  int lowest = -1;
  for (int geom = 0; geom < m->ngeom; geom++) {
    bool apart = m->body_rootid[m->geom_bodyid[geom]] == plan->base && is_solid(m, geom) &&
                 own_axes(plan, geom, -1) >= 2;
    for (int i = 0; apart && i < legs->count; i++) apart = own_axes(plan, geom, legs->feet[i]) >= 2;
    if (apart && (lowest < 0 || place_of(plan->d, geom)[2] < place_of(plan->d, lowest)[2])) {
      lowest = geom;
    }
  }
  return lowest;
}

// Feet are the ends of limbs that reach about as far down as the lowest.
static void find_feet(Legs* legs, const Plan* plan, const double* qpos) {
  *legs = (Legs){0};
  plan_pose(plan, qpos);
  const double top = plan->d->subtree_com[3 * plan->base + 2];
  for (int geom = 0; legs->count < MOST_FEET && (geom = next_foot(legs, plan)) >= 0;) {
    const double depth = top - place_of(plan->d, geom)[2];
    if (depth < fmax(0.8 * legs->height, 0.01)) break;
    legs->height = fmax(legs->height, depth);
    legs->feet[legs->count++] = geom;
  }
  if (legs->count < 2) *legs = (Legs){0};
}

// Whether it moves that foot and no other, as a waist does not.
static bool is_in_leg(const Legs* legs, const Plan* plan, const Axis* axis, int foot) {
  for (int i = 0; i < legs->count; i++) {
    if (moves_geom(plan, axis, legs->feet[i]) != (i == foot)) return false;
  }
  return true;
}

//---------------------------------- Poses ---------------------------------------------------------

// One step of damped least squares. A foot with `turn` also keeps that attitude.
static void step_towards(double* qpos, const Legs* legs, const Plan* plan, int foot,
                         const double* place, const double* turn) {
  const mjModel* m = plan->m;
  const int geom = legs->feet[foot];
  const int nv = (int)m->nv;
  AUTO_FREE double* jacobian = allocate(6 * (size_t)nv, sizeof(double));
  plan_pose(plan, qpos);
  mj_jacGeom(m, plan->d, jacobian, jacobian + 3 * (ptrdiff_t)nv, geom);
  double miss[6] = {0};
  mju_sub3(miss, place, place_of(plan->d, geom));
  mju_scl3(miss, miss, 1 / legs->height);
  for (int column = 0; turn && column < 3; column++) {
    const double* now = plan->d->geom_xmat + 9 * (ptrdiff_t)geom + column;
    double cross[3];
    mju_cross(cross, (double[]){now[0], now[3], now[6]},
              (double[]){turn[column], turn[column + 3], turn[column + 6]});
    mju_addToScl3(miss + 3, cross, 0.5);
  }
  AUTO_FREE double* used = allocate(6 * (size_t)nv, sizeof(double));
  for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    for (int row = 0; is_in_leg(legs, plan, axis, foot) && row < (turn ? 6 : 3); row++) {
      const int at = row * nv + m->jnt_dofadr[axis->joint];
      used[at] = jacobian[at] / (row < 3 ? legs->height : 1);
    }
  }
  double square[36];
  mju_mulMatMatT(square, used, used, 6, nv, 6);
  for (int i = 0; i < 36; i += 7) square[i] += 0.01;
  mju_cholFactor(square, 6, 0);
  mju_cholSolve(miss, square, miss, 6);
  mju_mulMatTVec(jacobian, used, miss, 6, nv);
  for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    if (!is_in_leg(legs, plan, axis, foot)) continue;
    double* position = qpos + m->jnt_qposadr[axis->joint];
    *position = clamp(*position + clamp(jacobian[m->jnt_dofadr[axis->joint]], -0.2, 0.2), axis->min,
                      axis->max);
  }
}

// A straight leg could bend either way, so the search starts towards the middle of each joint's
// travel. Where that says nothing, the last joint starts with the knees pointing at each other.
static void start_bending(double* qpos, const Legs* legs, const Plan* plan, int foot) {
  const mjModel* m = plan->m;
  const mjData* d = plan->d;
  const Axis* last = NULL;
  for (const Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    if (!is_in_leg(legs, plan, axis, foot) || !axis->turns) continue;
    double* position = qpos + m->jnt_qposadr[axis->joint];
    if (isfinite(axis->max)) *position += 0.3 * ((axis->min + axis->max) / 2 - *position);
    if (!last || axis->joint > last->joint) last = axis;
  }
  if (!last || legs->count == 2 || fabs(qpos[m->jnt_qposadr[last->joint]]) > 0.1) return;
  const double side = d->xaxis[3 * last->joint + 1] < 0 ? -1 : 1;
  const bool front = place_of(d, legs->feet[foot])[0] > d->subtree_com[3 * (ptrdiff_t)plan->base];
  qpos[m->jnt_qposadr[last->joint]] = clamp(front ? -side : side, last->min, last->max);
}

// Bends the legs until each foot is `lift` above where the pose `from` has it.
static void lift_feet(double* qpos, const Legs* legs, const Plan* plan, const double* from,
                      double lift, bool straight) {
  const mjModel* m = plan->m;
  for (int foot = 0; foot < legs->count; foot++) {
    const int geom = legs->feet[foot];
    double place[3];
    double turn[9];
    plan_pose(plan, from);
    mju_copy3(place, place_of(plan->d, geom));
    mju_copy(turn, plan->d->geom_xmat + 9 * (ptrdiff_t)geom, 9);
    place[2] += lift;
    if (straight) start_bending(qpos, legs, plan, foot);
    for (int i = 0; i < 40; i++) {
      step_towards(qpos, legs, plan, foot, place, legs->count == 2 ? turn : NULL);
    }
  }
  survey_couple(qpos, m);
}

// The last two joints above a foot, which are taken for its hip and its knee.
typedef struct {
  int hip, knee;
  double length;  // from the one by way of the other to the foot
} Limb;

static const double* anchor_of(const Plan* plan, ptrdiff_t joint) {
  return plan->d->xanchor + 3 * joint;
}

// The solid geom below the most joints, and of those the furthest from the knee; or -1.
static int find_tip(Limb* limb, const Plan* plan, int top) {
  const mjModel* m = plan->m;
  int tip = -1;
  double best = 0;
  for (int geom = 0; geom < m->ngeom; geom++) {
    const int axes = own_axes(plan, geom, -1);
    if (axes < 2 || !is_solid(m, geom) || !body_is_below(m, m->geom_bodyid[geom], top)) continue;
    const int link = m->body_weldid[m->geom_bodyid[geom]];
    const int dof = m->body_dofadr[link] + m->body_dofnum[link] - 1;
    const int knee = m->dof_jntid[dof];
    const int hip = m->dof_jntid[m->dof_parentid[dof]];
    const double shank = mju_dist3(anchor_of(plan, knee), place_of(plan->d, geom));
    if (100 * axes + shank <= best || m->jnt_type[hip] != mjJNT_HINGE ||
        m->jnt_type[knee] != mjJNT_HINGE) {
      continue;
    }
    best = 100 * axes + shank;
    tip = geom;
    *limb = (Limb){hip, knee, mju_dist3(anchor_of(plan, hip), anchor_of(plan, knee)) + shank};
  }
  return tip;
}

// A folded leg is singular, so the search starts from several bends. Of the poses that get there it
// takes the nearest to the start, and if none does it leaves the leg as it is.
static void reach_down(Plan* plan, const Legs* legs, int foot, const Limb* limb) {
  const mjModel* m = plan->m;
  const int nq = (int)m->nq;
  AUTO_FREE double* room = allocate(2 * (size_t)nq, sizeof(double));
  double *qpos = room, *from = room + nq;
  mju_copy(from, plan->start, nq);
  plan_pose(plan, from);
  double place[3];
  mju_copy3(place, anchor_of(plan, limb->hip));
  place[1] = (place[1] + place_of(plan->d, legs->feet[foot])[1]) / 2;
  place[2] -= legs->height;
  double least = INFINITY;
  for (int bend = 0; bend < 9; bend++) {
    mju_copy(qpos, from, nq);
    qpos[m->jnt_qposadr[limb->hip]] += bend % 3 - 1;
    qpos[m->jnt_qposadr[limb->knee]] += floor(bend / 3.0) - 1;
    for (int i = 0; i < 40; i++) step_towards(qpos, legs, plan, foot, place, NULL);
    plan_pose(plan, qpos);
    if (mju_dist3(place, place_of(plan->d, legs->feet[foot])) > 0.1 * legs->height) continue;
    double cost = 0;
    for (int i = 0; i < nq; i++) cost += fabs(qpos[i] - from[i]);
    if (cost >= least) continue;
    least = cost;
    mju_copy(plan->start, qpos, nq);
  }
}

// Some robots lie on their bellies with all joints at zero, their legs folded or stretched out.
static void unfold(Legs* legs, Plan* plan) {
  Legs found = {.height = INFINITY};
  Limb limbs[MOST_FEET] = {0};
  found.count = hips_find(found.feet, plan, plan->base);
  for (int i = 0; i < found.count; i++) {
    found.feet[i] = find_tip(&limbs[i], plan, found.feet[i]);
    found.height = fmin(found.height, 0.65 * limbs[i].length);
  }
  if (!found.count || found.height < 0.01 || legs->height > 0.4 * found.height) return;
  for (int i = 0; i < found.count; i++) reach_down(plan, &found, i, &limbs[i]);
  survey_couple(plan->start, plan->m);
  find_feet(legs, plan, plan->start);
}

// With all joints at zero most legs are straight, whatever their limits allow. Only a biped stands
// so.
void legs_find(Legs* legs, Plan* plan) {
  const mjModel* m = plan->m;
  *legs = (Legs){0};
  if (!plan->base) return;
  Legs straight = {0};
  if (!plan->has_start) find_feet(&straight, plan, m->qpos0);
  find_feet(legs, plan, plan->start);
  if (straight.count > 2 && straight.height >= legs->height) {
    *legs = straight;
    lift_feet(plan->start, legs, plan, m->qpos0, 0.25 * legs->height, true);
    find_feet(legs, plan, plan->start);
  }
  if (!plan->has_start) unfold(legs, plan);

  // Half of the feet carry the robot, at half of their distance from a joint.
  const double weight = m->body_subtreemass[plan->base] * mju_norm3(m->opt.gravity);
  for (Axis* axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
    for (int foot = 0; foot < legs->count; foot++) {
      if (!is_in_leg(legs, plan, axis, foot)) continue;
      axis->in_leg = true;
      axis->weight = weight / legs->count * (axis->turns ? 0.7 * legs->height : 2);
    }
  }
}

//---------------------------------- Scenarios -----------------------------------------------------

typedef struct {
  Plan* plan;
  Twin twin;
  const double* targets;
  double* squat;             // the targets at its bottom
  double* standing;          // the qpos in which the twin has come to rest
  Seen rest, bottom, again;  // heights of the base
  Seen tilt;
} Trial;

// In seconds: down, a pause, up and a pause.
static const double MOVE = 0.6;
static const double PAUSE = 0.4;

static int find_floor(const mjModel* m) {
  for (int geom = 0; geom < m->ngeom; geom++) {
    if (m->geom_type[geom] == mjGEOM_PLANE && is_solid(m, geom)) return geom;
  }
  return -1;
}

static const char* floor_scene(Plan* plan) {
  const mjModel* m = plan->m;
  if (find_floor(m) >= 0) return "";
  const int kinds = scene_contact_kinds(m);
  return PLAN_TEXT(
      plan,
      "  <asset>\n"
      "    <texture name=\"jcbsim_tiles\" type=\"2d\" builtin=\"checker\"\n"
      "             width=\"64\" height=\"64\" rgb1=\"0.8 0.8 0.8\" rgb2=\"1 1 1\"/>\n"
      "    <material name=\"jcbsim_tiles\" texture=\"jcbsim_tiles\"\n"
      "              texrepeat=\"4 4\" texuniform=\"true\"/>\n"
      "  </asset>\n"
      "  <worldbody>\n"
      "    <light type=\"directional\" pos=\"0 0 3\" dir=\"-0.2 0.4 -1\" castshadow=\"false\"/>\n"
      "    <geom type=\"plane\" size=\"0 0 0.1\" contype=\"%d\" conaffinity=\"%d\" condim=\"3\"\n"
      "          group=\"0\" material=\"jcbsim_tiles\" rgba=\"0.5 0.55 0.62 1\"/>\n"
      "  </worldbody>\n",
      kinds, kinds);
}

static void put_on_floor(const Trial* trial) {
  const mjModel* m = trial->twin.m;
  const Plan* plan = trial->plan;
  twin_reset(&trial->twin, plan->start, trial->targets);
  double gap = 100;
  const int floor = find_floor(m);
  for (int geom = 0; geom < m->ngeom; geom++) {
    if (m->body_rootid[m->geom_bodyid[geom]] != plan->base || !is_solid(m, geom)) continue;
    gap = fmin(gap, mj_geomDistance(m, trial->twin.d, floor, geom, 100, NULL));
  }
  trial->twin.d->qpos[m->jnt_qposadr[m->body_jntadr[plan->base]] + 2] -= gap;
}

// Moves the twin from one share of the squat to another.
static void move(Seen* height, Trial* trial, double from, double to, double seconds) {
  const Plan* plan = trial->plan;
  const mjData* d = trial->twin.d;
  const double h = trial->twin.m->opt.timestep;
  AUTO_FREE double* targets = allocate((size_t)plan->axis_count, sizeof(double));
  for (long step = 0; step < lround(seconds / h); step++) {
    const double t = (double)step * h / seconds;
    const double share = from + (to - from) * t * t * t * (10 - 15 * t + 6 * t * t);
    for (int i = 0; i < plan->axis_count; i++) {
      targets[i] = trial->targets[i] + share * (trial->squat[i] - trial->targets[i]);
    }
    twin_aim(&trial->twin, targets);
    twin_run(NULL, &trial->twin, h);
    if (height) seen_add(height, d->xpos[3 * plan->base + 2]);
    seen_add(&trial->tilt, acos(clamp(d->xmat[9 * plan->base + 8], -1, 1)));
  }
}

static void write_height(FILE* out, const Trial* trial, const char* name, const Seen* seen,
                         double from, double within) {
  Plan* plan = trial->plan;
  fprintf(out,
          "  - {name: %s, signal: %s, target: %.4g m, metric: peak, from: %g s, to: %g s,\n"
          "     below: %.2g m}\n",
          name, scenario_signal(plan, mj_id2name(plan->m, mjOBJ_BODY, plan->base), "z"), seen->mean,
          from, from + PAUSE, within + seen->max - seen->min);
}

static void finish(FILE* out, const Trial* trial) {
  Plan* plan = trial->plan;
  fprintf(out, "  - {name: it stays level, signal: %s, metric: max, below: %.1f deg}\n",
          scenario_signal(plan, mj_id2name(plan->m, mjOBJ_BODY, plan->base), "tilt"),
          trial->tilt.max * 180 / mjPI + 2);
  scenario_end(out, plan);
}

static void write_squat(const Trial* trial, const char* key, double within) {
  Plan* plan = trial->plan;
  FILE* out = scenario_begin(plan, "squat", "It squats, and stands up again.", "floor", key,
                             2 * (MOVE + PAUSE));
  fprintf(out,
          "\nsignals:\n  depth: quintic(time / (%g s)) - quintic((time - %g s) / (%g s))\n"
          "events:\n  - at: 0 s\n    ctrl:\n",
          MOVE, MOVE + PAUSE, MOVE);
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = &plan->axes[i];
    const double high = keyframes_ctrl(plan, axis, trial->targets[i]);
    const double change = keyframes_ctrl(plan, axis, trial->squat[i]) - high;
    if (fabs(trial->squat[i] - trial->targets[i]) < 1e-5) continue;
    fprintf(out, "      %s: %.6g %c %.6g * depth\n",
            plan_yaml(plan, keyframes_ctrl_name(plan, axis)), high, change < 0 ? '-' : '+',
            fabs(change));
  }
  fputs("\n# The heights are those of the same robot with MuJoCo's own actuators.\nchecks:\n", out);
  write_height(out, trial, "it is down", &trial->bottom, MOVE, within);
  write_height(out, trial, "it is up again", &trial->again, 2 * MOVE + PAUSE, within);
  finish(out, trial);
}

// On two feet, stiff joints are enough only if the robot hardly sways.
static bool is_upright(const Trial* trial, const Legs* legs) {
  const double most = (legs->count > 2 ? 10 : 2.5) * mjPI / 180;
  return !twin_failed(&trial->twin) && trial->tilt.max - trial->tilt.min < most;
}

static void try_legs(Trial* trial, const Legs* legs, const char* scene) {
  Plan* plan = trial->plan;
  const double depth = (legs->count > 2 ? 0.25 : 0.08) * legs->height;
  const double within = 0.025 * legs->height;
  double* low = trial->standing;
  mju_copy(low, plan->start, (int)plan->m->nq);
  lift_feet(low, legs, plan, plan->start, depth, legs->count == 2);
  plan_pose(plan, low);
  for (int i = 0; i < plan->axis_count; i++) {
    double least = 0;
    double most = 0;
    scenario_travel(&least, &most, plan, &plan->axes[i]);
    trial->squat[i] = plan->axes[i].in_leg
                          ? clamp(axis_position(&plan->axes[i], plan->m, plan->d), least, most)
                          : trial->targets[i];
  }

  put_on_floor(trial);
  const double first =
      trial->twin.d->qpos[plan->m->jnt_qposadr[plan->m->body_jntadr[plan->base]] + 2];
  move(NULL, trial, 0, 0, 1);
  mju_copy(trial->standing, trial->twin.d->qpos, (int)plan->m->nq);
  twin_reset(&trial->twin, trial->standing, trial->targets);
  move(NULL, trial, 0, 0, MOVE);
  move(&trial->rest, trial, 0, 0, PAUSE);
  const bool stands = is_upright(trial, legs) && first - trial->rest.mean < 0.3 * legs->height;
  const char* key = plan_free_name(plan, mjOBJ_KEY, "on_floor");
  FILE* out = scene_open(plan, "floor", "the robot on a floor", scene);
  if (!stands) put_on_floor(trial);
  keyframes_write(out, plan, key, stands ? trial->standing : trial->twin.d->qpos, (int)plan->m->nq,
                  trial->targets);
  scene_close(out);
  if (!stands) {
    plan_note(
        plan,
        "There is no stand scenario: with no controller to balance it, the robot does not stay "
        "upright even with MuJoCo's own actuators.");
    return;
  }
  out = scenario_begin(plan, "stand", "It stands on the floor.", "floor", key, MOVE + PAUSE);
  fputs("\n# The height is that of the same robot with MuJoCo's own actuators.\nchecks:\n", out);
  write_height(out, trial, "it stands", &trial->rest, MOVE, within);
  finish(out, trial);

  twin_reset(&trial->twin, trial->standing, trial->targets);
  move(NULL, trial, 0, 1, MOVE);
  move(&trial->bottom, trial, 1, 1, PAUSE);
  move(NULL, trial, 1, 0, MOVE);
  move(&trial->again, trial, 0, 0, PAUSE);
  if (is_upright(trial, legs) && trial->rest.mean - trial->bottom.mean > 0.4 * depth) {
    write_squat(trial, key, within);
  } else {
    plan_note(plan,
              "There is no squat scenario: even with MuJoCo's own actuators, the robot "
              "cannot go down and stay upright.");
  }
}

bool legs_write(const Legs* legs, Plan* plan, Error* error) {
  if (plan->base && !legs->count) {
    plan_note(plan,
              "There is no stand scenario: no two limbs with two driven joints each reach down to "
              "a floor.");
  }
  if (!legs->count) return true;
  AUTO_FREE double* squat = allocate((size_t)plan->axis_count, sizeof(double));
  AUTO_FREE double* standing = allocate((size_t)plan->m->nq, sizeof(double));
  Trial trial = {
      .plan = plan, .targets = scenario_targets(plan), .squat = squat, .standing = standing};
  const char* scene = floor_scene(plan);
  const bool ok = twin_open(&trial.twin, plan, scene, error);
  if (ok) try_legs(&trial, legs, scene);
  twin_close(&trial.twin);
  return ok;
}
