// The RCU and the arm controller on their robots: start-up, console, and what goes wrong.
#include "controllers/common/link.h"
#include "tests/support/sim.h"

// Loads a file with one attribute changed, or none.
static Sim* changed(const char* file, const char* instance, const char* attribute,
                    const char* value) {
  const JcbsimOverride override = {instance, attribute, value};
  jcbsim_set_options(&(JcbsimOptions){.overrides = &override, .override_count = instance != NULL});
  Sim* sim = sim_file(file);
  jcbsim_set_options(NULL);
  return sim;
}

static Sim* biped(const char* instance, const char* attribute, const char* value) {
  return changed("scenes/biped/flat.xml", instance, attribute, value);
}

static Sim* arm(const char* instance, const char* attribute, const char* value) {
  Sim* sim = changed("models/ur5e/ur5e.xml", instance, attribute, value);
  mj_resetDataKeyframe(sim->m, sim->d, 0);
  return sim;
}

static void assert_says(const Sim* sim, const char* board, const char* words) {
  char text[1025] = "";
  uint64_t cursor = 0;
  jcbsim_console_read(text, sizeof text - 1, &cursor, sim->m, sim->d, sim_device(sim, board));
  assert_contains(text, words);
}

TEST(the_biped_stands_by_itself_on_twelve_motors) {
  Sim* sim = biped(NULL, NULL, NULL);
  assert_int_equal(sim->m->jnt_type[0], mjJNT_FREE);
  assert_int_equal(sim->m->neq, 0);
  assert_int_equal(sim->m->nu, 12);
  assert_near(mj_getTotalmass(sim->m), 5, 1e-9);
  for (int i = 0; i < 12; i++)
    assert_int_equal(sim->m->actuator_trntype[i], i % 6 < 4 ? mjTRN_JOINT : mjTRN_TENDON);
  sim_run(sim, 20);
  assert_near(sim_get(sim, "trunk/z"), 0.407, 0.003);
  assert_near(sim_get(sim, "trunk/tilt"), 0, 0.03);

  // What the RCU has been told is what is so.
  assert_near(sim_get(sim, "rcu:attitude.pitch"), sim_get(sim, "trunk/pitch"), 0.005);
  assert_near(sim_get(sim, "rcu:state.battery"), sim_get(sim, "battery/voltage"), 0.05);
  assert_near(sim_get(sim, "rcu:legs[0].links[3].axis[0].measured.torque"),
              sim_get(sim, "left_y4/torque"), 0.1);
  assert_near(sim_get(sim, "rcu:legs[1].links[4].axis[0].measured.position"),
              sim_get(sim, "right_y5/angle"), 0.005);
  sim_free(sim);
}

// A setting that its word could not hold would be dropped, and the board's own value kept.
TEST(the_boards_get_the_rcus_parameters_and_later_changes) {
  Sim* sim = biped(NULL, NULL, NULL);
  sim_run(sim, 1.5);
  assert_near(sim_get(sim, "left_x2:pid.gains.p") / 65536, 50, 0.05);
  assert_near(sim_get(sim, "right_y4:pid.gains.i") / 65536, 35, 0.05);
  assert_near(sim_get(sim, "right_ankle:pid[1].gains.d") / 65536, 11.5, 0.05);
  assert_near(sim_get(sim, "left_ankle:config[1].position_max") / 8192, 0.4, 0.001);

  sim_send(sim, "rcu", "set joint=y4 kp_max=30; set joint=left_x6 ks=200 damping=100");
  sim_run(sim, 0.5);
  assert_near(sim_get(sim, "right_y4:pid.gains.p") / 65536, 30, 0.05);
  assert_near(sim_get(sim, "right_y3:pid.gains.p") / 65536, 35, 0.05);
  assert_near(sim_get(sim, "left_ankle:command[0].ks"), 150, 0);
  assert_near(sim_get(sim, "left_ankle:command[1].ks"), 200, 0);
  assert_near(sim_get(sim, "left_ankle:command[1].damping"), 100, 0);
  assert_near(sim_get(sim, "trunk/z"), 0.407, 0.003);
  sim_free(sim);
}

