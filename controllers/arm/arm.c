// The arm controller: start-up, the 500 Hz cycle and faults.
#include "controllers/arm/commission.h"
#include "controllers/arm/console.h"
#include "controllers/arm/controller.h"
#include "controllers/arm/servos.h"
#include "controllers/common/operator.h"

// After the loops close, the brakes open and the measurements settle under position control.
enum { SETTLING_CYCLES = 25 };

// In a warm start, a joint that is faster than this is being carried, in rad/s.
static const double CARRIED_SPEED = 0.06;

// A contact has begun about this long before it trips a stop, in s.
static const double NOTICE_TIME = 0.02;

typedef struct {
  HalCore core;
  HalWarmStart warm_start;
  HalTimer cycle;
  HalSetpoint ctrl[ARM_MOST_JOINTS];
  HalWrench wrist;
  HalInput safety_open;
  ServoPort bus;
  Terminal console;
  HalAxis axis[ARM_MOST_JOINTS];
} Io;

static Io io;

static void check_health(void) {
  if (state.mode != MODE_OFF && io.safety_open.level) {
    line_print(&io.console, "fault: the safety circuit is open; brakes on");
    controller_shut_down(FAULT_SAFETY);
  }
  for (int i = 0; i < arm.count && state.mode != MODE_OFF; i++) {
    if (servos[i].state != LINK_FAILED) continue;
    line_print(&io.console, "fault: %s %s; brakes on", arm.drives[i].name,
               link_fault_text(&servos[i]));
    controller_shut_down(FAULT_JOINT);
  }
}

// The loops close where the joints are, once every board is ready.
static bool engage(void) {
  VecN position = {{0}};
  for (int i = 0; i < arm.count; i++) {
    if (servos[i].state != LINK_READY) return false;
    position.at[i] = servos[i].axis[0].measured.position;
  }
  for (int i = 0; i < arm.count; i++) servos[i].enabled = true;
  senses_restart(&senses);
  motion_init(&motion, position);
  program.rest = position;
  control = (Control){.law = LAW_POSITION};
  protection = (Protection){.limits = protection.limits};
  state.mode = MODE_HOLDING;
  line_print(&io.console, "parameters verified on %d boards", arm.count);
  return true;
}

// Then the way back leads into the surface.
static bool is_rebounding(void) {
  const Vec6 twist = posture_twist(&senses.posture, senses.speed);
  return vec_dot(vec6_linear(twist), vec6_linear(protection.wrench)) > 0;
}

static void stop_protectively(Fault fault, const char* reason) {
  line_print(&io.console, "protective stop: %s; send resume to go on", reason);
  state.mode = MODE_STOPPED;
  state.fault = fault;
  if (control.law == LAW_HYBRID && control.hybrid.phase == HYBRID_PRESSING) {
    control_lift_off(&control, &motion, &senses);
  } else if (fault == FAULT_COLLISION || (fault == FAULT_FORCE && !is_rebounding())) {
    const double notice = NOTICE_TIME + senses.wrist.delay;
    control_back_off(&control, &motion, vecn_step(senses.position, senses.speed, -notice));
  } else {
    control_halt(&control, &motion);
  }
  if (fault != FAULT_WRIST) control_relieve(&control, &motion);
}

// Guiding and hybrid control have a motion of their own, which ends with the plan's.
static void take_orders(bool settled) {
  Orders* orders = &state.orders;
  const bool own_motion = control.law == LAW_GUIDE || control.law == LAW_HYBRID;
  if (orders->override >= 0) motion_override(&motion, orders->override);
  if ((orders->stop || orders->follow) && own_motion) {
    control_halt(&control, &motion);
    if (orders->stop) control_relieve(&control, &motion);
  } else if (orders->stop) {
    motion_halt(&motion, &motion.now);
  }
  if (orders->follow) motion_follow(&motion);
  if (orders->switches && settled && (orders->law != control.law || orders->law == LAW_TRACKER)) {
    control_switch(&control, orders->law, &motion);
  }
  *orders = (Orders){.switches = orders->switches && !settled, .law = orders->law, .override = -1};
}

static Mode running_mode(void) {
  static const Mode yielding[] = {[LAW_IMPEDANCE] = MODE_IMPEDANCE,
                                  [LAW_ADMITTANCE] = MODE_ADMITTANCE,
                                  [LAW_GUIDE] = MODE_GUIDING,
                                  [LAW_HYBRID] = MODE_HYBRID};
  if (law_yields(control.law)) return yielding[control.law];
  if (motion.following) return MODE_FOLLOWING;
  return motion_is_idle(&motion) && !program_is_busy(&program) ? MODE_HOLDING : MODE_MOVING;
}

