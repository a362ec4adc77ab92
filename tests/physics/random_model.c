#include "tests/physics/random_model.h"

#include <stdio.h>

#include "tests/support/sim.h"

enum { OURS, TWIN, BOTH };

typedef struct {
  uint32_t* seed;
  RandomModel model;
  FILE* files[BOTH];
  int bodies;        // b0 and on, each with a site sN and a geom cN; the last is the tool
  int joints;        // the hinges and slides, j0 and on
  int passives_off;  // of the flags spring and damper
} Maker;

static double any(const Maker* maker, double low, double high) {
  return random_between(maker->seed, low, high);
}

static int below(const Maker* maker, int count) {
  return (int)((random_bits(maker->seed) >> 8) % (uint32_t)count);
}

static bool one_in(const Maker* maker, int count) {
  return below(maker, count) == 0;
}

__attribute__((format(printf, 3, 4))) static void put(const Maker* maker, int whom,
                                                      const char* format, ...) {
  for (int i = OURS; i < BOTH; i++) {
    va_list args;
    va_start(args, format);
    if (whom == i || whom == BOTH) vfprintf(maker->files[i], format, args);
    va_end(args);
  }
}

// An attribute of that many random numbers.
static void put_numbers(const Maker* maker, const char* name, int count, double low, double high) {
  put(maker, BOTH, " %s='", name);
  for (int i = 0; i < count; i++) put(maker, BOTH, "%.4f ", any(maker, low, high));
  put(maker, BOTH, "'");
}

static void put_options(Maker* maker) {
  static const char* const integrators[] = {"Euler", "implicit", "implicitfast"};
  static const char* const flags[] = {"spring", "damper",  "gravity",   "frictionloss", "limit",
                                      "island", "contact", "eulerdamp", "warmstart"};
  put(maker, BOTH, "<option timestep='0.0005' tolerance='1e-12' integrator='%s'",
      integrators[below(maker, 3)]);
  if (one_in(maker, 2)) put(maker, BOTH, " cone='elliptic'");
  if (one_in(maker, 3)) put(maker, BOTH, " jacobian='sparse'");
  if (one_in(maker, 5)) {
    put(maker, BOTH, " density='100' viscosity='0.3'");
    put_numbers(maker, "wind", 3, -2, 2);
    maker->model.has_outside_loads = true;
  }
  put(maker, BOTH, "><flag");
  for (int i = 0; i < COUNT_OF(flags); i++) {
    if (!one_in(maker, i < 2 ? 5 : 10)) continue;
    put(maker, BOTH, " %s='disable'", flags[i]);
    maker->passives_off += i < 2;
  }
  if (one_in(maker, 8)) put(maker, OURS, " sensor='disable'");
  if (one_in(maker, 4)) put(maker, OURS, " sleep='enable'");
  put(maker, BOTH, "/></option>");
}

static void put_joint(Maker* maker) {
  put(maker, BOTH, "<joint name='j%d' type='%s'", maker->joints++,
      one_in(maker, 3) ? "slide" : "hinge");
  put_numbers(maker, "axis", 3, -1, 1);
  if (one_in(maker, 2)) put_numbers(maker, "damping", 1, 0, 0.2);
  if (one_in(maker, 4)) put_numbers(maker, "stiffness", 1, 0, 50);
  if (one_in(maker, 4)) put_numbers(maker, "armature", 1, 0, 0.05);
  if (one_in(maker, 6)) put_numbers(maker, "frictionloss", 1, 0, 0.5);
  if (one_in(maker, 6)) put(maker, BOTH, " range='-0.15 0.15'");
  put(maker, BOTH, "/>");
}

