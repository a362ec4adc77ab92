// What each fault does to its device, and what a scenario may say of one.
#include "tests/support/boards.h"

#define MS INT64_C(1000000)

// Master "m" exchanges four bytes with slave "s", at address 1, every 2 ms.
typedef struct {
  int heard, garbled;    // by the slave
  int answered, spoilt;  // at the master
} Tally;

static int flipped_bits(const uint8_t* bytes, const char* sent) {
  int count = 0;
  for (int i = 0; i < 4; i++) count += __builtin_popcount(bytes[i] ^ (uint8_t)sent[i]);
  return count;
}

static Tally exchange(const char* bus, const char* name, JcbsimFault fault, int rounds) {
  Sim* sim =
      sim_rig_with((Rig){0},
                   "%s%s%s" ANCHOR("bus") ANCHOR("m") ANCHOR("s") TUPLE("m", WITH("bus"))
                       TUPLE("s", WITH("bus")),
                   instance_xml(bus, "bus", ""), instance_xml("board", "m", "firmware=probe"),
                   instance_xml("board", "s", "firmware=probe_slave address=1"));
  const bool i2c = !strcmp(bus, "i2c");
  const size_t header = i2c ? 0 : HAL_RECORD_DATA;
  Probe* probes[] = {probe_of(sim, "m"), probe_of(sim, "s")};
  __typeof__(probes[0]->io.i2c)* master = i2c ? &probes[0]->io.i2c : &probes[0]->io.fieldbus;
  __typeof__(probes[1]->io.i2c)* slave = i2c ? &probes[1]->io.i2c : &probes[1]->io.fieldbus;
  sim_run(sim, 0.001);
  sim_inject(sim, name, "bus", fault);
  Tally tally = {0};
  for (int i = 0; i < rounds; i++) {
    hal_fieldbus_record(master->tx, 1, 4);
    memcpy(master->tx + header, "ping", 5);
    memcpy(slave->tx, "pong", 5);
    hal_i2c_start(&master->port, 1, (uint16_t)(header + 4), i2c ? 4 : 0);
    master->port.status = HAL_BUSY;
    slave->port = (HalPort){.tx_length = 4};
    sim_run(sim, 0.002);
    tally.heard += slave->port.rx_length == 4;
    tally.garbled += slave->port.rx_length == 4 ? flipped_bits(slave->rx, "ping") : 0;
    tally.answered += master->port.status == HAL_OK;
    tally.spoilt += master->port.status == HAL_OK ? flipped_bits(master->rx + header, "pong") : 0;
  }
  sim_free(sim);
  return tally;
}

TEST(faults_on_frames) {
  static const struct {
    const char *bus, *name;
    JcbsimFault fault;
    Tally tally;
  } cases[] = {
      {"i2c", "corrupt", {0}, {10, 10, 10, 10}},
      {"i2c", "corrupt", {.count = 3}, {10, 2, 10, 1}},
      {"i2c", "corrupt", {.has_address = true, .address = 2}, {10, 0, 10, 0}},
      {"i2c", "drop", {.count = 1}, {9, 0, 10, 13}},  // "pong" has 13 zeros
      {"i2c", "nack", {.duration_ns = 8 * MS}, {6, 0, 6, 0}},
      {"i2c", "stuck", {0}, {0, 0, 0, 0}},
      {"i2c", "stuck", {.duration_ns = 8 * MS}, {7, 0, 6, 0}},
      {"fieldbus", "corrupt", {.has_address = true, .address = 1}, {10, 10, 10, 10}},
      {"fieldbus", "drop", {.count = 4}, {6, 0, 6, 0}},
      {"fieldbus", "nack", {.count = 4}, {10, 0, 6, 0}},
      {"fieldbus", "stuck", {.duration_ns = 8 * MS}, {7, 0, 6, 0}},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Tally tally = exchange(cases[i].bus, cases[i].name, cases[i].fault, 10);
    if (!memcmp(&tally, &cases[i].tally, sizeof tally)) continue;
    fail_msg("case %d: %d %d %d %d", i, tally.heard, tally.garbled, tally.answered, tally.spoilt);
  }
  assert_near(exchange("i2c", "nack", (JcbsimFault){.spared = 0.75}, 1000).answered, 750, 45);
}

