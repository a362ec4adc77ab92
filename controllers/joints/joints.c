// A supervisor for any robot whose joints have servo JCBs, on one fieldbus or several. It knows
// nothing but what the nameplates tell it. Each cycle it sends every joint an impedance command,
// made from its ctrl, and passes the replies on. See docs/supervisor.md.
#include <string.h>

#include "controllers/common/maths.h"
#include "controllers/common/nameplate.h"
#include "controllers/common/tuning.h"
#include "controllers/joints/law.h"

enum { MOST_JOINTS = 96, MOST_BUSES = 8, CYCLE_HZ = 500 };

// A bus with more joints than a frame holds gets several frames a cycle.
enum {
  RECORD = HAL_RECORD_DATA + JCB_FRAME_SIZE(JCB_SERVO),
  FRAME_RECORDS = 16,
  FRAME = FRAME_RECORDS * RECORD,
};

// HalCore.mode.
static enum { STARTING, RUNNING, FAULTED, OFF } mode;

typedef struct {
  HalCore core;
  HalWarmStart warm_start;
  HalTimer cycle;
  Terminal console;
  HAL_PORT(FRAME) bus[MOST_BUSES];
  HalAxis axis[MOST_JOINTS];
} Io;

typedef struct {
  Link link;
  const char* problem;  // with its nameplate, or NULL
  LawState law;
  Impedance typed;  // on the console
  bool by_console;
  bool reported;  // its fault has been printed
} Servo;

// One round sends every joint on a bus its record.
typedef struct {
  int first;  // the joint from which the frame on the wire starts
  bool used;
  bool busy;
} Round;

static Io io;
static struct {
  int count;
  bool started;  // all joints have been ready together
  bool off;
  uint32_t overruns;  // cycles that found a bus still busy
  Round rounds[MOST_BUSES];
} robot;
static Servo servos[MOST_JOINTS];

//---------------------------------- Buses ---------------------------------------------------------

// The first joint on the bus from `joint` on, or their count.
static int next_on(uint32_t bus, int joint) {
  while (joint < robot.count && io.axis[joint].nameplate.bus != bus) joint++;
  return joint;
}

static void send_frame(uint32_t bus, int first) {
  uint8_t* frame = io.bus[bus].tx;
  uint16_t length = 0;
  for (int i = next_on(bus, first); i < robot.count && length < FRAME; i = next_on(bus, i + 1)) {
    Link* link = &servos[i].link;
    link_request(link, frame + length + HAL_RECORD_DATA);
    length += hal_fieldbus_record(frame + length, link->address, JCB_FRAME_SIZE(JCB_SERVO));
  }
  robot.rounds[bus] = (Round){.first = first, .used = true, .busy = true};
  hal_fieldbus_start(&io.bus[bus].port, length);
}

static void take_reply(int joint, const uint8_t* bytes) {
  Link* link = &servos[joint].link;
  const LinkMotion* measured = &link->axis[0].measured;
  HalAxis* axis = &io.axis[joint];
  link_reply(link, bytes);
  axis->reply.position = measured->position;
  axis->reply.speed = measured->speed;
  axis->reply.torque = measured->torque;
  axis->reply.fault = link->fault;
}

// Parameters go up round after round, without waiting for the cycle. That is only for boards that
// answer, or one that boots late would be given up at once.
static bool is_uploading(uint32_t bus) {
  bool uploading = false;
  for (int i = next_on(bus, 0); i < robot.count; i = next_on(bus, i + 1)) {
    const Link* link = &servos[i].link;
    if (link->state >= LINK_LOCATING) continue;
    if (link->misses > 1) return false;
    uploading = true;
  }
  return uploading;
}

static void take_frame(uint32_t bus) {
  Round* round = &robot.rounds[bus];
  int joint = next_on(bus, round->first);
  for (int at = 0; joint < robot.count && at < FRAME; at += RECORD) {
    const uint8_t* record = io.bus[bus].rx + at;
    const bool answered = at + RECORD <= io.bus[bus].port.rx_length && record[HAL_RECORD_ANSWERED];
    take_reply(joint, answered ? record + HAL_RECORD_DATA : NULL);
    joint = next_on(bus, joint + 1);
  }
  round->busy = false;
  if (joint < robot.count) {
    send_frame(bus, joint);
  } else if (is_uploading(bus)) {
    send_frame(bus, 0);
  }
}

