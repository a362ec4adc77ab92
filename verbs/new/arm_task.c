// A model's own pose is often stretched straight, where no controller can work. So a seeded search
// finds one that is clear of singularities, ends of travel and collisions, with the probe pointing
// down at about half the arm's reach.
#include "verbs/new/arm_task.h"

#include <math.h>

#include "base/clamp.h"

enum { STARTS = 24, TRIALS = 500, STROKE_STEPS = 20 };

// The controller damps its motion below a dexterity of 0.06: see controllers/arm/inverse.h.
static const double GOOD_DEXTERITY = 0.14, LEAST_DEXTERITY = 0.065;

static const double GOOD_MARGIN = 0.6;    // rad from a joint's end
static const double LEAST_MARGIN = 0.15;  // of that
static const double GOOD_LOAD = 0.5;      // of its peak torque
static const double MOST_LOAD = 0.8;

// Shares of the arm's length.
static const double GOOD_RADIUS = 0.5, GOOD_HEIGHT = 0.15, STROKE = 0.2, CLEARANCE = 0.04;

// The sensor's range in N is the least of: shares of the force that the motors have to spare along
// the normal and along any way, and so much for each kg of the tip and m of the arm. It is at least
// so many times the weight that it carries.
static const double PRESS_SHARE = 0.3, PUSH_SHARE = 1, RANGE_BY_SIZE = 14, RANGE_BY_WEIGHT = 2.5;

// Times the friction of a slide along the normal, as far as its strength allows.
static const double RANGE_BY_FRICTION = 40;

// In 1/s. Nor may it be more than this times the tip's mass and speed, or a push would throw a slow
// joint past its limit.
static const double RANGE_BY_MOMENTUM = 60;

// Joints keep to this share of their top speed, which the controller takes to be so many rad/s or
// m/s where there is none.
static const double SPEED_SHARE = 0.6, USUAL_SPEEDS[2] = {mjPI, 0.5};

// In m, from a straight line. An arm of two joints whose axes cross cannot keep to one.
static const double MOST_DETOUR = 5e-5;

static const double RIDGE = 1e-5;

typedef struct {
  const ArmChain* arm;
  Plan* plan;
  ArmTask* task;
  int probe;
  double *qpos, *jacobian, *weight;  // room for nq, 6·nv and nv numbers
  double columns[ARM_MOST_AXES]
                [6];  // the tip's twist, in lengths of the arm, for a unit of a joint
  uint64_t seed;
} Search;

static double square(double x) {
  return x * x;
}

// From -1 to 1, by Knuth's generator.
static double draw(Search* search) {
  search->seed = search->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (double)(search->seed >> 11) * 0x1p-52 - 1;
}

static const Axis* axis_at(const Search* search, int index) {
  return &search->plan->axes[search->arm->axes[index]];
}

static int dof_at(const Search* search, int index) {
  return search->plan->m->jnt_dofadr[axis_at(search, index)->joint];
}

static const double* tip_of(const Search* search) {
  return search->plan->d->xpos + 3 * (ptrdiff_t)search->probe;
}

//---------------------------------- One pose ------------------------------------------------------

static void visit(Search* search, const double* q) {
  const mjModel* m = search->plan->m;
  mjData* d = search->plan->d;
  const ArmChain* arm = search->arm;
  for (int i = 0; i < arm->count; i++)
    search->qpos[m->jnt_qposadr[axis_at(search, i)->joint]] = q[i];
  mju_copy(d->qpos, search->qpos, (int)m->nq);
  mj_kinematics(m, d);
  mj_comPos(m, d);
  mj_comVel(m, d);
  mj_rne(m, d, 0, search->weight);
  mj_jacBody(m, d, search->jacobian, search->jacobian + 3 * m->nv, search->probe);
  for (int i = 0; i < arm->count; i++) {
    for (int row = 0; row < 6; row++) {
      search->columns[i][row] = search->jacobian[row * m->nv + dof_at(search, i)] *
                                arm_unit(arm, search->plan, i) / (row < 3 ? arm->length : 1);
    }
  }
}

// The sum of the columns' outer products, over their first `size` rows.
static void gram_of(double* gram, const Search* search, int size, double ridge) {
  for (int a = 0; a < size; a++) {
    for (int b = 0; b < size; b++) {
      double sum = a == b ? ridge : 0;
      for (int i = 0; i < search->arm->count; i++)
        sum += search->columns[i][a] * search->columns[i][b];
      gram[a * size + b] = sum;
    }
  }
}

