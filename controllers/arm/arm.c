// The arm controller: start-up, the 500 Hz cycle, faults and the console.
#include <string.h>

#include "controllers/arm/motion.h"
#include "controllers/arm/servos.h"
#include "controllers/common/operator.h"
#include "controllers/common/tuning.h"

enum { RATE_HZ = 500 };

static const double PERIOD = 1.0 / (int)RATE_HZ;
static const double FORCE_FILTER = 0.2;  // the share of each new sample

// Shown as the board's mode and fault, so the numbers stay.
typedef enum {
  MODE_STARTING = 0,
  MODE_HOLDING = 1,
  MODE_FOLLOWING = 2,
  MODE_OFF = 3,
  MODE_MOVING = 4
} Mode;
typedef enum { FAULT_NONE = 0, FAULT_JOINT = 1 } Fault;

typedef struct {
  HalCore core;
  HalTimer cycle;
  HalSetpoint ctrl[ARM_JOINTS];
  HalWrench wrist;
  ServoPort bus;
  Terminal console;
} Io;

typedef struct {
  Mode mode;
  Fault fault;
  double time;  // of this event
  double ctrl[ARM_JOINTS];
  Vec3 force;  // at the wrist, filtered
  Vec3 tare;   // that force when the guarded move began
  Body payload;
} State;

static Io io;
static State state;
static Link servos[ARM_JOINTS];
static Motion motion;

// The boards go idle, which cuts the current and closes the brakes.
static void shut_down(Fault fault) {
  state.mode = MODE_OFF;
  state.fault = fault;
  for (int i = 0; i < ARM_JOINTS; i++) servos[i].state = LINK_FAILED;
}

//---------------------------------- Cycle ---------------------------------------------------------

static void check_health(void) {
  for (int i = 0; i < ARM_JOINTS && state.mode != MODE_OFF; i++) {
    if (servos[i].state != LINK_FAILED) continue;
    line_print(&io.console, "fault: %s %s; brakes on", ur5e_drives[i].name,
               link_fault_text(&servos[i]));
    shut_down(FAULT_JOINT);
  }
}

static void measure(double position[ARM_JOINTS]) {
  for (int i = 0; i < ARM_JOINTS; i++) position[i] = servos[i].axis[0].measured.position;
}

// The loops close where the joints are, once every board is ready.
static bool engage(void) {
  double position[ARM_JOINTS];
  for (int i = 0; i < ARM_JOINTS; i++) {
    if (servos[i].state != LINK_READY) return false;
  }
  for (int i = 0; i < ARM_JOINTS; i++) servos[i].enabled = true;
  measure(position);
  motion_place(&motion, position, state.time);
  line_print(&io.console, "parameters verified on %d boards", ARM_JOINTS);
  return true;
}

static void read_wrist(void) {
  const int32_t* millinewtons = io.wrist.force_mn;
  const Vec3 force = vec_scale((Vec3){millinewtons[0], millinewtons[1], millinewtons[2]}, 1e-3);
  state.force = vec_add(state.force, vec_scale(vec_sub(force, state.force), FORCE_FILTER));
}

// The move ends where the joints really are. The plan is ahead of that by the flex of the gears,
// which the servos would go on to press into the surface.
static void guard_move(void) {
  const double guard = motion.count && motion.begun ? motion.queue[0].guard : 0;
  if (guard == 0) state.tare = state.force;
  const Vec3 change = vec_sub(state.force, state.tare);
  if (vec_dot(change, change) > guard * guard) {
    double position[ARM_JOINTS];
    measure(position);
    motion_end_at(&motion, position, state.time);
    line_print(&io.console, "contact");
  }
}

static void move(void) {
  motion_update(&motion, state.ctrl, state.time, PERIOD);
  guard_move();
  servos_command(servos, motion.now, &state.payload);
  if (motion.following) {
    state.mode = MODE_FOLLOWING;
  } else {
    state.mode = motion.count ? MODE_MOVING : MODE_HOLDING;
  }
}

static void read_operator(void) {
  if (operator_read(state.ctrl, io.ctrl, ARM_JOINTS)) motion_follow(&motion);
}

static void cycle(void) {
  check_health();
  read_wrist();
  read_operator();
  if (state.mode == MODE_STARTING ? engage() : state.mode != MODE_OFF) move();
  servos_send(servos, &io.bus);
}

