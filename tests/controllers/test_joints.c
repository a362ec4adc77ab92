// The `joints` supervisor, against MuJoCo's own actuators on a twin of each joint.
#include <stdio.h>
#include <string.h>

#include "tests/support/sim.h"

typedef struct {
  const char* original;  // its element's name and attributes
  const char* axis;      // key=value ...
  const char* joint;     // more attributes
  const char* drive;     // key=value ..., if not the usual
  double inertia;
  double ctrl;  // the amplitude of a sine wave
  bool tendon, reversed_encoders;
  const char* firmware;
} Case;

static const char USUAL_DRIVE[] = "gear_ratio=300 torque_constant=0.01";

static void write_body(FILE* out, const Case* c, const char* name) {
  fprintf(out,
          "<worldbody><body><joint name='%s' %s/><inertial pos='0 0 0' mass='%g' "
          "diaginertia='%g %g %g'/></body></worldbody>",
          name, c->joint ? c->joint : "", c->inertia, c->inertia, c->inertia, c->inertia);
  if (c->tendon) {
    fprintf(out, "<tendon><fixed name='%s'><joint joint='%s' coef='0.5'/></fixed></tendon>", name,
            name);
  }
}

static void write_servo(FILE* out, const Case* c, int joint, int bus) {
  char name[16];
  snprintf(name, sizeof name, "j%d", joint);
  write_body(out, c, name);
  fprintf(out, "<actuator><plugin name='%s' %s='%s' instance='drive' actdim='2'/></actuator>", name,
          c->tendon ? "tendon" : "joint", name);
  fprintf(out,
          "<sensor><plugin name='m%d' instance='fast' objtype='actuator' objname='%s'/>"
          "<plugin name='e%d' instance='slow' objtype='%s' objname='%s'/>"
          "<plugin name='b%d' instance='jcb'/>"
          "<plugin name='a%d' instance='axis' objtype='actuator' objname='%s'/></sensor>",
          joint, name, joint, c->tendon ? "actuator" : "joint", name, joint, joint, name);
  fprintf(out,
          "<custom><tuple name='b%d'><element objtype='actuator' objname='%s'/>"
          "<element objtype='sensor' objname='%c%d'/><element objtype='sensor' objname='%c%d'/>"
          "<element objtype='sensor' objname='bus%d'/></tuple></custom>",
          joint, name, "me"[c->reversed_encoders], joint, "em"[c->reversed_encoders], joint, bus);
}

// Joints j0, j1, ... with axes a0, a1, ..., and the joint "twin" with the last actuator.
static char* robot_xml(const Case* c, int joints, int buses, const char* bus) {
  char* xml = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&xml, &size);
  AUTO_FREE char* firmware = format_text("firmware=%s", c->firmware ? c->firmware : "jcb_servo");
  fprintf(out,
          "<mujoco><compiler angle='radian'/><option timestep='0.0005' gravity='0 0 0' "
          "integrator='implicitfast'/>%s%s%s%s%s%s%s",
          instance_xml("drive", "drive", c->drive ? c->drive : USUAL_DRIVE),
          instance_xml("encoder", "fast", "type=absolute counts=65536 bits=16"),
          instance_xml("encoder", "slow", "type=absolute counts=262144 offset=0.1"),
          instance_xml("axis", "axis", c->axis), instance_xml("fieldbus", "bus", bus),
          instance_xml("board", "jcb", firmware), instance_xml("board", "top", "firmware=joints"));
  for (int i = 0; i < joints; i++) write_servo(out, c, i, i % buses);
  write_body(out, c, "twin");
  fprintf(out, "<actuator><%s %s='twin'/></actuator><sensor><plugin name='top' instance='top'/>",
          c->original, c->tendon ? "tendon" : "joint");
  for (int i = 0; i < buses; i++) fprintf(out, "<plugin name='bus%d' instance='bus'/>", i);
  fprintf(out, "</sensor><custom><tuple name='top'>");
  for (int i = 0; i < buses; i++) fprintf(out, "<element objtype='sensor' objname='bus%d'/>", i);
  for (int i = 0; i < joints; i++) fprintf(out, "<element objtype='sensor' objname='a%d'/>", i);
  fprintf(out, "</tuple></custom></mujoco>");
  fclose(out);
  return xml;
}

static Sim* robot(const Case* c, int joints, int buses, const char* bus) {
  AUTO_FREE char* xml = robot_xml(c, joints, buses, bus);
  Error error;
  mjModel* m = try_xml(xml, &error);
  if (!m) fail_msg("%s", error.text);
  return sim_of(m);
}

static void expect_printed(const Sim* sim, const char* expected) {
  char text[1025] = "";
  jcbsim_console_read(text, sizeof text - 1, &(uint64_t){0}, sim->m, sim->d,
                      sim_device(sim, "top"));
  if (!strstr(text, expected)) fail_msg("'%s' is not in '%s'", expected, text);
}