// Σ 1/(σ² + RIDGE) over the singular values σ of the first `size` rows. So each freedom that the
// arm lacks adds 1/RIDGE.
static double inverse_trace(const Search* search, int size) {
  double gram[36];
  gram_of(gram, search, size, RIDGE);
  mju_cholFactor(gram, size, RIDGE / 2);
  double trace = 0;
  for (int i = 0; i < size; i++) {
    double unit[6] = {0};
    unit[i] = 1;
    mju_cholSolve(unit, gram, unit, size);
    trace += unit[i];
  }
  return trace;
}

// The ranks of the Jacobian's first three rows, and of all six.
typedef struct {
  int shifts, all;
} Ranks;

static double dexterity_of(const Search* search, Ranks ranks) {
  const double sum = fmax(inverse_trace(search, 6) - (6 - ranks.all) / RIDGE,
                          inverse_trace(search, 3) - (3 - ranks.shifts) / RIDGE);
  return 1 / sqrt(fmax(sum, 1));
}

// The bodies of a contact, in order. False if no joint of the arm lies between them.
static bool bodies_of(int* pair, const Search* search, const mjContact* contact) {
  if (contact->geom[0] < 0 || contact->geom[1] < 0) return false;
  const int a = search->plan->m->geom_bodyid[contact->geom[0]];
  const int b = search->plan->m->geom_bodyid[contact->geom[1]];
  pair[a > b] = a;
  pair[a <= b] = b;
  return arm_link_of(search->arm, search->plan, a) != arm_link_of(search->arm, search->plan, b);
}

// Its place among the task's overlaps, or their count.
static int overlap_of(const ArmTask* task, const int* pair) {
  int i = 0;
  while (i < task->overlap_count && memcmp(task->overlaps[i], pair, 2 * sizeof *pair) != 0) i++;
  return i;
}

static bool collides(const Search* search) {
  mjData* d = search->plan->d;
  mj_collision(search->plan->m, d);
  for (const mjContact* contact = d->contact; contact < d->contact + d->ncon; contact++) {
    int pair[2];
    if (bodies_of(pair, search, contact) &&
        overlap_of(search->task, pair) == search->task->overlap_count) {
      return true;
    }
  }
  return false;
}

// To the nearer end, as a share of a good margin.
static double margin_of(const Search* search, const double* q, int index) {
  const Axis* axis = axis_at(search, index);
  const double good = fmin(GOOD_MARGIN * arm_unit(search->arm, search->plan, index),
                           0.45 * (axis->max - axis->min));
  return fmin(q[index] - axis->min, axis->max - q[index]) / good;
}

// The share of a joint's peak torque that gravity takes.
static double load_of(const Search* search, int index) {
  return fabs(search->weight[dof_at(search, index)]) /
         axis_at(search, index)->motor.value[PEAK_TORQUE];
}

static double cost_of(Search* search, const double* q, Ranks ranks) {
  const ArmChain* arm = search->arm;
  const mjData* d = search->plan->d;
  visit(search, q);
  const double* tip = tip_of(search);
  const double* base = d->xanchor + 3 * (ptrdiff_t)axis_at(search, 0)->joint;
  const double radius = hypot(tip[0] - base[0], tip[1] - base[1]) / arm->length;
  double cost = 3 * (1 + d->xmat[9 * search->probe + 8]) + 30 * square(radius - GOOD_RADIUS) +
                10 * square((tip[2] - base[2]) / arm->length - GOOD_HEIGHT) +
                20 * square(fmax(1 - dexterity_of(search, ranks) / GOOD_DEXTERITY, 0));
  for (int i = 0; i < arm->count; i++) {
    const Axis* axis = axis_at(search, i);
    const double unit = arm_unit(arm, search->plan, i);

    const double load = load_of(search, i);
    const double sunk = (base[2] - d->xanchor[3 * axis->joint + 2]) / arm->length;
    cost += 5 * square(fmax(1 - margin_of(search, q, i), 0)) +
            20 * square(fmax(load - GOOD_LOAD, 0)) + 30 * square(fmax(sunk, 0)) +
            0.03 * square((q[i] - axis->start) / unit);
  }
  return cost;
}

//---------------------------------- The work pose -------------------------------------------------

static void draw_pose(double* q, Search* search, const double* around, double spread) {
  for (int i = 0; i < search->arm->count; i++) {
    const Axis* axis = axis_at(search, i);
    const double way = spread * arm_unit(search->arm, search->plan, i);
    const double low = fmax(around[i] - way, axis->min);
    const double high = fmin(around[i] + way, axis->max);
    q[i] = round(500 * (low + high + draw(search) * (high - low))) / 1000;
  }
}

