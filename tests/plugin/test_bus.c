// What buses carry, and how long it takes.
#include "tests/support/probe.h"

// Master "m" and slaves "a" (address 1) and "b" (address 2), past their boot. The master next looks
// at its ports at 2 ms.
static Sim* bus_rig(const char* type) {
  Sim* sim =
      sim_rig_with((Rig){0},
                   "%s%s%s%s" ANCHOR("bus") ANCHOR("m") ANCHOR("a") ANCHOR("b")
                       TUPLE("m", WITH("bus")) TUPLE("a", WITH("bus")) TUPLE("b", WITH("bus")),
                   instance_xml(type, "bus", ""), instance_xml("board", "m", "firmware=probe"),
                   instance_xml("board", "a", "firmware=probe_slave address=1"),
                   instance_xml("board", "b", "firmware=probe_slave address=2"));
  sim_run(sim, 0.001);
  return sim;
}

static void assert_event(const Probe* probe, int index, uint32_t kind, double microseconds) {
  assert_int_equal(probe->log[index].kind, kind);
  assert_near((double)probe->log[index].time_ns / 1000 - 2000, microseconds, 1e-9);
}

// At 400 kHz five bytes take 140 µs, and nine take 230.
TEST(an_i2c_exchange_takes_its_wire_time) {
  for (uint16_t length = 5; length <= 9; length += 4) {
    const double each = length == 5 ? 140 : 230;
    Sim* sim = bus_rig("i2c");
    Probe* master = probe_of(sim, "m");
    Probe* slave = probe_of(sim, "b");
    memcpy(master->io.i2c.tx, "questions", 10);
    memcpy(slave->io.i2c.tx, "yes", 4);
    slave->io.i2c.port.tx_length = 3;
    hal_i2c_start(&master->io.i2c.port, 2, length, length);
    sim_run(sim, 0.005);

    assert_event(slave, 1, HAL_EVENT_I2C_RECEIVED, each);
    assert_event(slave, 2, HAL_EVENT_I2C_REQUEST, each + 25);
    assert_event(master, 1, HAL_EVENT_I2C_DONE, 2 * each);
    assert_memory_equal(slave->io.i2c.rx, "questions", length);
    assert_memory_equal(master->io.i2c.rx, "yes\xFF\xFF", 5);
    assert_int_equal(master->io.i2c.port.status, HAL_OK);
    assert_int_equal(probe_of(sim, "a")->logged, 1);
    sim_free(sim);
  }
}

TEST(an_absent_slave_or_an_overlong_transfer_is_an_error) {
  for (int absent = 0; absent < 2; absent++) {
    Sim* sim = bus_rig("i2c");
    Probe* master = probe_of(sim, "m");
    hal_i2c_start(&master->io.i2c.port, absent ? 3 : 1, absent ? 5 : PROBE_BUFFER + 1, 5);
    sim_run(sim, 0.005);
    assert_event(master, 1, HAL_EVENT_I2C_DONE, 27.5);
    assert_int_equal(master->io.i2c.port.status, absent ? HAL_NACK : HAL_TOO_LONG);
    assert_int_equal(master->io.i2c.port.rx_length, 0);
    assert_near(sim_get(sim, "bus/errors"), 1, 0);
    sim_free(sim);
  }
}

// A leg's boards take 1.58 ms a round; three reads add 347.5 µs each for the IMU, and 190 for
// the power board.
TEST(every_board_of_the_biped_keeps_its_rates) {
  static const char* const joints[] = {"z1", "x2", "y3", "y4", "ankle"};
  double before[2][5][2];
  Sim* sim = sim_file("scenes/biped/flat.xml");
  sim_run(sim, 1);
  const double busy[2] = {sim_get(sim, "left_bus/busy_time"), sim_get(sim, "right_bus/busy_time")};
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; i < 20; i++) {
      const int ticks = i % 2;
      const int joint = i / 2 % 5;
      char* name = format_text("%s_%s/%s", i < 10 ? "left" : "right", joints[joint],
                               ticks ? "ticks" : "frames");
      double* earlier = &before[i / 10][joint][ticks];
      if (pass)
        assert_near(sim_get(sim, name) - *earlier, !ticks ? 80 : joint == 4 ? 1000 : 2000, 0);
      *earlier = sim_get(sim, name);
      free(name);
    }
    if (!pass) sim_run(sim, 1);
  }
  report("µs off a leg's round",
         fabs((sim_get(sim, "left_bus/busy_time") - busy[0]) / 80e-6 - (1580 + 3 * 347.5)), 1e-3);
  assert_near((sim_get(sim, "right_bus/busy_time") - busy[1]) / 80e-6, 1580 + 3 * 190, 1e-3);
  assert_near(sim_get(sim, "left_bus/errors") + sim_get(sim, "right_bus/errors"), 0, 0);
  sim_free(sim);
}