// Leaves the body open.
static void put_body(Maker* maker, bool root, bool tool) {
  const int id = maker->bodies++;
  put(maker, BOTH, "<body name='%s%.0d'", tool ? "tool" : "b", tool ? 0 : id + 1);
  put_numbers(maker, "pos", 3, -0.3, 0.3);
  put_numbers(maker, "euler", 3, -1, 1);
  if (one_in(maker, 6)) put_numbers(maker, "gravcomp", 1, 0, 1);
  put(maker, BOTH, "><inertial");
  put_numbers(maker, "pos", 3, -0.1, 0.1);
  put_numbers(maker, "mass", 1, 0.5, 2);
  put_numbers(maker, "diaginertia", 3, 0.03, 0.05);
  put(maker, BOTH, "/><geom name='c%d' size='0.05'", id);
  if (one_in(maker, 6) && maker->passives_off < 2) put(maker, BOTH, " adhesion='3'");
  put(maker, BOTH, "/><site name='s%d'", id);
  put_numbers(maker, "pos", 3, 0.08, 0.2);
  put(maker, BOTH, "/>");
  const int kind = id == 0 ? 0 : below(maker, 8);
  if (tool) {
    put(maker, BOTH,
        "<joint class='flexure' name='flexure' axis='1 0 0'/><joint class='flexure' axis='0 1 0'/>"
        "<joint class='flexure' axis='0 0 1'/><site name='cut'/>"
        "<joint type='ball' stiffness='200' damping='0.2'/>");
  } else if (kind < 6) {
    put_joint(maker);
    if (kind > 3) put_joint(maker);
  } else if (kind == 6 || root) {
    put(maker, BOTH, "<joint type='%s'/>", root ? "free" : "ball");
  }
}

static void put_bodies(Maker* maker) {
  const int count = 3 + below(maker, 3);
  const bool mocap = one_in(maker, 6);
  put(maker, BOTH, "<worldbody><site name='anchor' pos='0.9 0.8 1'/>");
  if (one_in(maker, 3)) {
    put(maker, BOTH,
        "<geom type='plane' size='1 1 1' pos='0 0 -0.25' contype='1' solref='0.05 1'/>");
  }
  if (mocap) put(maker, BOTH, "<body mocap='true' euler='0.1 0.2 0.3'>");
  int depth = 0;
  for (int i = 0; i < count; i++) {
    const bool tool = i == count - 1;
    for (int up = tool ? 0 : below(maker, depth + 1); up > 0; up--, depth--) {
      put(maker, BOTH, "</body>");
    }
    put_body(maker, depth++ == 0 && !mocap, tool);
  }
  for (depth += mocap; depth > 0; depth--) put(maker, BOTH, "</body>");
  put(maker, BOTH, "</worldbody>");
}

// In rising order. MuJoCo cannot wrap a tendon that has an armature.
enum { FROM_ANCHOR, BETWEEN_BODIES, VIA_POINT, PULLEY, ROUND_A_BALL, PATHS };

// One of the first `kinds` of path, among the first `bodies`. The caller frees it.
static char* spatial_path(const Maker* maker, int bodies, int kinds) {
  const int from = below(maker, bodies);
  const int to = (from + 1 + below(maker, bodies - 1)) % bodies;
  const int kind = below(maker, kinds);
  if (kind == FROM_ANCHOR) return format_text("<site site='anchor'/><site site='s%d'/>", to);
  if (kind == BETWEEN_BODIES) return format_text("<site site='s%d'/><site site='s%d'/>", from, to);
  if (kind == VIA_POINT) {
    return format_text("<site site='anchor'/><site site='s%d'/><site site='s%d'/>", from, to);
  }
  if (kind == ROUND_A_BALL) {
    return format_text("<site site='anchor'/><geom geom='c%d'/><site site='s%d'/>", from, to);
  }
  return format_text(
      "<site site='anchor'/><site site='s%d'/><pulley divisor='2'/><site site='anchor'/>"
      "<site site='s%d'/>",
      from, to);
}

static char* fixed_path(const Maker* maker) {
  char* path = format_text("%s", "");
  const int first = below(maker, maker->joints);
  for (int i = 0; i < maker->joints && i < 3; i++) {
    const double size = any(maker, 0.3, 1);
    char* longer = format_text("%s<joint joint='j%d' coef='%.3f'/>", path,
                               (first + i) % maker->joints, one_in(maker, 2) ? size : -size);
    free(path);
    path = longer;
  }
  return path;
}

