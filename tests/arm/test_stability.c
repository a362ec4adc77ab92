// The gain at which the force loop goes unstable, against a linear model of all six joints. The
// model takes its mass matrix and Jacobian from MuJoCo, and nothing from the plugin or a firmware.
#include <complex.h>
#include <lapacke.h>
#include <stdio.h>

#include "tests/support/command.h"

typedef double complex Complex;

static const double TICK = 0.0005, CYCLE = 0.002;
static const double SURFACE = 1e6, SURFACE_DAMPING = 100, TOOL_MASS = 0.5;

// From models/ur5e/arm.xml and controllers/arm/servos.c. MuJoCo carries 0.002 of a wrist's rotor.
static const struct {
  double rotor, stiffness, damping, viscous, speed_gain;
} joints[6] = {{1.7, 37000, 20, 4.75, 680},  {1.7, 37000, 20, 10.73, 680},
               {1.7, 37000, 20, 3.82, 680},  {0.148, 6000, 1.5, 2.95, 78},
               {0.148, 6000, 1.5, 1.14, 78}, {0.148, 6000, 1.5, 1.88, 78}};
static const double POSITION_GAIN = 40, SPEED_INTEGRAL = 20, TWIST_CORNER = 10;
static const double CURRENT_CORNER = 2 * mjPI * 1000;

// From controllers/arm/hybrid.c, whose gain is 2.5% higher on this surface.
static const double FORCE_INTEGRAL = 1, FORCE_FILTER = 0.008, SOFTNESS = 1.025;

typedef struct {
  double inertia[36];
  double contact_mass;  // MuJoCo's soft contact resists acceleration too
  double normal[6];     // the tip's rise for each joint's turn
  double lift[6];       // the joints' turns for a pure rise of the tip
} Arm;

static Arm nominal_arm(void) {
  Arm arm = {.lift = {0, 0, 1, 0, 0, 0}};
  double jacobian[36];
  int pivots[6];
  Sim* sim = sim_file("scenes/ur5e/slick.xml");
  mj_resetDataKeyframe(sim->m, sim->d, 0);
  mj_forward(sim->m, sim->d);
  mj_fullM(sim->m, sim->d, arm.inertia);
  mj_jacBody(sim->m, sim->d, jacobian, jacobian + 18, mj_name2id(sim->m, mjOBJ_BODY, "tool_tip"));
  arm.contact_mass = 1 / sim->m->body_invweight0[2L * mj_name2id(sim->m, mjOBJ_BODY, "tool")];
  memcpy(arm.normal, jacobian + 12, sizeof arm.normal);
  assert_int_equal(LAPACKE_dgesv(LAPACK_ROW_MAJOR, 6, 1, jacobian, 6, pivots, arm.lift, 1), 0);
  sim_free(sim);
  return arm;
}

// The loop's response for a gain of 1, from a commanded speed into the surface back to itself.
static Complex open_loop(const Arm* arm, double frequency) {
  const Complex s = 2 * mjPI * frequency * I;
  const Complex last = cexp(-s * TICK);
  const Complex speed_estimate = (1 - last) / TICK * 0.5 / (1 - 0.5 * last);
  const Complex slow = TWIST_CORNER / (s + TWIST_CORNER);
  const Complex contact = SURFACE + SURFACE_DAMPING * s + arm->contact_mass * s * s;

  // The wrist's reading is a step old, a set-point waits a tick, and its speed is held for a cycle.
  const Complex command = cexp(-2 * s * TICK) * (1 - cexp(-s * CYCLE)) / (s * CYCLE);

  // Each rotor's angle is (drive + coupling·joint) / own, which leaves six equations in the joints.
  Complex matrix[36];
  Complex turn[6];
  int pivots[6];
  for (int i = 0; i < 6; i++) {
    const Complex gear = joints[i].stiffness + joints[i].damping * s;
    const Complex amplifier = cexp(-s * TICK / 2) * CURRENT_CORNER / (s + CURRENT_CORNER);
    const Complex servo = joints[i].speed_gain * (1 + SPEED_INTEGRAL / s) * amplifier;
    const Complex own = (joints[i].rotor * s + joints[i].viscous) * s + gear +
                        servo * (speed_estimate + POSITION_GAIN * (1 - slow));
    const Complex coupling = gear - servo * POSITION_GAIN * slow;
    for (int j = 0; j < 6; j++) {
      matrix[6 * i + j] =
          arm->inertia[6 * i + j] * s * s + contact * arm->normal[i] * arm->normal[j];
    }
    matrix[6 * i + i] += gear * (1 - coupling / own);
    turn[i] = gear / own * servo * (1 + POSITION_GAIN / s) * command * arm->lift[i];
  }
  assert_int_equal(LAPACKE_zgesv(LAPACK_ROW_MAJOR, 6, 1, matrix, 6, pivots, turn, 1), 0);

  Complex depth = 0;
  for (int i = 0; i < 6; i++) depth += arm->normal[i] * turn[i];
  const Complex filter = CYCLE / (CYCLE + FORCE_FILTER * (1 - cexp(-s * CYCLE)));
  return SOFTNESS * filter * (1 + FORCE_INTEGRAL / s) * (contact + TOOL_MASS * s * s) * depth;
}

// One over the response's furthest crossing of the negative real axis.
static double critical_gain(double* frequency) {
  const Arm arm = nominal_arm();
  double furthest = 0;
  Complex before = open_loop(&arm, 5);
  for (int i = 501; i < 25000; i++) {
    const Complex now = open_loop(&arm, i * 0.01);
    if (cimag(now) * cimag(before) <= 0 && -creal(now) > furthest) {
      furthest = -creal(now);
      *frequency = i * 0.01;
    }
    before = now;
  }
  return 1 / furthest;
}

static const Output* press_with(double gain, double frequency) {
  shell(
      "sed 's/gain=0.0005/gain=%g/; s|slick.xml|scenes/ur5e/slick.xml|; /^record:/,$d' "
      "scenes/ur5e/stability.yaml > press.yaml",
      gain);
  shell(
      "echo '  - {name: mode, signal: pad/normal_force, metric: dominant_frequency, from: 2 s, "
      "equals: %g, within: 15%%}' >> press.yaml",
      frequency);
  return jcbsim("run press.yaml");
}

// Just short of the limit, the sensor's noise rings the mode that is about to go unstable.
TEST(contact_goes_unstable_within_a_tenth_of_the_predicted_gain) {
  double frequency = 0;
  const double gain = critical_gain(&frequency);
  printf("predicted: unstable from %.3f mm/s a newton, at %.1f Hz\n", 1e3 * gain, frequency);
  assert_contains(press_with(0.9 * gain, frequency)->out, "2 of 2 checks");

  const Output* unstable = press_with(1.1 * gain, frequency);
  assert_int_equal(unstable->status, 1);
  assert_contains(unstable->out, "FAIL  contact is stable");
}

RUN_TESTS(CASE(contact_goes_unstable_within_a_tenth_of_the_predicted_gain))