static void obey(bool settled) {
  bool touched = false;
  take_orders(settled);
  state.mode = running_mode();
  if (!settled) return;

  const char* problem =
      program_run(&program, &touched, &(Machine){&motion, &control, &senses}, state.time);
  if (motion.count || motion.following) control.relief_left = 0;
  if (motion.following || control.law == LAW_GUIDE) program.rest = motion.now.position;
  if (touched) line_print(&io.console, "contact");
  if (problem) stop_protectively(FAULT_PROGRAM, problem);
}

// A warm start may let the arm go at speed. The plan takes that motion over, and brings it to rest.
static void take_over_motion(void) {
  const VecN speed = vecn_scale(senses.moved, ARM_RATE_HZ);
  if (joints_peak(speed) < CARRIED_SPEED) return;
  state.orders.follow = state.orders.follow || motion.following;
  motion_halt(&motion,
              &(Course){.position = vecn_add(senses.reported, senses.moved), .speed = speed});
}

static void run(void) {
  const bool held = io.core.time_ns < io.warm_start.release_ns;
  senses_update(&senses, servos, &io.wrist, control.command.acceleration);
  motion_advance(&motion, state.ctrl, ARM_PERIOD);
  if (held) take_over_motion();
  motion_sample(&motion);
  control_advance(&control, &motion, &senses);

  const bool settled = senses.cycles > SETTLING_CYCLES && !held;
  const Fault fault =
      settled ? protection_check(&protection, &control, &motion, &senses) : FAULT_NONE;
  if (fault && state.mode != MODE_STOPPED) stop_protectively(fault, protection_reason(fault));
  if (state.mode != MODE_STOPPED) obey(settled);
  if (!settled) motion.free_at = motion.clock;

  control_update(&control, &gains, &motion, &senses);
  servos_command(servos, &control.command, control.torque, law_commands_torque(control.law));
}

static bool has_axes(void) {
  return io.axis[0].nameplate.address != 0;
}

static void read_operator(void) {
  HalSetpoint inputs[ARM_MOST_JOINTS];
  for (int i = 0; i < arm.count; i++) {
    inputs[i].value = has_axes() ? io.axis[i].ctrl : io.ctrl[i].value;
  }
  if (operator_read(state.ctrl.at, inputs, arm.count)) controller_follow();
}

static void cycle(void) {
  if (!state.commissioned) {
    if (state.mode == MODE_OFF) return;
    line_print(&io.console, "fault: the arm is not described; see docs/arm.md, or use jcbsim new");
    controller_shut_down(FAULT_DESCRIPTION);
    return;
  }
  if (state.sent) servos_miss(servos);
  check_health();
  read_operator();
  if (state.mode == MODE_STARTING ? engage() : state.mode != MODE_OFF) run();
  servos_send(servos, &io.bus);
  state.sent = true;
}

static void receive(void) {
  servos_receive(servos, &io.bus);
  state.sent = false;
  for (int i = 0; i < arm.count && has_axes(); i++) {
    const LinkMotion* measured = &servos[i].axis[0].measured;
    io.axis[i].reply.position = measured->position;
    io.axis[i].reply.speed = measured->speed;
    io.axis[i].reply.torque = measured->torque;
    io.axis[i].reply.fault = servos[i].fault;
  }
}

// A reset has lost the program and the payload, so nothing moves until the operator says so.
static void start(void) {
  state.orders.override = -1;
  read_operator();
  if (io.core.reset_cause == HAL_RESET_POWER) return;
  line_print(&io.console, "fault: the controller was reset; brakes on, until restart");
  controller_shut_down(FAULT_RESET);
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel;
  const bool commissioned = state.commissioned;
  state.time = (double)time_ns * 1e-9;
  if (kind == HAL_EVENT_BOOT) commission_begin(io.axis);
  if (state.sent && io.bus.port.status != HAL_PORT_BUSY) receive();
  if (kind == HAL_EVENT_TIMER) cycle();
  if (kind == HAL_EVENT_CONSOLE)
    (commissioned ? console_dispatch : commission_dispatch)(&io.console);
  if (state.commissioned && !commissioned) start();
  io.core.mode = state.mode;
  io.core.fault = state.fault;
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, cycle, ARM_RATE_HZ, 0),
    HAL_PERIPHERAL(Io, ctrl, HAL_SETPOINT, ARM_MOST_JOINTS, HAL_OPTIONAL, 0),
    HAL_PERIPHERAL(Io, wrist, HAL_WRENCH, 1, HAL_OPTIONAL, 0),
    HAL_PERIPHERAL(Io, safety_open, HAL_INPUT, 1, HAL_OPTIONAL, 0),
    HAL_PORTS(Io, bus, HAL_FIELDBUS_MASTER, 1, SERVO_FRAME),
    HAL_PINS(Io, warm_start, HAL_WARM_START, 1),
    HAL_PORTS(Io, console, HAL_CONSOLE, 1, LINE_SIZE),
    HAL_PERIPHERAL(Io, axis, HAL_AXIS, ARM_MOST_JOINTS, HAL_OPTIONAL | HAL_AS_NEEDED, 0),
};

HAL_IMAGE(io, peripherals, on_event);
