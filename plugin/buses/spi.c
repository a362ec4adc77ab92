// An SPI bus: one master, and chips whose address is their chip select. Eight bits a byte.
#include <string.h>

#include "plugin/buses/transfer.h"

static const JcbsimAttribute attributes[] = {
    {"bitrate", JCBSIM_NUMBER, offsetof(Bus, bitrate), "Hz", 1, 1e9, 1e6, NULL}};

static void begin(const Bus* bus, const JcbsimStep* step, const Transfer* transfer) {
  TransferState* state = jcbsim_state_of(&bus->device, step);
  if (transfer->port.command != HAL_CONTINUE) {
    state->address = transfer->port.address;
    state->stage = 0;  // counts the bytes since the chip was selected
  }
  state->bus.due_ns = state->started_ns + bus_bit_time(state->bitrate, 8 * state->length);
}

// SPI has no acknowledgement: without a chip, the master reads its pull-up.
static void run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Bus* bus = (const Bus*)device;
  TransferState* state = jcbsim_state_of(device, step);
  if (!transfer_goes_on(bus, step, time_ns)) return;
  JcbsimNode chip;
  transfer_select(bus, step, state->address);
  state->taken = transfer_slave(&chip, bus, step, time_ns);
  state->lost = state->taken && bus_fault(bus, step, JCBSIM_FAULT_DROP, state->address, time_ns);
  transfer_show(bus, state, JCBSIM_WRITE, state->length, 8 * state->length, time_ns);
  if (!state->taken || state->lost) {
    memset(state->frame, 0xFF, (size_t)state->length);
  } else {
    for (int i = 0; i < state->length; i++) {
      state->frame[i] = chip.type->spi_exchange(&chip, state->frame[i], state->stage);
      state->stage += state->stage < INT32_MAX;
    }
  }
  transfer_corrupt(state->frame, state->length, bus, step, state->address, time_ns);
  transfer_show(bus, state, JCBSIM_READ, state->length, 8 * state->length, time_ns);
  transfer_finish(bus, step, state->length, time_ns);
}

enum { SCK, MOSI, MISO, CS };

// Mode 0. A transfer is a write and a read at the same time, and the write brings the clock.
static void draw(JcbsimPen* pen, const JcbsimFrame* frame) {
  const bool read = frame->direction == JCBSIM_READ;
  if (!frame->length) return;
  if (!read) pen->set(pen, CS, 0.125, 0);
  for (int i = 0; i < 8 * frame->length; i++, pen->bit++) {
    pen->set(pen, read ? MISO : MOSI, 0.125, frame->data[i / 8] >> (7 - i % 8) & 1);
    if (read) continue;
    pen->set(pen, SCK, 0.375, 1);
    pen->set(pen, SCK, 0.875, 0);
  }
  if (!read) pen->set(pen, CS, 0, 1);
}

static bool accepts(JcbsimMessage* message, uint8_t* scratch) {  // NOLINT: the hook's signature
  (void)scratch;
  return message->address >= 0 && message->address <= UINT8_MAX && !message->read_length;
}

static const BusOps ops = {
    {"spi",
     {"sck", "mosi", "miso", "cs"},
     {0, 1, 1, 1},
     .width = 1,
     .finest = 0.125,
     .draw = draw,
     .has_slaves = true},
    TRANSFER_OPS(spi_exchange, 256),
};

static const JcbsimDeviceType spi_type = {
    BUS_TYPE("spi", attributes, ops),
    TRANSFER_TYPE(Bus),
    .faults = bus_faults + 1,
};
JCBSIM_REGISTER(spi_type)
