// Random serial chains, described by `jcbsim new` and read by the arm controller, against MuJoCo.
#include "verbs/new/arm_describe.h"

// The generator's header comes first, as its parameters have the name of the controller's global.
#include "controllers/arm/commission.h"
#include "controllers/arm/controller.h"
#include "controllers/arm/inverse.h"
#include "controllers/arm/scale.h"
#include "tests/support/sim.h"

enum { CHAINS = 48, STATES = 4 };

static uint32_t seed;

static double between(double low, double high) {
  return random_between(&seed, low, high);
}

static void write_random(FILE* out, const char* name, int count, double low, double high) {
  fprintf(out, " %s=\"", name);
  for (int i = 0; i < count; i++) fprintf(out, "%.6f ", between(low, high));
  fputc('"', out);
}

static void open_body(FILE* out) {
  fputs("<body", out);
  write_random(out, "pos", 3, -0.2, 0.2);
  write_random(out, "quat", 4, -1, 1);
  fputs("><geom type=\"box\" contype=\"0\"", out);
  write_random(out, "size", 3, 0.02, 0.06);
  write_random(out, "pos", 3, -0.1, 0.1);
  write_random(out, "quat", 4, -1, 1);
  fputs("/>", out);
}

// Hinges and slides at any place and angle, some sharing a body, with bodies bolted between and
// beyond them.
static char* random_chain(int count) {
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  int depth = 0;
  fputs("<mujoco><compiler angle=\"radian\"/><option", out);
  write_random(out, "gravity", 3, -9, 9);
  fputs("/><worldbody>", out);
  for (int i = 0; i < count; i++) {
    for (int bodies = (int)between(i ? 0.7 : 1, 2.4); bodies > 0; bodies--, depth++) open_body(out);
    fprintf(out, "<joint name=\"j%d\" range=\"-1 1\" type=\"%s\"", i,
            between(0, 1) < 0.25 ? "slide" : "hinge");
    write_random(out, "axis", 3, -1, 1);
    write_random(out, "pos", 3, -0.1, 0.1);
    write_random(out, "ref", 1, -0.3, 0.3);
    write_random(out, "damping", 1, 0, 2);
    fputs("/>", out);
  }
  for (int bodies = count % 3; bodies > 0; bodies--, depth++) open_body(out);
  while (depth--) fputs("</body>", out);
  fputs("</worldbody></mujoco>", out);
  fclose(out);
  return text;
}

// NULL if the controller takes the line. `tool` and `payload` are the test's to read.
static const char* type(const char* text, size_t length) {
  static Terminal console;
  double v[4];
  if (!strncmp(text, "tool", 4) || !strncmp(text, "payload", 7)) {
    const char* at = text;
    for (int i = *text == 't'; i < 4; i++) v[i] = strtod(at += strcspn(at, "=,") + 1, NULL);
    if (*text == 't') senses.tool.tip = (Vec3){v[1], v[2], v[3]};
    if (*text == 'p') senses.tool.payload = (Body){.mass = v[0], .centre = {v[1], v[2], v[3]}};
    return NULL;
  }
  console = (Terminal){.port.rx_length = (uint16_t)length};
  require(length <= LINE_SIZE, "a line of the description is too long");
  memcpy(console.rx, text, length);
  commission_dispatch(&console);
  return console.port.command == HAL_REFUSE ? (const char*)console.tx : NULL;
}

static void plug_in(int count, double stiffness) {
  static HalAxis axes[ARM_MOST_JOINTS];
  memset(axes, 0, sizeof axes);
  for (int i = 0; i < count; i++) {
    axes[i].nameplate = (HalNameplate){.name = "elbow",
                                       .address = (uint32_t)i + 1,
                                       .gear_ratio = 100,
                                       .torque_constant = 10,
                                       .rotor_inertia = 1,
                                       .stiffness = stiffness,
                                       .current_limit = 100,
                                       .position_min = -1,
                                       .position_max = 1,
                                       .encoder = {{.counts = 100 << 14, .bits = 14, .absolute = 1},
                                                   {.counts = 1 << 19, .bits = 32, .absolute = 1}}};
  }
  arm = (Arm){0};
  senses = (Senses){0};
  state = (State){0};
  commission_begin(axes);
}

