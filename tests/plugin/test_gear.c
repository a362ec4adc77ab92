// The mechanics of a drive, against closed forms and a twin whose rotor is a real joint.
#include <complex.h>

#include "tests/support/sim.h"

// Jm = 0.2 kg·m² and 10 N·m an amp.
#define MOTOR "gear_ratio=100 rotor_inertia=2e-5 torque_constant=0.1 "
#define SPRING MOTOR "stiffness=10000 "
#define DAMPED SPRING "damping=20 "

static const double JM = 0.2;
static const double JL = 0.5;
static const double K = 10000;

static Sim* either(const char* more, bool rigid) {
  char* drive = format_text("%s%s", rigid ? MOTOR : DAMPED, more);
  Sim* sim = sim_rig((Rig){.drive = drive, .armature = rigid ? JM : 0});
  free(drive);
  return sim;
}

// Once the spring has settled.
static double acceleration_under(Sim* sim, double amps, double load) {
  sim->d->ctrl[0] = amps;
  sim->d->qfrc_applied[0] = load;
  sim_run(sim, 0.5);
  const double before = sim->d->qvel[0];
  sim_run(sim, 0.1);
  return (sim->d->qvel[0] - before) / 0.1;
}

static void spin(Sim* sim, double speed) {
  sim->d->qvel[0] = sim->d->act[1] = speed;
}

TEST(acceleration_includes_the_reflected_inertia) {
  for (int rigid = 0; rigid < 2; rigid++) {
    Sim* sim = either("", rigid);
    report(rigid ? "acceleration, rigid" : "acceleration, flexible",
           relative(acceleration_under(sim, 0.3, 0), 100 * 0.03 / (JL + 100 * 100 * 2e-5)), 1e-3);
    sim_free(sim);
  }

  // Armature moves inertia across the spring, and the sum stays.
  Sim* sim = sim_rig((Rig){.drive = DAMPED, .armature = 0.05});
  assert_near(acceleration_under(sim, 0.3, 0), 3 / 0.7, 1e-6);
  sim_free(sim);
}

TEST(a_tendon_drive_works_through_its_lever) {
  Sim* sim = sim_xml(
      "<mujoco><option timestep='0.0005' gravity='0 0 0'/>%s<worldbody><body>"
      "<inertial pos='0 0 0' mass='1' diaginertia='1 1 1'/><joint name='j'/></body></worldbody>"
      "<tendon><fixed name='t'><joint joint='j' coef='2'/></fixed></tendon>"
      "<actuator><plugin name='a' tendon='t' instance='drive' actdim='2'/></actuator></mujoco>",
      instance_xml("drive", "drive", DAMPED));
  report("acceleration, on a tendon",
         relative(acceleration_under(sim, 0.3, 0), 2 * 3 / (1 + 4 * JM)), 1e-3);
  assert_near(sim_get(sim, "a/rotor_position") - sim_get(sim, "a/twist"), 2 * sim->d->qpos[0],
              1e-12);
  sim_free(sim);
}

// The frequency at which the rotor's speed answers the motor's torque most, or least.
static double extreme_of_response(const double* impulse_response, int count, double sign) {
  double best = -INFINITY;
  double found = 0;
  for (int centihertz = 1500; centihertz < 5000; centihertz++) {
    const double complex turn = cexp((-2 * I * M_PI * centihertz / 100 - 3) * 0.0005);
    double complex sum = 0;
    for (int i = count - 1; i >= 0; i--) sum = sum * turn + impulse_response[i];
    if (sign * cabs(sum) > best) best = sign * cabs(sum), found = centihertz / 100.0;
  }
  return found;
}

TEST(resonance_and_antiresonance_are_where_theory_puts_them) {
  static double response[8000];
  Sim* sim = sim_rig((Rig){.drive = SPRING});
  for (int i = 0; i < COUNT_OF(response); i++) {
    sim->d->ctrl[0] = i == 0;
    mj_step(sim->m, sim->d);
    response[i] = sim->d->act[1];
  }
  const double resonance = sqrt(K * (JM + JL) / (JM * JL)) / (2 * M_PI);
  const double antiresonance = sqrt(K / JL) / (2 * M_PI);
  report("resonance", relative(extreme_of_response(response, COUNT_OF(response), 1), resonance),
         0.01);
  report("antiresonance",
         relative(extreme_of_response(response, COUNT_OF(response), -1), antiresonance), 0.01);

  JcbsimDrive drive;
  assert_true(jcbsim_drive(&drive, sim->m, sim->d, 0));
  assert_near(drive.resonance_hz, resonance, 1e-9);
  assert_near(drive.antiresonance_hz, antiresonance, 1e-9);
  sim_free(sim);
}

