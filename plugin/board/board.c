// A board at run time: its clock, its events, its resets and its crashes.
#include "plugin/board/board.h"
#include "base/hash.h"
#include "base/noise.h"
#include "plugin/core/step.h"

#include <stdio.h>
#include <string.h>

// Where 32-bit counts of microseconds and of milliseconds both wrap.
static const int64_t WRAP_NS = (INT64_C(1) << 32) * 1000000;

static Running running(const JcbsimPart* device, const JcbsimStep* step) {
  const Board* board = (const Board*)device;
  BoardState* state = jcbsim_state_of(device, step);
  return (Running){board, board->pinout, step, state, board_ram(state) + board->image->io_offset};
}

Console* board_console(const Board* board, void* state) {
  if (!board_prints(board)) return NULL;
  return (Console*)(board_ram(state) + board->image->memory_size);
}

Storage board_storage(const Board* board, void* state) {
  const Pin* pin =
      board->storage_pin == NONE ? &(Pin){0} : &board->pinout->pins[board->storage_pin];
  return (Storage){board_processor(board, state), board->image->io_offset + pin->offset,
                   pin->parameter};
}

//---------------------------------- Clock ---------------------------------------------------------

// When the board's clock reads `clock_ns`.
static int64_t true_time(const Running* r, int64_t clock_ns) {
  if (clock_ns == NEVER) return NEVER;
  const int64_t elapsed = clock_ns - r->state->origin_ns;
  if (!r->board->drifts) return r->state->boot_ns + elapsed;
  return r->state->boot_ns + llround((double)elapsed / (1 + r->board->clock_drift));
}

// What it reads at `time_ns`.
static int64_t clock_time(const Running* r, int64_t time_ns) {
  const int64_t elapsed = time_ns - r->state->boot_ns;
  if (!r->board->drifts) return r->state->origin_ns + elapsed;
  return r->state->origin_ns + llround((double)elapsed * (1 + r->board->clock_drift));
}

static void schedule(const Running* r) {
  BoardState* state = r->state;
  const JcbsimStep* step = r->step;
  int64_t next = earlier(state->wake_ns, state->watchdog_ns);
  for (int i = 0; i < r->pinout->timer_count; i++) next = earlier(next, state->timer_ns[i]);
  state->due_ns = earlier(state->up ? true_time(r, next) : state->boot_ns, state->interrupt_ns);

  // MuJoCo takes one step as it compiles a model, where an error would pass for a bad model.
  if (*state->crash.what) state->due_ns = step->end_ns + (step->start_ns == 0);
}

//---------------------------------- Events --------------------------------------------------------

void board_print(const Running* r, Printed text) {
  if (!text.length) return;
  Console* console = board_console(r->board, r->state);
  console->written += text.length - text.kept;
  console_print(console, binding_backlog(r->step->d, r->board->device.index),
                later(0, host_time(r->step, r->step->start_ns)), text.text, text.kept);
}

static void fill_inputs(const Running* r, int64_t time_ns) {
  const Wire* end = r->board->inputs + r->board->input_count;
  for (const Wire* wire = r->board->inputs; wire < end; wire++) {
    wire->connector->read(wire_registers(r, wire), wire_device(r, wire), r->step, time_ns);
  }
}

static void take_timers(const Running* r) {
  const Board* board = r->board;
  BoardState* state = r->state;
  for (int i = 0, count = r->pinout->timer_count; i < count; i++) {
    const HalTimer* timer = (const HalTimer*)(r->io + board->timers[i]);
    if (!timer->period_ns) {
      state->timer_ns[i] = NEVER;
    } else if (state->timer_ns[i] == NEVER) {
      state->timer_ns[i] = state->clock_ns + later(timer->period_ns, SHORTEST_WAIT_NS);
    }
  }
  HalWatchdog* watchdog = (HalWatchdog*)(r->io + board->watchdog);
  if (!board->watchdog || !watchdog->timeout_us) return;
  state->watchdog_ns = state->clock_ns + watchdog->timeout_us * INT64_C(1000);
  watchdog->timeout_us = 0;
}

