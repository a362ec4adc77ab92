// CAN, SPI, the encoder chip, digital lines and storage. Boards next look at their ports at 2 ms.
#include "tests/support/probe.h"

static const ProbeEvent* first_event(const Probe* probe, uint32_t kind) {
  for (uint64_t i = 0; i < probe->logged && i < PROBE_LOG; i++) {
    if (probe->log[i].kind == kind) return &probe->log[i];
  }
  return NULL;
}

static double microseconds_to(const Probe* probe, uint32_t kind) {
  const ProbeEvent* event = first_event(probe, kind);
  return event ? (double)event->time_ns / 1000 - 2000 : NAN;
}

#define ALSO(name) "<sensor><plugin name='" name "' instance='a'/></sensor>"

static Sim* can_rig(bool alone) {
  Sim* sim = sim_rig_with(
      (Rig){0}, "%s%s" ANCHOR("bus") ANCHOR("a") TUPLE("a", WITH("bus")) "%s",
      instance_xml("can", "bus", ""), instance_xml("board", "a", "firmware=probe"),
      alone ? "" : ALSO("b") ALSO("c") TUPLE("b", WITH("bus")) TUPLE("c", WITH("bus")));
  sim_run(sim, 0.001);
  return sim;
}

// The frame as text, its CRC by long division, and its stuff bits by searching.
static int bits_on_the_wire(uint32_t id, const uint8_t* data, int length) {
  const bool extended = id > 0x7FF;
  const uint32_t fields[][2] = {
      {0, 1}, {extended ? id >> 18 : id, 11}, {3, extended ? 2 : 0}, {id, extended ? 18 : 0},
      {0, 3}, {(uint32_t)length, 4}};
  char bits[200] = "";
  size_t count = 0;
  for (int i = 0; i < COUNT_OF(fields) + length; i++) {
    const bool header = i < COUNT_OF(fields);
    const uint32_t value = header ? fields[i][0] : data[i - COUNT_OF(fields)];
    for (uint32_t bit = header ? fields[i][1] : 8; bit--;) bits[count++] = "01"[value >> bit & 1];
  }
  char rest[200];
  snprintf(rest, sizeof rest, "%s000000000000000", bits);
  for (size_t i = 0; i < count; i++) {
    if (rest[i] == '0') continue;
    for (size_t j = 0; j < 16; j++) rest[i + j] = "01"[rest[i + j] != "1100010110011001"[j]];
  }
  memcpy(bits + count, rest + count, 16);
  for (char* at = bits; *at; at++) {
    if (strncmp(at, "00000", 5) != 0 && strncmp(at, "11111", 5) != 0) continue;
    memmove(at + 6, at + 5, strlen(at + 5) + 1);
    at[5] = "10"[*at - '0'];
  }
  return (int)strlen(bits) + 10;
}

TEST(a_can_frame_takes_its_stuffed_bits) {
  uint32_t seed = 8;
  for (int i = 0; i < 40; i++) {
    uint8_t data[8];
    const uint32_t id = random_bits(&seed) >> (i % 2 ? 3 : 21);
    const uint8_t length = (uint8_t)(i % 9);
    for (int j = 0; j < 8; j++) data[j] = (uint8_t)(i % 3 ? random_bits(&seed) : 0);
    Sim* sim = can_rig(false);
    hal_can_send(&probe_of(sim, "a")->io.can, id, data, length);
    sim_run(sim, 0.002);
    const Probe* listener = probe_of(sim, "c");
    assert_near(microseconds_to(listener, HAL_EVENT_CAN_RECEIVED),
                bits_on_the_wire(id, data, length), 0.002);
    assert_int_equal(listener->io.can.rx.id, id);
    assert_memory_equal(listener->io.can.rx.data, data, length);
    assert_null(first_event(probe_of(sim, "a"), HAL_EVENT_CAN_RECEIVED));
    sim_free(sim);
  }
}

