// What a step does to save time changes nothing that a host can see.
#include "plugin/tap.h"
#include "runner/run/run.h"
#include "tests/support/boards.h"

#define SENSOR_ON_SITE "<plugin name='s' instance='s' objtype='site' objname='site'/>"

//---------------------------------- Boards --------------------------------------------------------

typedef struct {
  int64_t last_ns, calls;
} Order;

static void check_order(void* context, const JcbsimCall* call) {
  Order* order = context;
  assert_true(call->time_ns >= order->last_ns);
  order->last_ns = call->time_ns;
  order->calls++;
}

static mjtNum* state_after(size_t* size, const char* path, const JcbsimTap* tap) {
  Run run;
  Error error;
  require(run_open(&run, path, &(RunOptions){0}, &error), error.text);
  jcbsim_set_tap(tap);
  require(run_to_its_end(&run, &error), error.text);
  jcbsim_set_tap(NULL);
  mjtNum* state = state_of(run.model.m, run.model.d);
  *size = state_bytes(run.model.m);
  run_close(&run);
  return state;
}

// A tap on the calls keeps every board in the order of time.
TEST(boards_that_run_ahead_end_in_the_state_that_strict_order_gives) {
  write_file("foc.yaml",
             "extends: [models/ur5e/foc.yaml.inc]\nmodel: scenes/ur5e/wipe.xml\nduration: 0.8 s\n"
             "set: {elbow_jcb.clock_drift: 300 ppm, wrist_1_jcb.clock_phase: 13 us}\n"
             "events: [{at: 0.7 s, fault: reset, device: wrist_2_jcb}]\n");
  size_t size = 0;
  Order order = {0};
  mjtNum* strict =
      state_after(&size, "foc.yaml", &(JcbsimTap){.context = &order, .before_call = check_order});
  mjtNum* quick = state_after(&size, "foc.yaml", NULL);
  assert_true(order.calls > INT64_C(6) * 16000);
  assert_memory_equal(quick, strict, size);
  free(strict);
  free(quick);
}

TEST(more_images_than_a_step_keeps_at_hand_each_keep_their_ram) {
  enum { IMAGES = 20 };
  shell(
      "mkdir many; exec >many.xml; echo '<mujoco><extension><plugin plugin=\"jcbsim.board\">';"
      "for i in $(seq %d); do cp '%s/variables.so' many/v$i.so;"
      "  echo \"<instance name='b$i'><config key='firmware' value='v$i'/></instance>\"; done;"
      "echo '</plugin></extension><option timestep=\"0.001\"/><sensor>';"
      "for i in $(seq %d); do echo \"<plugin name='b$i' instance='b$i'/>\"; done;"
      "echo '</sensor></mujoco>'",
      IMAGES, TEST_IMAGE_DIR, IMAGES);
  write_file("many.yaml", "model: many.xml\nduration: 50 ms\nrecord: ['*:on_event.calls']\n");
  assert_int_equal(jcbsim("run many.yaml --firmware many --out many")->status, 0);
  assert_string_equal(shell("tail -1 many/trace.csv | cut -d, -f2- | tr , '\\n' | uniq -c")->out,
                      "     20 51\n");
}

//---------------------------------- Sensors -------------------------------------------------------

static Sim* encoder_rig(const char* flags, const char* more) {
  return sim_xml(
      "<mujoco><option timestep='0.001' gravity='0 0 0'><flag %s/></option>%s<worldbody><body>"
      "<joint name='j'/><geom size='1'/></body></worldbody><sensor>"
      "<plugin name='s' instance='s' objtype='joint' objname='j' %s/></sensor></mujoco>",
      flags, instance_xml("encoder", "s", "counts=6283.185307 type=absolute"), more);
}

// The count is a thousandth of a radian.
TEST(sensordata_is_of_the_start_of_a_step_and_obeys_the_flags_and_the_cutoff) {
  static const struct {
    const char *flags, *more;
    double after_step, after_forward;
  } cases[] = {{"", "", 90, 100},
               {"", "cutoff='95'", 90, 95},
               {"spring='disable' damper='disable'", "", 90, 90},
               {"sensor='disable'", "", 0, 0}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Sim* sim = encoder_rig(cases[i].flags, cases[i].more);
    sim->d->qvel[0] = 10;
    for (int step = 0; step < 10; step++) mj_step(sim->m, sim->d);
    assert_near(sim->d->sensordata[0], cases[i].after_step, 0);
    mj_forward(sim->m, sim->d);
    assert_near(sim->d->sensordata[0], cases[i].after_forward, 0);
    sim_free(sim);
  }
}