static void take_outputs(const Running* r, uint32_t event, int64_t time_ns) {
  const HalCore* core = (const HalCore*)r->io;
  BoardState* state = r->state;
  take_timers(r);
  const Wire* end = r->board->outputs + r->board->output_count;
  for (const Wire* wire = r->board->outputs; wire < end; wire++) {
    if (wire->take) {
      wire->take(r, wire, event, time_ns);
    } else {
      wire->connector->write(wire_device(r, wire), r->step, wire_registers(r, wire), time_ns);
    }
  }
  state->mode = core->mode;
  state->fault = core->fault;
  if (core->wake_at_ns == 0 || core->wake_at_ns >= (uint64_t)NEVER / 2) {
    state->wake_ns = NEVER;
  } else if ((int64_t)core->wake_at_ns != state->wake_ns) {
    const int64_t shortest = r->board->image->executor->takes_time ? 1 : SHORTEST_WAIT_NS;
    state->wake_ns = later((int64_t)core->wake_at_ns, state->clock_ns + shortest);
  }
}

// As in a reset: motors coast, brakes close, pins float and transfers break off.
static void release_outputs(const Running* r, int64_t time_ns) {
  for (const Wire* wire = r->board->wires; wire < r->board->wires + r->pinout->pin_count; wire++) {
    if (wire->connector && wire->connector->release) {
      wire->connector->release(wire_device(r, wire), r->step, time_ns);
    } else if (wire->device != NONE && wire->pin->type->node) {
      const JcbsimNode node = wire_node(r, wire, time_ns);
      node_bus(&node)->device.type->bus->leave(node_bus(&node), &node);
    }
  }
}

// What it wrote to its console port before it crashed still shows.
static void note_crash(const Running* r, int64_t time_ns) {
  r->state->crashed_ns = time_ns;
  r->state->watchdog_ns = NEVER;
  if (r->board->console_pin == NONE) return;
  const Wire* wire = &r->board->wires[r->board->console_pin];
  wire->take(r, wire, 0, time_ns);
}

// Runs the firmware while a torn_write fault may wait for it to write. The board stops if it
// strikes.
static bool run_with_faults(const Running* r, Call* work, int64_t time_ns) {
  BoardState* state = r->state;
  const Storage storage = board_storage(r->board, state);
  JcbsimActiveFault* fault = jcbsim_fault_pending(&r->board->device, r->step, FAULT_TORN_WRITE);
  if (!fault) return r->board->image->executor->run(&storage.processor, work, &state->crash);
  int64_t allowed = (int64_t)fault->value - state->stored;
  work->may_store = &allowed;
  const bool returned = storage_run_limited(&storage, work, &state->crash);
  work->may_store = NULL;
  state->power_lost = state->hung = allowed < 0;
  state->stored = state->power_lost ? 0 : (int64_t)fault->value - allowed;
  fault->hits += state->power_lost;
  if (state->power_lost) board_interrupt(state, time_ns + 1);
  return returned;
}

// For a board that is not plain, or a step with a tap or faults.
__attribute__((noinline)) static void call_in_full(const Running* r, Call* work, int64_t time_ns) {
  BoardState* state = r->state;
  const Firmware* image = r->board->image;
  const JcbsimCall seen = {r->board->device.index,   work->event, work->channel, time_ns,
                           (uint64_t)work->clock_ns, r->io};
  if (r->step->tapped) tap_before_call(&seen);
  work->watched = r->step->tapped;

  // A model has no signature yet in the step that MuJoCo takes as it compiles it.
  work->debugged = image->debugged && r->step->m->signature;
  if (image->executor->takes_time) work->until_ns = clock_time(r, r->step->end_ns);
  const Processor processor = board_processor(r->board, state);
  const bool returned = r->step->has_faults ? run_with_faults(r, work, time_ns)
                                            : image->executor->run(&processor, work, &state->crash);
  if (work->printed.length) board_print(r, work->printed);
  if (returned) {
    if (r->step->tapped) tap_after_call(&seen);
    if (!state->power_lost) take_outputs(r, work->event, time_ns);
    if (work->restarts) state->watchdog_ns = state->clock_ns;
  } else {
    note_crash(r, time_ns);
  }
}

