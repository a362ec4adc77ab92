#include "verbs/new/gripper.h"

#include <math.h>

#include "verbs/new/keyframes.h"
#include "verbs/new/scenarios.h"
#include "verbs/new/twin.h"

// In seconds: it closes from the start, the box is pulled from CLOSED on, and it opens at HELD.
static const double CLOSED = 0.7;
static const double HELD = 1.2;
static const double END = 1.7;
static const double GRAVITY = 9.81;
static const double LEAST_OPENING = 0.01;

// The robot at rest, with the gripper at one end of its travel, half way, and at the other end.
enum { OPEN, HALF, SHUT, STOPS };

typedef struct {
  Plan* plan;
  int axes[2], axis_count;
  int palm;  // the body from which all that they move hangs
  double* targets[STOPS];
  mjData* poses[STOPS];
  Twin twin;  // without contacts
} Gripper;

typedef struct {
  int geoms[2];
  double gap;    // when shut
  double reach;  // from the palm
} Jaws;

typedef struct {
  double place[3], across[3], pull[3];  // the last two are unit vectors
  double width, mass;
} Box;

//---------------------------------- Candidates ----------------------------------------------------

static int fork_of(const mjModel* m, int a, int b) {
  while (!body_is_below(m, b, a)) a = m->body_parentid[a];
  return a;
}

static int palm_of(const mjModel* m, const Axis* axis) {
  if (axis->joint >= 0) return m->body_weldid[m->body_parentid[m->jnt_bodyid[axis->joint]]];
  const int* dofs = m->ten_J_colind + m->ten_J_rowadr[axis->tendon];
  int palm = m->body_parentid[m->dof_bodyid[dofs[0]]];
  for (int i = 1; i < m->ten_J_rownnz[axis->tendon]; i++) {
    palm = fork_of(m, palm, m->body_parentid[m->dof_bodyid[dofs[i]]]);
  }
  return m->body_weldid[palm];
}

// Takes the axes that hang from the same palm as this one, if they are at most two and it is the
// first.
static bool take_axes(Gripper* gripper, int first) {
  const Plan* plan = gripper->plan;
  const mjModel* m = plan->m;
  gripper->palm = palm_of(m, &plan->axes[first]);
  gripper->axis_count = 0;
  for (int i = 0; i < plan->axis_count; i++) {
    const Axis* axis = &plan->axes[i];
    const int palm = palm_of(m, axis);
    if (!body_is_below(m, palm, gripper->palm)) continue;
    if (palm != gripper->palm || i < first || gripper->axis_count == 2 || axis->in_leg ||
        !(axis->max - axis->min < 4)) {
      return false;
    }
    gripper->axes[gripper->axis_count++] = i;
  }
  return true;
}

// With two more like it close by, it is a fingertip of a hand, and holds nothing alone.
static bool is_fingertip(const Gripper* gripper) {
  static const double HAND_SIZE = 0.2;
  const Plan* plan = gripper->plan;
  const double* xpos = plan->d->xpos;
  plan_pose(plan, plan->start);
  int near = 0;
  for (int i = 0; i < plan->axis_count; i++) {
    Gripper other = {.plan = gripper->plan};
    near += take_axes(&other, i) && mju_dist3(xpos + 3 * (ptrdiff_t)other.palm,
                                              xpos + 3 * (ptrdiff_t)gripper->palm) < HAND_SIZE;
  }
  return near > 2;
}

// Each bit of `ways` says at which end of its travel an axis is open. It opens by `share` of that.
static void visit_stops(Gripper* gripper, int ways, double share) {
  Plan* plan = gripper->plan;
  for (int stop = 0; stop < STOPS; stop++) {
    gripper->targets[stop] = scenario_targets(plan);
    for (int i = 0; i < gripper->axis_count && i < COUNT_OF(gripper->axes); i++) {
      double ends[2];
      const int way = ways >> i & 1;
      scenario_travel(&ends[0], &ends[1], plan, &plan->axes[gripper->axes[i]]);
      gripper->targets[stop][gripper->axes[i]] =
          ends[!way] + share * (1 - 0.5 * stop) * (ends[way] - ends[!way]);
    }
    if (!stop) twin_reset(&gripper->twin, plan->start, gripper->targets[stop]);
    twin_aim(&gripper->twin, gripper->targets[stop]);
    twin_run(NULL, &gripper->twin, stop ? 0.5 : 1);
    mj_copyData(gripper->poses[stop], gripper->twin.m, gripper->twin.d);
  }
}