// The worst difference from MuJoCo's accelerometer and gyro, at the end of a tumbling chain.
static double imu_error(const char* integrator, const char* middle) {
  Sim* sim = sim_xml(
      "<mujoco><option timestep='0.0005' integrator='%s'/>%s"
      "<default><geom size='0.1' pos='0.1 0.05 0' contype='0' conaffinity='0'/></default>"
      "<worldbody><body><freejoint/><geom/><body pos='0.3 0 0'><joint type='ball'/><geom/>"
      "<body pos='0 0.2 0'>%s<geom/><body pos='0 0 0.1'><geom/><body>"
      "<joint type='slide' axis='1 1 0' stiffness='300'/><geom/>"
      "<site name='site' pos='0.1 0.2 0.3' euler='10 20 30'/></body></body></body></body></body>"
      "</worldbody><sensor><accelerometer site='site'/><gyro site='site'/>" SENSOR_ON_SITE
      "</sensor></mujoco>",
      integrator, instance_xml("imu", "s", "accel_range=1000 gyro_range=100"), middle);
  uint32_t seed = 5;
  double worst = 0;
  double largest = 0;
  for (int i = 0; i < sim->m->nv; i++) sim->d->qvel[i] = random_between(&seed, -3, 3);
  for (int step = 0; step < 1000; step++) {
    mj_step(sim->m, sim->d);
    const double* before_codes = jcbsim_device(sim->m, sim->d, 0).channels + 6;
    for (int i = 0; i < 6; i++) {
      worst = fmax(worst, fabs(before_codes[i] - sim->d->sensordata[i]));
      largest = fmax(largest, fabs(sim->d->sensordata[i]));
    }
  }
  assert_true(largest > 10);
  sim_free(sim);
  return worst;
}

TEST(the_imu_agrees_with_mujocos_own_sensors) {
  static const char ONE[] = "<joint axis='1 0 0' damping='0.05'/>";
  static const char TWO[] = "<joint axis='1 0 0' damping='0.05'/><joint axis='0 1 0'/>";
  report("IMU against MuJoCo's, m/s²",
         fmax(imu_error("Euler", ONE), imu_error("implicitfast", ONE)), 1e-11);
  report("the same behind a body with two joints", imu_error("implicitfast", TWO), 1e-11);
}

// The sensor carries a branched, pushed hand that slides on the floor and touches itself.
static double wrench_error(const char* equality) {
  Sim* sim = sim_xml(
      "<mujoco><option timestep='0.0005' integrator='implicitfast'/>%s"
      "<default><geom size='0.1' condim='6'/><joint damping='0.05'/></default>"
      "<worldbody><geom type='plane' size='5 5 1'/><body pos='0 0 0.1'><freejoint/><geom/>"
      "<body name='hand' pos='0.3 0 0'><joint type='ball'/><geom/>"
      "<site name='site' pos='0.1 0.2 0.3' euler='10 20 30'/>"
      "<body name='left' pos='0.25 0.1 0'><joint axis='0 0 1'/><joint axis='0 1 0'/>"
      "<geom pos='0.1 0 0'/></body><body pos='0.25 -0.1 0'><geom pos='0.1 0.01 0'/></body>"
      "</body><body pos='-0.3 0 0'><joint/><geom/></body></body></worldbody><equality>%s</equality>"
      "<sensor><force site='site'/><torque site='site'/>" SENSOR_ON_SITE "</sensor></mujoco>",
      instance_xml("force_torque", "s", "force_range=2000 torque_range=2000"), equality);
  uint32_t seed = 7;
  double worst = 0;
  int contacts = 0;
  for (int i = 0; i < sim->m->nv; i++) sim->d->qvel[i] = random_between(&seed, -3, 3);
  for (int i = 0; i < 6 * sim->m->nbody; i++)
    sim->d->xfrc_applied[i] = random_between(&seed, -2, 2);
  for (int step = 0; step < 1000; step++) {
    mj_step(sim->m, sim->d);
    contacts += sim->d->ncon;
    const double* before_codes = jcbsim_device(sim->m, sim->d, 0).channels + 6;
    for (int i = 0; i < 6; i++) worst = fmax(worst, fabs(before_codes[i] + sim->d->sensordata[i]));
  }
  assert_true(contacts > 100);
  sim_free(sim);
  return worst;
}