// One call of the firmware, at true time `time_ns` and board time `clock_ns`.
static void call(const Running* r, uint32_t event, int channel, int64_t time_ns, int64_t clock_ns) {
  BoardState* state = r->state;
  if (*state->crash.what || state->hung) return;
  state->clock_ns = later(state->clock_ns, clock_ns);
  ((HalCore*)r->io)->time_ns = (uint64_t)state->clock_ns;
  fill_inputs(r, time_ns);
  Call work = {.event = event,
               .channel = (uint32_t)channel,
               .clock_ns = state->clock_ns,
               .io_spare = r->board->io_spare};
  if (!r->board->plain || r->step->tapped || r->step->has_faults) {
    call_in_full(r, &work, time_ns);
    return;
  }
  const Processor processor = board_processor(r->board, state);
  const bool returned = processor.firmware->executor->run(&processor, &work, &state->crash);
  if (work.printed.length) board_print(r, work.printed);
  if (returned) {
    take_outputs(r, event, time_ns);
  } else {
    note_crash(r, time_ns);
  }
}

static void report_crash(const Running* r) {
  Error error;
  executors_save();
  crash_describe(&error, &r->state->crash, r->board->image);
  char tick[48] = "";
  if (!r->board->image->executor->takes_time)
    snprintf(tick, sizeof tick, " in tick %.0f,", r->state->ticks);
  const char* verb = strstr(r->state->crash.what, JCBSIM_NOT_SIMULATED) ? "stopped" : "crashed";
  mju_error("board '%s' %s%s at %.9g s: %s", r->board->device.name, verb, tick,
            (double)host_time(r->step, r->state->crashed_ns) / 1e9, error.text);

  // A host whose handler returns gets the error again with each step.
  r->state->due_ns = r->step->end_ns + 1;
}

// Clears the clock, and RAM but for the storage. The board boots at `boot_ns`.
static void hold_in_reset(const Board* board, BoardState* state, int64_t boot_ns, bool fresh) {
  const Processor processor = board_processor(board, state);
  board->image->executor->reset(&processor, fresh);
  state->up = state->hung = state->power_lost = false;
  state->due_ns = state->boot_ns = boot_ns;
  state->clock_ns = state->origin_ns = 0;
  state->wake_ns = state->watchdog_ns = state->interrupt_ns = NEVER;
  state->mode = state->fault = 0;
  for (int i = 0; i < MAX_TIMERS; i++) state->timer_ns[i] = NEVER;
}

static void restart(const Running* r, uint32_t cause, int64_t time_ns, int64_t boot_ns) {
  release_outputs(r, time_ns);
  hold_in_reset(r->board, r->state, r->state->up ? boot_ns : later(boot_ns, r->state->boot_ns),
                false);
  r->state->reset_cause = cause;
  r->state->resets++;
}

void board_reset(const JcbsimPart* device, void* state) {
  const Board* board = (const Board*)device;
  Console* console = board_console(board, state);
  hold_in_reset(board, state, llround(board->clock_phase * 1e9), true);
  if (console) console_type(console, board->console);
  const Storage storage = board_storage(board, state);
  if (!storage.size) return;
  uint8_t* bytes = storage.processor.memory + storage.offset;
  size_t count = 0;
  storage_parse(bytes, &count, board->storage);
  storage_write(&storage, bytes, count, &(Error){""});
}

// Sensors change once a step, so that is how often a board must look. Outputs make it look at once.
static void follow_inputs(const Running* r, int64_t time_ns, bool raises) {
  for (int i = 0; i < r->pinout->pin_count; i++) {
    const Wire* wire = &r->board->wires[i];
    const Pin* pin = wire->pin;
    if (pin->kind != HAL_INPUT || !(pin->flags & HAL_INTERRUPT) || !wire->connector) continue;
    HalInput input;
    wire->connector->read(&input, wire_device(r, wire), r->step, time_ns);
    if (((uint32_t)r->state->levels[i / 8] >> i % 8 & 1U) != input.level) {
      r->state->levels[i / 8] ^= (uint8_t)(1 << i % 8);
      if (raises) call(r, HAL_EVENT_INPUT, pin->channel, time_ns, clock_time(r, time_ns));
    }
  }
  const JcbsimStep* step = r->step;
  board_interrupt(r->state,
                  step->end_ns + (time_ns < step->end_ns ? 0 : step->end_ns - step->start_ns));
}

