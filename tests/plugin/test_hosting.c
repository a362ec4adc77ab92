// Whole robots in the hands of a MuJoCo host: attached, copied, saved, edited and loaded again.
#include <dirent.h>
#include <malloc.h>
#include <pthread.h>

#include "base/hash.h"
#include "runner/model/model.h"
#include "tests/support/command.h"

static const char* const FILES[] = {SOURCE_DIR "/scenes/biped/flat.xml",
                                    SOURCE_DIR "/scenes/ur5e/table.xml"};

TEST(robots_attached_with_prefixes_each_work) {
  Sim* sim = sim_xml(
      "<mujoco><option timestep='0.0005' integrator='implicitfast'/><asset>"
      "<model name='biped' file='%s/models/biped/biped.xml'/><model name='arm' "
      "file='%s/models/ur5e/ur5e.xml'/>"
      "</asset><worldbody><geom type='plane' size='0 0 1'/>"
      "<frame pos='0 1 0'><attach model='biped' prefix='a_'/></frame>"
      "<frame pos='0 2 0'><attach model='biped' prefix='b_'/></frame>"
      "<frame pos='0 4 0'><attach model='arm' prefix='c_'/></frame>"
      "<frame pos='0 6 0'><attach model='arm' prefix='d_'/></frame></worldbody></mujoco>",
      SOURCE_DIR, SOURCE_DIR);
  sim_send(sim, "b_rcu", "stand height=0.35");
  sim_send(sim, "c_arm", "move to=0,-1,0.5,0,0,0 time=2");
  sim_send(sim, "d_arm", "move to=0,-1,-0.5,0,0,0 time=2");
  sim_run(sim, 3);
  assert_near(sim_get(sim, "a_trunk/z"), 0.407, 0.003);
  assert_near(sim_get(sim, "b_trunk/z"), 0.35, 0.003);
  assert_near(sim_get(sim, "c_elbow/angle"), 0.5, 1e-4);
  assert_near(sim_get(sim, "d_elbow/angle"), -0.5, 1e-4);
  sim_free(sim);
}

// Every pin's wire, and the pose after a second. Frees the model.
static void describe(Error* wires, mjtNum* qpos, mjModel* m) {
  require(m, "the model does not compile");
  Sim* sim = sim_of(m);
  uint64_t hash = 0;
  int pins = 0;
  mj_resetDataKeyframe(m, sim->d, 0);
  sim_run(sim, 1);
  mju_copy(qpos, sim->d->qpos, (int)m->nq);
  for (int i = 0; i < jcbsim_device_count(m, sim->d); i++) {
    JcbsimBoard board;
    if (!jcbsim_board(&board, m, sim->d, i)) continue;
    for (int pin = 0; pin < board.pin_count; pin++, pins++) {
      const char* wire = jcbsim_pin(m, sim->d, i, pin).wire;
      hash = hash_text(hash, wire ? wire : "");
    }
  }
  error_set(wires, "%d pins, %llx", pins, (unsigned long long)hash);
  sim_free(sim);
}

TEST(a_spec_copy_and_an_xml_round_trip_keep_the_wiring) {
  static char xml[1 << 17];
  for (int i = 0; i < COUNT_OF(FILES); i++) {
    Error error;
    Error wires[3];
    mjtNum qpos[3][19] = {{0}};
    mjSpec* spec = mj_parseXML(FILES[i], NULL, error.text, sizeof error.text);
    require(spec, error.text);
    mjSpec* copy = mj_copySpec(spec);
    describe(&wires[0], qpos[0], mj_compile(spec, NULL));
    describe(&wires[1], qpos[1], mj_compile(copy, NULL));
    assert_int_equal(mj_saveXMLString(spec, xml, sizeof xml, error.text, sizeof error.text), 0);
    mjModel* saved = try_xml(xml, &error);
    require(saved, error.text);
    describe(&wires[2], qpos[2], saved);

    assert_string_equal(wires[1].text, wires[0].text);
    assert_string_equal(wires[2].text, wires[0].text);
    assert_memory_equal(qpos[1], qpos[0], sizeof qpos[0]);
    assert_near(mju_dist3(qpos[2], qpos[0]), 0, 0.002);  // saved XML has six digits
    mj_deleteSpec(copy);
    mj_deleteSpec(spec);
  }
}

static int open_descriptors(void) {
  int count = 0;
  DIR* folder = opendir("/proc/self/fd");
  require(folder, "/proc/self/fd");
  while (readdir(folder)) count++;
  closedir(folder);
  return count;
}