TEST(the_lowest_identifier_wins_and_filters_hold) {
  Sim* sim = can_rig(false);
  Probe* a = probe_of(sim, "a");
  Probe* b = probe_of(sim, "b");
  Probe* c = probe_of(sim, "c");
  hal_can_send(&a->io.can, 0x124, "", 0);
  hal_can_send(&b->io.can, 0x123, "", 0);
  c->io.can.filter_id = 0x123;
  c->io.can.filter_mask = 0x7FF;
  sim_run(sim, 0.002);
  const int first = bits_on_the_wire(0x123, NULL, 0);
  assert_near(microseconds_to(b, HAL_EVENT_CAN_SENT), first, 0.002);
  assert_near(microseconds_to(a, HAL_EVENT_CAN_SENT), first + 3 + bits_on_the_wire(0x124, NULL, 0),
              0.002);
  assert_int_equal(c->io.can.rx.id, 0x123);
  assert_near(sim_get(sim, "c/frames"), 1, 0);
  sim_free(sim);
}

TEST(a_can_frame_that_fails_is_sent_again) {
  for (int alone = 0; alone < 2; alone++) {
    Sim* sim = can_rig(alone);
    Probe* a = probe_of(sim, "a");
    sim_inject(sim, "corrupt", "bus", (JcbsimFault){.count = 2});
    for (int i = 0; i < 4; i++) assert_int_equal(hal_can_send(&a->io.can, 1, "x", 1), i < 3);
    sim_run(sim, 0.002);
    assert_between(a->io.can.errors, alone ? 10 : 2, alone ? 20 : 2);
    assert_int_equal(a->io.can.tx[2].pending, alone);
    if (!alone) assert_near(sim_get(sim, "b/frames"), 3, 0);
    sim_free(sim);
  }
}

static Sim* chip_rig(const char* bus) {
  Sim* sim =
      sim_rig_with((Rig){0},
                   "%s%s%s" ANCHOR("a") ANCHOR("bus") SENSOR("chip", "joint", "joint")
                       TUPLE("a", WITH("bus")) TUPLE("chip", WITH("bus")),
                   instance_xml("board", "a", "firmware=probe"), instance_xml(bus, "bus", ""),
                   instance_xml("magnetic_encoder", "chip", "address=2"));
  sim->d->qpos[0] = M_PI / 2;
  sim_run(sim, 0.001);
  return sim;
}

static uint16_t spi_word(Sim* sim, uint8_t select, uint16_t word) {
  Probe* probe = probe_of(sim, "a");
  probe->io.spi.tx[0] = (uint8_t)(word >> 8);
  probe->io.spi.tx[1] = (uint8_t)word;
  hal_spi_start(&probe->io.spi.port, select, 2);
  sim_run(sim, 0.002);
  return (uint16_t)(probe->io.spi.rx[0] << 8 | probe->io.spi.rx[1]);
}

TEST(over_spi_the_chip_answers_in_the_next_word) {
  Sim* sim = chip_rig("spi");
  Probe* probe = probe_of(sim, "a");
  assert_int_equal(spi_word(sim, 2, 0xFFFF), 0);
  assert_near(microseconds_to(probe, HAL_EVENT_SPI_DONE), 16, 0);
  assert_int_equal(spi_word(sim, 3, 0xFFFF), 0xFFFF);  // no such chip
  assert_int_equal(spi_word(sim, 2, 0x7FFF), 0x9000);  // a quarter turn; the parity sent is wrong
  assert_int_equal(spi_word(sim, 2, 0x4001), 0xC000);  // the error flag
  assert_int_equal(spi_word(sim, 2, 0xFFFF), 0x8004);  // which error

  // Byte by byte, the chip must stay selected.
  for (int stays = 1; stays >= 0; stays--) {
    probe->io.spi.tx[0] = 0xFF;
    hal_spi_start(&probe->io.spi.port, 2, 1);
    sim_run(sim, 0.002);
    if (stays) hal_spi_continue(&probe->io.spi.port, 1);
    sim_run(sim, 0.002);
    spi_word(sim, 2, 0xFFFF);
    assert_int_equal(spi_word(sim, 2, 0xFFFF), stays ? 0x9000 : 0x5000);
  }
  sim_free(sim);
}

