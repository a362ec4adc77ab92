// Friction by load, direction and speed, an offset, cogging and a transmission error, each against
// its equation, on rigid and flexible gears and on hinges and slides.
#include "tests/support/sim.h"

// Jm = 0.2 and 10 N·m or N an amp, on a link of 0.5.
#define MOTOR "gear_ratio=100 rotor_inertia=2e-5 torque_constant=0.1 "

static const double JM = 0.2, JL = 0.5, H = 0.0005;

enum { RIGID = 1, SLIDE = 2, RIGS = 4 };

static char* model_xml(int rig, const char* more) {
  AUTO_FREE char* drive =
      format_text(MOTOR "%s%s", rig & RIGID ? "" : "stiffness=10000 damping=20 ", more);
  return format_text(
      "<mujoco><option timestep='%g' gravity='0 0 0'/>%s<worldbody><body>"
      "<inertial pos='0 0 0' mass='.5' diaginertia='.5 .5 .5'/><joint name='j' type='%s'/></body>"
      "</worldbody><actuator><plugin name='a' joint='j' instance='drive' actdim='2' armature='%g'/>"
      "</actuator></mujoco>",
      H, instance_xml("drive", "drive", drive), rig & SLIDE ? "slide" : "hinge",
      rig & RIGID ? JM : 0);
}

static Sim* moving(int rig, const char* more, double speed) {
  AUTO_FREE char* xml = model_xml(rig, more);
  Sim* sim = sim_xml("%s", xml);
  sim->d->qvel[0] = speed;
  return sim;
}

static double mean_speed(const Sim* sim) {
  return (JL * sim->d->qvel[0] + JM * sim->d->act[1]) / (JL + JM);
}

// What the motor's torque and the load leave over, beyond what speeds the joint up.
static double torque_lost(Sim* sim, double torque, double load) {
  sim->d->ctrl[0] = torque / 10;
  sim->d->qfrc_applied[0] = load;
  sim_run(sim, 0.4);
  const double before = mean_speed(sim);
  sim_run(sim, 0.1);
  return torque + load - (JL + JM) * (mean_speed(sim) - before) / 0.1;
}

// The gear carries τ = Jl·a − load, and Jm·a = torque − τ − s·(1 + 0.3·|τ|).
TEST(friction_grows_with_the_load_that_the_gear_carries) {
  static const double cases[][3] = {{20, -12, 1}, {5, -12, -1}, {0, 9, 1}, {-7, 0, -1}};
  double worst = 0;
  for (int i = 0; i < RIGS * COUNT_OF(cases); i++) {
    const double torque = cases[i / RIGS][0];
    const double load = cases[i / RIGS][1];
    const double direction = cases[i / RIGS][2];
    Sim* sim = moving(i % RIGS, "coulomb_friction=1 load_friction=0.3", 5 * direction);
    const double lost = torque_lost(sim, torque, load);
    const double carried = JL * (torque + load - lost) / (JL + JM) - load;
    worst = fmax(worst, relative(lost, direction * (1 + 0.3 * fabs(carried))));
    sim_free(sim);
  }
  report("friction by load", worst, 1e-6);
}

TEST(a_loaded_gear_holds_more_and_does_not_creep) {
  for (int rig = 0; rig < RIGS; rig++) {
    Sim* sim = moving(rig, "coulomb_friction=1 load_friction=0.5", 0);
    for (int load = 1; load <= 10; load++) torque_lost(sim, 0.7 * load, -load);
    sim_run(sim, 1);
    assert_near(sim->d->qvel[0], 0, 1e-9);
    torque_lost(sim, 3.9, -10);
    assert_true(sim->d->qvel[0] < -0.01);
    sim_free(sim);
  }
}

TEST(friction_differs_by_direction_and_an_offset_does_not) {
  double worst = 0;
  for (int i = 0; i < 2 * RIGS; i++) {
    const double s = i < RIGS ? 1 : -1;
    Sim* sim = moving(i % RIGS,
                      "coulomb_friction=2 friction_asymmetry=0.25 viscous_friction=8 "
                      "viscous_asymmetry=-0.5 torque_offset=0.7",
                      0);
    sim->d->ctrl[0] = s * 0.9;
    sim_run(sim, 3);
    const double speed = (s * 9 - 0.7 - s * 2 * (1 + s * 0.25)) / (8 * (1 - s * 0.5));
    worst = fmax(worst, relative(sim->d->qvel[0], speed));
    sim_free(sim);
  }
  report("friction by direction, with an offset", worst, 1e-6);
}

// A load that pulls towards a speed holds the joint where the curve falls.
TEST(sliding_friction_follows_the_stribeck_curve) {
  double worst = 0;
  for (int i = 0; i < 4 * RIGS; i++) {
    const double speed = (const double[]){0.02, -0.1, 0.15, 0.5}[i / RIGS];
    Sim* sim =
        moving(i % RIGS, "coulomb_friction=2 breakaway_friction=3 stribeck_speed=0.1", speed);
    const double friction = copysign(2 + exp(-pow(speed / 0.1, 2)), speed);
    for (int step = 0; step < 2000; step++) {
      sim->d->ctrl[0] = (friction + 50 * (speed - (step ? sim->d->act[1] : speed))) / 10;
      mj_step(sim->m, sim->d);
    }
    worst = fmax(worst, relative(10 * sim->d->ctrl[0], friction));
    sim_free(sim);
  }
  report("Stribeck curve", worst, 1e-6);
}