static void* load_and_free(void* file) {
  char error[200];
  mjModel* m = mj_loadXML(*(const char* const*)file, NULL, error, sizeof error);
  mjData* d = m ? mj_makeData(m) : NULL;
  if (d) mj_step(m, d);
  mj_deleteData(d);
  mj_deleteModel(m);
  return d ? file : NULL;
}

// Each load is on a new thread, which needs its own copies of the images, and whose end empties
// malloc's cache.
static void load_many(const char* file, int count) {
  for (int i = 0; i < count; i++) {
    void* loaded = NULL;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, load_and_free, (void*)&file), 0);
    pthread_join(thread, &loaded);
    assert_non_null(loaded);
  }
}

// Under ASan, mallinfo2 reads zero and LeakSanitizer does the counting.
TEST(a_thousand_loads_leak_nothing) {
  LONG_CASE();
  static const char* const files[] = {SOURCE_DIR "/models/biped/biped.xml",
                                      SOURCE_DIR "/models/ur5e/ur5e.xml"};
  for (int i = 0; i < COUNT_OF(files); i++) {
    load_many(files[i], 30);
    const int descriptors = open_descriptors();
    const double bytes = (double)mallinfo2().uordblks;
    load_many(files[i], 1000);
    assert_int_equal(open_descriptors(), descriptors);
    assert_near((double)mallinfo2().uordblks, bytes, 4000);
  }
}

static mjModel* compile_knee(mjSpec* spec, mjsNumeric* friction, double value) {
  mjs_setDouble(friction->data, &value, 1);
  return mj_compile(spec, NULL);
}

// A copy keeps the devices alive after its source is gone. Every third model is refused.
TEST(distinct_models_and_refused_ones_leak_nothing) {
  Error error;
  mjSpec* spec = mj_parseXML(SOURCE_DIR "/models/bench/knee.xml", NULL, error.text, 200);
  require(spec, error.text);
  mjsNumeric* friction = mjs_addNumeric(spec);
  mjs_setName(friction->element, "gearmotor.coulomb_friction");
  friction->size = 1;
  double bytes = 0;
  for (int i = 0; i < 900; i++) {
    const struct mallinfo2 heap = mallinfo2();
    if (i == 300) bytes = (double)(heap.uordblks + heap.hblkhd);
    mjModel* m = compile_knee(spec, friction, i % 3 ? 1e-4 * i : -1);
    assert_true((m != NULL) == (i % 3 != 0));
    if (!m) continue;
    mjData* d = mj_makeData(m);
    mjData* copy = mj_copyData(NULL, m, d);
    const char* name = jcbsim_device(m, d, 0).name;
    mj_deleteData(d);
    mj_step(m, copy);
    assert_near(jcbsim_number(m, copy, 0, "coulomb_friction"), 1e-4 * i, 0);
    mj_deleteData(copy);
    mj_deleteModel(m);
    assert_string_equal(name, "knee");
  }
  const struct mallinfo2 heap = mallinfo2();
  assert_near((double)(heap.uordblks + heap.hblkhd), bytes, 60000);
  mj_deleteSpec(spec);
}

static bool step_once(void* argument, Error* error) {
  const Sim* sim = argument;
  (void)error;
  mj_step(sim->m, sim->d);
  return true;
}

static bool make_data(void* m, Error* error) {
  (void)error;
  mj_deleteData(mj_makeData(m));
  return true;
}

// The other build differs in the name of a symbol that nothing defines.
TEST(a_state_from_other_firmware_is_refused) {
  static const char* const names[] = {"jcb_dual", "arm"};
  const char* folder = "other";
  for (int i = 0; i < COUNT_OF(names); i++) {
    Error error;
    shell(
        "mkdir -p other; sed s/gmon_start/gmon_other/ %s/../lib/jcbsim/firmware/%s.so >other/%s.so",
        JCBSIM_BIN_DIR, names[i], names[i]);
    Sim* first = sim_file(FILES[i] + sizeof SOURCE_DIR);
    jcbsim_set_options(&(JcbsimOptions){.firmware_dirs = &folder, .firmware_dir_count = 1});
    Sim* second = sim_file(FILES[i] + sizeof SOURCE_DIR);
    jcbsim_set_options(NULL);
    sim_run(first, 0.1);
    assert_true(model_guard(step_once, second, &error));
    mj_copyState(first->m, first->d, second->d, mjSTATE_INTEGRATION);
    assert_false(model_guard(step_once, second, &error));
    assert_contains(error.text, "made with other firmware");
    sim_free(first);
    sim_free(second);
  }
}

