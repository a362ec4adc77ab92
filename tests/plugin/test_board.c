// A board's clock, timers, watchdog, console and RAM.
#include "tests/support/probe.h"

static Sim* board_rig(const char* config) {
  return sim_rig_with((Rig){0},
                      "%s%s" ANCHOR("b") SENSOR("e", "joint", "joint") TUPLE("b", WITH("e")),
                      instance_xml("board", "b", config),
                      instance_xml("encoder", "e", "type=absolute counts=6283185.307"));
}

TEST(a_clock_has_its_own_phase_and_drift) {
  Sim* exact = board_rig("firmware=probe");
  Sim* fast = board_rig("firmware=probe clock_drift=0.0005 clock_phase=0.0103");
  sim_run(exact, 60);
  sim_run(fast, 60);
  assert_near(sim_get(exact, "b/ticks"), 60000, 0);
  report("ticks off after 60 s of drift",
         fabs(sim_get(fast, "b/ticks") - floor((60 - 0.0103) * 1.0005 * 1000)), 0);
  assert_near((double)probe_of(fast, "b")->io.core.time_ns, sim_get(fast, "b/ticks") * 1e6, 0);
  sim_free(exact);
  sim_free(fast);
}

// The encoder counts microradians, so at 1 rad/s it counts microseconds.
TEST(a_fast_timer_fires_within_a_step_and_sees_the_encoder_of_its_moment) {
  Sim* sim = board_rig("firmware=probe");
  Probe* probe = probe_of(sim, "b");
  sim->d->qvel[0] = 1;
  sim_run(sim, 0.0005);
  probe->io.fast.period_ns = 50000;
  sim_run(sim, 0.0025);
  assert_int_equal(probe->logged, 1 + 40);
  for (uint64_t i = 1; i <= 40; i++) {
    assert_int_equal(probe->log[i].channel, 1);
    assert_int_equal(probe->log[i].time_ns, 1000000 + 50000 * i);
    assert_int_equal(probe->log[i].count, 1000 + 50 * i);
  }
  probe->io.fast.period_ns = 0;
  sim_run(sim, 0.01);
  assert_int_equal(probe->logged, 1 + 41);
  sim_free(sim);
}

// The last rate is no whole share of a step.
TEST(a_timer_keeps_any_rate_from_100_hz_to_40_khz) {
  static const uint32_t rates[] = {100, 40000, 1337};
  for (int i = 0; i < COUNT_OF(rates); i++) {
    Sim* sim = board_rig("firmware=probe");
    Probe* probe = probe_of(sim, "b");
    sim_run(sim, 0.0005);
    probe->io.fast.period_ns = 1000000000 / rates[i];
    sim_run(sim, 1.0005);
    assert_int_equal(probe->logged, 1 + rates[i]);
    sim_free(sim);
  }
}

TEST(a_wake_up_comes_once_at_its_time) {
  Sim* sim = board_rig("firmware=probe");
  Probe* probe = probe_of(sim, "b");
  hal_wake_in(&probe->io.core, 2345);
  sim_run(sim, 0.01);
  assert_int_equal(probe->logged, 2);
  assert_int_equal(probe->log[1].kind, HAL_EVENT_WAKE);
  assert_int_equal(probe->log[1].time_ns, 2345000);
  sim_free(sim);
}

TEST(a_watchdog_that_is_not_kicked_resets_ram_and_outputs) {
  Sim* sim =
      sim_rig_with((Rig){.drive = "current_limit=2"}, "%s" ANCHOR("b") TUPLE("b", WITH_DRIVE),
                   instance_xml("board", "b", "firmware=probe"));
  Probe* probe = probe_of(sim, "b");
  hal_bridge_drive(&probe->io.bridge, -250, 1000);
  sim->d->ctrl[0] = 42;
  for (int i = 0; i < 10; i++) {
    hal_watchdog_kick(&probe->io.watchdog, 5000);
    sim_run(sim, 0.004);
  }
  assert_near(sim_get(sim, "b/mode"), 140, 0);
  assert_near(sim_get(sim, "joint/current"), -0.5, 0);
  assert_near(probe->io.setpoint.value, 42, 0);

  sim_run(sim, 0.005);
  assert_near(sim_get(sim, "b/resets"), 1, 0);
  assert_near(sim_get(sim, "b/mode"), 103, 0);
  assert_near(sim_get(sim, "joint/current"), 0, 0);
  assert_int_equal(probe->io.core.reset_cause, HAL_RESET_WATCHDOG);
  sim_free(sim);
}

TEST(boards_of_one_image_have_their_own_statics) {
  Sim* sim = sim_rig_with((Rig){0}, "%s%s" ANCHOR("a") ANCHOR("b"),
                          instance_xml("board", "a", "firmware=probe"),
                          instance_xml("board", "b", "firmware=probe clock_phase=0.02"));
  for (int round = 0; round < 2; round++) {
    sim_run(sim, 0.05);
    assert_near(sim_get(sim, "a/mode"), 150, 0);
    assert_near(sim_get(sim, "b/mode"), 130, 0);
    mj_resetData(sim->m, sim->d);
  }
  sim_free(sim);
}

TEST(the_console_types_the_attribute_the_scenes_text_and_the_hosts_lines) {
  Sim* sim = sim_rig_with((Rig){0}, "%s" ANCHOR("b") "<custom><text name='b' data='c'/></custom>",
                          instance_xml("board", "b", "firmware=probe console=a;;b"));
  const int board = sim_device(sim, "b");
  const char* reason = NULL;
  char text[64] = "";
  uint64_t cursor = 0;
  sim_run(sim, 0.01);
  assert_int_equal(jcbsim_console_read(text, sizeof text, &cursor, sim->m, sim->d, board), 9);
  assert_string_equal(text, "ok\nok\nok\n");
  assert_int_equal(jcbsim_console_refusal(&reason, sim->m, sim->d, board), 0);

  assert_int_equal(jcbsim_console_send(sim->m, sim->d, board, "d\n!e"), 5);
  sim_run(sim, 0.0005);
  assert_int_equal(probe_of(sim, "b")->log[4].time_ns, 10000000);
  assert_int_equal(jcbsim_console_refusal(&reason, sim->m, sim->d, board), 5);
  assert_string_equal(reason, "'!e': no");

  char flood[1100] = "";
  memset(flood, 'x', sizeof flood - 1);
  assert_int_equal(jcbsim_console_send(sim->m, sim->d, board, flood), -1);
  mj_resetData(sim->m, sim->d);
  sim_send(sim, "b", flood + 1000);
  sim_run(sim, 0.0005);
  assert_int_equal(jcbsim_console_refusal(&reason, sim->m, sim->d, board), 4);
  assert_contains(reason, "longer than the board's buffer");
  sim_free(sim);
}

RUN_TESTS(CASE(a_clock_has_its_own_phase_and_drift),
          CASE(a_fast_timer_fires_within_a_step_and_sees_the_encoder_of_its_moment),
          CASE(a_timer_keeps_any_rate_from_100_hz_to_40_khz),
          CASE(a_wake_up_comes_once_at_its_time),
          CASE(a_watchdog_that_is_not_kicked_resets_ram_and_outputs),
          CASE(boards_of_one_image_have_their_own_statics),
          CASE(the_console_types_the_attribute_the_scenes_text_and_the_hosts_lines))