// The joint turns at 1 rad/s for 0.3 s. The fault lasts from 0.1 s to 0.2 s.
TEST(faults_on_sensors) {
  static const struct {
    const char *type, *config, *name;
    double value, during, after;
  } cases[] = {
      {"encoder", "counts=6283.185", "freeze", 0, 100, 200},
      {"encoder", "counts=6283.185 type=absolute", "freeze", 0, 100, 300},
      {"encoder", "counts=6283.185", "slip", 0.25, 175, 275},
      {"potentiometer", "min=-1 max=1 bits=20", "freeze", 0, 0.1, 0.3},
      {"potentiometer", "min=-1 max=1 bits=20", "open", 0, -1, 0.3},
      {"potentiometer", "min=-1 max=1 bits=20", "open", 1, 1, 0.3},
      {"potentiometer", "min=-1 max=1 bits=20", "drift", 2, 0.399, 0.5},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const char* signal = *cases[i].type == 'e' ? "x/count" : "x/reading";
    Sim* sim = sim_rig_with((Rig){0}, "%s" SENSOR("x", "joint", "joint"),
                            instance_xml(cases[i].type, "x", cases[i].config));
    sim->d->qvel[0] = 1;
    sim_run(sim, 0.1);
    sim_inject(sim, cases[i].name, "x",
               (JcbsimFault){.value = cases[i].value, .duration_ns = 100 * MS});
    sim_run(sim, 0.1);
    assert_near(sim_get(sim, signal), cases[i].during, 1e-5);
    sim_run(sim, 0.1);
    assert_near(sim_get(sim, signal), cases[i].after, 1e-5);
    sim_free(sim);
  }
}

TEST(a_run_can_start_just_before_a_wrap) {
  for (int sign = -1; sign <= 1; sign += 2) {
    Sim* sim = sim_rig_with((Rig){0}, "%s" SENSOR("x", "joint", "joint"),
                            instance_xml("encoder", "x", "counts=6283.185 bits=16"));
    sim->d->qvel[0] = sign;
    sim_inject(sim, "wrap", "x", (JcbsimFault){.value = 100 * sign});
    sim_run(sim, 0.099);
    assert_near(sim_get(sim, "x/count"), sign > 0 ? 65535 : 0, 0);
    assert_int_equal(jcbsim_fault_hits(sim->m, sim->d, 0), 0);
    sim_run(sim, 0.001);
    assert_near(sim_get(sim, "x/count"), sign > 0 ? 0 : 65535, 0);
    assert_int_equal(jcbsim_fault_hits(sim->m, sim->d, 0), 1);
    sim_free(sim);
  }
  Sim* sim = sim_rig_with((Rig){0}, "%s" ANCHOR("b"), instance_xml("board", "b", "firmware=probe"));
  sim_inject(sim, "wrap", "b", (JcbsimFault){.value = 0.1});
  sim_run(sim, 0.099);
  assert_int_equal(hal_micros(&probe_of(sim, "b")->io.core), UINT32_MAX - 999);
  sim_run(sim, 0.002);
  assert_int_equal(hal_micros(&probe_of(sim, "b")->io.core), 1000);
  assert_near(sim_get(sim, "b/ticks"), 101, 0);
  sim_free(sim);
}

TEST(a_hung_board_keeps_driving_until_its_watchdog_bites_and_a_dead_one_lets_go) {
  for (int hangs = 0; hangs < 2; hangs++) {
    Sim* sim = sim_rig_with((Rig){0}, "%s" ANCHOR("b") TUPLE("b", WITH_DRIVE),
                            instance_xml("board", "b", "firmware=probe"));
    Probe* probe = probe_of(sim, "b");
    sim_run(sim, 0.001);
    hal_bridge_drive(&probe->io.bridge, 1, 1);
    hal_watchdog_kick(&probe->io.watchdog, 19000);
    sim_run(sim, 0.009);
    sim_inject(sim, hangs ? "hang" : "brownout", "b", (JcbsimFault){.duration_ns = 11 * MS});
    sim_run(sim, 0.01);
    assert_near(sim_get(sim, "joint/current"), hangs, 0);
    assert_near(sim_get(sim, "b/ticks"), 10, 0);
    sim_run(sim, 0.01);
    assert_near(sim_get(sim, "joint/current"), 0, 0);
    assert_near(sim_get(sim, "b/ticks"), 19, 0);
    assert_int_equal(probe->io.core.reset_cause, hangs ? HAL_RESET_WATCHDOG : HAL_RESET_BROWNOUT);
    sim_free(sim);
  }
}

