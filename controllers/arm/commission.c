#include "controllers/arm/commission.h"

#include <stdio.h>

#include "controllers/arm/controller.h"
#include "controllers/arm/scale.h"
#include "controllers/arm/servos.h"
#include "controllers/common/nameplate.h"

// A speed loop can be this fast on its rotor, in rad/s. The position loop around it has the links
// to move, and so follows Scale.bandwidth.
static const double SPEED_BANDWIDTH = 400;

// What a servo's words hold.
static const double MOST_SPEED_GAIN = 15000, MOST_SPEED = 1500, MOST_ROTOR = 1500;

// For a drive without a rated speed, or with one so high that it means none, in rad/s and m/s.
static const double USUAL_SPEEDS[2] = {PI, 0.5};

// Of the UR5e's joint encoders, in rad.
static const double USUAL_STEP = 2 * PI / (1 << 19);

static const HalAxis* plugged;
static bool spoilt;  // a line has been refused

static int count_axes(void) {
  int count = 0;
  while (count < ARM_MOST_JOINTS && plugged[count].nameplate.address) count++;
  return count;
}

static void finish(void) {
  gains = default_gains();
  protection.limits = default_thresholds();
  state.commissioned = true;
}

void commission_begin(const HalAxis* axes) {
  plugged = axes;
  spoilt = false;
  if (count_axes()) return;
  arm = ur5e;
  servos_init_ur5e(servos);
  finish();
}

static Vec3 read_vector(Line* line, const char* key, const char* unit, Vec3 fallback) {
  double v[3] = {fallback.x, fallback.y, fallback.z};
  line_vector(line, key, v, 3, unit, -1000, 1000);
  return (Vec3){v[0], v[1], v[2]};
}

static Pose read_pose(Line* line) {
  const Vec3 origin = read_vector(line, "origin", "m", (Vec3){0});
  return (Pose){origin, rotation_of(read_vector(line, "turn", "rad", (Vec3){0}))};
}

static void take_nameplate(Line* line, int joint) {
  const HalNameplate* plate = &plugged[joint].nameplate;
  const char* problem = link_commission(&servos[joint], plate);
  if (!problem && !(plate->stiffness > 0 && plate->rotor_inertia > 0)) {
    problem = "needs a stiffness and a rotor_inertia, as its gear is the arm's torque sensor";
  }
  if (!problem && plate->rotor_inertia > MOST_ROTOR) {
    problem = "has a rotor of over 1500 kg·m² or kg at the joint; give it a lighter one";
  }
  if (problem) line_refuse(line, "%s %s", plate->name, problem);

  const bool rated = plate->rated_speed > 0 && plate->rated_speed <= MOST_SPEED;
  ArmDrive* drive = &arm.drives[joint];
  *drive =
      (ArmDrive){.min = fmax(plate->position_min, -LINK_NO_LIMIT),
                 .max = fmin(plate->position_max, LINK_NO_LIMIT),
                 .speed_limit = rated ? plate->rated_speed : USUAL_SPEEDS[arm.links[joint].slides],
                 .torque_limit = servos[joint].axis[0].config.torque_limit * 0x1p-16,
                 .rotor_inertia = plate->rotor_inertia,
                 .torque_constant = plate->torque_constant,
                 .stiffness = plate->stiffness,
                 .coulomb_friction = plate->coulomb_friction,
                 .viscous_friction = plate->viscous_friction};
  arm.backlash.at[joint] = plate->backlash;
  snprintf(drive->name, sizeof drive->name, "%s", plate->name);
}

static void add_joint(Line* line, bool slides) {
  const Pose pose = read_pose(line);
  const double damping = line_number(line, "damping", "", 0, 0, 1e9);
  if (arm.count == count_axes()) {
    line_refuse(line, "the board's tuple lists only %d axes; list one for each joint", arm.count);
  }
  if (!line_ok(line)) return;
  arm.links[arm.count] = (ArmLink){
      .origin = pose.position, .turn = pose.rotation, .slides = slides, .damping = damping};
  take_nameplate(line, arm.count++);
}

static void on_hinge(Line* line) {
  add_joint(line, false);
}

static void on_slide(Line* line) {
  add_joint(line, true);
}

static void on_body(Line* line) {
  double i[6] = {0};
  const double mass = line_number(line, "mass", "kg", 0, 0, 1e5);
  const Vec3 centre = read_vector(line, "centre", "m", (Vec3){0});
  const double gravcomp = line_number(line, "gravcomp", "", 0, -10, 10);
  line_numbers(line, "inertia", i, 6, "kgm2");
  if (fmin(fmin(i[0], i[1]), i[2]) < 0)
    line_refuse(line, "inertia takes XX,YY,ZZ first, none negative");
  if (!arm.count) line_refuse(line, "a body follows its hinge or slide; put that first");
  if (!line_ok(line)) return;
  ArmLink* link = &arm.links[arm.count - 1];
  link->body = (Body){mass, centre, {{i[0], i[3], i[4]}, {i[3], i[1], i[5]}, {i[4], i[5], i[2]}}};
  link->gravcomp = gravcomp;
}

static void on_flange(Line* line) {
  arm.has_flange = true;
  arm.flange = read_pose(line);
  arm.gravity = read_vector(line, "gravity", "m/s2", ur5e.gravity);
  arm.force_range = line_number(line, "force", "N", ur5e.force_range, 0.1, 1e5);
  arm.torque_range = line_number(line, "torque", "Nm", ur5e.torque_range, 1e-3, 2000);
  if (arm.count < count_axes()) {
    line_refuse(line, "%s has no hinge or slide line; give one for each axis in the board's tuple",
                plugged[arm.count].nameplate.name);
  }
  if (spoilt) line_refuse(line, "an earlier line of the description was refused; mend that");
  if (!line_ok(line)) return;

  arm_derive();
  const ServoLoop* usual = &ur5e.drives[0].loop;
  for (int i = 0; i < arm.count; i++) {
    const HalEncoderPlate* encoders = plugged[i].nameplate.encoder;
    const double fine = fmax(USUAL_STEP * arm.unit.at[i], 2 * PI / fabs(encoders[0].counts));
    arm.coarseness.at[i] = fmax(2 * PI / fabs(encoders[1].counts) - fine, 0);
    arm.drives[i].loop = (ServoLoop){
        usual->position_gain * arm.scale.bandwidth,
        fmin(SPEED_BANDWIDTH * arm.drives[i].rotor_inertia, MOST_SPEED_GAIN),
        usual->speed_integral * arm.scale.bandwidth, usual->twist_filter / arm.scale.bandwidth};
  }
  servos_tune(servos);
  finish();
}

void commission_dispatch(Terminal* console) {
  static const Verb verbs[] = {{"hinge", on_hinge},
                               {"slide", on_slide},
                               {"body", on_body},
                               {"flange", on_flange},
                               {NULL, NULL}};
  line_dispatch(console, verbs);
  spoilt |= console->port.command == HAL_REFUSE;
}
