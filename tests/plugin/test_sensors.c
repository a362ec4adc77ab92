// Sensors, against closed forms and statics.
#include "tests/support/probe.h"

#define GEARED "gear_ratio=100 rotor_inertia=2e-5 torque_constant=0.1 stiffness=10000 damping=20"

// Sensor "s" on the rig's joint or drive, plugged into probe "b".
static Sim* sensor_rig(const char* type, const char* config, const char* object) {
  return sim_rig_with(
      (Rig){.drive = GEARED}, "%s%s" SENSOR("s", "%s", "joint") ANCHOR("b") TUPLE("b", WITH("s")),
      instance_xml(type, "s", config), instance_xml("board", "b", "firmware=probe"), object);
}

static void hold_at(Sim* sim, double angle) {
  sim->d->qpos[0] = angle;
  sim_run(sim, 0.001);
}

TEST(an_incremental_encoder_starts_at_zero_quantises_and_wraps) {
  Sim* sim = sensor_rig("encoder", "counts=64 bits=16", "actuator");
  const Probe* probe = probe_of(sim, "b");
  hold_at(sim, 1);
  assert_int_equal(probe->io.encoder.count, 0);
  const double count = 2 * M_PI / 6400;
  double worst = 0;
  for (int i = -300; i < 300; i++) {
    hold_at(sim, 1 + i * 0.37);
    worst = fmax(worst, fabs(remainder(probe->io.encoder.count - i * 0.37 / count, 65536)));
    assert_true(probe->io.encoder.count < 65536);
    assert_near(sim_get(sim, "s/count"), probe->io.encoder.count, 0);
  }
  report("encoder over three wraps, counts", worst, 1);
  sim_free(sim);
}

TEST(an_absolute_encoder_has_offset_and_eccentricity) {
  Sim* sim = sensor_rig(
      "encoder", "type=absolute counts=524288 bits=19 offset=0.3 eccentricity=0.01", "joint");
  double worst = 0;
  for (int i = 0; i < 100; i++) {
    const double angle = i * 0.07;
    hold_at(sim, angle);
    const double expected = (angle + 0.3 + 0.01 * sin(angle)) * 524288 / (2 * M_PI);
    worst = fmax(worst, fabs(remainder(sim_get(sim, "s/count") - expected, 524288)));
  }
  report("offset and eccentricity, counts", worst, 0.5);
  sim_free(sim);
}

TEST(an_adc_channel_has_gain_offset_quantisation_and_saturation) {
  Sim* sim =
      sensor_rig("potentiometer", "min=-1 max=3 bits=10 gain_error=0.02 offset=0.1", "joint");
  double worst = 0;
  for (int i = -200; i < 400; i++) {
    hold_at(sim, i * 0.0101);
    const double code = fmin(fmax((1.02 * i * 0.0101 + 0.1 + 1) * 256, 0), 1023);
    worst = fmax(worst, fabs(probe_of(sim, "b")->io.adc.code - code));
    assert_near(sim_get(sim, "s/reading"), probe_of(sim, "b")->io.adc.code / 256.0 - 1, 0);
  }
  report("ADC, codes", worst, 0.5);
  sim_free(sim);
}

TEST(a_filter_lags_by_its_time_constant) {
  Sim* sim = sensor_rig("potentiometer", "min=-2 max=2 bits=30 bandwidth=20", "joint");
  hold_at(sim, 0.5);
  assert_near(sim_get(sim, "s/reading"), 0.5, 1e-8);
  sim->d->qpos[0] = 1.5;
  sim_run(sim, 0.008);
  report("filter step", relative(sim_get(sim, "s/reading") - 0.5, 1 - exp(-2 * M_PI * 20 * 0.008)),
         1e-6);
  sim_free(sim);
}

enum { SAMPLES = 100000 };

static void collect_noise(double* first, double* second, uint64_t seed, const char* more) {
  Sim* sim = sim_rig_with((Rig){0}, "%s%s" SENSOR("s", "joint", "joint")
                          "<sensor><plugin name='t' instance='s' objtype='joint' objname='joint'/></sensor>",
                          instance_xml("potentiometer", "s", "min=-1 max=1 bits=30 noise=0.01"), more);
  if (seed) jcbsim_set_seed(sim->m, sim->d, seed);
  for (int i = 0; i < SAMPLES; i++) {
    sim_run(sim, 0.0005);
    first[i] = sim_get(sim, "s/reading") / 0.01;
    second[i] = sim_get(sim, "t/reading") / 0.01;
  }
  sim_free(sim);
}

static double mean_product(const double* a, const double* b, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum / count;
}

TEST(noise_is_white_normal_and_keyed_by_seed_and_name) {
  static double s[SAMPLES];
  static double t[SAMPLES];
  static double other[SAMPLES];
  collect_noise(s, t, 7, "");
  report("noise, standard deviation", relative(sqrt(mean_product(s, s, SAMPLES)), 1), 0.01);
  report("noise, correlation with the next sample", fabs(mean_product(s, s + 1, SAMPLES - 1)),
         0.015);
  report("noise, correlation with another sensor", fabs(mean_product(s, t, SAMPLES)), 0.015);
  int outside = 0;
  for (int i = 0; i < SAMPLES; i++) outside += fabs(s[i]) > 2;
  assert_near(outside / (double)SAMPLES, 0.0455, 0.004);

  collect_noise(other, t, 8, "");
  assert_near(mean_product(s, other, SAMPLES), 0, 0.015);

  // The model's own seed, with a new sensor in front, gives the same noise.
  collect_noise(other, t, 0,
                "<custom><numeric name='jcbsim_seed' data='7'/></custom>"
                "<sensor><plugin name='a' instance='s' objtype='joint' objname='joint'/></sensor>");
  assert_memory_equal(s, other, sizeof s);
}