static const uint8_t* i2c_registers(Sim* sim, uint8_t first, uint16_t count) {
  Probe* probe = probe_of(sim, "a");
  probe->io.i2c.tx[0] = first;
  hal_i2c_start(&probe->io.i2c.port, 2, 1, count);
  sim_run(sim, 0.002);
  return probe->io.i2c.rx;
}

// The shaft turns 5 counts a millisecond, and each read samples 1.075 ms into its 2 ms.
TEST(over_i2c_two_reads_can_tear_the_angle_and_one_cannot) {
  for (int apart = 0; apart < 2; apart++) {
    Sim* sim = chip_rig("i2c");
    sim->d->qpos[0] = 4085 * 2 * M_PI / 16384;
    sim->d->qvel[0] = 5000 * 2 * M_PI / 16384;
    const uint8_t* bytes = i2c_registers(sim, 0xFE, apart ? 1 : 2);
    const int high = bytes[0];
    const int low = apart ? i2c_registers(sim, 0xFF, 1)[0] : bytes[1];
    assert_int_equal(high << 6 | low, apart ? 4100 - 64 : 4090);
    sim_free(sim);
  }
}

// A probe has an input and then an output.
TEST(lines_carry_levels_and_raise_events) {
  Sim* sim =
      sim_rig_with((Rig){0},
                   "%s%s%s" ANCHOR("a") ALSO("b") ANCHOR("line") SENSOR("stop", "joint", "joint")
                       TUPLE("a", WITH("stop") WITH("line")) TUPLE("b", WITH("line")),
                   instance_xml("board", "a", "firmware=probe"), instance_xml("gpio", "line", ""),
                   instance_xml("gpio", "stop", "pull=up max=0.00325"));
  Probe* a = probe_of(sim, "a");
  Probe* b = probe_of(sim, "b");
  sim->d->qvel[0] = 1;
  sim_run(sim, 0.001);
  assert_int_equal(a->io.input.level, 1);
  a->io.output.level = 7;
  sim_run(sim, 0.004);
  assert_near(microseconds_to(b, HAL_EVENT_INPUT), 0.5, 0.5);
  assert_near(microseconds_to(a, HAL_EVENT_INPUT), 1500, 0);
  assert_int_equal(a->io.input.level, 0);
  assert_int_equal(b->io.input.level, 1);
  assert_int_equal(b->logged, 2);

  sim_inject(sim, "brownout", "a", (JcbsimFault){0});
  sim_run(sim, 0.001);
  assert_int_equal(b->io.input.level, 0);
  sim_inject(sim, "stuck", "line", (JcbsimFault){.value = 1});
  sim_run(sim, 0.001);
  assert_int_equal(b->io.input.level, 1);
  sim_free(sim);
}

TEST(storage_outlasts_a_reset_and_ram_does_not) {
  Sim* sim = sim_rig_with((Rig){0}, "%s" ANCHOR("a"),
                          instance_xml("board", "a", "firmware=probe storage=01,aB02"));
  Probe* probe = probe_of(sim, "a");
  sim_run(sim, 0.01);
  assert_memory_equal(probe->io.storage, "\x01\xAB\x02\xFF\xFF", 5);
  probe->io.storage[4] = 9;
  sim_inject(sim, "reset", "a", (JcbsimFault){0});
  sim_run(sim, 0.002);
  assert_memory_equal(probe->io.storage, "\x01\xAB\x02\xFF\x09", 5);
  assert_int_equal(probe->io.core.mode, 102);
  assert_int_equal(probe->io.core.reset_cause, HAL_RESET_PIN);
  mj_resetData(sim->m, sim->d);
  assert_int_equal(probe->io.storage[4], 0xFF);
  sim_free(sim);
}

RUN_TESTS(CASE(a_can_frame_takes_its_stuffed_bits),
          CASE(the_lowest_identifier_wins_and_filters_hold),
          CASE(a_can_frame_that_fails_is_sent_again),
          CASE(over_spi_the_chip_answers_in_the_next_word),
          CASE(over_i2c_two_reads_can_tear_the_angle_and_one_cannot),
          CASE(lines_carry_levels_and_raise_events),
          CASE(storage_outlasts_a_reset_and_ram_does_not))