static double gap_at(double* ends, const Gripper* gripper, const int* geoms, int stop) {
  return mj_geomDistance(gripper->twin.m, gripper->poses[stop], geoms[0], geoms[1], 0.3, ends);
}

static bool may_grip(const Gripper* gripper, int geom) {
  const mjModel* m = gripper->twin.m;
  return (m->geom_contype[geom] & ~PROBE_CONTYPE || m->geom_conaffinity[geom]) &&
         m->geom_bodyid[geom] && m->geom_type[geom] > mjGEOM_HFIELD &&
         body_is_below(m, m->geom_bodyid[geom], gripper->palm);
}

// The closest first, and of those that meet, the furthest out.
static int by_promise(const void* first, const void* second) {
  const Jaws* a = first;
  const Jaws* b = second;
  const double difference = a->gap != b->gap ? a->gap - b->gap : b->reach - a->reach;
  return difference != 0 ? (difference > 0) - (difference < 0)
                         : memcmp(a->geoms, b->geoms, sizeof a->geoms);
}

// The pairs of geoms that the gripper brings together. The caller frees them.
static Jaws* find_jaws(int* count, const Gripper* gripper) {
  const mjModel* m = gripper->twin.m;
  const mjData* d = gripper->poses[HALF];
  Jaws* all = NULL;
  *count = 0;
  for (int a = 0; a < m->ngeom; a++) {
    for (int b = a + 1; may_grip(gripper, a) && b < m->ngeom; b++) {
      const int geoms[] = {a, b};
      if (!may_grip(gripper, b) ||
          m->body_weldid[m->geom_bodyid[a]] == m->body_weldid[m->geom_bodyid[b]]) {
        continue;
      }
      const double open = gap_at(NULL, gripper, geoms, OPEN);
      const double half = gap_at(NULL, gripper, geoms, HALF);
      const double shut = gap_at(NULL, gripper, geoms, SHUT);
      if (open < LEAST_OPENING || half > 0.9 * open || half < 0.1 * open || shut > 0.7 * half)
        continue;
      const double* palm = d->xpos + 3 * (ptrdiff_t)gripper->palm;
      const double reach = fmin(mju_dist3(palm, d->geom_xpos + 3 * (ptrdiff_t)a),
                                mju_dist3(palm, d->geom_xpos + 3 * (ptrdiff_t)b));
      APPEND(all, *count, (Jaws){{a, b}, floor(fmax(shut, 0) / 0.004), reach});
    }
  }
  if (all) qsort(all, (size_t)*count, sizeof *all, by_promise);
  return all;
}

//---------------------------------- The box -------------------------------------------------------

// It fills the half open jaws: between their nearest points, or else level with their middles. It
// is pulled away from the palm.
static Box box_between(const Gripper* gripper, const Jaws* jaws, bool at_middles) {
  const mjModel* m = gripper->twin.m;
  const mjData* d = gripper->poses[HALF];
  double ends[6];
  Box box = {.width = gap_at(ends, gripper, jaws->geoms, HALF)};
  mju_sub3(box.across, ends + 3, ends);
  mju_normalize3(box.across);
  double shift[3] = {0};
  double hinge[3] = {0};
  for (ptrdiff_t i = 0; i < 2; i++) {
    mju_addToScl3(box.place, ends + 3 * i, 0.5);
    mju_addToScl3(shift, d->geom_xpos + 3 * (ptrdiff_t)jaws->geoms[i], 0.5);
    mju_addToScl3(hinge, d->xpos + 3 * (ptrdiff_t)m->geom_bodyid[jaws->geoms[i]], 0.25);
  }
  mju_subFrom3(shift, box.place);
  mju_addToScl3(shift, box.across, -mju_dot3(shift, box.across));
  if (at_middles) mju_addTo3(box.place, shift);
  mju_addToScl3(hinge, d->xpos + 3 * (ptrdiff_t)gripper->palm, 0.5);
  mju_sub3(box.pull, box.place, hinge);
  mju_addToScl3(box.pull, box.across, -mju_dot3(box.pull, box.across));
  mju_normalize3(box.pull);
  return box;
}

// Its x is the way out, and its z lies across the jaws.
static void attitude_of(double* quat, const Box* box) {
  double axes[9];
  double matrix[9];
  mju_copy3(axes, box->pull);
  mju_cross(axes + 3, box->across, box->pull);
  mju_copy3(axes + 6, box->across);
  mju_transpose(matrix, axes, 3, 3);
  mju_mat2Quat(quat, matrix);
}

