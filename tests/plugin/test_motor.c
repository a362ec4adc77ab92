// Winding, bridge, supply and heat, against closed forms, a datasheet, MuJoCo's dcmotor and a
// simulation of the bridge's four switches.
#include "tests/support/probe.h"

#define WINDING "gear_ratio=100 rotor_inertia=2e-6 torque_constant=0.011 resistance=2.2 "
#define STALLED WINDING "stiffness=300 coulomb_friction=1000 "

static const double R = 2.2;

// Pololu's 131:1 37D at 12 V: 76 rpm without load; 4.41 N·m and 5.5 A at stall.
TEST(the_37d_meets_its_datasheet) {
  static const char DRIVE[] =
      "gear_ratio=131.25 rotor_inertia=1.5e-6 torque_constant=0.011 resistance=2.2 "
      "inductance=0.0015 "
      "stiffness=300 damping=0.5 coulomb_friction=0.289 efficiency=0.6";
  Sim* unloaded = sim_rig((Rig){.drive = DRIVE, .inertia = 0.01});
  Sim* stalled =
      sim_rig((Rig){.drive = DRIVE, .inertia = 0.01, .joint = "stiffness='2' damping='1'"});
  unloaded->d->ctrl[0] = stalled->d->ctrl[0] = 12;
  sim_run(unloaded, 2);
  sim_run(stalled, 10);
  report("37D no-load speed", relative(unloaded->d->qvel[0] * 30 / M_PI, 76), 0.05);
  report("37D stall torque", relative(stalled->d->actuator_force[0], 4.41), 0.05);
  report("37D stall current", relative(sim_get(stalled, "joint/current"), 5.5), 0.05);
  sim_free(unloaded);
  sim_free(stalled);
}

TEST(current_rises_with_the_windings_time_constant) {
  Sim* sim = sim_rig((Rig){.drive = STALLED "inductance=0.0044"});
  const double tau = 0.0044 / R;
  double worst = 0;
  sim->d->ctrl[0] = 11;
  for (int i = 0; i < 20; i++) {
    sim_run(sim, 0.0005);
    const double mean =
        5 * (1 - tau / 0.0005 * (exp(-i * 0.0005 / tau) - exp(-(i + 1) * 0.0005 / tau)));
    worst = fmax(worst, fabs(sim_get(sim, "joint/current") - mean));
    assert_near(sim_get(sim, "joint/voltage"), 11, 1e-9);
  }
  report("inductance, of the final current", worst / 5, 1e-9);
  sim_free(sim);
}

// The reference takes fifty steps for each of ours.
TEST(speed_follows_mujocos_dcmotor) {
  for (int rigid = 0; rigid < 2; rigid++) {
    Sim* ours = sim_rig((Rig){.drive = rigid ? WINDING "inductance=0.01"
                                             : WINDING "inductance=0.01 stiffness=3e4 damping=5",
                              .inertia = 0.02,
                              .armature = rigid ? 0.02 : 0});
    Sim* reference = sim_xml(
        "<mujoco><option timestep='0.00001'/><worldbody><body><joint name='j' armature='0.02'/>"
        "<inertial pos='0 0 0' mass='1' diaginertia='0.02 0.02 0.02'/></body></worldbody><actuator>"
        "<dcmotor joint='j' gear='100' resistance='2.2' motorconst='0.011' inductance='0.01'/>"
        "</actuator></mujoco>");
    double worst = 0;
    for (int i = 0; i < 100; i++) {
      ours->d->ctrl[0] = reference->d->ctrl[0] = i < 50 ? 12 : -6;
      sim_run(ours, 0.01);
      sim_run(reference, 0.01);
      worst = fmax(worst, fabs(ours->d->qvel[0] - reference->d->qvel[0]));
    }
    report(
        rigid ? "dcmotor, rigid, of the no-load speed" : "dcmotor, flexible, of the no-load speed",
        worst / (12 / 1.1), 0.005);
    sim_free(ours);
    sim_free(reference);
  }
}

// One terminal of the motor, from which `out` amps leave the bridge. Its switches may both be open.
static double terminal_volts(bool high, bool low, double out) {
  if (high || low) return high ? 12 : 0;
  return out > 0 ? -0.7 : 12.7;
}