// The twin has a tendon for the gear, and takes fifty RK4 steps for each of ours.
TEST(a_pendulum_matches_its_twin_with_a_rotor_joint) {
  static const char LINK[] =
      "<body><inertial pos='0.3 0 0' mass='4' diaginertia='0.1 0.1 0.1'/>"
      "<joint name='j' axis='0 1 0'/></body>";
  Sim* ours = sim_xml(
      "<mujoco><option timestep='0.0005'/>%s<worldbody>%s</worldbody>"
      "<actuator><plugin name='a' joint='j' instance='drive' actdim='2'/></actuator></mujoco>",
      instance_xml("drive", "drive", MOTOR "stiffness=500 damping=1 viscous_friction=2"), LINK);
  Sim* twin = sim_xml(
      "<mujoco><option timestep='0.00001' integrator='RK4'/><worldbody>%s<body>"
      "<inertial pos='0 0 0' mass='1' diaginertia='0.2 0.2 0.2'/><joint name='rotor' damping='2'/>"
      "</body></worldbody><tendon><fixed stiffness='500' damping='1'><joint joint='rotor' "
      "coef='1'/>"
      "<joint joint='j' coef='-1'/></fixed></tendon>"
      "<actuator><motor joint='rotor' gear='10'/></actuator></mujoco>",
      LINK);
  double worst = 0;
  double swing = 0;
  for (int i = 0; i < 200; i++) {
    ours->d->ctrl[0] = twin->d->ctrl[0] = sin(i * 0.1);
    sim_run(ours, 0.01);
    sim_run(twin, 0.01);
    worst = fmax(worst, fabs(ours->d->qpos[0] - twin->d->qpos[0]));
    swing = fmax(swing, fabs(twin->d->qpos[0]));
  }
  report("twin with a rotor joint, of the swing", worst / swing, 0.005);
  sim_free(ours);
  sim_free(twin);
}

TEST(stiction_holds_until_breakaway_and_then_slides_with_less) {
  for (int rigid = 0; rigid < 2; rigid++) {
    Sim* sim = either("coulomb_friction=5 breakaway_friction=6", rigid);
    const double count = 2 * M_PI / 16384 / 100;
    sim->d->ctrl[0] = 0.3;
    sim_run(sim, 10);
    report(rigid ? "counts moved in 10 s at half breakaway, rigid"
                 : "counts moved in 10 s at half breakaway, flexible",
           fabs(sim_get(sim, "joint/rotor_position")) / count, rigid ? 5 : 0);
    const double settled = sim_get(sim, "joint/rotor_position");
    sim_run(sim, 10);
    report("counts of creep in the next 10 s",
           fabs(sim_get(sim, "joint/rotor_position") - settled) / count, 1e-6);

    for (int i = 300; i <= 595; i++) acceleration_under(sim, i / 1000.0, 0);
    sim_run(sim, 2);
    assert_near(sim->d->qvel[0], 0, 1e-9);
    report("sliding friction", relative(acceleration_under(sim, 0.605, 0), (6.05 - 5) / 0.7), 1e-3);

    // Friction stops it, and does not push it back.
    acceleration_under(sim, 0, 0);
    sim_run(sim, 2);
    assert_near(sim->d->qvel[0], 0, 1e-9);
    sim_free(sim);
  }
}

TEST(viscous_friction_sets_the_final_speed) {
  for (int rigid = 0; rigid < 2; rigid++) {
    Sim* sim = either("viscous_friction=4 coulomb_friction=1", rigid);
    sim->d->ctrl[0] = -0.9;
    sim_run(sim, 4);
    report("viscous friction", relative(sim->d->qvel[0], -(9 - 1) / 4.0), 1e-6);
    sim_free(sim);
  }
}

// At a steady speed the motor's torque is load/η when lifting, and load·η_back when lowering.
TEST(efficiency_works_in_both_directions) {
  for (int rigid = 0; rigid < 2; rigid++) {
    for (int lifting = 0; lifting < 2; lifting++) {
      Sim* sim = either("efficiency=0.6 back_efficiency=0.4", rigid);
      const double amps = (lifting ? 12 / 0.6 : 12 * 0.4) / 10;
      spin(sim, lifting ? 5 : -5);
      report(lifting ? "efficiency, lifting" : "efficiency, lowering",
             fabs(acceleration_under(sim, amps, -12)) * 0.7 / 12, 1e-6);
      assert_true(fabs(sim->d->qvel[0]) > 4);
      assert_true(acceleration_under(sim, amps * 1.02, -12) > 0.05);
      sim_free(sim);
    }
  }
}

TEST(a_gear_below_half_efficiency_locks) {
  Sim* worm = either("efficiency=0.35", false);
  Sim* spur = either("efficiency=0.6", false);
  acceleration_under(worm, 0, 100);
  report("rad that a locked gear gives", fabs(sim_get(worm, "joint/rotor_position")), 0);
  assert_true(acceleration_under(spur, 0, 100) > 10);
  assert_true(acceleration_under(worm, 10, 100) > 10);
  sim_free(worm);
  sim_free(spur);
}

static double energy(const Sim* sim, double spring_torque) {
  return (JM * pow(sim->d->act[1], 2) + JL * pow(sim->d->qvel[0], 2) + pow(spring_torque, 2) / K) /
         2;
}