// The user's scene may have loose objects of its own between the jaws.
static const char* without_loose_objects(const Gripper* gripper, const char* box) {
  Plan* plan = gripper->plan;
  const mjModel* m = plan->m;
  const char* text = "";
  for (int loose = 1; loose < m->nbody; loose++) {
    const int root = m->body_rootid[loose];
    const char* name = mj_id2name(m, mjOBJ_BODY, loose);
    if (!name || root == m->body_rootid[gripper->palm] || m->body_dofnum[root] != 6 ||
        m->body_subtreemass[root] > m->body_mass[root]) {
      continue;
    }
    for (int body = 0; body < m->nbody; body++) {
      const char* other = body ? mj_id2name(m, mjOBJ_BODY, body) : box;
      if (!other || body == loose || (body && !body_is_below(m, body, gripper->palm))) continue;
      text = PLAN_TEXT(plan, "%s    <exclude body1=\"%s\" body2=\"%s\"/>\n", text,
                       plan_xml(plan, name), plan_xml(plan, other));
    }
  }
  return *text ? PLAN_TEXT(plan, "  <contact>\n%s  </contact>\n", text) : text;
}

static const char* box_scene(const Gripper* gripper, const Box* box, const char* name) {
  Plan* plan = gripper->plan;
  const mjModel* m = plan->m;
  const int kinds = scene_contact_kinds(m);
  const double side = fmin(box->width / 2, 0.012);
  double quat[4];
  attitude_of(quat, box);
  return PLAN_TEXT(plan,
                   "%s%s  <worldbody>\n"
                   "    <body name=\"%s\" pos=\"%.6f %.6f %.6f\" gravcomp=\"1\"\n"
                   "          quat=\"%.6f %.6f %.6f %.6f\">\n"
                   "      <freejoint/>\n"
                   "      <geom type=\"box\" size=\"%.5f %.5f %.5f\" mass=\"%g\" contype=\"%d\" "
                   "conaffinity=\"%d\"\n"
                   "            condim=\"4\" group=\"0\" solref=\"0.004 1\" solimp=\"0.99 0.99 "
                   "0.001\" priority=\"9\"\n"
                   "            rgba=\"0.8 0.25 0.2 1\"/>\n"
                   "    </body>\n"
                   "  </worldbody>\n",
                   twin_stand(plan, true), without_loose_objects(gripper, name), name,
                   box->place[0], box->place[1], box->place[2], quat[0], quat[1], quat[2], quat[3],
                   side, side, box->width / 2, box->mass, kinds, kinds);
}

static double travel_of(const Twin* twin, int body, double seconds) {
  double before[3];
  mju_copy3(before, twin->d->xpos + 3 * (ptrdiff_t)body);
  twin_run(NULL, twin, seconds);
  return mju_dist3(before, twin->d->xpos + 3 * (ptrdiff_t)body);
}

// Whether the twin holds the box against twice its weight, and loses it when it opens.
static bool holds(const Gripper* gripper, const Box* box, const char* name) {
  Plan* plan = gripper->plan;
  AUTO(twin_close) Twin twin = {0};
  if (!twin_open(&twin, plan, box_scene(gripper, box, name), &(Error){0})) return false;
  const int body = mj_name2id(twin.m, mjOBJ_BODY, name);
  double* force = twin.d->xfrc_applied + 6 * (ptrdiff_t)body;
  twin_reset(&twin, gripper->poses[OPEN]->qpos, gripper->targets[SHUT]);
  if (travel_of(&twin, body, CLOSED) > 0.005 + 0.25 * box->width) return false;
  mju_scl3(force, box->pull, 2 * GRAVITY * box->mass);
  if (travel_of(&twin, body, HELD - CLOSED) > 0.002) return false;
  mju_scl3(force, box->pull, GRAVITY * box->mass);
  twin_aim(&twin, gripper->targets[OPEN]);
  return travel_of(&twin, body, END - HELD) > 0.06 && !twin_failed(&twin);
}

static void write_ctrl(FILE* out, const Gripper* gripper, const char* name, double at, int stop) {
  Plan* plan = gripper->plan;
  fprintf(out, "  - {name: %s, at: %g s, ctrl: {", name, at);
  for (int i = 0; i < gripper->axis_count; i++) {
    const Axis* axis = &plan->axes[gripper->axes[i]];
    fprintf(out, "%s%s: %.6g", i ? ", " : "", plan_yaml(plan, keyframes_ctrl_name(plan, axis)),
            keyframes_ctrl(plan, axis, gripper->targets[stop][gripper->axes[i]]));
  }
  fputs("}}\n", out);
}