// The cogs' wells are at 600·θ + 1 = 0, and the energy in them is −(0.5/600)·cos of that.
TEST(cogging_trades_speed_for_its_potential_and_draws_the_rotor_into_a_well) {
  static const char COGS[] = "cogging_torque=0.5 cogging_cycles=6 cogging_phase=1";
  double worst = 0;
  for (int rig = 0; rig < RIGS; rig++) {
    AUTO_FREE char* damped = format_text("%s viscous_friction=20", COGS);
    Sim* sim = moving(rig, damped, 0);
    sim_run(sim, 2);
    worst = fmax(worst, relative(sim->d->qpos[0], -1.0 / 600));
    sim->d->ctrl[0] = 0.025;
    sim_run(sim, 2);
    worst = fmax(worst, relative(600 * sim->d->qpos[0] + 1, asin(0.5)));
    sim_free(sim);
  }
  report("cogging, at rest", worst, 1e-6);

  Sim* sim = moving(RIGID, COGS, 0.1);
  double least = INFINITY;
  for (int i = 0; i < 2000; i++) {
    mj_step(sim->m, sim->d);
    least = fmin(least, sim->d->qvel[0]);
  }
  report("cogging, the speed on a crest",
         relative(least, sqrt(0.01 - 2 * 0.5 / 600 * (1 + cos(1)) / (JL + JM))), 0.01);
  sim_free(sim);

  // One cog in each step must not look like a steady torque.
  sim = moving(RIGID, COGS, 2 * M_PI / 600 / H);
  assert_near(torque_lost(sim, 0, 0), 0, 1e-3);
  sim_free(sim);
}

// Coasting keeps (Jm + Jl·L²)·ω², where L is the joint's speed over the rotor's.
TEST(a_transmission_error_moves_the_joint_and_keeps_the_energy_of_a_rigid_gear) {
  static const char ERROR[] = "transmission_error=2e-4 transmission_error_phase=1";
  double position = 0;
  double energy = 0;
  for (int rig = RIGID; rig < RIGS; rig += SLIDE) {
    Sim* sim = moving(rig, ERROR, rig & SLIDE ? -3 : 0.3);
    double first = 0;
    for (int i = 0; i < 10000; i++) {
      sim_run(sim, H);
      const double rotor = sim_get(sim, "a/rotor_position");
      position = fmax(position, fabs(sim->d->qpos[0] - rotor - 2e-4 * sin(200 * rotor + 1)));
      const double now = (JL + JM) * pow(sim->d->qvel[0], 2) +
                         JM * (pow(sim->d->act[1], 2) - pow(sim->d->qvel[0], 2));
      if (i == 0) first = now;
      energy = fmax(energy, relative(now, first));
    }
    sim_free(sim);
  }
  report("transmission error of a rigid gear, of its amplitude", position / 2e-4, 1e-6);
  report("energy drift in 5 s, rigid with a transmission error", energy, 0.002);

  // At rest, the motor's torque is the load times L.
  for (int rig = 0; rig < RIGS; rig++) {
    AUTO_FREE char* damped = format_text("%s viscous_friction=50", ERROR);
    Sim* sim = moving(rig, damped, 0);
    sim->d->ctrl[0] = 1;
    sim->d->qfrc_applied[0] = -10 / 1.02;
    sim_run(sim, 12);
    assert_near(1 + 0.04 * cos(200 * sim_get(sim, "a/rotor_position") + 1), 1.02, 1e-4);
    sim_free(sim);
  }
}

TEST(what_would_run_wrongly_is_refused) {
  static const char* const cases[][2] = {
      {"cogging_torque=1", "cogging_torque needs cogging_cycles"},
      {"cogging_torque=1000 cogging_cycles=84", "cogging acts too fast"},
      {"transmission_error=0.01", "give 0.0012 or less"},
      {"load_friction=0.9 friction_asymmetry=0.25", "load_friction below 0.8"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    AUTO_FREE char* xml = model_xml(RIGID, cases[i][0]);
    Error error;
    assert_null(try_xml(xml, &error));
    assert_contains(error.text, cases[i][1]);
  }
}

RUN_TESTS(CASE(friction_grows_with_the_load_that_the_gear_carries),
          CASE(a_loaded_gear_holds_more_and_does_not_creep),
          CASE(friction_differs_by_direction_and_an_offset_does_not),
          CASE(sliding_friction_follows_the_stribeck_curve),
          CASE(cogging_trades_speed_for_its_potential_and_draws_the_rotor_into_a_well),
          CASE(a_transmission_error_moves_the_joint_and_keeps_the_energy_of_a_rigid_gear),
          CASE(what_would_run_wrongly_is_refused))