static Ranks ranks_of(Search* search, const double* start) {
  Ranks ranks = {0};
  for (int i = 0; i < STARTS; i++) {
    double q[ARM_MOST_AXES] = {0};
    draw_pose(q, search, start, mjPI);
    visit(search, q);
    ranks.shifts = (int)fmax(ranks.shifts, 3 - round(inverse_trace(search, 3) * RIDGE));
    ranks.all = (int)fmax(ranks.all, 6 - round(inverse_trace(search, 6) * RIDGE));
  }
  return ranks;
}

// Only neighbours are taken, and only those that a name can exclude.
static void find_overlaps(Search* search, const double* start) {
  const mjModel* m = search->plan->m;
  mjData* d = search->plan->d;
  ArmTask* task = search->task;
  bool touches[MOST_OVERLAPS][STARTS] = {0};
  for (int i = 0; i < STARTS; i++) {
    double q[ARM_MOST_AXES] = {0};
    draw_pose(q, search, start, mjPI);
    visit(search, q);
    mj_collision(m, d);
    for (const mjContact* contact = d->contact; contact < d->contact + d->ncon; contact++) {
      int pair[2];
      if (!bodies_of(pair, search, contact) || !mj_id2name(m, mjOBJ_BODY, pair[0]) ||
          !mj_id2name(m, mjOBJ_BODY, pair[1]) ||
          abs(arm_link_of(search->arm, search->plan, pair[0]) -
              arm_link_of(search->arm, search->plan, pair[1])) > 2) {
        continue;
      }
      const int at = overlap_of(task, pair);
      if (at == MOST_OVERLAPS) continue;
      memcpy(task->overlaps[at], pair, sizeof pair);
      task->overlap_count += at == task->overlap_count;
      touches[at][i] = true;
    }
  }
  int kept = 0;
  for (int at = 0; at < task->overlap_count; at++) {
    int poses = 0;
    for (int i = 0; i < STARTS; i++) poses += touches[at][i];
    if (poses < 0.9 * (double)STARTS) continue;
    memmove(task->overlaps[kept++], task->overlaps[at], sizeof task->overlaps[at]);
  }
  task->overlap_count = kept;
}

// Each start goes downhill by ever smaller random steps.
static void find_pose(double* best, Search* search, const double* start, Ranks ranks) {
  double lowest = INFINITY;
  for (int i = 0; i < STARTS; i++) {
    double q[ARM_MOST_AXES] = {0};
    draw_pose(q, search, start, i ? mjPI : 0);
    double cost = cost_of(search, q, ranks);
    for (int j = 0; j < TRIALS; j++) {
      double trial[ARM_MOST_AXES] = {0};
      draw_pose(trial, search, q, pow(0.01, (double)j / (double)TRIALS));
      const double own = cost_of(search, trial, ranks);
      if (own >= cost) continue;
      cost = own;
      mju_copy(q, trial, ARM_MOST_AXES);
    }
    visit(search, q);
    if (cost < lowest && collides(search)) cost += 100;
    if (cost >= lowest) continue;
    lowest = cost;
    mju_copy(best, q, ARM_MOST_AXES);
  }
}

//---------------------------------- The task ------------------------------------------------------

// Of the world's axes, those that lie best within what the tip can do: up first, and for the stroke
// the one that goes across the arm.
static void choose_axes(ArmTask* task, const Search* search) {
  const double* base = search->plan->d->xanchor + 3 * (ptrdiff_t)axis_at(search, 0)->joint;
  const bool along_x = fabs(task->tip[0] - base[0]) > fabs(task->tip[1] - base[1]);
  const double wishes[3][3] = {{0, 0, 1}, {!along_x, along_x, 0}, {along_x, !along_x, 0}};
  double gram[9];
  double factor[9];
  gram_of(gram, search, 3, 0);
  gram_of(factor, search, 3, 1e-9);
  mju_cholFactor(factor, 3, 1e-10);
  task->freedoms = 0;
  for (int i = 0; i < 3; i++) {
    double solved[3];
    double* axis = task->axes[task->freedoms];
    mju_cholSolve(solved, factor, wishes[i], 3);
    mju_mulMatVec3(axis, gram, solved);
    for (int j = 0; j < task->freedoms; j++) {
      mju_addToScl3(axis, task->axes[j], -mju_dot3(axis, task->axes[j]));
    }
    for (int j = 0; j < 3; j++) axis[j] = round(axis[j] * 1e5) / 1e5 + 0;
    task->freedoms += mju_normalize3(axis) > 0.5;
  }
  if (task->freedoms == 2) mju_cross(task->axes[2], task->axes[0], task->axes[1]);

  // A wall stands in front of the probe.
  const double* attitude = search->plan->d->xmat + 9 * (ptrdiff_t)search->probe;
  if (task->axes[0][2] < 0.5 &&
      mju_dot3(task->axes[0], (double[]){attitude[2], attitude[5], attitude[8]}) > 0) {
    mju_scl3(task->axes[0], task->axes[0], -1);
  }
}

