// A board at run time: its clock, its events, and the I/O block around each of them.
#include "plugin/devices/board.h"

#include <string.h>

#include "plugin/devices/drive.h"
#include "plugin/loader/crash.h"
#include "plugin/tap_hooks.h"

// The shortest period and wake-up delay, so that simulated time always moves on.
enum { SHORTEST_WAIT_NS = 1000 };

// A board within a step.
typedef struct {
  const Board* board;
  const Image* image;
  const Step* step;
  BoardState* state;
  uint8_t* io;  // the I/O block, in the state
} Running;

static Running running(const Device* device, const Step* step) {
  const Board* board = (const Board*)device;
  BoardState* state = device_state(device, step);
  return (Running){board, board->image, step, state, board_ram(state) + board->image->io_offset};
}

Console* board_console(const Board* board, void* state) {
  if (board->console_pin == NONE) return NULL;
  return (Console*)(board_ram(state) + board->image->layout.ram_size);
}

static int64_t earlier(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t later(int64_t a, int64_t b) {
  return a > b ? a : b;
}

//---------------------------------- Clock ---------------------------------------------------------

// When the board's clock reads `clock_ns`.
static int64_t true_time(const Running* r, int64_t clock_ns) {
  const double drift = r->board->clock_drift;
  if (clock_ns == NEVER) return NEVER;
  return r->state->boot_ns + (drift == 0 ? clock_ns : llround((double)clock_ns / (1 + drift)));
}

// What it reads at `time_ns`.
static int64_t clock_time(const Running* r, int64_t time_ns) {
  const double drift = r->board->clock_drift;
  const int64_t elapsed = time_ns - r->state->boot_ns;
  return drift == 0 ? elapsed : llround((double)elapsed * (1 + drift));
}

static void schedule(const Running* r) {
  const BoardState* state = r->state;
  int64_t next = earlier(state->wake_ns, state->watchdog_ns);
  for (int i = 0; i < r->image->timer_count; i++) next = earlier(next, state->timer_ns[i]);
  r->state->due_ns = true_time(r, next);

  // MuJoCo takes one step as it compiles a model, where an error would pass for a bad model.
  if (*state->crash.what) r->state->due_ns = r->step->end_ns + (r->step->start_ns == 0);
}

static void start_timer(const Running* r, const Pin* pin, int64_t from_ns) {
  const uint32_t period = ((const HalTimer*)(r->io + pin->offset))->period_ns;
  r->state->timer_ns[pin->channel] = period ? from_ns + later(period, SHORTEST_WAIT_NS) : NEVER;
}

//---------------------------------- I/O block -----------------------------------------------------

static const Device* wired(const Running* r, int pin) {
  const int wire = r->board->wires[pin];
  return wire == NONE ? NULL : r->step->system->devices[wire];
}

static uint8_t* rx_buffer(HalPort* port) {
  return (uint8_t*)(port + 1);
}

static int tx_length(const HalPort* port, const Pin* pin) {
  return (int)earlier(port->tx_length, pin->parameter);
}

static void fill_inputs(const Running* r, int64_t time_ns) {
  for (int i = 0; i < r->image->pin_count; i++) {
    const Pin* pin = &r->image->pins[i];
    const Device* device = wired(r, i);
    if (!device) continue;
    if (pin->kind == HAL_SETPOINT) {
      ((HalSetpoint*)(r->io + pin->offset))->value = drive_ctrl((const Drive*)device, r->step);
    } else if (device->type->read) {
      device->type->read(r->io + pin->offset, device, r->step, time_ns);
    }
  }
}

static void take_console(const Running* r, const Pin* pin, HalPort* port, bool typed) {
  Console* console = board_console(r->board, r->state);
  const uint8_t* text = rx_buffer(port) + pin->parameter;
  if (typed && port->command == HAL_REFUSE) {
    console_refuse(console, (const char*)text, tx_length(port, pin));
  } else {
    console_print(console, text, tx_length(port, pin));
  }
  port->tx_length = port->command = 0;
}

// A request waits in the port while the bus is busy.
static void take_master(const Running* r, int index, HalPort* port, int64_t time_ns) {
  const Bus* bus = (const Bus*)wired(r, index);
  const int capacity = (int)r->image->pins[index].parameter;
  if (port->command == HAL_START && bus &&
      bus_start(bus, r->step, port, rx_buffer(port) + capacity, capacity, time_ns)) {
    port->command = 0;
  }
}

static void take_pin(const Running* r, int index, uint32_t event, int64_t time_ns) {
  const Pin* pin = &r->image->pins[index];
  const Drive* drive = (const Drive*)wired(r, index);
  void* registers = r->io + pin->offset;
  BoardState* state = r->state;
  HalWatchdog* watchdog = registers;
  switch (pin->kind) {
    case HAL_TIMER:
      if (state->timer_ns[pin->channel] == NEVER || !((HalTimer*)registers)->period_ns) {
        start_timer(r, pin, state->clock_ns);
      }
      break;
    case HAL_WATCHDOG:
      if (watchdog->timeout_us) {
        state->watchdog_ns = state->clock_ns + watchdog->timeout_us * INT64_C(1000);
        watchdog->timeout_us = 0;
      }
      break;
    case HAL_BRIDGE:
      if (drive) drive_set_bridge(drive, r->step, registers);
      break;
    case HAL_CURRENT:
      if (drive) drive_set_current(drive, r->step, registers);
      break;
    case HAL_CONSOLE:
      take_console(r, pin, registers, event == HAL_EVENT_CONSOLE);
      break;
    case HAL_I2C_MASTER:
    case HAL_FIELDBUS_MASTER:
      take_master(r, index, registers, time_ns);
      break;
    default:
      break;
  }
}

static void take_outputs(const Running* r, uint32_t event, int64_t time_ns) {
  const HalCore* core = (const HalCore*)r->io;
  BoardState* state = r->state;
  for (int i = 0; i < r->image->pin_count; i++) take_pin(r, i, event, time_ns);
  state->mode = core->mode;
  state->fault = core->fault;
  if (core->wake_at_ns == 0 || core->wake_at_ns >= (uint64_t)NEVER / 2) {
    state->wake_ns = NEVER;
  } else if ((int64_t)core->wake_at_ns != state->wake_ns) {
    state->wake_ns = later((int64_t)core->wake_at_ns, state->clock_ns + SHORTEST_WAIT_NS);
  }
}

//---------------------------------- Events --------------------------------------------------------

// One call of the firmware, at true time `time_ns` and board time `clock_ns`.
static void call(const Running* r, uint32_t event, int channel, int64_t time_ns, int64_t clock_ns) {
  HalCore* core = (HalCore*)r->io;
  if (*r->state->crash.what) return;
  r->state->clock_ns = later(r->state->clock_ns, clock_ns);
  core->time_ns = (uint64_t)r->state->clock_ns;
  fill_inputs(r, time_ns);
  const JcbsimCall seen = {r->board->device.index, event, (uint32_t)channel, time_ns,
                           core->time_ns,          r->io};
  tap_before_call(&seen);
  if (image_call(r->image, board_ram(r->state), event, (uint32_t)channel, core->time_ns,
                 &r->state->crash)) {
    tap_after_call(&seen);
    take_outputs(r, event, time_ns);
  } else {
    r->state->crashed_ns = time_ns;
    r->state->watchdog_ns = NEVER;
  }
}

static void report_crash(const Running* r) {
  Error error;
  crash_describe(&error, &r->state->crash, r->image);
  mju_error("board '%s' crashed in tick %.0f, at %.9g s: %s", r->board->device.name,
            r->state->ticks, (double)r->state->crashed_ns / 1e9, error.text);

  // A host whose handler returns gets the error again with each step.
  r->state->due_ns = r->step->end_ns + 1;
}

// Clears RAM and clock. The board boots at its next event.
static void hold_in_reset(const Board* board, BoardState* state, int64_t boot_ns) {
  memcpy(board_ram(state), board->image->initial_ram, board->image->layout.ram_size);
  state->up = false;
  state->due_ns = state->boot_ns = boot_ns;
  state->clock_ns = 0;
  state->wake_ns = state->watchdog_ns = NEVER;
  for (int i = 0; i < MAX_TIMERS; i++) state->timer_ns[i] = NEVER;
}

void board_reset(const Device* device, void* state) {
  const Board* board = (const Board*)device;
  Console* console = board_console(board, state);
  guard_install();
  hold_in_reset(board, state, llround(board->clock_phase * 1e9));
  if (console) console_type(console, board->console);
}

static void boot(const Running* r, int64_t time_ns) {
  HalCore* core = (HalCore*)r->io;
  core->address = r->board->device.address == NONE ? 0 : (uint32_t)r->board->device.address;
  core->reset_cause = r->state->reset_cause;
  for (int i = 0; i < r->image->pin_count; i++) {
    const Pin* pin = &r->image->pins[i];
    if (pin->kind == HAL_TIMER) ((HalTimer*)(r->io + pin->offset))->period_ns = pin->parameter;
  }
  r->state->up = true;
  call(r, HAL_EVENT_BOOT, 0, time_ns, 0);
}

static void receive(const Running* r, const Pin* pin, const Delivery* delivery, int64_t time_ns) {
  HalPort* port = (HalPort*)(r->io + pin->offset);
  if (delivery->data) {
    const bool fits = (uint32_t)delivery->length <= pin->parameter;
    port->status = fits ? delivery->status : HAL_TOO_LONG;
    port->rx_length = (uint16_t)earlier(delivery->length, pin->parameter);
    memcpy(rx_buffer(port), delivery->data, port->rx_length);
  }
  call(r, delivery->event, pin->channel, time_ns, clock_time(r, time_ns));
}

static void type_lines(const Running* r, int64_t time_ns) {
  static const char TOO_LONG[] = "the line is longer than the board's buffer; shorten it";
  Console* console = board_console(r->board, r->state);
  for (; console && console->queued; console_drop_line(console)) {
    const Pin* pin = &r->image->pins[r->board->console_pin];
    const Delivery line = {HAL_EVENT_CONSOLE, HAL_OK, (const uint8_t*)console->input,
                           (int)strlen(console->input)};
    if ((uint32_t)line.length > pin->parameter) {
      console_refuse(console, TOO_LONG, sizeof TOO_LONG - 1);
    } else {
      receive(r, pin, &line, time_ns);
    }
  }
}

static void run_timers(const Running* r, int64_t time_ns) {
  for (int i = 0; i < r->image->pin_count; i++) {
    const Pin* pin = &r->image->pins[i];
    if (pin->kind != HAL_TIMER) continue;
    const int64_t due = r->state->timer_ns[pin->channel];
    if (true_time(r, due) > time_ns) continue;
    r->state->timer_ns[pin->channel] = NEVER;  // take_outputs starts the next period
    r->state->ticks += pin->channel == 0;
    call(r, HAL_EVENT_TIMER, pin->channel, time_ns, due);
  }
}

void board_run(const Device* device, const Step* step, int64_t time_ns) {
  const Running r = running(device, step);
  BoardState* state = r.state;
  if (*state->crash.what) {
    report_crash(&r);
    return;
  }
  if (!state->up) boot(&r, time_ns);
  type_lines(&r, time_ns);
  run_timers(&r, time_ns);
  if (true_time(&r, state->wake_ns) <= time_ns) {
    const int64_t due = state->wake_ns;
    ((HalCore*)r.io)->wake_at_ns = 0;
    state->wake_ns = NEVER;
    call(&r, HAL_EVENT_WAKE, 0, time_ns, due);
  }
  if (true_time(&r, state->watchdog_ns) <= time_ns) {
    hold_in_reset(r.board, state, time_ns);
    state->reset_cause = HAL_RESET_WATCHDOG;
    state->resets++;
    boot(&r, time_ns);
  }
  schedule(&r);
}

void board_interrupt(void* state, int64_t time_ns) {
  BoardState* own = state;
  if (own->up) own->due_ns = earlier(own->due_ns, time_ns);
}

bool board_is_up(Node node, const Step* step) {
  return ((const BoardState*)device_state(step->system->devices[node.device], step))->up;
}

void board_deliver(Node node, const Step* step, const Delivery* delivery, int64_t time_ns) {
  const Running r = running(step->system->devices[node.device], step);
  r.state->frames += delivery->data != NULL;
  receive(&r, &r.image->pins[node.pin], delivery, time_ns);
  schedule(&r);
}

void board_take(uint8_t* data, int length, Node node, const Step* step) {
  const Running r = running(step->system->devices[node.device], step);
  const Pin* pin = &r.image->pins[node.pin];
  HalPort* port = (HalPort*)(r.io + pin->offset);
  memcpy(data, rx_buffer(port) + pin->parameter, (size_t)earlier(length, tx_length(port, pin)));
}