static void start_round(uint32_t bus) {
  if (!robot.rounds[bus].busy) {
    send_frame(bus, 0);
    return;
  }
  if (is_uploading(bus) && !robot.started) return;
  robot.overruns++;
  for (int i = next_on(bus, 0); i < robot.count; i = next_on(bus, i + 1)) take_reply(i, NULL);
}

//---------------------------------- The cycle -----------------------------------------------------

// `first` is true in the cycle in which the joints start together.
static void command(int joint, bool first) {
  Servo* servo = &servos[joint];
  LinkAxis* axis = &servo->link.axis[0];
  const bool starting = first || io.core.time_ns < io.warm_start.release_ns;
  if (starting || !servo->link.enabled) {
    servo->law = law_start(&io.axis[joint], &axis->measured,
                           starting && io.core.reset_cause == HAL_RESET_POWER);
  }
  const Impedance wanted =
      servo->by_console
          ? servo->typed
          : law_command(&servo->law, &io.axis[joint], &axis->measured, io.cycle.period_ns * 1e-9);
  axis->command = wanted.motion;
  axis->kp = wanted.kp;
  axis->kd = wanted.kd;
  servo->link.enabled = true;
}

// One line a cycle, which is what the console's buffer holds.
static void report_fault(int joint) {
  Servo* servo = &servos[joint];
  const HalNameplate* plate = &io.axis[joint].nameplate;
  if (!io.core.fault) io.core.fault = servo->link.fault;
  if (servo->reported || io.console.port.tx_length) return;
  servo->reported = true;
  line_print(&io.console, "fault: %s %s%s", plate->name,
             servo->problem ? servo->problem : link_fault_text(&servo->link),
             robot.rounds[plate->bus].busy ? "; its bus is stuck, or too slow for the cycle" : "");
}

// The joints start together, and only if all can. After that, one that fails stops no other.
static void cycle(void) {
  bool ready = true;
  for (int i = 0; i < robot.count; i++) {
    ready = ready && servos[i].link.state == LINK_READY;
    if (servos[i].link.state == LINK_FAILED) report_fault(i);
  }
  const bool first = ready && !robot.started;
  robot.started = robot.started || ready;
  for (int i = 0; robot.started && !robot.off && i < robot.count; i++) {
    if (servos[i].link.state == LINK_READY) command(i, first);
  }
  for (uint32_t bus = 0; bus < MOST_BUSES; bus++) {
    if (robot.rounds[bus].used) start_round(bus);
  }
  mode = io.core.fault ? FAULTED : robot.off ? OFF : robot.started ? RUNNING : STARTING;
  io.core.mode = mode;
}

static void boot(void) {
  static const Setting settings[] = {
      {"timeout", 0.05}, {"speed_filter", 0.0005}, {"torque_filter", 0}, {NULL, 0}};
  for (; robot.count < MOST_JOINTS && io.axis[robot.count].nameplate.address; robot.count++) {
    const HalNameplate* plate = &io.axis[robot.count].nameplate;
    Servo* servo = &servos[robot.count];
    servo->problem = link_commission(&servo->link, plate);
    link_apply(&servo->link, 0, settings);
    servo->link.servo_mode = JCB_MODE_IMPEDANCE;
    robot.rounds[plate->bus].used = true;
  }
  for (uint32_t bus = 0; bus < MOST_BUSES; bus++) {
    if (robot.rounds[bus].used) send_frame(bus, 0);
  }
}

//---------------------------------- Console -------------------------------------------------------

static bool is_meant(int joint, const char* pattern) {
  return !pattern || strstr(io.axis[joint].nameplate.name, pattern);
}

// The `joint` key, or NULL for all.
static const char* read_pattern(Line* line) {
  const char* pattern = line_text(line, "joint");
  bool found = !pattern;
  for (int i = 0; i < robot.count; i++) found = found || is_meant(i, pattern);
  if (!found) {
    line_refuse(line, "no joint's name contains '%s'; they are like %s", pattern,
                io.axis[0].nameplate.name);
  }
  return pattern;
}