// Moves the tip by least squares, with its attitude as a weak wish. Returns how far it gets, and
// lowers the task's speed to what the joints allow.
static double follow(double* q, Search* search, const double* direction, double length,
                     Ranks ranks) {
  static const double ATTITUDE = 0.03;
  const ArmChain* arm = search->arm;
  const double stride = length / (double)STROKE_STEPS;
  double detour[3] = {0};
  for (int step = 0; step < STROKE_STEPS; step++) {
    double gram[36];
    double pull[6] = {0};
    visit(search, q);
    gram_of(gram, search, 6, 1e-8);
    for (int i = 3; i < 6 && ranks.all < 6; i++) gram[7 * (ptrdiff_t)i] += square(ATTITUDE);
    mju_cholFactor(gram, 6, 1e-9);
    mju_scl3(pull, direction, stride / arm->length);
    mju_cholSolve(pull, gram, pull, 6);
    mju_addToScl3(detour, direction, -stride);
    for (int i = 0; i < arm->count; i++) {
      const Axis* axis = axis_at(search, i);
      const double turn = mju_dot(search->columns[i], pull, 6);
      const double way = turn * arm_unit(arm, search->plan, i);
      const double top =
          axis->motor.origin[TOP_SPEED] ? axis->motor.value[TOP_SPEED] : USUAL_SPEEDS[axis->linear];
      q[i] += way;
      mju_addToScl3(detour, search->columns[i], turn * arm->length);
      search->task->speed = fmin(search->task->speed, SPEED_SHARE * top * stride / fabs(way));
    }
    visit(search, q);
    bool blocked = mju_norm3(detour) > MOST_DETOUR ||
                   dexterity_of(search, ranks) < LEAST_DEXTERITY || collides(search);
    for (int i = 0; i < arm->count; i++) {
      blocked |= margin_of(search, q, i) < LEAST_MARGIN || load_of(search, i) > MOST_LOAD;
    }
    if (blocked) return length * step / (double)STROKE_STEPS;
  }
  return length;
}

// The stroke goes the way that has more room. There must be some along the normal too.
static void choose_stroke(ArmTask* task, Search* search, const double* work, Ranks ranks) {
  const double length = search->arm->length;
  double rooms[4];
  for (int i = 0; i < 4; i++) {
    double q[ARM_MOST_AXES];
    double direction[3];
    mju_copy(q, work, ARM_MOST_AXES);
    mju_scl3(direction, task->axes[i < 2], i % 2 ? -1 : 1);
    rooms[i] = follow(q, search, direction, (i < 2 ? STROKE : CLEARANCE) * length, ranks);
  }
  if (rooms[1] > rooms[0]) mju_scl3(task->axes[1], task->axes[1], -1);
  task->stroke = floor(1000 * fmax(rooms[0], rooms[1])) / 1000;
  if (task->stroke < CLEARANCE * length || fmin(rooms[2], rooms[3]) < CLEARANCE * length / 2)
    task->stroke = 0;
}

// The joints' torques for a unit force on the tip.
static void lever_of(double* torque, const Search* search, const double* direction) {
  const ArmChain* arm = search->arm;
  for (int i = 0; i < arm->count; i++) {
    torque[i] =
        mju_dot3(search->columns[i], direction) * arm->length / arm_unit(arm, search->plan, i);
  }
}

static double strength_along(const Search* search, const double* direction) {
  double lever[ARM_MOST_AXES];
  double strength = INFINITY;
  lever_of(lever, search, direction);
  for (int i = 0; i < search->arm->count; i++) {
    const double peak = axis_at(search, i)->motor.value[PEAK_TORQUE];
    const double spare = fmax(peak - fabs(search->weight[dof_at(search, i)]), 0.1 * peak);
    strength = fmin(strength, spare / fabs(lever[i]));
  }
  return strength;
}