// Gives the controller a new chain, which is left in `plan`. Returns the probe's body.
static int commission(Plan* plan, int count) {
  AUTO_FREE char* xml = random_chain(count);
  Error error = {""};
  *plan = (Plan){.spec = mj_parseXMLString(xml, NULL, error.text, sizeof error.text),
                 .axes = allocate((size_t)count, sizeof(Axis)),
                 .axis_count = count};
  mj_defaultVFS(&plan->vfs);
  require(plan->spec && plan_compile(plan, &error), error.text);
  plan->start = pile_keep(&plan->kept, allocate((size_t)count, sizeof(double)));
  for (int i = 0; i < count; i++) {
    plan->axes[i] = (Axis){.name = "",
                           .joint = i,
                           .linear = plan->m->jnt_type[i] == mjJNT_SLIDE,
                           .min = -1,
                           .max = 1,
                           .damping = plan->m->dof_damping[i]};
  }
  ArmChain chain;
  require(arm_find(&chain, plan, &error), error.text);
  assert_int_equal(chain.count, count);

  plug_in(count, 30000);
  const char* text = arm_describe(&chain, plan, 50, 10);
  for (size_t length = 0; *(text += strspn(text, "; \n")); text += length) {
    length = strcspn(text, ";");
    const char* problem = type(text, length);
    require(!problem, problem);
  }
  assert_true(state.commissioned);
  return mj_name2id(plan->m, mjOBJ_BODY, chain.probe);
}

static void release(Plan* plan) {
  mj_deleteVFS(&plan->vfs);
  plan_release(plan);
}

static VecN random_joints(double most) {
  VecN v = {{0}};
  for (int i = 0; i < arm.count; i++) v.at[i] = between(-most, most);
  return v;
}

static double distance(Vec3 ours, const double* theirs) {
  return mju_dist3((double[]){ours.x, ours.y, ours.z}, theirs);
}

// Over the tip's position, attitude, twist and drift, and the torques.
static double difference_at(const Course* at, const Plan* plan, ptrdiff_t probe) {
  const mjModel* m = plan->m;
  mjData* d = plan->d;
  const int n = arm.count;
  mju_copy(d->qpos, at->position.at, n);
  mju_copy(d->qvel, at->speed.at, n);
  mj_forward(m, d);
  mju_copy(d->qacc, at->acceleration.at, n);
  double torque[ARM_MOST_JOINTS];
  double jacobian[6 * ARM_MOST_JOINTS];
  double twist[6];
  double drift[6];
  mj_rne(m, d, 1, torque);
  mj_jacBody(m, d, jacobian, jacobian + 3 * m->nv, (int)probe);
  mju_mulMatVec(twist, jacobian, d->qvel, 6, n);
  mj_jacDot(m, d, jacobian, jacobian + 3 * m->nv, d->xpos + 3 * probe, (int)probe);
  mju_mulMatVec(drift, jacobian, d->qvel, 6, n);

  Posture posture;
  posture_at(&posture, at->position, &senses.tool);
  const double* axes = d->xmat + 9 * probe;
  double worst = fmax(distance(posture.tip.position, d->xpos + 3 * probe),
                      distance(posture.tip.rotation.x, (double[]){axes[0], axes[3], axes[6]}));
  const Vec6 our_twist = posture_twist(&posture, at->speed);
  const Vec6 our_drift = posture_drift(&posture, at->speed);
  const VecN ours = course_torque(at, &senses.tool);
  for (int i = 0; i < 6; i++) {
    worst = fmax(worst, fmax(fabs(our_twist.at[i] - twist[i]), fabs(our_drift.at[i] - drift[i])));
  }
  for (int i = 0; i < n; i++) {
    const double theirs = torque[i] - d->qfrc_passive[i] + at->acceleration.at[i];  // and the rotor
    worst = fmax(worst, fabs(ours.at[i] - theirs) / (1 + fabs(theirs)));
  }
  return worst;
}

TEST(kinematics_and_dynamics_match_mujocos) {
  double worst = 0;
  seed = 1;
  for (int i = 0; i < CHAINS; i++) {
    Plan plan;
    const int probe = commission(&plan, 2 + i % 7);
    for (int j = 0; j < STATES; j++) {
      const Course at = {random_joints(1), random_joints(2), random_joints(5)};
      worst = fmax(worst, difference_at(&at, &plan, probe));
    }
    arm.links[arm.count - 1].origin.x += 1e-4;
    assert_true(difference_at(&(Course){0}, &plan, probe) > 1e-5);
    release(&plan);
  }
  report("the controller against MuJoCo", worst, 1e-6);
}

