// The C library for runs, as a program uses it. tests/python/test_run.py goes further through it.
#include <math.h>
#include <pthread.h>

#include "runner/library/jcbsim_run.h"
#include "tests/support/command.h"

static const char HIP[] = SOURCE_DIR "/models/bench/hip.xml";
static const char* const ANGLE[] = {"hip/angle"};
static const char* const CTRL[] = {"hip/ctrl"};

#define SETTINGS(...) ((const char* const[]){__VA_ARGS__, NULL})
#define assert_ok(call) assert_int_equal(call, JCBSIM_OK)

static void assert_refused(const JcbsimRun* run, JcbsimStatus status, const char* message) {
  assert_contains(jcbsim_run_error(run), message);
  assert_int_equal(status, JCBSIM_BAD_INPUT);
}

static double angle_after(JcbsimRun* run, double seconds) {
  double angle = NAN;
  assert_ok(jcbsim_run_advance(run, seconds));
  assert_ok(jcbsim_run_read(run, ANGLE, 1, &angle));
  return angle;
}

static void test_it_drives_a_joint_and_rewinds_past_added_events(void** state) {
  (void)state;
  JcbsimRun* run = jcbsim_run_new();
  assert_ok(jcbsim_run_load(run, HIP, NULL, SETTINGS("seed=3")));
  assert_ok(jcbsim_run_record(run, ANGLE, 1));
  assert_ok(jcbsim_run_write(run, CTRL, 1, &(double){0.3}));
  assert_true(fabs(angle_after(run, 0.5) - 0.3) < 0.02);

  JcbsimSaved* before = NULL;
  JcbsimSaved* during = NULL;
  assert_ok(jcbsim_run_save(run, &before));
  const double alone = angle_after(run, 0.1);
  assert_ok(jcbsim_run_restore(run, before));
  assert_ok(jcbsim_run_event(run, "{push: hip, torque: 3 N·m}"));
  assert_ok(jcbsim_run_event(run, "{fault: drop, device: bus, rate: 50%}"));
  assert_ok(jcbsim_run_advance(run, 0.05));
  assert_ok(jcbsim_run_save(run, &during));
  const double pushed = angle_after(run, 0.05);
  assert_true(pushed > alone + 0.005);
  assert_ok(jcbsim_run_restore(run, before));
  assert_true(angle_after(run, 0.1) == alone);
  assert_ok(jcbsim_run_restore(run, during));
  assert_true(angle_after(run, 0.05) == pushed);

  int64_t rows = 0;
  const double* trace = jcbsim_run_trace(run, &rows);
  assert_int_equal(rows, 1200);
  assert_true(trace[2 * (rows - 1)] == 0.5995);
  assert_ok(jcbsim_run_finish(run));
  const char* json = NULL;
  const char* text = NULL;
  assert_ok(jcbsim_run_result(run, &json, &text));
  assert_contains(json, "\"complete\":true");
  assert_contains(text, "0.6 s simulated");
  jcbsim_saved_free(before);
  jcbsim_saved_free(during);
  jcbsim_run_free(run);
}

static void test_it_hears_a_bus_and_reads_a_slave(void** state) {
  (void)state;
  JcbsimRun* run = jcbsim_run_new();
  assert_ok(jcbsim_run_load(run, HIP, NULL, NULL));
  assert_ok(jcbsim_run_listen(run, "bus"));
  assert_ok(jcbsim_run_advance(run, 0.2));
  assert_ok(jcbsim_run_send(run, "bus", 0x33, NULL, 0, 0, 2));
  assert_ok(jcbsim_run_advance(run, 0.02));
  const JcbsimRunFrame* frames = NULL;
  int count = 0;
  int unanswered = 0;
  assert_ok(jcbsim_run_receive(run, "bus", &frames, &count));
  assert_true(count > 10);
  for (int i = 0; i < count; i++) {
    assert_int_equal(frames[i].address, frames[i].error ? 0x33 : 0x10);
    unanswered += frames[i].error != NULL;
  }
  assert_int_equal(unanswered, 1);
  assert_ok(jcbsim_run_advance(run, 0.02));
  jcbsim_run_free(run);
}

static void test_bad_input_is_refused_and_changes_nothing(void** state) {
  (void)state;
  JcbsimRun* run = jcbsim_run_new();
  assert_refused(run, jcbsim_run_advance(run, 1), "holds no scenario");
  assert_ok(jcbsim_run_load(run, HIP, NULL, NULL));
  const mjData* data = jcbsim_run_data(run);
  const double plain = angle_after(run, 0.1);
  assert_refused(run, jcbsim_run_load(run, HIP, NULL, SETTINGS("gearmotor.backlsh=1")), "backlash");
  assert_refused(run, jcbsim_run_load(run, HIP, NULL, SETTINGS("keyframe=home")), "no key");
  assert_refused(run, jcbsim_run_load(run, HIP, SETTINGS(TEST_IMAGE_DIR), NULL), "none of its");
  assert_refused(run, jcbsim_run_advance(run, 1), "holds no scenario");

  assert_ok(jcbsim_run_load(run, HIP, NULL, NULL));
  assert_ptr_equal(jcbsim_run_data(run), data);
  assert_refused(run, jcbsim_run_advance(run, NAN), "give a time");
  assert_refused(run, jcbsim_run_write(run, ANGLE, 1, &plain), "cannot be written");
  assert_refused(run, jcbsim_run_event(run, "{ctrl: {hip: 1, knee: 1}}"), "no actuator 'knee'");
  assert_refused(run, jcbsim_run_event(run, "{bus: bus, bytes: 0x}"), "event:1:");
  assert_refused(run, jcbsim_run_event(run, "{fault: frieze, device: encoder}"), "freeze");
  assert_refused(run, jcbsim_run_event(run, "{"), "not YAML");
  assert_refused(run, jcbsim_run_restore_file(run, HIP), "snapshot");
  assert_true(angle_after(run, 0.1) == plain);
  assert_ok(jcbsim_run_finish(run));
  jcbsim_run_free(run);
}

static void* crash_often(void* run) {
  JcbsimSaved* start = NULL;
  int crashes = 0;
  jcbsim_run_save(run, &start);
  for (int i = 0; i < 20; i++) {
    jcbsim_run_restore(run, start);
    jcbsim_run_send(run, "b", -1, "s", 1, 0, 0);
    crashes += jcbsim_run_advance(run, 0.01) == JCBSIM_FAILED &&
               strstr(jcbsim_run_error(run), "board 'b' crashed");
  }
  jcbsim_saved_free(start);
  return crashes == 20 ? run : NULL;
}

static void test_firmware_may_crash_on_several_threads_at_once(void** state) {
  (void)state;
  JcbsimRun* runs[2];
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) {
    runs[i] = jcbsim_run_new();
    assert_ok(jcbsim_run_load(runs[i], SOURCE_DIR "/tests/runner/crashing.xml",
                              SETTINGS(TEST_IMAGE_DIR), NULL));
    assert_int_equal(pthread_create(&threads[i], NULL, crash_often, runs[i]), 0);
  }
  for (int i = 0; i < 2; i++) {
    void* returned = NULL;
    pthread_join(threads[i], &returned);
    assert_ptr_equal(returned, runs[i]);
    jcbsim_run_free(runs[i]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_it_drives_a_joint_and_rewinds_past_added_events),
      cmocka_unit_test(test_it_hears_a_bus_and_reads_a_slave),
      cmocka_unit_test(test_bad_input_is_refused_and_changes_nothing),
      cmocka_unit_test(test_firmware_may_crash_on_several_threads_at_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
