// The console's commands that choose a control law or change its gains. They act at once.
#include "controllers/arm/console.h"

#include "controllers/arm/controller.h"

// A torque law acts through the bus's delay and the gears' springs, and is unstable beyond these,
// in rad/s. An admittance only needs its joints to follow it.
#define FASTEST_IMPEDANCE (40 * arm.scale.bandwidth)
static const double FASTEST_ADMITTANCE = 150;

static const double DAMPING_RATIO = 0.7;

// An impedance that is lighter than this many times its payload bounces on a hard surface.
static const double MASS_A_PAYLOAD = 3.5;

// Guiding and hybrid control end whatever was planned around them.
static void choose(Law law) {
  if (law == LAW_GUIDE || control.law == LAW_HYBRID) program_clear(&program);
  state.orders.switches = true;
  state.orders.law = law;
  if (law == LAW_GUIDE) state.orders.follow = false;
}

void on_position(Line* line) {
  const int kind =
      line_choice(line, "law", "pid pd computed_torque lqr mpc adaptive servo", TRACKER_COUNT);
  TrackerConfig config = {.kind = (TrackerKind)kind,
                          .bandwidth = line_number(line, "bandwidth", "rad/s", 0, 1, 200)};
  double strongest = 0;
  for (int i = 0; i < arm.count; i++) {
    config.torque_limit.at[i] = arm.drives[i].torque_limit;
    strongest = fmax(strongest, arm.drives[i].torque_limit);
  }
  const bool limited =
      line_vector(line, "limit", config.torque_limit.at, arm.count, "Nm", 0, strongest);
  if (kind == TRACKER_COUNT && (limited || config.bandwidth > 0)) {
    line_refuse(line, "name another law; the servos' own gains and limits change with set");
  }
  if (!line_ok(line)) return;
  if (kind < TRACKER_COUNT) gains.tracker = config;
  choose(kind < TRACKER_COUNT ? LAW_TRACKER : LAW_POSITION);
}

static double critical_damping(const Spring* spring, int axis) {
  return 2 * sqrt(spring->stiffness.at[axis] * spring->mass.at[axis]);
}

// Sets `damped` for each half, linear and angular, whose damping is given. True if the mass is.
static bool read_mass_and_damping(Spring* spring, bool damped[2], Line* line) {
  damped[0] = line_axes(line, "damping", spring->damping.at, "Ns/m", 0, 1e5);
  const bool weighed = line_axes(line, "mass", spring->mass.at, "kg", arm.scale.mass,
                                 1000 * fmax(arm.scale.mass, 1));
  damped[1] = line_axes(line, "turn_damping", spring->damping.at + 3, "Nms/rad", 0, 1e4);
  line_axes(line, "inertia", spring->mass.at + 3, "kgm2", 0.02 * arm.scale.inertia,
            100 * fmax(arm.scale.inertia, 1));
  return weighed;
}

// An axis whose damping is not given keeps its damping ratio. True if the line sets the linear mass
// or damping.
static bool on_spring(Line* line, Spring* current, Law law, double fastest) {
  Spring spring = *current;
  bool damped[2];
  line_axes(line, "stiffness", spring.stiffness.at, "N/m", 0, 1e6);
  line_axes(line, "turn_stiffness", spring.stiffness.at + 3, "Nm/rad", 0, 1e5);
  const bool weighed = read_mass_and_damping(&spring, damped, line);
  for (int i = 0; i < 6; i++) {
    const double before = critical_damping(current, i);
    const double ratio = before > 0 ? current->damping.at[i] / before : DAMPING_RATIO;
    const double critical = critical_damping(&spring, i);
    if (!damped[i / 3] && critical > 0 && critical != before)
      spring.damping.at[i] = ratio * critical;

    const double least =
        fmax(spring.stiffness.at[i] / (fastest * fastest), spring.damping.at[i] / (2 * fastest));
    if (spring.mass.at[i] < least) {
      line_refuse(line,
                  "that would be unstable; give %s=%.3g or more, or less stiffness or damping",
                  i < 3 ? "mass" : "inertia", 1.01 * least);
    }
  }
  if (!line_ok(line)) return false;
  *current = spring;
  choose(law);
  return weighed || damped[0];
}

void on_impedance(Line* line) {
  gains.mass_chosen |= on_spring(line, &gains.impedance, LAW_IMPEDANCE, FASTEST_IMPEDANCE);
}

void laws_take_payload(void) {
  if (control.law == LAW_TRACKER) control.entering = true;
  Spring* spring = &gains.impedance;
  for (int i = 0; i < 3 && !gains.mass_chosen; i++) {
    const double mass =
        fmax(fmax(default_gains().impedance.mass.at[i], MASS_A_PAYLOAD * senses.tool.payload.mass),
             spring->stiffness.at[i] / (FASTEST_IMPEDANCE * FASTEST_IMPEDANCE));
    spring->damping.at[i] *= sqrt(mass / spring->mass.at[i]);
    spring->mass.at[i] = mass;
  }
}

void on_admittance(Line* line) {
  on_spring(line, &gains.admittance, LAW_ADMITTANCE, FASTEST_ADMITTANCE);
}

void on_guide(Line* line) {
  Gains changed = gains;
  bool damped[2];
  read_mass_and_damping(&changed.guide, damped, line);
  changed.guide_force = line_number(line, "force", "N", gains.guide_force, 0, arm.force_range);
  changed.guide_torque = line_number(line, "torque", "Nm", gains.guide_torque, 0, arm.torque_range);
  if (!line_ok(line)) return;
  gains = changed;
  choose(LAW_GUIDE);
}