static double mass_of(const ArmTask* task, const Search* search) {
  const mjModel* m = search->plan->m;
  const int count = search->arm->count;
  double inertia[ARM_MOST_AXES * ARM_MOST_AXES];
  AUTO_FREE double* unit = allocate(2 * (size_t)m->nv, sizeof(double));
  double* column = unit + m->nv;
  plan_pose(search->plan, search->qpos);
  for (int i = 0; i < count; i++) {
    const int dof = dof_at(search, i);
    unit[dof] = 1;
    mj_mulM(m, search->plan->d, column, unit);
    unit[dof] = 0;
    column[dof] += axis_at(search, i)->motor.value[ARM_ARMATURE] - m->dof_armature[dof];
    for (int j = 0; j < count; j++) inertia[i * count + j] = column[dof_at(search, j)];
  }
  mju_cholFactor(inertia, count, 1e-12);
  double mobility = 0;
  for (int i = 0; i < task->freedoms; i++) {
    double lever[ARM_MOST_AXES];
    double response[ARM_MOST_AXES];
    lever_of(lever, search, task->axes[i]);
    mju_cholSolve(response, inertia, lever, count);
    mobility += mju_dot(lever, response, count);
  }
  return task->freedoms / mobility;
}

// The nearest of 1, 1.5, 2, 3, 5 and 7 times a power of ten.
static double round_size(double value) {
  static const double sizes[] = {1, 1.5, 2, 3, 5, 7, 10};
  const double decade = pow(10, floor(log10(value)));
  int i = 0;
  while (i + 1 < COUNT_OF(sizes) && square(value / decade) > sizes[i] * sizes[i + 1]) i++;
  return decade * sizes[i];
}

static void choose_forces(ArmTask* task, const Search* search) {
  const mjModel* m = search->plan->m;
  const ArmChain* arm = search->arm;
  const double mass = mass_of(task, search);
  double range =
      fmin(PRESS_SHARE * strength_along(search, task->axes[0]), RANGE_BY_SIZE * mass * arm->length);
  range = fmin(range, RANGE_BY_MOMENTUM * mass * task->speed);
  for (int i = 0; i < task->freedoms; i++) {
    range = fmin(range, PUSH_SHARE * strength_along(search, task->axes[i]));
  }

  // A slide along the normal stands still in a stroke, and hunts on its friction.
  double lever[ARM_MOST_AXES];
  lever_of(lever, search, task->axes[0]);
  for (int i = 0; i < arm->count; i++) {
    const Axis* axis = axis_at(search, i);
    if (!axis->linear || fabs(lever[i]) < 0.9) continue;
    range = fmax(range, fmin(RANGE_BY_FRICTION * axis->motor.value[FRICTION],
                             PUSH_SHARE * strength_along(search, task->axes[0])));
  }
  const int hand = m->site_bodyid[mj_name2id(m, mjOBJ_SITE, arm->sensor)];
  const double weight = m->body_subtreemass[hand] * mju_norm3(m->opt.gravity);
  task->mass = round_size(mass);
  task->force_range = round_size(clamp(fmax(range, RANGE_BY_WEIGHT * weight), 0.5, 5000));
  task->torque_range = round_size(fmin(0.2 * task->force_range * arm->length, 1500));
}

void arm_task_choose(ArmTask* task, const ArmChain* arm, Plan* plan) {
  const mjModel* m = plan->m;
  AUTO_FREE double* room = allocate(7 * (size_t)m->nv, sizeof(double));
  *task = (ArmTask){.qpos = pile_keep(&plan->kept, allocate((size_t)m->nq, sizeof(double))),
                    .speed = INFINITY};
  Search search = {.arm = arm,
                   .plan = plan,
                   .task = task,
                   .probe = mj_name2id(m, mjOBJ_BODY, arm->probe),
                   .qpos = task->qpos,
                   .jacobian = room,
                   .weight = room + 6 * m->nv};
  double start[ARM_MOST_AXES] = {0};
  double work[ARM_MOST_AXES] = {0};
  for (int i = 0; i < arm->count; i++) start[i] = axis_at(&search, i)->start;
  mju_copy(task->qpos, plan->start, (int)m->nq);
  plan_pose(plan, task->qpos);

  const Ranks ranks = ranks_of(&search, start);
  Search aside = search;  // with draws of its own
  find_overlaps(&aside, start);
  find_pose(work, &search, start, ranks);
  visit(&search, work);
  mju_copy3(task->tip, tip_of(&search));
  choose_axes(task, &search);
  if (task->freedoms >= 2) choose_stroke(task, &search, work, ranks);
  visit(&search, work);
  if (task->freedoms) choose_forces(task, &search);
}
