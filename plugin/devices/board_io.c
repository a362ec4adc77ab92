#include "plugin/devices/board_io.h"

#include "plugin/devices/can.h"
#include "plugin/devices/drive.h"
#include "plugin/devices/gpio.h"

static void start_timer(const Running* r, const Pin* pin, int64_t from_ns) {
  const uint32_t period = ((const HalTimer*)(r->io + pin->offset))->period_ns;
  r->state->timer_ns[pin->channel] = period ? from_ns + later(period, SHORTEST_WAIT_NS) : NEVER;
}

void board_fill_inputs(const Running* r, int64_t time_ns) {
  for (int i = 0; i < r->image->pin_count; i++) {
    const Pin* pin = &r->image->pins[i];
    const Device* device = wired(r, i);
    if (!device) continue;
    if (pin->kind == HAL_SETPOINT) {
      ((HalSetpoint*)(r->io + pin->offset))->value = drive_ctrl((const Drive*)device, r->step);
    } else if (pin->kind == HAL_INVERTER) {
      inverter_read((HalInverter*)(r->io + pin->offset), (const Drive*)device, r->step, time_ns);
    } else if (device->type->peripheral == pin->kind) {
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
  if (port->command && bus &&
      bus_start(bus, r->step, port, rx_buffer(port) + capacity, capacity, time_ns)) {
    port->command = 0;
  }
}

static void take_pin(const Running* r, int index, uint32_t event, int64_t time_ns) {
  const Pin* pin = &r->image->pins[index];
  const Device* device = wired(r, index);
  const Drive* drive = (const Drive*)device;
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
    case HAL_INVERTER:
      if (drive) inverter_set(drive, r->step, registers, time_ns);
      break;
    case HAL_CONSOLE:
      take_console(r, pin, registers, event == HAL_EVENT_CONSOLE);
      break;
    case HAL_I2C_MASTER:
    case HAL_FIELDBUS_MASTER:
    case HAL_SPI_MASTER:
      take_master(r, index, registers, time_ns);
      break;
    case HAL_CAN:
      if (device) can_offer(device, r->step, registers, time_ns);
      break;
    case HAL_OUTPUT:
      if (device) gpio_drive(device, r->step, ((HalOutput*)registers)->level != 0, time_ns);
      break;
    default:
      break;
  }
}

void board_take_outputs(const Running* r, uint32_t event, int64_t time_ns) {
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

void board_take_log(const Running* r, const HalLog* log) {
  Console* console = board_console(r->board, r->state);
  const uint64_t kept = log->length < sizeof log->text ? log->length : sizeof log->text;
  _Static_assert(sizeof log->text >= CONSOLE_SIZE, "what was cut must show as lost");
  console->written += log->length - kept;
  console_print(console, (const uint8_t*)log->text, (int)kept);
}

void board_release_outputs(const Running* r, int64_t time_ns) {
  for (int i = 0; i < r->image->pin_count; i++) {
    const uint16_t kind = r->image->pins[i].kind;
    const Device* device = wired(r, i);
    if (!device) continue;
    if (kind == HAL_BRIDGE || kind == HAL_CURRENT) {
      drive_set_current((const Drive*)device, r->step, &(HalCurrent){0});
    } else if (kind == HAL_INVERTER) {
      inverter_set((const Drive*)device, r->step, &(HalInverter){0}, time_ns);
    } else if (kind == HAL_OUTPUT) {
      gpio_drive(device, r->step, NONE, time_ns);
    } else if (kind == HAL_I2C_MASTER || kind == HAL_FIELDBUS_MASTER || kind == HAL_SPI_MASTER) {
      bus_reset(device, device_state(device, r->step));
    }
  }
}