//---------------------------------- Console -------------------------------------------------------

static void queue(Line* line, Move* next) {
  next->queued_at = state.time;
  if (line_ok(line) && !motion_queue(&motion, next)) {
    line_refuse(line, "%d moves are waiting already; send this one later", MOTION_QUEUE);
  }
}

static void on_move(Line* line) {
  Move next = {0};
  const bool aimed = line_numbers(line, "to", next.goal, ARM_JOINTS, "rad");
  next.duration = line_number(line, "time", "s", 0, 0.02, 3600);
  next.guard = line_number(line, "until", "N", 0, 1, 45);
  if (line_ok(line) && !aimed) line_refuse(line, "give the six joint angles as to=A,B,C,D,E,F");
  for (int i = 0; i < ARM_JOINTS; i++) {
    const ArmDrive* drive = &ur5e_drives[i];
    if (fabs(next.goal[i]) <= drive->range) continue;
    line_refuse(line, "%s turns only ±%.4g rad; add deg to an angle in degrees", drive->name,
                drive->range);
  }

  // Before the loops close the start is unknown; then a move that is too fast is slowed instead.
  double from[ARM_JOINTS];
  motion_destination(from, &motion);
  const double shortest = motion_shortest(from, next.goal, 1);
  if (state.mode != MODE_STARTING && next.duration > 0 && next.duration < shortest) {
    line_refuse(line, "that is too fast for the joints; give time=%.2f or more", shortest + 0.005);
  }
  queue(line, &next);
}

static void on_wait(Line* line) {
  Move pause = {.stays = true, .duration = line_number(line, "time", "s", 1, 0.02, 3600)};
  queue(line, &pause);
}

static void on_stop(Line* line) {
  if (line_ok(line)) motion_stop(&motion, state.time);
}

static void on_follow(Line* line) {
  if (line_ok(line)) motion_follow(&motion);
}

static void on_payload(Line* line) {
  double centre[3] = {0};
  const double mass = line_number(line, "mass", "kg", 0, 0, 5);
  line_numbers(line, "centre", centre, 3, "m");
  if (line_ok(line))
    state.payload = (Body){.mass = mass, .centre = {centre[0], centre[1], centre[2]}};
}

static void on_set(Line* line) {
  Joint joints[ARM_JOINTS];
  for (int i = 0; i < ARM_JOINTS; i++) joints[i] = (Joint){ur5e_drives[i].name, &servos[i], 0};
  tuning_set(line, joints, ARM_JOINTS);
}

static void on_off(Line* line) {
  if (line_ok(line)) shut_down(state.fault);
}

static void on_restart(Line* line) {
  if (!line_ok(line)) return;
  for (int i = 0; i < ARM_JOINTS; i++) link_restart(&servos[i]);
  memset(&motion, 0, sizeof motion);
  state.mode = MODE_STARTING;
  state.fault = FAULT_NONE;
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  static const Verb verbs[] = {{"move", on_move},     {"wait", on_wait},       {"stop", on_stop},
                               {"follow", on_follow}, {"payload", on_payload}, {"set", on_set},
                               {"off", on_off},       {"restart", on_restart}, {NULL, NULL}};
  (void)channel;
  state.time = (double)time_ns * 1e-9;
  if (kind == HAL_EVENT_BOOT) {
    servos_init(servos);
    read_operator();
  }
  if (kind == HAL_EVENT_TIMER) cycle();
  if (kind == HAL_EVENT_FIELDBUS_DONE) servos_receive(servos, &io.bus);
  if (kind == HAL_EVENT_CONSOLE) line_dispatch(&io.console, verbs);
  io.core.mode = state.mode;
  io.core.fault = state.fault;
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, cycle, RATE_HZ, 0),
    HAL_PINS(Io, ctrl, HAL_SETPOINT, ARM_JOINTS),
    HAL_PERIPHERAL(Io, wrist, HAL_WRENCH, 1, HAL_OPTIONAL, 0),
    HAL_PORTS(Io, bus, HAL_FIELDBUS_MASTER, 1, SERVO_FRAME),
    HAL_PORTS(Io, console, HAL_CONSOLE, 1, LINE_SIZE),
};

HAL_IMAGE(io, peripherals, on_event);