TEST(a_jam_stops_either_kind_of_gear_and_a_brownout_sags_the_supply) {
  for (int rigid = 0; rigid < 2; rigid++) {
    Sim* sim = sim_rig_with(
        (Rig){.drive = rigid ? "resistance=1 rotor_inertia=0.2"
                             : "resistance=1 rotor_inertia=0.2 stiffness=1e4 damping=50",
              .armature = rigid ? 0.2 : 0},
        "%s" ANCHOR("x") TUPLE("x", WITH_DRIVE), instance_xml("supply", "x", "voltage=12"));
    sim->d->ctrl[0] = 10;
    sim_run(sim, 0.1);
    sim_inject(sim, "jam", "joint", (JcbsimFault){.duration_ns = 1000 * MS});
    sim_run(sim, 0.5);
    assert_near(sim->d->qvel[0], 0, 1e-6);
    assert_near(sim_get(sim, "joint/current"), 10, 1e-5);
    sim_inject(sim, "brownout", "x", (JcbsimFault){.value = 4, .duration_ns = 200 * MS});
    sim_run(sim, 0.1);
    assert_near(sim_get(sim, "joint/current"), 4, 1e-5);
    sim_run(sim, 6);
    assert_near(sim->d->qvel[0], 10, 0.01);
    sim_free(sim);
  }
}

TEST(a_fault_that_is_unknown_or_never_fires_is_an_error) {
  static const char* const cases[][2] = {
      {"at: 0, fault: jamm, device: knee", "unknown fault 'jamm'; did you mean 'jam'?"},
      {"at: 0, fault: jam", "give both fault and device"},
      {"at: 0, fault: jam, device: kne", "did you mean 'knee'?"},
      {"at: 0, fault: jam, device: pot", "is a jcbsim.potentiometer, which has no fault 'jam'"},
      {"at: 0, fault: jam, device: knee, value: 1", "takes no value"},
      {"at: 0, fault: jam, device: knee, rate: 1", "are for corrupt, drop and nack"},
      {"at: 0, fault: drift, device: load", "needs a value, in N·m/s"},
      {"at: 0, fault: drift, device: load, value: 1 rad/s", "N·m/s"},
      {"at: 0, fault: slip, device: encoder, value: 2", "give 0 to 1"},
      {"at: 0, fault: drop, device: bus, count: -1", "give a whole one"},
      {"at: 0, fault: reset, device: bench, for: 1", "has no duration"},
      {"at: 1 ms, fault: wrap, device: bench, value: 1", "give it at: 0"},
      {"at: 2, fault: jam, device: knee", "never fired: its time did not come"},
      {"at: 0, fault: drop, device: bus, address: 0x11", "never fired: it met no frame"},
      {"at: 0, fault: wrap, device: bench, value: 1 s", "never fired"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_file("f.yaml", "model: models/bench/knee.xml\nduration: 0.05\nevents: [{%s}]",
               cases[i][0]);
    const Output* output = jcbsim("run f.yaml");
    assert_contains(output->err, "f.yaml:3:");
    assert_contains(output->err, cases[i][1]);
    assert_int_equal(output->status, 2);
  }
}

// Each of these scenarios passes by the board's monitor, and not by luck.
TEST(without_its_monitor_a_jcb_fails_the_scenarios_that_need_it) {
  static const char* const cases[][2] = {{"frozen_encoder", "it does not run away"},
                                         {"frozen_joint_encoder", "it stops short"},
                                         {"slipping_encoder", "roll stays near"},
                                         {"open_potentiometer", "it stays put"},
                                         {"jam", "the current ends"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Output* output = shell(
        "sed -E 's/(sensor_limit|stall_time)=[0-9.]+/\\1=0/; s|[./]*models|models|' "
        "scenes/bench/faults/%s.yaml > off.yaml; jcbsim test off.yaml",
        cases[i][0]);
    assert_int_equal(output->status, 1);
    assert_contains(output->out, cases[i][1]);
  }
}

TEST(every_fault_is_in_the_manual) {
  char* page = read_file(SOURCE_DIR "/docs/faults.md");
  for (int i = 0; jcbsim_fault_type(i); i++) {
    char row[32];
    snprintf(row, sizeof row, "\n| `%s` (", jcbsim_fault_type(i)->name);
    assert_contains(page, row);
  }
  free(page);
}

RUN_TESTS(CASE(faults_on_frames), CASE(faults_on_sensors), CASE(a_run_can_start_just_before_a_wrap),
          CASE(a_hung_board_keeps_driving_until_its_watchdog_bites_and_a_dead_one_lets_go),
          CASE(a_jam_stops_either_kind_of_gear_and_a_brownout_sags_the_supply),
          CASE(a_fault_that_is_unknown_or_never_fires_is_an_error),
          CASE(without_its_monitor_a_jcb_fails_the_scenarios_that_need_it),
          CASE(every_fault_is_in_the_manual))