// The current after 0.1 µs, if it flows the given way.
static double switch_step(bool in_a, bool in_b, bool pwm, double emf, double current, double way) {
  const double volts =
      terminal_volts(in_a, !in_a && pwm, way) - terminal_volts(in_b, !in_b && pwm, -way);
  return current + 1e-7 * (volts - R * current - emf) / 0.0044;
}

// The mean current under 20 kHz PWM on the low sides, switch by switch, at a constant back-EMF.
static double switched_current(bool in_a, bool in_b, double duty, double emf) {
  double current = 0;
  double sum = 0;
  for (int i = 0; i < 400000; i++) {
    const bool pwm = i % 500 < duty * 500;
    const double forwards =
        current < 0 ? 0 : fmax(0, switch_step(in_a, in_b, pwm, emf, current, 1));
    const double backwards =
        current > 0 ? 0 : fmin(0, switch_step(in_a, in_b, pwm, emf, current, -1));
    current = forwards + backwards;
    if (i >= 350000) sum += current;
  }
  return sum / 50000;
}

// A rotor so heavy that it keeps its speed, with its bridge on a probe.
static Sim* bridge_rig(const char* more, double emf) {
  char* drive = format_text(
      "gear_ratio=100 rotor_inertia=1e3 torque_constant=0.01 resistance=2.2 "
      "inductance=0.0044 diode_drop=0.7 stiffness=1 %s",
      more);
  Sim* sim = sim_rig_with((Rig){.drive = drive}, "%s" ANCHOR("b") TUPLE("b", WITH_DRIVE),
                          instance_xml("board", "b", "firmware=probe"));
  free(drive);
  sim->d->qvel[0] = sim->d->act[1] = emf;
  return sim;
}

static double bridge_current(Sim* sim, bool in_a, bool in_b, double duty) {
  probe_of(sim, "b")->io.bridge =
      (HalBridge){(uint16_t)lround(duty * 1000), 1000, in_a, in_b, 1, 0};
  sim_run(sim, 0.05);
  return sim_get(sim, "joint/current");
}

TEST(the_bridge_drives_coasts_and_brakes_as_its_switches_do) {
  static const double duties[] = {0, 0.3, 0.7, 1};
  static const double emfs[] = {-14, -6, 0, 6, 14};
  double worst = 0;
  for (int i = 0; i < 4 * COUNT_OF(duties) * COUNT_OF(emfs); i++) {
    const double duty = duties[i / 4 % 4];
    const double emf = emfs[i / 16];
    Sim* sim = bridge_rig("supply_voltage=12", emf);
    worst = fmax(worst, fabs(bridge_current(sim, i & 1, i & 2, duty) -
                             switched_current(i & 1, i & 2, duty, emf)));
    sim_free(sim);
  }
  report("bridge in 80 states, of the stall current", worst / (12 / R), 0.01);

  // A motor that outruns its command coasts, and one forced backwards brakes even at zero duty.
  Sim* ahead = bridge_rig("supply_voltage=12", 6);
  Sim* behind = bridge_rig("supply_voltage=12", -6);
  assert_near(bridge_current(ahead, true, false, 0.3), 0, 0);
  assert_near(bridge_current(behind, true, false, 0), (6 - 0.7) / R, 1e-6);
  sim_free(ahead);
  sim_free(behind);
}

// Both switches of a side are never open, so Ohm's law holds for the mean voltage.
TEST(a_bridge_that_brakes_between_pulses_is_linear_in_its_duty) {
  for (int i = 0; i < 18; i++) {
    const bool forwards = i % 2;
    const double duty = 0.3 * (i / 2 % 3);
    const int emf = 6 * (i / 6 - 1);
    const double volts = (forwards ? 12 : -12) * duty;
    Sim* sim = bridge_rig("supply_voltage=12 decay=brake", emf);
    assert_near(bridge_current(sim, forwards, !forwards, duty), (volts - emf) / R, 1e-6);
    assert_near(sim_get(sim, "joint/power"), volts * (volts - emf) / R, 1e-5);
    probe_of(sim, "b")->io.bridge.enable = 0;
    sim_run(sim, 0.05);
    assert_near(sim_get(sim, "joint/current"), 0, 0);
    sim_free(sim);
  }
}