void port_fill(HalPort* port, const Pin* pin, uint16_t status, const void* data, int length) {
  port->status = (uint32_t)length <= pin->parameter ? status : HAL_TOO_LONG;
  port->rx_length = (uint16_t)earlier(length, pin->parameter);
  memcpy(port + 1, data, port->rx_length);
}

// The first of the console's input.
static void type_line(const Running* r, Console* console, int64_t time_ns) {
  static const char TOO_LONG[] = "the line is longer than the board's buffer; shorten it";
  const Pin* pin = &r->pinout->pins[r->board->console_pin];
  const size_t length = strlen(console->input);
  if (length > pin->parameter) {
    console_refuse(console, TOO_LONG, sizeof TOO_LONG - 1);
  } else {
    port_fill((HalPort*)(r->io + pin->offset), pin, HAL_OK, console->input, (int)length);
    call(r, HAL_EVENT_CONSOLE, 0, time_ns, clock_time(r, time_ns));
  }
}

static void type_lines(const Running* r, int64_t time_ns) {
  if (r->board->console_pin == NONE) return;
  Console* console = board_console(r->board, r->state);
  for (; console && console->queued && !r->state->hung; console_drop_line(console)) {
    type_line(r, console, time_ns);
  }
}

// Its lines go ahead of those that wait.
static void type_description(const Running* r, int64_t time_ns) {
  static const char BETWEEN[] = " \t\r\n;";
  Console* console = board_console(r->board, r->state);
  if (!console) return;
  char waiting[CONSOLE_SIZE];
  memcpy(waiting, console->input, sizeof waiting);
  for (const char* text = r->board->description; *(text += strspn(text, BETWEEN));) {
    const size_t length = strcspn(text, "\r\n;");
    snprintf(console->input, CONSOLE_SIZE, "%.*s", (int)length, text);
    type_line(r, console, time_ns);
    text += length;
  }
  memcpy(console->input, waiting, sizeof waiting);
}

static void boot(const Running* r, int64_t time_ns) {
  HalCore* core = (HalCore*)r->io;
  core->address = r->board->device.address == NONE ? 0 : (uint32_t)r->board->device.address;
  core->reset_cause = r->state->reset_cause;
  const JcbsimActiveFault* wrap =
      jcbsim_fault_pending(&r->board->device, r->step, JCBSIM_FAULT_WRAP);
  if (wrap && r->state->resets == 0) r->state->origin_ns = WRAP_NS - llround(wrap->value * 1e9);
  const int64_t held_ns = -host_time(r->step, time_ns);
  for (int i = 0; i < r->pinout->pin_count; i++) {
    const Pin* pin = &r->pinout->pins[i];
    if (pin->kind == HAL_TIMER) ((HalTimer*)(r->io + pin->offset))->period_ns = pin->parameter;
    if (pin->kind == HAL_WARM_START && held_ns > 0) {
      ((HalWarmStart*)(r->io + pin->offset))->release_ns =
          (uint64_t)clock_time(r, time_ns + held_ns);
    }
  }
  board_print(r, r->board->image->boot_text);
  r->state->up = true;
  const uint64_t seed =
      noise_bits(r->step->key, hash_text(HASH_START, r->board->device.name), time_ns);
  call(r, HAL_EVENT_BOOT, r->board->image->takes_seed ? (int)(seed >> 33) : 0, time_ns,
       r->state->origin_ns);
  if (*r->board->description) type_description(r, time_ns);
  if (r->board->device.watches_lines) follow_inputs(r, time_ns, false);
}

static void run_timers(const Running* r, int64_t time_ns) {
  for (int channel = 0; channel < r->pinout->timer_count; channel++) {
    const int64_t due = r->state->timer_ns[channel];
    if (true_time(r, due) > time_ns) continue;
    r->state->timer_ns[channel] = NEVER;  // take_outputs starts the next period
    r->state->ticks += channel == 0;
    call(r, HAL_EVENT_TIMER, channel, time_ns, due);
  }
}