// What the line leaves out stays as it was last sent.
static void on_command(Line* line) {
  const char* pattern = read_pattern(line);
  const double position = line_number(line, "position", "rad", NAN, -1e9, 1e9);
  const double speed = line_number(line, "speed", "rad/s", NAN, -3e4, 3e4);
  const double torque = line_number(line, "torque", "Nm", NAN, -3e4, 3e4);
  const double kp = line_number(line, "kp", "", NAN, 0, 1e9);
  const double kd = line_number(line, "kd", "", NAN, 0, 1e9);
  for (int i = 0; line_ok(line) && i < robot.count; i++) {
    if (!is_meant(i, pattern)) continue;
    const LinkAxis* sent = &servos[i].link.axis[0];
    Impedance* typed = &servos[i].typed;
    if (!servos[i].by_console) *typed = (Impedance){sent->command, sent->kp, sent->kd};
    servos[i].by_console = true;
    if (!isnan(position)) typed->motion.position = position;
    if (!isnan(speed)) typed->motion.speed = speed;
    if (!isnan(torque)) typed->motion.torque = torque;
    if (!isnan(kp)) typed->kp = kp;
    if (!isnan(kd)) typed->kd = kd;
  }
}

static void on_follow(Line* line) {
  const char* pattern = read_pattern(line);
  for (int i = 0; line_ok(line) && i < robot.count; i++) {
    if (!is_meant(i, pattern) || !servos[i].by_console) continue;
    servos[i].by_console = false;
    servos[i].law = law_start(&io.axis[i], &servos[i].link.axis[0].measured, false);
  }
}

static void on_set(Line* line) {
  Joint joints[MOST_JOINTS] = {{"none", NULL, 0}};
  for (int i = 0; i < robot.count; i++) {
    joints[i] = (Joint){io.axis[i].nameplate.name, &servos[i].link, 0};
  }
  if (line_text(line, "ks") || line_text(line, "damping")) {
    line_refuse(line, "these joints take kp and kd, from their axis or from `command`");
  }
  tuning_set(line, joints, robot.count);
}

static void on_cycle(Line* line) {
  const double rate = line_number(line, "rate", "Hz", NAN, 50, 2000);
  if (isnan(rate)) line_refuse(line, "give rate=HZ, from 50 to 2000");
  if (line_ok(line)) io.cycle.period_ns = (uint32_t)lround(1e9 / rate);
}

static void on_off(Line* line) {
  if (!line_ok(line)) return;
  robot.off = true;
  for (int i = 0; i < robot.count; i++) {
    if (servos[i].link.state != LINK_FAILED) link_restart(&servos[i].link);
  }
}

// Joints that are running go on.
static void on_restart(Line* line) {
  if (!line_ok(line)) return;
  robot.off = false;
  io.core.fault = 0;
  for (Servo* servo = servos; servo < servos + robot.count; servo++) {
    servo->reported = false;
    if (servo->link.state == LINK_FAILED && !servo->problem) link_restart(&servo->link);
  }
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  static const Verb verbs[] = {
      {"command", on_command}, {"follow", on_follow},   {"set", on_set}, {"cycle", on_cycle},
      {"off", on_off},         {"restart", on_restart}, {NULL, NULL}};
  (void)time_ns;
  if (kind == HAL_EVENT_BOOT) boot();
  if (kind == HAL_EVENT_TIMER) cycle();
  if (kind == HAL_EVENT_FIELDBUS_DONE) take_frame(channel);
  if (kind == HAL_EVENT_CONSOLE) line_dispatch(&io.console, verbs);
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, cycle, CYCLE_HZ, 0),
    HAL_PINS(Io, warm_start, HAL_WARM_START, 1),
    HAL_PORTS(Io, console, HAL_CONSOLE, 1, LINE_SIZE),
    HAL_PERIPHERAL(Io, bus, HAL_FIELDBUS_MASTER, MOST_BUSES, HAL_OPTIONAL, FRAME),
    HAL_PERIPHERAL(Io, axis, HAL_AXIS, MOST_JOINTS, HAL_OPTIONAL | HAL_AS_NEEDED, 0),
};

HAL_IMAGE(io, peripherals, on_event);
