// A blocking main loop: delays, transfers, polling, printf and assert.
#include <pthread.h>

#include "tests/support/boards.h"

static Sim* loop_rig(const char* config) {
  return sim_rig_with((Rig){0}, "%s" ANCHOR("b") "<sensor><plugin name='c' instance='b'/></sensor>",
                      instance_xml("board", "b", config));
}

TEST(delays_take_simulated_time_and_locals_outlast_them) {
  Sim* sim = loop_rig("firmware=looping");
  sim_run(sim, 0.1);
  assert_near(sim_get(sim, "b/mode"), 400 * 401 / 2.0, 0);
  assert_near(sim_get(sim, "c/fault"), 200, 0);
  sim_run(sim, 0.4);  // the loop returns after 1000, and interrupts go on
  assert_near(sim_get(sim, "b/mode"), 1000 * 1001 / 2.0, 0);
  assert_near(sim_get(sim, "b/ticks"), 500, 0);
  sim_free(sim);
}

static void* run_on(void* sim) {
  for (int i = 0; i < 200; i++) mj_step(((Sim*)sim)->m, ((Sim*)sim)->d);
  return NULL;
}

TEST(a_waiting_loop_rewinds_and_moves_to_another_thread) {
  Sim* sim = loop_rig("firmware=looping");
  sim_run(sim, 0.0305);
  Sim other = {.m = sim->m, .d = mj_copyData(NULL, sim->m, sim->d)};
  pthread_t thread;
  run_on(sim);
  pthread_create(&thread, NULL, run_on, &other);
  pthread_join(thread, NULL);
  assert_memory_equal(sim->d->plugin_state, other.d->plugin_state,
                      (size_t)sim->m->npluginstate * sizeof(mjtNum));
  mj_deleteData(other.d);
  sim_free(sim);

  write_boards("loop", "firmware=looping", NULL, "");
  const Output* output =
      shell("for i in 1 2; do jcbsim run loop.yaml --json | grep state_hash; done | uniq | wc -l");
  assert_string_equal(output->out, "1\n");
}

// A write of one byte and a read of two take 20 + 29 bits.
TEST(a_transfer_blocks_for_its_wire_time_or_its_timeout) {
  Sim* sim = sim_rig_with((Rig){0},
                          "%s%s%s" ANCHOR("b") ANCHOR("bus") SENSOR("chip", "joint", "joint")
                              TUPLE("b", WITH("bus")) TUPLE("chip", WITH("bus")),
                          instance_xml("board", "b", "firmware=looping address=1"),
                          instance_xml("i2c", "bus", "bitrate=100000"),
                          instance_xml("magnetic_encoder", "chip", "address=0x40"));
  sim_run(sim, 0.005);
  assert_near(sim_get(sim, "b/mode"), 10 * 490, 0);
  assert_near(sim_get(sim, "b/fault"), HAL_OK, 0);

  sim_inject(sim, "stuck", "bus", (JcbsimFault){.duration_ns = 3500000});
  sim_run(sim, 0.001);
  assert_near(sim_get(sim, "b/mode"), 10 * 490 + 1000, 0);
  assert_near(sim_get(sim, "b/fault"), HAL_TIMEOUT, 0);
  sim_run(sim, 0.005);
  assert_near(sim_get(sim, "b/fault"), HAL_OK, 0);
  sim_free(sim);
}

TEST(a_loop_that_polls_needs_hal_idle_or_preempt) {
  static const char* const configs[] = {"firmware=looping address=2",
                                        "firmware=looping_preempted address=3",
                                        "firmware=looping_preempted_lto address=3"};
  for (int i = 0; i < COUNT_OF(configs); i++) {
    Sim* sim = loop_rig(configs[i]);
    sim_run(sim, 0.1);
    assert_near(sim_get(sim, "b/mode"), 100, 0);
    sim_free(sim);
  }
  write_boards("poll", "firmware=looping address=3", NULL, "");
  assert_contains(jcbsim("test poll.yaml")->out, "needs hal_idle(), or PREEMPT");
}

TEST(preemption_shows_a_race_that_a_critical_section_cures) {
  for (int locked = 0; locked < 2; locked++) {
    Sim* sim = loop_rig(locked ? "firmware=looping_preempted address=5"
                               : "firmware=looping_preempted address=4");
    sim_run(sim, 0.1);
    assert_between(sim_get(sim, "b/mode"), 500, 6000);
    assert_between(sim_get(sim, "b/fault"), locked ? 0 : 50, locked ? 0 : 100);
    sim_free(sim);
  }
}

TEST(printf_and_what_goes_wrong_show_with_board_and_time) {
  static const char* const cases[][3] = {
      {"0", "0.0250 s  b: 100 at 25.00 ms\n", "0.2500 s  b: 1000 at 250.00 ms\n"},
      {"6", "in tick 5, at 0.005 s: its stack overflowed", "in use_too_much_stack"},
      {"7", "at 0.005 s: assert(way != 7) failed\n  at ", "b: last words"},
      {"8", "in tick 3, at 0.003 s: it waited outside the main loop", "in on_event"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char config[64];
    snprintf(config, sizeof config, "firmware=looping address=%s", cases[i][0]);
    write_boards("talk", config, NULL, "");
    const Output* output = jcbsim("run talk.yaml 2>&1; jcbsim run talk.yaml --json");
    assert_contains(output->out, cases[i][1]);
    assert_contains(output->out, cases[i][2]);
  }
}

RUN_TESTS(CASE(delays_take_simulated_time_and_locals_outlast_them),
          CASE(a_waiting_loop_rewinds_and_moves_to_another_thread),
          CASE(a_transfer_blocks_for_its_wire_time_or_its_timeout),
          CASE(a_loop_that_polls_needs_hal_idle_or_preempt),
          CASE(preemption_shows_a_race_that_a_critical_section_cures),
          CASE(printf_and_what_goes_wrong_show_with_board_and_time))