TEST(the_force_sensor_agrees_with_mujocos_own) {
  report("force sensor against MuJoCo's, N", wrench_error(""), 1e-8);
  report("with a connect", wrench_error("<connect body1='left' anchor='0 0 0'/>"), 1e-8);
}

TEST(an_imu_that_cannot_move_feels_gravity) {
  Sim* sim = sim_xml(
      "<mujoco>%s<worldbody><body><site name='site'/></body></worldbody>"
      "<sensor>" SENSOR_ON_SITE "</sensor></mujoco>",
      instance_xml("imu", "s", "accel_range=20 gyro_range=8"));
  sim_run(sim, 0.01);
  assert_near(sim_get(sim, "s/accel_z"), 9.81, 1e-3);
  sim_free(sim);
}

static int sensor_calls;

static int one_number(const mjModel* m, int instance, int sensor) {
  (void)m, (void)instance, (void)sensor;
  return 1;
}

static int no_state(const mjModel* m, int instance) {
  (void)m, (void)instance;
  return 0;
}

static void count_call(const mjModel* m, mjData* d, int instance, int capability) {
  (void)m, (void)d, (void)instance;
  sensor_calls += capability == mjPLUGIN_SENSOR;
}

static int calls_in_a_step(const char* name, int stage) {
  mjp_registerPlugin(&(mjpPlugin){.name = name,
                                  .capabilityflags = mjPLUGIN_SENSOR,
                                  .needstage = stage,
                                  .nstate = no_state,
                                  .nsensordata = one_number,
                                  .compute = count_call});
  Sim* sim = sim_xml(
      "<mujoco><extension><plugin plugin='%s'/></extension><sensor><plugin "
      "plugin='%s'/></sensor></mujoco>",
      name, name);
  sensor_calls = 0;
  mj_step(sim->m, sim->d);
  assert_int_equal(sim->d->flg_rnepost, stage == mjSTAGE_ACC);
  sim_free(sim);
  return sensor_calls;
}

// MuJoCo does not promise this. If an upgrade ends it, see NO_STAGE in plugin/core/callbacks.c.
TEST(mujoco_accepts_the_stage_of_our_sensors_and_never_calls_them_in_it) {
  assert_int_equal(calls_in_a_step("test.called", mjSTAGE_ACC), 1);
  assert_int_equal(calls_in_a_step("test.idle", mjp_getPlugin("jcbsim.encoder", NULL)->needstage),
                   0);
}

TEST(idle_instances_stand_by_and_keep_their_type_and_attributes) {
  Sim* sim = sim_file("models/ur5e/ur5e.xml");
  mjModel* copy = mj_copyModel(NULL, sim->m);
  int acting = 0;
  for (int i = 0; i < copy->nplugin; i++) {
    const JcbsimType* type = jcbsim_instance_type(copy, i);
    assert_non_null(type);
    assert_non_null(mj_getPluginConfig(copy, i, type->attributes[0].name));
    acting += mjp_getPluginAtSlot(copy->plugin[i])->advance != NULL;
  }
  assert_int_in_range(acting, 1, 2);
  mj_deleteModel(copy);
  sim_free(sim);
}

RUN_TESTS(CASE(idle_instances_stand_by_and_keep_their_type_and_attributes),
          CASE(mujoco_accepts_the_stage_of_our_sensors_and_never_calls_them_in_it),
          CASE(boards_that_run_ahead_end_in_the_state_that_strict_order_gives),
          CASE(more_images_than_a_step_keeps_at_hand_each_keep_their_ram),
          CASE(sensordata_is_of_the_start_of_a_step_and_obeys_the_flags_and_the_cutoff),
          CASE(the_force_sensor_agrees_with_mujocos_own),
          CASE(the_imu_agrees_with_mujocos_own_sensors),
          CASE(an_imu_that_cannot_move_feels_gravity))