// Of the tip from its line, and of the path's speed from its positions' differences.
static void follow(double* off_line, double* off_slope, const Path* path, Plan* plan,
                   ptrdiff_t probe) {
  Course at = {.position = path->from};
  for (int step = 1; step < 20; step++) {
    const double s = step / 20.0;
    at = path_at(path, s, at.position);
    plan_pose(plan, at.position.at);
    *off_line = fmax(*off_line, distance(path_tip(path, s), plan->d->xpos + 3 * probe));
    const VecN change = vecn_sub(path_at(path, s + 1e-3, at.position).position,
                                 path_at(path, s - 1e-3, at.position).position);
    *off_slope = fmax(*off_slope,
                      joints_peak(vecn_step(at.speed, change, -500)) / joints_peak(path->steepest));
  }
}

TEST(lines_are_straight_with_three_to_eight_joints) {
  double off_line = 0;
  double off_slope = 0;
  int planned[ARM_MOST_JOINTS + 1] = {0};
  seed = 2;
  for (int i = 0; i < CHAINS; i++) {
    Plan plan;
    const int probe = commission(&plan, 3 + i % 6);
    Trajectory trajectory;
    VecN knots[PATH_KNOTS] = {random_joints(0.5)};
    const Move move = {
        .kind = MOVE_LINE, .relative = true, .goal = goal_at((Vec3){0.02, -0.03, 0.01})};
    if (!move_plan(&trajectory, &move, knots, 1, &senses.tool, random_joints(0.5))) {
      planned[arm.count]++;
      follow(&off_line, &off_slope, &trajectory.path, &plan, probe);
    }
    release(&plan);
  }
  for (int count = 3; count <= ARM_MOST_JOINTS; count++) assert_true(planned[count] >= 3);
  report("the tip from its line", off_line, 1e-7);
  report("the speed from the positions' slope", off_slope, 0.01);
}

TEST(spare_joints_lean_towards_the_posture_and_too_few_refuse_a_turn) {
  Plan plan;
  Trajectory trajectory;
  seed = 3;
  commission(&plan, 8);
  assert_true(arm_is_redundant());
  const VecN start = random_joints(0.5);
  const VecN rest = random_joints(0.5);
  Move move = {.kind = MOVE_LINE, .relative = true, .goal = goal_at((Vec3){0.05, 0.05, 0})};
  double left[2];
  for (int i = 0; i < 2; i++) {
    VecN knots[PATH_KNOTS] = {start};
    assert_null(move_plan(&trajectory, &move, knots, 1, &senses.tool, i ? rest : start));
    const VecN way = vecn_sub(rest, trajectory.path.to);
    left[i] = vecn_dot(way, way);
  }
  assert_true(left[1] < left[0] - 1e-3);
  release(&plan);

  commission(&plan, 4);
  move.goal = (VecN){{0, 0, 0, 0.05, 0.05, 0}};
  VecN knots[PATH_KNOTS] = {random_joints(0.5)};
  assert_contains(move_plan(&trajectory, &move, knots, 1, &senses.tool, knots[0]),
                  "too few joints");
  release(&plan);
}

TEST(the_ur5e_is_its_own_measure) {
  arm = ur5e;
  arm.scale = (Scale){0};
  arm_derive();
  assert_memory_equal(&arm.scale, &ur5e.scale, sizeof arm.scale);
  assert_true(arm_is_square());
}

TEST(a_bad_description_is_refused) {
  static const struct {
    double stiffness;
    const char *before, *line, *problem;
  } cases[] = {{1e4, NULL, "body mass=1", "follows its hinge"},
               {1e4, NULL, "flange", "elbow has no hinge or slide line"},
               {1e4, "hinge", "slide", "lists only 1 axes"},
               {1e4, "hinge", "body inertia=-1,1,1,0,0,0", "none negative"},
               {0, NULL, "hinge", "elbow needs a stiffness"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    plug_in(1, cases[i].stiffness);
    if (cases[i].before) assert_null(type(cases[i].before, strlen(cases[i].before)));
    assert_contains(type(cases[i].line, strlen(cases[i].line)), cases[i].problem);
    assert_non_null(type("flange", strlen("flange")));
    assert_false(state.commissioned);
  }
}

RUN_TESTS(CASE(kinematics_and_dynamics_match_mujocos),
          CASE(lines_are_straight_with_three_to_eight_joints),
          CASE(spare_joints_lean_towards_the_posture_and_too_few_refuse_a_turn),
          CASE(the_ur5e_is_its_own_measure), CASE(a_bad_description_is_refused))