// Energy is compared in free flight, where it has no part that depends on the integrator.
TEST(backlash_passes_no_torque_and_gains_no_energy) {
  Sim* sim = sim_rig((Rig){.drive = SPRING "damping=1 backlash=0.02"});
  sim->d->act[1] = 1;
  double last = energy(sim, 0);
  double gained = 0;
  double inside = 0;
  int hits = 0;
  for (int i = 0; i < 40000; i++) {
    sim_run(sim, 0.0005);
    const double twist = sim->d->act[0];
    const double torque = sim->d->actuator_force[0];
    assert_true(torque * twist >= 0);
    if (fabs(twist) > 0.01) continue;
    inside = fmax(inside, fabs(torque));
    hits += energy(sim, 0) != last;
    gained = fmax(gained, energy(sim, 0) / last - 1);
    last = energy(sim, 0);
  }
  assert_true(hits > 30);
  report("N·m inside the backlash", inside, 0);
  report("energy gained in any hit", gained, 0);
  sim_free(sim);
}

TEST(a_spring_without_damping_keeps_its_energy) {
  static const char* const drives[] = {SPRING, SPRING "backlash=0.02",
                                       SPRING "transmission_error=1e-4"};
  static const char* const names[] = {"energy drift in 20 s, spring",
                                      "energy drift in 20 s, backlash",
                                      "energy drift in 20 s, transmission error"};
  for (int i = 0; i < COUNT_OF(drives); i++) {
    Sim* sim = sim_rig((Rig){.drive = drives[i]});
    double first = 0;
    double last = 0;
    sim->d->act[1] = 1;
    for (int step = 0; step < 40000; step++) {
      sim_run(sim, 0.0005);
      if (step < 4000) first += energy(sim, sim->d->actuator_force[0]);
      if (step >= 36000) last += energy(sim, sim->d->actuator_force[0]);
    }
    report(names[i], relative(last, first), i == 1 ? 0.05 : 0.002);
    sim_free(sim);
  }
}

TEST(transmission_error_comes_twice_a_motor_turn) {
  Sim* sim = sim_rig((Rig){.drive = DAMPED "transmission_error=2e-4 viscous_friction=1000"});
  sim->d->ctrl[0] = 1;
  sim_run(sim, 1);
  double worst = 0;
  for (int i = 0; i < 700; i++) {
    sim_run(sim, 0.01);
    const double rotor = sim_get(sim, "joint/rotor_position");
    worst = fmax(worst, fabs(sim->d->qpos[0] - rotor - 2e-4 * sin(2 * 100 * rotor)));
  }
  assert_true(100 * sim_get(sim, "joint/rotor_position") > 2 * M_PI);
  report("transmission error, of its amplitude", worst / 2e-4, 0.005);
  sim_free(sim);
}

TEST(a_brake_holds_without_power_and_opens_in_its_time) {
  for (int rigid = 0; rigid < 2; rigid++) {
    Sim* off = either("brake_torque=30 supply_voltage=0", rigid);
    for (int load = 0; load < 30; load++) acceleration_under(off, 5, load);
    sim_run(off, 2);
    assert_near(off->d->qvel[0], 0, 1e-9);
    report("brake torque", relative(acceleration_under(off, 5, 37), 7 / 0.7), 1e-6);
    sim_free(off);
  }
  Sim* on = either("brake_torque=30 brake_time=0.1", false);
  on->d->ctrl[0] = 1.5;
  sim_run(on, 0.049);
  assert_near(on->d->act[1], 0, 0);
  sim_run(on, 0.003);
  assert_true(on->d->act[1] > 0);
  sim_free(on);
}

TEST(a_series_elastic_joint_deflects_by_torque_over_stiffness) {
  Sim* sim = sim_rig((Rig){.drive = MOTOR "stiffness=50 damping=5 viscous_friction=5",
                           .joint = "stiffness='100' damping='5'"});
  sim->d->ctrl[0] = 0.8;
  sim_run(sim, 8);
  report("series spring",
         relative(sim_get(sim, "joint/rotor_position") - sim->d->qpos[0], 8.0 / 50), 1e-6);
  assert_near(sim->d->qpos[0], 8.0 / 100, 1e-6);
  sim_free(sim);
}

RUN_TESTS(CASE(acceleration_includes_the_reflected_inertia),
          CASE(a_tendon_drive_works_through_its_lever),
          CASE(resonance_and_antiresonance_are_where_theory_puts_them),
          CASE(a_pendulum_matches_its_twin_with_a_rotor_joint),
          CASE(stiction_holds_until_breakaway_and_then_slides_with_less),
          CASE(viscous_friction_sets_the_final_speed), CASE(efficiency_works_in_both_directions),
          CASE(a_gear_below_half_efficiency_locks),
          CASE(backlash_passes_no_torque_and_gains_no_energy),
          CASE(a_spring_without_damping_keeps_its_energy),
          CASE(transmission_error_comes_twice_a_motor_turn),
          CASE(a_brake_holds_without_power_and_opens_in_its_time),
          CASE(a_series_elastic_joint_deflects_by_torque_over_stiffness))