static void take_faults(const Running* r, int64_t time_ns) {
  const JcbsimPart* device = &r->board->device;
  JcbsimActiveFault* fault = NULL;
  if (r->state->power_lost) restart(r, HAL_RESET_BROWNOUT, time_ns, time_ns);
  while ((fault = jcbsim_fault_pending(device, r->step, JCBSIM_FAULT_RESET))) {
    fault->hits++;
    restart(r, HAL_RESET_PIN, time_ns, time_ns);
  }
  while ((fault = jcbsim_fault_pending(device, r->step, JCBSIM_FAULT_BROWNOUT))) {
    fault->hits++;
    restart(r, HAL_RESET_BROWNOUT, time_ns, fault->end_ns);
  }
  fault = jcbsim_fault_pending(device, r->step, JCBSIM_FAULT_HANG);
  if (fault && r->state->up && r->board->image->executor->takes_time) {
    fault->hits++;
    ((HalCore*)r->io)->reset_cause |= CORE_HANGS;
  } else if (fault && r->state->up) {
    fault->hits++;
    r->state->hung = true;
    r->state->wake_ns = NEVER;
    for (int i = 0; i < MAX_TIMERS; i++) r->state->timer_ns[i] = NEVER;
  }
  fault = jcbsim_fault_pending(device, r->step, JCBSIM_FAULT_WRAP);
  if (fault && r->state->clock_ns >= WRAP_NS) fault->hits++;
}

static void run_events(const Running* r, int64_t time_ns) {
  BoardState* state = r->state;
  type_lines(r, time_ns);
  if (r->board->device.watches_lines) follow_inputs(r, time_ns, true);
  run_timers(r, time_ns);
  if (true_time(r, state->wake_ns) <= time_ns) {
    const int64_t due = state->wake_ns;
    ((HalCore*)r->io)->wake_at_ns = 0;
    state->wake_ns = NEVER;
    call(r, HAL_EVENT_WAKE, 0, time_ns, due);
  }
  if (true_time(r, state->watchdog_ns) <= time_ns) {
    restart(r, HAL_RESET_WATCHDOG, time_ns, time_ns);
    boot(r, time_ns);
  }
}

void board_run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Running r = running(device, step);
  BoardState* state = r.state;
  if (*state->crash.what) {
    report_crash(&r);
    return;
  }
  if (state->interrupt_ns <= time_ns) state->interrupt_ns = NEVER;
  if (step->has_faults) take_faults(&r, time_ns);
  if (!state->up && time_ns >= state->boot_ns) boot(&r, time_ns);
  if (state->up) run_events(&r, time_ns);
  schedule(&r);
}

void board_run_ahead(const JcbsimPart* device, const JcbsimStep* step, int64_t horizon_ns) {
  const BoardState* state = jcbsim_state_of(device, step);
  while (state->due_ns < horizon_ns && !*state->crash.what) board_run(device, step, state->due_ns);
}

void boards_begin(const JcbsimStep* step) {
  (void)step;
  executors_restore();
}

void boards_finish(const JcbsimStep* step) {
  (void)step;
  executors_save();
}

void board_interrupt(void* state, int64_t time_ns) {
  BoardState* own = state;
  own->interrupt_ns = earlier(own->interrupt_ns, time_ns);
  own->due_ns = earlier(own->due_ns, time_ns);
}

//---------------------------------- As a node -----------------------------------------------------

JcbsimNode wire_node(const Running* r, const Wire* wire, int64_t time_ns) {
  return (JcbsimNode){wire->pin->type->node, &r->board->device, (int)(wire->pin - r->pinout->pins),
                      r->step, time_ns};
}

const Pin* node_pin(const JcbsimNode* node) {
  return &((const Board*)node->device)->pinout->pins[node->port];
}

const Bus* node_bus(const JcbsimNode* node) {
  const Board* board = (const Board*)node->device;
  return (const Bus*)node->step->system->devices[board->wires[node->port].device];
}

void* node_registers(const JcbsimNode* node) {
  return running(node->device, node->step).io + node_pin(node)->offset;
}

bool board_is_up(const JcbsimNode* node) {
  const BoardState* state = jcbsim_state_of(node->device, node->step);
  return state->up && !state->hung;
}

void board_raise(const JcbsimNode* node, uint32_t event, bool frame) {
  const Running r = running(node->device, node->step);
  r.state->frames += frame;
  call(&r, event, node_pin(node)->channel, node->time_ns, clock_time(&r, node->time_ns));
  schedule(&r);
}
