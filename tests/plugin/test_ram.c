// What a board keeps and prints: pointers of every kind, its locals, its storage and its output.
#include <pthread.h>

#include "tests/support/boards.h"

static Sim* board_of(const char* config) {
  return sim_xml("<mujoco><option timestep='0.0005'/>%s" ANCHOR("b") "</mujoco>",
                 instance_xml("board", "b", config));
}

static void* step(void* sim) {
  mj_step(((Sim*)sim)->m, ((Sim*)sim)->d);
  return NULL;
}

// A pointer that was missed would differ between the two threads' copies of the image.
TEST(no_address_of_the_host_enters_the_state) {
  Sim* here = board_of("firmware=pointers");
  Sim* there = board_of("firmware=pointers");
  for (int i = 0; i < 2000; i++) {
    pthread_t thread;
    step(here);
    assert_int_equal(pthread_create(&thread, NULL, step, there), 0);
    pthread_join(thread, NULL);
    assert_memory_equal(here->d->plugin_state, there->d->plugin_state,
                        (size_t)here->m->npluginstate * sizeof(mjtNum));
  }
  sim_free(here);
  sim_free(there);
}

static double expected_sum(int ticks) {
  double sum = 0;
  for (int i = 0; i < ticks; i++) {
    sum += (i % 2 ? sin : cos)(i / 2.0) + tanhf(0.5F) + 4;
    if (i) sum += 1 + ((i + 1) % 128 >= '0' && (i + 1) % 128 <= '9');
  }
  return sum;
}

TEST(pointers_to_libraries_and_in_packed_structs_resume_in_another_process) {
  write_boards("one", "firmware=pointers", NULL, "");
  write_file("one.yaml",
             "model: one.xml\nduration: 0.5\n"
             "checks: [{signal: 'b:sum', metric: final, equals: %.12g, within: 1e-5}]\n",
             expected_sum(1000));
  assert_int_equal(jcbsim("run one.yaml --until 0.2015s --save half")->status, 0);
  assert_int_equal(jcbsim("run one.yaml --json >straight")->status, 0);
  assert_int_equal(jcbsim("run one.yaml --resume half --json >resumed")->status, 0);
  assert_string_equal(shell("grep -h state_hash straight resumed | uniq | wc -l")->out, "1\n");
  assert_string_equal(shell("grep -c alive resumed")->out, "2\n");
}

// gcc's pattern, or clang's.
TEST(an_uninitialised_local_is_not_zero) {
  Sim* sim = board_of("firmware=pointers");
  sim_run(sim, 0.001);
  const double value = sim_get(sim, "b:uninitialised");
  assert_true(value == 0xFEFEFEFE || value == 0xAAAAAAAA);
  sim_free(sim);
}

// A line has 100 bytes and a step four events: below the ring's size, above it, and far above.
TEST(all_that_a_step_prints_can_be_read) {
  static const int counts[] = {1, 3, 11, 126};
  for (int i = 0; i < COUNT_OF(counts); i++) {
    char text[101] = "";
    snprintf(text, sizeof text, "firmware=talkative address=%d", counts[i]);
    Sim* sim = board_of(text);
    const int board = sim_device(sim, "b");
    uint64_t cursor = 0;
    int lines = 0;
    for (int steps = 1; steps <= 5; steps++) {
      step(sim);
      while (jcbsim_console_read(text, 100, &cursor, sim->m, sim->d, board)) {
        assert_int_equal(strtol(text, NULL, 10), lines++);
        assert_int_equal(text[99], '\n');
      }
      assert_int_equal(lines, 4 * steps * counts[i]);
    }
    sim_free(sim);
  }
}

TEST(what_is_past_the_limit_of_an_event_shows_as_lost) {
  Sim* sim = sim_xml("<mujoco><option timestep='0.000125'/>%s" ANCHOR("b") "</mujoco>",
                     instance_xml("board", "b", "firmware=talkative address=127"));
  char letter = 0;
  uint64_t cursor = 0;
  step(sim);
  jcbsim_console_read(&letter, 1, &cursor, sim->m, sim->d, sim_device(sim, "b"));
  assert_int_equal(cursor - 1, 127 * 140001 - (16 << 20));
  sim_free(sim);
}

static mjModel* with_storage(int bytes, Error* error) {
  char* digits = allocate(3 * (size_t)bytes + 1, 1);
  for (int i = 0; i < bytes; i++) sprintf(digits + 3 * (size_t)i, "%02X ", (i + 2) % 251);
  char* xml = format_text(
      "<mujoco><extension><plugin plugin='jcbsim.board'><instance name='b'><config key='firmware' "
      "value='talkative'/><config key='storage' "
      "value='%s'/></instance></plugin></extension>" ANCHOR("b") "</mujoco>",
      digits);
  mjModel* m = try_xml(xml, error);
  free(digits);
  free(xml);
  return m;
}

TEST(storage_takes_as_many_bytes_as_the_firmware_keeps) {
  Error error;
  mjModel* m = with_storage(4096, &error);
  require(m, error.text);
  Sim* sim = sim_of(m);
  sim_run(sim, 0.002);
  assert_near(sim_get(sim, "b/mode"), (4096 % 251) << 8 | 4097 % 251, 0);
  sim_free(sim);
  assert_null(with_storage(4097, &error));
  assert_contains(error.text, "storage has 4097 bytes, and firmware 'talkative' keeps 4096");
}

RUN_TESTS(CASE(no_address_of_the_host_enters_the_state),
          CASE(pointers_to_libraries_and_in_packed_structs_resume_in_another_process),
          CASE(an_uninitialised_local_is_not_zero), CASE(all_that_a_step_prints_can_be_read),
          CASE(what_is_past_the_limit_of_an_event_shows_as_lost),
          CASE(storage_takes_as_many_bytes_as_the_firmware_keeps))