static const Case SERVO = {"position kp='50' kv='2'", "type=position kp=50 kv=2", .inertia = 0.02,
                           .ctrl = 0.5};

TEST(ctrl_moves_a_joint_as_the_original_actuator_does) {
  const Case cases[] = {
      SERVO,
      {"motor gear='-7'", "gear=-7", "damping='1'", .inertia = 0.1, .ctrl = 1},
      {"velocity kv='3' gear='2'", "type=velocity kv=3 gear=2", .inertia = 0.1, .ctrl = 4},
      {"general gainprm='0.3' biastype='affine' biasprm='0.1 -100 -10'",
       "type=general gainprm=0.3,0,0 biasprm=0.1,-100,-10", "ref='0.2'", .inertia = 0.1,
       .ctrl = 255, .tendon = true},
      {"general gaintype='affine' gainprm='1 2 -0.1' biastype='affine' biasprm='1 1 0.2'",
       "type=general gainprm=1,2,-0.1 biasprm=1,1,0.2", "stiffness='10' damping='2'",
       .inertia = 0.1, .ctrl = 1},
      {"intvelocity kp='50' kv='2' actrange='-1 0.2'",
       "type=position kp=50 kv=2 dyntype=integrator act_min=-1 act_max=0.2", .inertia = 0.02,
       .ctrl = 2},
      {"position kp='50' kv='2' timeconst='0.2'",
       "type=position kp=50 kv=2 dyntype=filter timeconst=0.2", .inertia = 0.02, .ctrl = 1},
      {"position kp='0.02' kv='0.0002'", "type=position kp=0.02 kv=0.0002", .inertia = 1e-6,
       .ctrl = 1},
      {"position kp='1e6' kv='5e4'", "type=position kp=1e6 kv=5e4", "type='slide' range='-1 1'",
       "gear_ratio=1000 torque_constant=0.5", .inertia = 200, .ctrl = 0.1},
      {"position kp='50' kv='2' forcerange='-0.3 0.3'", SERVO.axis, "damping='0.2'",
       "gear_ratio=300 torque_constant=0.01 current_limit=0.1", .inertia = 0.02, .ctrl = 1},
      {SERVO.original, SERVO.axis, NULL,
       "gear_ratio=6 torque_constant=0.1 pole_pairs=7 resistance=0.2 inductance=3e-4 "
       "electrical_offset=1 supply_voltage=48 sense_range=25",
       .inertia = 0.02, .ctrl = 0.5, .firmware = "jcb_foc"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Sim* sim = robot(&cases[i], 1, 1, "");
    mjData* d = sim->d;
    double travel = 0;
    double error = 0;
    while (d->time < 0.7) {
      d->ctrl[0] = d->ctrl[1] = cases[i].ctrl * sin(5 * d->time);
      mj_step(sim->m, d);
      travel = fmax(travel, fabs(d->qpos[1] - sim->m->qpos0[1]));
      if (d->time > 0.2) error = fmax(error, fabs(d->qpos[0] - d->qpos[1]));
    }
    report(cases[i].original, error / travel, 0.02);
    assert_near(sim_get(sim, "a0/position"), d->actuator_length[0], 0.02 * travel);
    sim_free(sim);
  }
}

TEST(ninety_six_joints_start_together_and_each_follows_its_own_ctrl) {
  for (int buses = 1; buses <= 8; buses += 7) {
    Sim* sim = robot(&SERVO, 96, buses, "");
    for (int i = 0; i < 96; i++) sim->d->ctrl[i] = 0.01 * i;
    sim_run(sim, buses == 1 ? 0.08 : 0.035);
    assert_near(sim_get(sim, "top/mode"), 1, 0);
    for (int i = 1; i < 96; i++) assert_near(sim->d->qpos[i] / i, sim->d->qpos[95] / 95, 3e-4);
    assert_true(sim->d->qpos[95] > 0.1);
    assert_near(sim_get(sim, "top:robot.overruns"), 0, 0);
    sim_free(sim);
  }
}

TEST(a_silent_joint_stops_no_other_and_comes_back_with_restart) {
  Sim* sim = robot(&SERVO, 2, 1, "");
  sim_run(sim, 0.02);
  sim_inject(sim, "brownout", "b1", (JcbsimFault){.duration_ns = 30000000});
  sim->d->ctrl[0] = sim->d->ctrl[1] = 0.5;
  sim_run(sim, 0.3);
  expect_printed(sim, "fault: j1 does not answer\n");
  assert_near(sim_get(sim, "a1/fault"), 100, 0);
  assert_near(sim_get(sim, "top/mode"), 2, 0);
  assert_near(sim->d->qpos[0], 0.5, 1e-3);
  assert_near(sim->d->qpos[1], 0, 1e-3);
  sim_send(sim, "top", "restart");
  sim_run(sim, 0.3);
  assert_near(sim->d->qpos[1], 0.5, 1e-3);
  assert_near(sim_get(sim, "top/fault") + sim_get(sim, "a1/fault"), 0, 0);
  sim_free(sim);
}

TEST(the_console_takes_a_joint_over_gives_it_back_and_turns_all_off) {
  Sim* sim = robot(&SERVO, 2, 1, "");
  sim_run(sim, 0.02);
  sim_send(sim, "top", "cycle rate=1000; command joint=j1 position=0.2 torque=5");
  sim_run(sim, 0.3);
  assert_near(sim->d->qpos[0], 0, 1e-3);
  assert_near(sim->d->qpos[1], 0.2 + 5.0 / 50, 1e-3);
  assert_near(sim_get(sim, "top/ticks"), 310, 3);
  sim_send(sim, "top", "follow; set joint=j0 torque_limit=0");
  sim->d->ctrl[0] = 1;
  sim_run(sim, 0.3);
  assert_near(sim->d->qpos[0], 0, 1e-3);
  assert_near(sim->d->qpos[1], 0, 1e-3);
  sim_send(sim, "top", "off");
  sim->d->ctrl[1] = 1;
  sim_run(sim, 0.05);
  assert_near(sim_get(sim, "j1/current"), 0, 0);
  assert_near(sim_get(sim, "top/mode"), 3, 0);
  sim_free(sim);
}

TEST(a_bus_that_is_too_slow_says_so) {
  Sim* sim = robot(&SERVO, 16, 1, "bitrate=2e5");
  sim_run(sim, 1.2);
  expect_printed(sim, "too slow for the cycle");
  sim_free(sim);
}

TEST(a_changed_motor_constant_is_not_on_the_nameplate) {
  const JcbsimOverride weaker = {"drive", "torque_constant", "0.008"};
  const Case motor = {"motor", "", .inertia = 1};
  AUTO_FREE char* xml = robot_xml(&motor, 1, 1, "");
  jcbsim_set_options(&(JcbsimOptions){.overrides = &weaker, .override_count = 1});
  mjSpec* spec = mj_parseXMLString(xml, NULL, NULL, 0);
  mjModel* m = mj_compile(spec, NULL);
  mjData* d = mj_makeData(m);
  d->ctrl[0] = 1;
  while (d->time < 0.02) mj_step(m, d);
  assert_near(d->actuator_force[0], 0.8, 1e-3);
  mj_deleteData(d);
  mj_deleteModel(m);
  mj_deleteSpec(spec);
  jcbsim_set_options(NULL);
}

TEST(what_the_board_cannot_serve_is_named_and_nothing_runs) {
  const struct {
    const char *drive, *words;
    bool reversed;
  } rows[] = {
      {"gear_ratio=5000 torque_constant=0.01", "fault: j0 has over 1e8 motor counts", false},
      {"gear_ratio=-5", "reverse it with its axis's gear", false},
      {"gear_ratio=1000 torque_constant=2", "to be 1500 or less", false},
      {USUAL_DRIVE, "needs an absolute joint encoder", true}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    Case c = SERVO;
    c.drive = rows[i].drive;
    c.reversed_encoders = rows[i].reversed;
    Sim* sim = robot(&c, 1, 1, "");
    sim->d->ctrl[0] = 1;
    sim_run(sim, 0.02);
    expect_printed(sim, rows[i].words);
    assert_near(sim_get(sim, "top/fault"), 102, 0);
    assert_near(sim->d->qpos[0], 0, 0);
    sim_free(sim);
  }
}

TEST(an_axis_that_would_do_nothing_is_refused) {
  static const char* const rows[][2] = {{"kp=5", "kp needs type=\"position\""},
                                        {"type=position gainprm=1,0,0", "gainprm needs"},
                                        {"type=legged", "name=\"j0_position\""},
                                        {"gear=0", "gear is 0"}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    Case c = SERVO;
    c.axis = rows[i][0];
    AUTO_FREE char* xml = robot_xml(&c, 1, 1, "");
    Error error;
    assert_null(try_xml(xml, &error));
    if (!strstr(error.text, rows[i][1])) fail_msg("%s", error.text);
  }
}

RUN_TESTS(CASE(ctrl_moves_a_joint_as_the_original_actuator_does),
          CASE(ninety_six_joints_start_together_and_each_follows_its_own_ctrl),
          CASE(a_silent_joint_stops_no_other_and_comes_back_with_restart),
          CASE(the_console_takes_a_joint_over_gives_it_back_and_turns_all_off),
          CASE(a_bus_that_is_too_slow_says_so),
          CASE(a_changed_motor_constant_is_not_on_the_nameplate),
          CASE(what_the_board_cannot_serve_is_named_and_nothing_runs),
          CASE(an_axis_that_would_do_nothing_is_refused))