static void write_grip(const Gripper* gripper, const Box* box, const char* name) {
  Plan* plan = gripper->plan;
  const char* key = plan_free_name(plan, mjOBJ_KEY, "at_box");
  FILE* out = scene_open(plan, "box", "a box that floats in the open gripper",
                         box_scene(gripper, box, name));
  const int nq = (int)plan->m->nq;
  AUTO_FREE double* qpos = allocate((size_t)nq + 7, sizeof(double));
  mju_copy(qpos, gripper->poses[OPEN]->qpos, nq);
  mju_copy3(qpos + nq, box->place);
  attitude_of(qpos + nq + 3, box);
  keyframes_write(out, plan, key, qpos, nq + 7, gripper->targets[OPEN]);
  scene_close(out);

  const double weight = GRAVITY * box->mass;
  out = scenario_begin(
      plan, "grip",
      PLAN_TEXT(plan,
                "The gripper closes on a box of %g g and %.0f mm, which floats until then. It "
                "holds the box\n"
                "  while that is pulled out with its weight, and loses it when it opens.",
                box->mass * 1e3, box->width * 1e3),
      "box", key, END);
  fputs("\nsignals:\n", out);
  for (const char* axis = "xyz"; *axis; axis++) {
    fprintf(out, "  slip_%c: %s/%c - hold(%s/%c, time > %g s)\n", *axis, name, *axis, name, *axis,
            CLOSED);
  }
  fputs("  slip: hypot(slip_x, hypot(slip_y, slip_z))\nevents:\n", out);
  write_ctrl(out, gripper, "close", 0, SHUT);
  fprintf(out, "  - {at: %g s, push: %s, force: [%.4f, %.4f, %.4f]}\n", CLOSED, name,
          weight * box->pull[0], weight * box->pull[1], weight * box->pull[2]);
  write_ctrl(out, gripper, "open", HELD, OPEN);
  fprintf(out,
          "checks:\n"
          "  - {name: it holds the box, signal: slip, metric: max, to: %g s, below: 3 mm}\n"
          "  - {name: it lets go, signal: slip, metric: final, above: 20 mm}\n",
          HELD);
  scenario_end(out, plan);
}

// With the heaviest of a few boxes that it holds.
static bool try_jaws(const Gripper* gripper) {
  enum { MOST_TRIED = 3 };
  static const double masses[] = {0.005, 0.02, 0.1, 0.5};
  const char* name = plan_free_name(gripper->plan, mjOBJ_BODY, "box");
  int count = 0;
  AUTO_FREE Jaws* jaws = find_jaws(&count, gripper);
  for (int i = 0; i < 2 * count && i < 2 * MOST_TRIED; i++) {
    Box box = box_between(gripper, &jaws[i / 2], i % 2 == 0);
    double held = 0;
    for (int j = 0; j < COUNT_OF(masses) && (held > 0 || j < 2); j++) {
      box.mass = masses[j];
      if (holds(gripper, &box, name)) {
        held = box.mass;
      } else if (held > 0) {
        break;
      }
    }
    if (held == 0) continue;
    box.mass = held;
    write_grip(gripper, &box, name);
    return true;
  }
  return false;
}

bool gripper_write(Plan* plan, Error* error) {
  enum { MOST_CANDIDATES = 4 };
  Gripper gripper = {.plan = plan};
  bool found = false;
  for (int i = 0, tried = 0; !found && i < plan->axis_count && tried < MOST_CANDIDATES; i++) {
    if (!take_axes(&gripper, i) || is_fingertip(&gripper)) continue;
    if (!tried++ && !twin_open(&gripper.twin, plan, twin_stand(plan, false), error)) return false;
    for (int stop = 0; tried == 1 && stop < STOPS; stop++)
      gripper.poses[stop] = mj_makeData(gripper.twin.m);

    // A jaw that swings wide would push the box out, so it gets a second try with less.
    const int ways = 1 << gripper.axis_count;
    for (int way = 0; !found && way < (plan->axes[i].turns ? 2 : 1) * ways; way++) {
      visit_stops(&gripper, way % ways, way < ways ? 1 : 0.3);
      found = try_jaws(&gripper);
    }
  }
  for (int stop = 0; stop < STOPS; stop++) mj_deleteData(gripper.poses[stop]);
  twin_close(&gripper.twin);
  return true;
}