TEST(a_model_that_meets_larger_firmware_is_refused) {
  const char* folder = "larger";
  Error error;
  shell("mkdir larger; cp %s/../lib/jcbsim/firmware/jcb_dual.so larger/jcb_torque.so",
        JCBSIM_BIN_DIR);
  Sim* sim = sim_file("models/bench/knee.xml");

  // As in data that was unpickled in another process.
  for (int i = 0; i < sim->m->nplugin; i++) sim->d->plugin_data[i] = 0;
  jcbsim_set_options(&(JcbsimOptions){.firmware_dirs = &folder, .firmware_dir_count = 1});
  assert_false(model_guard(step_once, sim, &error));
  assert_contains(error.text, "load the model again");
  jcbsim_set_options(NULL);
  assert_true(model_guard(make_data, sim->m, &error));
  sim_free(sim);
}

TEST(options_changed_while_running_are_followed_or_refused) {
  Error error;
  Sim* sim = sim_file("models/bench/knee.xml");
  sim_run(sim, 0.5);
  sim->m->opt.timestep = 0.00025;
  sim_run(sim, 0.5);
  assert_near(sim_get(sim, "knee_jcb/ticks"), 2000, 0);
  sim->m->opt.timestep = 0.002;
  assert_false(model_guard(step_once, sim, &error));
  assert_contains(error.text, "control period");
  sim->m->opt.timestep = 0.00025;
  sim->m->opt.integrator = mjINT_RK4;
  assert_false(model_guard(step_once, sim, &error));
  assert_contains(error.text, "RK4");
  sim_free(sim);
}

TEST(a_run_that_mujoco_restarts_stops_until_it_is_reset_or_rewound) {
  Error error;
  Sim* sim = sim_file("models/bench/knee.xml");
  mjData* d = sim->d;
  mjtNum* start = state_of(sim->m, d);
  mjtNum* const causes[] = {d->qpos, d->qvel, d->qfrc_applied};
  for (int i = 0; i < 2 * COUNT_OF(causes); i++) {
    for (int steps = 0; steps < 20; steps++) mj_step(sim->m, d);
    *causes[i / 2] = 1e30;
    for (int again = 0; again < 2; again++) {
      assert_false(model_guard(step_once, sim, &error));
      assert_contains(error.text, "the physics diverged");
    }
    if (i % 2) mj_resetData(sim->m, d);
    if (i % 2 == 0) mj_setState(sim->m, d, start, mjSTATE_INTEGRATION);
    assert_true(model_guard(step_once, sim, &error));
  }
  free(start);
  sim_free(sim);
}

TEST(ctrlrange_and_disabling_apply_and_qpos_edits_wind_no_spring) {
  Sim* sim = sim_rig((Rig){.drive = "rotor_inertia=0.5 stiffness=1000 damping=10",
                           .actuator = "actdim='2' ctrlrange='-1 2' group='3'"});
  sim->d->qpos[0] = 3;
  sim_run(sim, 0.1);
  assert_near(sim->d->qvel[0], 0, 0);
  sim->d->ctrl[0] = 50;
  sim_run(sim, 1);
  assert_near(sim->d->qvel[0], 2, 1e-6);
  for (int i = 0; i < 2; i++) {
    sim->m->opt.disableactuator = i ? 0 : 1 << 3;
    sim->m->opt.disableflags = i ? mjDSBL_ACTUATION : 0;
    sim_run(sim, 1);
    assert_near(sim->d->qvel[0], 2, 1e-6);
    assert_near(sim_get(sim, "joint/current"), 0, 0);
  }
  sim_free(sim);
}

RUN_TESTS(CASE(robots_attached_with_prefixes_each_work),
          CASE(a_spec_copy_and_an_xml_round_trip_keep_the_wiring),
          CASE(a_thousand_loads_leak_nothing), CASE(distinct_models_and_refused_ones_leak_nothing),
          CASE(a_run_that_mujoco_restarts_stops_until_it_is_reset_or_rewound),
          CASE(a_state_from_other_firmware_is_refused),
          CASE(a_model_that_meets_larger_firmware_is_refused),
          CASE(options_changed_while_running_are_followed_or_refused),
          CASE(ctrlrange_and_disabling_apply_and_qpos_edits_wind_no_spring))