TEST(a_load_cell_feels_the_gear_and_a_current_sensor_the_winding) {
  for (int rigid = 0; rigid < 2; rigid++) {
    Sim* sim = sim_rig_with(
        (Rig){.drive = rigid ? "gear_ratio=100 rotor_inertia=2e-5 torque_constant=0.1" : GEARED,
              .armature = rigid ? 0.2 : 0},
        "%s%s" SENSOR("load", "actuator", "joint") SENSOR("amps", "actuator", "joint"),
        instance_xml("load_cell", "load", "min=-10 max=10 bits=24"),
        instance_xml("current_sensor", "amps", "min=-1 max=1 bits=24"));
    sim->d->ctrl[0] = 0.7;
    sim_run(sim, 0.5);
    report("load cell", relative(sim_get(sim, "load/reading"), 7 * 0.5 / 0.7), 1e-6);
    assert_near(sim_get(sim, "amps/reading"), 0.7, 1e-6);
    sim_free(sim);
  }
}

// The site's x is the world's y, its y the world's z, and its z the world's x.
static Sim* turned_site(const char* type, const char* config, const char* option) {
  return sim_xml(
      "<mujoco><option timestep='0.0005'>%s</option>%s<worldbody><body pos='0 0 1'>"
      "<inertial pos='0 0 0' mass='9' diaginertia='1 1 1'/><joint name='spin' armature='1e9'/>"
      "<body name='tool'><inertial pos='0.1 0 0' mass='1' diaginertia='1 1 1'/>"
      "<site name='site' pos='0.3 0 0' xyaxes='0 1 0 0 0 1'/></body></body></worldbody>" SENSOR(
          "s", "site", "site") "</mujoco>",
      option, instance_xml(type, "s", config));
}

TEST(the_wrist_sensor_reads_what_the_tool_puts_on_it_on_all_six_axes) {
  double worst = 0;
  for (int axis = 0; axis < 7; axis++) {
    Sim* sim = turned_site("force_torque", "force_range=50 torque_range=10 bits=30",
                           axis % 2 ? "<flag sensor='disable'/>" : "");
    double load[7] = {0};
    load[axis] = 3;
    mju_copy(sim->d->xfrc_applied + 6 * (ptrdiff_t)mj_name2id(sim->m, mjOBJ_BODY, "tool"), load, 6);
    sim_run(sim, 0.001);

    // The load and the weight act 0.2 m behind the site.
    const double force[3] = {load[0], load[1], load[2] - 9.81};
    const double torque[3] = {load[3], load[4] + 0.2 * force[2], load[5] - 0.2 * force[1]};
    const double expected[6] = {force[1], force[2], force[0], torque[1], torque[2], torque[0]};
    const double* reading = jcbsim_device(sim->m, sim->d, 0).channels;
    for (int i = 0; i < 6; i++) worst = fmax(worst, fabs(reading[i] - expected[i]));
    sim_free(sim);
  }
  report("wrist sensor, N and N·m", worst, 1e-6);

  Sim* sim = turned_site("force_torque", "force_range=5 torque_range=10 force_offset=1,2,3", "");
  sim_run(sim, 0.001);
  assert_near(sim_get(sim, "s/force_x"), 1, 1e-3);
  assert_near(sim_get(sim, "s/force_y"), -5, 0);
  sim_free(sim);
}

TEST(the_imu_feels_gravity_spin_and_centripetal_acceleration) {
  Sim* sim = turned_site("imu", "accel_range=20 gyro_range=8", "");
  sim->d->qvel[0] = 2;
  sim_run(sim, 0.1);
  const double expected[6] = {0, 9.81, -4 * 0.3, 0, 2, 0};
  double worst = 0;
  for (int i = 0; i < 6; i++) {
    worst = fmax(worst, fabs(sim->d->sensordata[i] - expected[i]) / ((i < 3 ? 20 : 8) / 32768.0));
  }
  report("IMU, codes", worst, 0.5);
  sim_free(sim);
}

RUN_TESTS(CASE(an_incremental_encoder_starts_at_zero_quantises_and_wraps),
          CASE(an_absolute_encoder_has_offset_and_eccentricity),
          CASE(an_adc_channel_has_gain_offset_quantisation_and_saturation),
          CASE(a_filter_lags_by_its_time_constant),
          CASE(noise_is_white_normal_and_keyed_by_seed_and_name),
          CASE(a_load_cell_feels_the_gear_and_a_current_sensor_the_winding),
          CASE(the_wrist_sensor_reads_what_the_tool_puts_on_it_on_all_six_axes),
          CASE(the_imu_feels_gravity_spin_and_centripetal_acceleration))