// What MuJoCo adds to a mechanism besides drives.
static void put_loads(Maker* maker) {
  const int tool = maker->bodies - 1;
  if (maker->joints > 1 && one_in(maker, 4)) {
    put(maker, BOTH,
        "<equality><joint joint1='j0' joint2='j1' polycoef='0 -1 0.3 0 0'/></equality>");
  }
  if (one_in(maker, 5)) {
    const bool weld = one_in(maker, 2);
    put(maker, BOTH,
        "<equality><%s body1='tool' body2='%s' anchor='0.1 0 0' solref='0.1 1'/></equality>",
        weld ? "weld torquescale='0.6'" : "connect", one_in(maker, 2) ? "world" : "b1");
    maker->model.has_outside_loads |= weld;
  }
  if (one_in(maker, 4)) {
    char* path = spatial_path(maker, maker->bodies, PATHS);
    put(maker, BOTH,
        "<tendon><spatial name='strap' stiffness='60 20 10' damping='0.5 0.1' frictionloss='0.3' "
        "%s>%s</spatial></tendon>",
        one_in(maker, 2) ? "range='0 2'" : "", path);
    free(path);
    maker->model.has_outside_loads = true;
  }
  if (one_in(maker, 4)) {
    put(maker, BOTH,
        "<actuator><motor name='jet' site='s%d' gear='1 2 3 0.1 0.2 0.3'/>"
        "<adhesion name='cup' body='tool' gain='5' ctrlrange='0 1'/></actuator>",
        tool);
    maker->model.has_outside_loads = true;
  }
}

static void put_rotor(const Maker* maker, int id, const RandomDrive* drive) {
  put(maker, TWIN,
      "<worldbody><site name='end%d' pos='10 0 0'/><body><site name='r%d'/>"
      "<inertial pos='0 0 0' mass='1e-4' diaginertia='1e-14 1e-14 1e-14'/>"
      "<joint name='r%d' type='slide' axis='1 0 0' armature='%.17g'/></body></worldbody>"
      "<actuator><motor name='d%d' joint='r%d'/></actuator>",
      id, id, id, drive->inertia - 1e-4, id, id);
  if (drive->stiffness > 0) {
    put(maker, TWIN,
        "<actuator><general name='g%d' tendon='g%d' biastype='affine' biasprm='0 %.17g' "
        "forcerange='-1e9 %g'/></actuator>",
        id, id, -drive->stiffness, drive->cable ? 0 : 1e9);
  } else {
    put(maker, TWIN,
        "<equality><tendon name='g%d' tendon1='g%d' solref='-1e5 -2000' "
        "solimp='0.9999 0.9999 1'/></equality>",
        id, id);
  }
}

// Writes what the drive moves, and returns the actuator's attribute for it. The caller frees that.
static char* put_transmission(Maker* maker, int id, RandomDrive* drive) {
  const int kind = below(maker, 3);
  if (kind == 0) {
    const int joint = below(maker, maker->joints);
    put(maker, TWIN,
        "<tendon><fixed name='g%d'><joint joint='j%d' coef='1'/><joint joint='r%d' coef='-1'/>"
        "</fixed></tendon>",
        id, joint, id);
    return format_text("%s='j%d'", one_in(maker, 4) ? "jointinparent" : "joint", joint);
  }
  const bool flexible = drive->stiffness > 0;
  drive->cable = flexible && one_in(maker, 2);
  const char* tag = kind == 1 ? "fixed" : "spatial";
  char* path = kind == 1 ? fixed_path(maker)
                         : spatial_path(maker, maker->bodies - !flexible, PATHS - !flexible);
  maker->model.has_outside_loads |= kind == 2 && flexible;
  put(maker, OURS, "<tendon><%s name='t%d'>%s</%s></tendon>", tag, id, path, tag);
  put(maker, TWIN, "<tendon><%s name='g%d'>%s", tag, id, path);
  if (kind == 1) put(maker, TWIN, "<joint joint='r%d' coef='-1'/>", id);
  if (kind == 2)
    put(maker, TWIN, "<pulley divisor='1'/><site site='r%d'/><site site='end%d'/>", id, id);
  put(maker, TWIN, "</%s></tendon>", tag);
  free(path);
  return format_text("tendon='t%d'", id);
}