// 50 bytes of overhead and 15 of records are 5.2 µs at 100 Mbit/s, and each hop is 1 µs.
TEST(a_fieldbus_frame_swaps_each_record_for_the_reply_that_was_ready) {
  static const uint8_t sent[] = {2, 2, 0, 'b', '?', 1, 3, 0, 'a', '?', '?', 9, 1, 0, 'x'};
  static const uint8_t back[] = {2, 2, 1, 'B', 0, 1, 3, 1, 'A', 'A', 'A', 9, 1, 0, 'x'};
  Sim* sim = bus_rig("fieldbus");
  Probe* master = probe_of(sim, "m");
  Probe* a = probe_of(sim, "a");
  Probe* b = probe_of(sim, "b");
  memset(a->io.fieldbus.tx, 'A', a->io.fieldbus.port.tx_length = 8);
  memset(b->io.fieldbus.tx, 'B', b->io.fieldbus.port.tx_length = 1);
  memcpy(master->io.fieldbus.tx, sent, sizeof sent);
  hal_fieldbus_start(&master->io.fieldbus.port, sizeof sent);
  sim_run(sim, 0.002);

  assert_event(a, 1, HAL_EVENT_FIELDBUS_RECEIVED, 6.2);
  assert_event(b, 1, HAL_EVENT_FIELDBUS_RECEIVED, 7.2);
  assert_event(master, 1, HAL_EVENT_FIELDBUS_DONE, 8.2);
  assert_memory_equal(a->io.fieldbus.rx, "a??", 3);
  assert_memory_equal(master->io.fieldbus.rx, back, sizeof back);
  assert_int_equal(master->io.fieldbus.port.status, HAL_NACK);

  hal_fieldbus_start(&master->io.fieldbus.port, 11);
  sim_run(sim, 0.002);
  assert_int_equal(master->io.fieldbus.port.status, HAL_OK);
  sim_free(sim);
}

TEST(the_power_board_measures_and_switches) {
  Sim* sim =
      sim_rig_with((Rig){.drive = "resistance=2 torque_constant=1e-6"},
                   "%s%s%s" ANCHOR("bus") ANCHOR("m") ANCHOR("s") TUPLE("m", WITH("bus"))
                       TUPLE("s", WITH_DRIVE WITH("bus")),
                   instance_xml("i2c", "bus", ""), instance_xml("board", "m", "firmware=probe"),
                   instance_xml("supply", "s", "voltage=12 resistance=1 switch=off address=0x40"));
  Probe* master = probe_of(sim, "m");
  sim->d->ctrl[0] = 20;
  sim_run(sim, 0.01);
  assert_near(sim_get(sim, "joint/current"), 0, 0);

  memcpy(master->io.i2c.tx, (const uint8_t[]){4, 1}, 2);
  hal_i2c_start(&master->io.i2c.port, 0x40, 2, 0);
  sim_run(sim, 0.05);
  master->io.i2c.tx[0] = 0;
  hal_i2c_start(&master->io.i2c.port, 0x40, 1, 6);
  sim_run(sim, 0.01);
  assert_memory_equal(master->io.i2c.rx,
                      ((const uint8_t[]){8000 % 256, 8000 / 256, 400 % 256, 1, 1, 0xFF}), 6);
  sim_free(sim);
}

RUN_TESTS(CASE(an_i2c_exchange_takes_its_wire_time),
          CASE(an_absent_slave_or_an_overlong_transfer_is_an_error),
          CASE(every_board_of_the_biped_keeps_its_rates),
          CASE(a_fieldbus_frame_swaps_each_record_for_the_reply_that_was_ready),
          CASE(the_power_board_measures_and_switches))