TEST(the_rcu_switches_the_motors_off_and_says_why) {
  static const char* const cases[][4] = {
      {"right_y3", "address", "0x33", "fault: right_y3 does not answer"},
      {"left_y4", "firmware", "jcb_dual", "fault: left_y4 does not"},
      {"imu", "address", "0x69", "fault: the IMU does not answer"},
      {"battery", "voltage", "8", "fault: the battery is flat"},
      {NULL, NULL, NULL, "fault: the robot has fallen"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Sim* sim = biped(cases[i][0], cases[i][1], cases[i][2]);
    sim_run(sim, 1);
    if (!cases[i][0]) sim->d->xfrc_applied[6] = 30;
    sim_run(sim, 2);
    assert_says(sim, "rcu", cases[i][3]);
    assert_near(sim_get(sim, "battery/on"), 0, 0);
    assert_near(sim_get(sim, "left_z1/mode"), 0, 0);
    assert_true(sim_get(sim, "rcu/fault") > 0);
    sim_free(sim);
  }
}

TEST(supervisors_wait_for_a_late_board_and_restart_when_told) {
  Sim* sim = biped("left_ankle", "clock_phase", "0.1");
  sim_run(sim, 2);
  sim_send(sim, "rcu", "restart");
  sim_run(sim, 0.02);
  assert_near(sim_get(sim, "rcu/mode"), 0, 0);
  sim_run(sim, 2);
  assert_near(sim_get(sim, "rcu/mode"), 1, 0);
  assert_near(sim_get(sim, "trunk/z"), 0.407, 0.003);
  sim_free(sim);

  sim = arm("elbow_jcb", "clock_phase", "0.1003");
  sim_send(sim, "arm", "move to=1,-1,1,-1,-1,1 time=2");
  sim_run(sim, 1.2);
  sim_send(sim, "arm", "off");
  sim_run(sim, 0.5);
  const double held = sim_get(sim, "shoulder_lift/rotor_position");
  sim_run(sim, 0.5);
  assert_near(sim_get(sim, "shoulder_lift/rotor_position"), held, 1e-12);
  assert_near(sim_get(sim, "shoulder_lift/current"), 0, 0);
  sim_send(sim, "arm", "restart; move to=1,-1,1,-1,-1,1");
  sim_run(sim, 3);
  assert_near(sim_get(sim, "elbow/angle"), 1, 1e-4);
  sim_free(sim);
}

TEST(the_arm_stays_on_its_brakes_if_a_board_is_missing) {
  Sim* sim = arm("wrist_2_jcb", "address", "9");
  sim_run(sim, 1);
  assert_says(sim, "arm", "fault: wrist_2 does not answer");
  assert_near(sim_get(sim, "elbow/rotor_position"), M_PI / 2, 1e-12);
  sim_free(sim);
}

TEST(the_arm_queues_moves_and_stops_within_its_acceleration_limit) {
  Sim* sim = arm(NULL, NULL, NULL);
  sim_run(sim, 1);
  sim_send(sim, "arm",
           "move to=.5,-1,1,-1,-1,0 time=1; wait time=500ms; move to=4,-1,1,-1,-1,0 time=2.5");
  sim_run(sim, 1.45);
  assert_near(sim_get(sim, "shoulder_pan/angle"), 0.5, 2e-4);
  sim_run(sim, 1.3);
  const double speed = sim_get(sim, "shoulder_pan/speed");
  const double angle = sim_get(sim, "shoulder_pan/angle");
  assert_near(speed, 1.875 * 3.5 / 2.5, 0.01);
  sim_send(sim, "arm", "stop");
  sim_run(sim, 1.5);
  assert_near(sim_get(sim, "shoulder_pan/angle") - angle, speed * (1.5 * speed / 10) / 2, 0.01);
  assert_near(sim_get(sim, "arm/mode"), 1, 0);
  sim_free(sim);
}

#define TEN_WAITS "wait;wait;wait;wait;wait;wait;wait;wait;wait;wait;"

TEST(consoles_refuse_what_they_cannot_do) {
  static const char* const cases[][3] = {
      {"arm", "mvoe", "choose from: move, wait"},
      {"arm", "move", "give the 6 joints' positions"},
      {"arm", "move to=1,2,3", "to takes 6 numbers"},
      {"arm", "move to=0,-90,90,0,0,0", "add deg"},
      {"arm", "move to=0,0,0,0,0,0 time=0.1", "give time=0.96 or more"},
      {"arm", "move to=0,0,0,0,0,0 time=4deg", "time takes 1 number, in s"},
      {"arm", "move to=0,0,0,0,0,0 tiem=4", "unknown key 'tiem'; choose from: to, time, until"},
      {"arm", "move to 0", "key=value"},
      {"arm", TEN_WAITS TEN_WAITS TEN_WAITS TEN_WAITS, "waiting already"},
      {"arm", "payload mass=1 mass=2", "given twice"},
      {"arm", "set kpp=1", "shoulder_pan takes no kpp"},
      {"rcu", "squat depth=100", "depth is out of range; give 0 to 0.117 m"},
      {"rcu", "squat depth=0,1", "depth takes 1 number"},
      {"rcu", "set joint=elbow ks=1", "no joint's name contains 'elbow'"},
      {"rcu", "set joint=y4 kpp=17", "left_y4 takes no kpp of 17"},
      {"rcu", "off now=1", "takes none"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Sim* sim = cases[i][0][0] == 'a' ? arm(NULL, NULL, NULL) : biped(NULL, NULL, NULL);
    const char* reason = NULL;
    sim_run(sim, 0.2);
    sim_send(sim, cases[i][0], cases[i][1]);
    sim_run(sim, 0.001);
    assert_true(jcbsim_console_refusal(&reason, sim->m, sim->d, sim_device(sim, cases[i][0])));
    assert_contains(reason, cases[i][2]);
    sim_free(sim);
  }
}

// A board that echoes one bit wrong never gets a command.
TEST(a_wrong_echo_stops_the_upload) {
  for (int wrong = 0; wrong < 2; wrong++) {
    Link link;
    link_init(&link, JCB_TORQUE, 1);
    for (int i = 0; i < 300 && link.state <= LINK_UPLOADING; i++) {
      uint8_t bytes[JCB_MAX_FRAME];
      link_request(&link, bytes);
      assert_true(bytes[0] < JCB_MODE_STATUS);
      if (wrong && bytes[0] == 30) bytes[1]++, bytes[4]++;
      link_reply(&link, bytes);
    }
    assert_int_equal(link.state, wrong ? LINK_FAILED : LINK_LOCATING);
    assert_int_equal(link.fault, wrong ? LINK_FAULT_ECHO : 0);
  }
}

RUN_TESTS(CASE(the_biped_stands_by_itself_on_twelve_motors),
          CASE(the_boards_get_the_rcus_parameters_and_later_changes),
          CASE(the_rcu_switches_the_motors_off_and_says_why),
          CASE(supervisors_wait_for_a_late_board_and_restart_when_told),
          CASE(the_arm_stays_on_its_brakes_if_a_board_is_missing),
          CASE(the_arm_queues_moves_and_stops_within_its_acceleration_limit),
          CASE(consoles_refuse_what_they_cannot_do), CASE(a_wrong_echo_stops_the_upload))