static void put_drive(Maker* maker, int id) {
  RandomDrive* drive = &maker->model.drives[id];
  drive->inertia = any(maker, 0.05, 1);
  drive->viscous = any(maker, 0, 0.3);
  if (one_in(maker, 2)) {
    drive->stiffness = any(maker, 200, 3000);
    drive->damping = any(maker, 0, 3);
  }
  char* target = put_transmission(maker, id, drive);
  char* name = format_text("d%d", id);
  char* config = format_text(
      "gear_ratio=10 torque_constant=0.1 rotor_inertia=%.17g viscous_friction=%.17g "
      "stiffness=%.17g damping=%.17g %s",
      drive->inertia / 100, drive->viscous, drive->stiffness, drive->damping,
      *target != 't' ? ""
      : drive->cable ? "tendon=cable"
                     : "tendon=rod");
  put(maker, OURS,
      "%s<actuator><plugin name='d%d' %s instance='d%d' actdim='2' armature='%.17g'/></actuator>"
      "<sensor><plugin name='e%d' instance='encoder' objtype='actuator' objname='d%d'/>"
      "<plugin name='l%d' instance='cell' objtype='actuator' objname='d%d'/></sensor>",
      instance_xml("drive", name, config), id, target, id,
      drive->stiffness > 0 ? 0 : drive->inertia, id, id, id, id);
  put_rotor(maker, id, drive);
  free(config);
  free(name);
  free(target);
}

static void put_sensors(const Maker* maker) {
  const int tool = maker->bodies - 1;
  put(maker, OURS, "%s", instance_xml("encoder", "encoder", "counts=62831.85307 type=absolute"));
  put(maker, OURS, "%s", instance_xml("load_cell", "cell", "min=-1e5 max=1e5 bits=31"));
  put(maker, OURS, "%s", instance_xml("imu", "imu", "accel_range=1e4 gyro_range=100"));
  put(maker, OURS, "%s",
      instance_xml("force_torque", "wrist", "force_range=1e5 torque_range=2000 bits=31"));
  put(maker, OURS,
      "<sensor><plugin name='imu' instance='imu' objtype='site' objname='s%d'/>"
      "<plugin name='wrist' instance='wrist' objtype='site' objname='cut'/></sensor>",
      tool);
  put(maker, BOTH,
      "<sensor><accelerometer name='accelerometer' site='s%d'/><gyro name='gyro' site='s%d'/>"
      "<force name='force' site='cut'/><torque name='torque' site='cut'/></sensor>",
      tool, tool);
}

RandomModel random_model(uint32_t* seed) {
  Maker maker = {.seed = seed};
  size_t sizes[BOTH];
  maker.files[OURS] = open_memstream(&maker.model.ours, &sizes[OURS]);
  maker.files[TWIN] = open_memstream(&maker.model.twin, &sizes[TWIN]);
  put(&maker, BOTH,
      "<mujoco><compiler angle='radian'/><size memory='1M'/><default><geom contype='0'/>"
      "<default class='flexure'><joint type='slide' stiffness='5000' damping='5'/></default>"
      "</default>");
  put_options(&maker);
  put_bodies(&maker);
  put_loads(&maker);
  put_sensors(&maker);
  maker.model.drive_count = 1 + below(&maker, MOST_DRIVES);
  for (int i = 0; i < maker.model.drive_count; i++) put_drive(&maker, i);
  put(&maker, BOTH, "<keyframe><key/></keyframe></mujoco>");
  fclose(maker.files[OURS]);
  fclose(maker.files[TWIN]);
  return maker.model;
}