TEST(the_bridge_limits_its_current_and_opens_on_low_voltage) {
  Sim* limited = bridge_rig("supply_voltage=12 current_limit=3", 0);
  Sim* low = bridge_rig("supply_voltage=5.4 undervoltage=5.5", 2);
  Sim* enough = bridge_rig("supply_voltage=5.6 undervoltage=5.5", 2);
  report("current limit", relative(bridge_current(limited, false, true, 1), -3), 1e-12);
  assert_near(sim_get(limited, "joint/power"), 9 * R, 1e-5);
  report("amps below undervoltage",
         fabs(bridge_current(low, true, false, 1)) + fabs(bridge_current(low, true, true, 1)), 0);
  assert_near(bridge_current(enough, true, false, 1), 3.6 / R, 1e-6);
  sim_free(limited);
  sim_free(low);
  sim_free(enough);
}

TEST(a_current_loop_has_its_bandwidth_limit_and_voltage_ceiling) {
  Sim* sim = sim_rig((Rig){.drive = STALLED "stage=current current_bandwidth=100 current_limit=4"});
  sim->d->ctrl[0] = 9;
  sim_run(sim, 0.002);
  const double rate = 2 * M_PI * 100;
  report("current loop",
         relative(sim_get(sim, "joint/current"),
                  4 * (1 - (exp(-rate * 0.0015) - exp(-rate * 0.002)) / rate / 0.0005)),
         1e-9);
  sim_free(sim);

  sim = sim_rig(
      (Rig){.drive = WINDING "stage=current supply_voltage=12", .inertia = 0.02, .armature = 0.02});
  sim->d->ctrl[0] = 1;
  sim_run(sim, 3);
  report("voltage ceiling", relative(sim->d->qvel[0], 12 / 1.1), 1e-6);
  sim_free(sim);
}

// Two stalled windings in parallel, behind a resistance that is small or far larger than theirs.
TEST(drives_share_a_sagging_supply) {
  static const char* const supplies[] = {"voltage=12 resistance=0.2", "voltage=12 resistance=20"};
  for (int i = 0; i < 2; i++) {
    Sim* sim = sim_rig_with((Rig){.drive = STALLED},
                            "%s<actuator><plugin name='other' joint='joint' instance='drive' "
                            "actdim='2'/></actuator>" ANCHOR("s") TUPLE(
                                "s", WITH_DRIVE "<element objtype='actuator' objname='other'/>"),
                            instance_xml("supply", "s", supplies[i]));
    sim->d->ctrl[0] = sim->d->ctrl[1] = 100;
    sim_run(sim, 0.1);
    const double current = 12 / ((i ? 20 : 0.2) + R / 2);
    report("supply sag", relative(sim_get(sim, "s/voltage"), current * R / 2), 1e-9);
    assert_near(sim_get(sim, "s/current"), current, 1e-9);
    assert_near(sim_get(sim, "other/current"), current / 2, 1e-9);
    sim_free(sim);
  }
}

// At a constant current, with the copper's resistance rising, the heat equation is still linear.
TEST(the_winding_heats_and_its_resistance_rises) {
  Sim* sim = sim_rig(
      (Rig){.drive = STALLED "stage=current thermal_resistance=10 thermal_capacitance=0.5"});
  const double leak = 1 / 10.0 - 4 * R * 0.00393;
  double worst = 0;
  sim->d->ctrl[0] = 2;
  for (int second = 1; second <= 20; second++) {
    sim_run(sim, 1);
    const double rise = 4 * R / leak * (1 - exp(-second * leak / 0.5));
    worst = fmax(worst, relative(sim_get(sim, "joint/temperature") - 25, rise));
    assert_near(sim_get(sim, "joint/voltage"), 2 * R * (1 + 0.00393 * rise), 1e-3);
  }
  report("temperature rise", worst, 1e-3);
  sim_free(sim);
}

RUN_TESTS(CASE(the_37d_meets_its_datasheet), CASE(current_rises_with_the_windings_time_constant),
          CASE(speed_follows_mujocos_dcmotor),
          CASE(the_bridge_drives_coasts_and_brakes_as_its_switches_do),
          CASE(a_bridge_that_brakes_between_pulses_is_linear_in_its_duty),
          CASE(the_bridge_limits_its_current_and_opens_on_low_voltage),
          CASE(a_current_loop_has_its_bandwidth_limit_and_voltage_ceiling),
          CASE(drives_share_a_sagging_supply), CASE(the_winding_heats_and_its_resistance_rises))
