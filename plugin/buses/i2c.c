// An I2C bus with wire time: nine bits a byte, and a start, an address and a stop each way.
#include <stdlib.h>
#include <string.h>

#include "plugin/buses/transfer.h"

enum { ADDRESS_BITS = 10, BYTE_BITS = 9, STOP_BITS = 1 };

// What has just passed on the wire when the bus's next event comes. A slave that is
// JCBSIM_I2C_BYTEWISE has the last two.
enum { SENT_DATA, SENT_READ_ADDRESS, SENT_ALL, SENT_WRITE_ADDRESS, SENT_KNOWN_DATA };

static const JcbsimAttribute attributes[] = {
    {"bitrate", JCBSIM_NUMBER, offsetof(Bus, bitrate), "Hz", 1, 1e8, 400000, NULL}};

static unsigned status_of(const JcbsimNode* slave) {
  return slave->type->i2c_status ? slave->type->i2c_status(slave) : 0;
}

// Sets the status, and whether the transfer is lost. Returns the slave's status.
static unsigned call_slave(const Bus* bus, const JcbsimStep* step, TransferState* state,
                           int64_t time_ns) {
  JcbsimNode slave;
  transfer_select(bus, step, state->address);
  const unsigned status =
      transfer_slave(&slave, bus, step, time_ns) ? status_of(&slave) : JCBSIM_I2C_REFUSES;
  if (state->status == HAL_OK &&
      (status & JCBSIM_I2C_REFUSES ||
       bus_fault(bus, step, JCBSIM_FAULT_NACK, state->address, time_ns))) {
    state->status = HAL_NACK;
  }
  state->taken = state->status == HAL_OK;
  state->lost = state->taken && bus_fault(bus, step, JCBSIM_FAULT_DROP, state->address, time_ns);
  return status;
}

static void wait_bits(TransferState* state, int stage, int bits, int64_t time_ns) {
  state->stage = stage;
  state->bus.due_ns = time_ns + bus_bit_time(state->bitrate, bits);
}

//---------------------------------- Byte by byte --------------------------------------------------

// Reads a chip without changing it. Where a slave has nothing more to send, the pull-ups read 0xFF.
static void read_ahead(uint8_t* data, const JcbsimNode* slave) {
  const size_t size = slave->device->type->state_size;
  void* state = jcbsim_state_of(slave->device, slave->step);
  void* saved = memcpy(allocate(size, 1), state, size);
  slave->type->i2c_read(data, MAX_GATHERED, slave);
  memcpy(state, saved, size);
  free(saved);
}

static void tell_bytewise(const JcbsimNode* slave, int news) {
  if (status_of(slave) & JCBSIM_I2C_BYTEWISE && slave->type->i2c_request)
    slave->type->i2c_request(slave, news);
}

// A stop or a repeated start ends the frame that has been gathered.
static void close_frame(const Bus* bus, TransferState* state, const JcbsimNode* slave,
                        const JcbsimStep* step, int64_t end_ns) {
  Gathered* frame = &state->gathered;
  if (!frame->open) return;
  frame->open = false;
  state->status = frame->status;
  if (!frame->read)
    transfer_corrupt(frame->bytes, frame->length, bus, step, state->address, end_ns);
  memcpy(state->frame, frame->bytes, (size_t)frame->length);
  transfer_show(bus, state, frame->read && state->taken ? JCBSIM_READ : JCBSIM_WRITE, frame->length,
                ADDRESS_BITS + BYTE_BITS * frame->length + STOP_BITS, end_ns);
  state->status = HAL_OK;
  if (slave && frame->read) slave->type->i2c_read(state->frame, frame->length, slave);
  if (slave && frame->read) tell_bytewise(slave, JCBSIM_I2C_END);
  if (slave && !frame->read) slave->type->i2c_write(slave, state->frame, frame->length);
}

static void open_frame(const Bus* bus, const JcbsimStep* step, TransferState* state,
                       int64_t time_ns) {
  Gathered* frame = &state->gathered;
  JcbsimNode slave;
  state->address = frame->next_address;
  call_slave(bus, step, state, time_ns);
  frame->open = true;
  frame->read = state->read_length > 0;
  frame->length = 0;
  frame->status = state->status;
  memset(frame->bytes, 0xFF, sizeof frame->bytes);
  if (!frame->read || !state->taken || state->lost || !transfer_slave(&slave, bus, step, time_ns))
    return;
  if (slave.type->i2c_request) slave.type->i2c_request(&slave, 0);
  read_ahead(frame->bytes, &slave);
}

// `slave` is NULL if none takes part.
static void run_command(const Bus* bus, const JcbsimStep* step, const JcbsimNode* slave,
                        int64_t time_ns) {
  TransferState* state = jcbsim_state_of(&bus->device, step);
  Gathered* frame = &state->gathered;
  const bool read = state->command == HAL_BYTE_READ;
  if (state->command == HAL_BYTE_STOP) {
    close_frame(bus, state, slave, step, time_ns);
  } else if (state->command == HAL_BYTE_ADDRESS) {
    close_frame(bus, state, slave, step, state->started_ns);
    open_frame(bus, step, state, time_ns);
  } else if (!frame->open || frame->read != read || !state->taken) {
    state->status = HAL_NACK;
    state->frame[0] = 0xFF;
  } else if (frame->length == MAX_GATHERED) {
    state->status = HAL_TOO_LONG;
  } else if (read) {
    if (slave && status_of(slave) & JCBSIM_I2C_BYTEWISE)
      slave->type->i2c_read(frame->bytes, frame->length + 1, slave);
    if (!frame->length) transfer_corrupt(frame->bytes, 1, bus, step, state->address, time_ns);
    state->frame[0] = frame->bytes[frame->length++];
  } else {
    frame->bytes[frame->length++] = state->frame[0];
  }
  transfer_finish(bus, step, read, time_ns);
}

//---------------------------------- Whole transfers -----------------------------------------------

static void begin(const Bus* bus, const JcbsimStep* step, const Transfer* transfer) {
  TransferState* state = jcbsim_state_of(&bus->device, step);
  const int64_t now = state->started_ns;
  if (state->command >= HAL_BYTE_ADDRESS) {
    const int bits = state->command == HAL_BYTE_ADDRESS ? ADDRESS_BITS : BYTE_BITS;
    const bool reads =
        state->command == HAL_BYTE_READ && state->gathered.open && state->gathered.read;
    JcbsimNode slave;
    if (reads && state->taken && !state->lost && transfer_slave(&slave, bus, step, now)) {
      tell_bytewise(&slave, JCBSIM_I2C_MORE);
    }
    state->gathered.next_address = transfer->port.address;
    wait_bits(state, SENT_ALL, state->command == HAL_BYTE_STOP ? STOP_BITS : bits, now);
    return;
  }
  state->gathered.open = false;
  state->address = transfer->port.address;
  const unsigned status = call_slave(bus, step, state, now);
  if (state->status != HAL_OK) {
    state->read_length = 0;
    wait_bits(state, SENT_ALL, ADDRESS_BITS + STOP_BITS, now);
  } else if (state->length == 0 && state->read_length > 0) {
    wait_bits(state, SENT_READ_ADDRESS, ADDRESS_BITS, now);
  } else if (status & JCBSIM_I2C_BYTEWISE) {
    wait_bits(state, SENT_WRITE_ADDRESS, ADDRESS_BITS, now);
  } else {
    wait_bits(state, SENT_DATA, ADDRESS_BITS + BYTE_BITS * state->length + STOP_BITS, now);
  }
}

static void show(const Bus* bus, TransferState* state, bool read, int length, int64_t time_ns) {
  transfer_show(bus, state, read ? JCBSIM_READ : JCBSIM_WRITE, length,
                ADDRESS_BITS + BYTE_BITS * length + STOP_BITS, time_ns);
}

static void run_write(const Bus* bus, const JcbsimStep* step, const JcbsimNode* slave,
                      int64_t time_ns) {
  TransferState* state = jcbsim_state_of(&bus->device, step);
  const bool known = state->stage == SENT_KNOWN_DATA;
  if (!known) transfer_corrupt(state->frame, state->length, bus, step, state->address, time_ns);
  if (state->stage != SENT_WRITE_ADDRESS) show(bus, state, false, state->length, time_ns);
  if (slave && !known) slave->type->i2c_write(slave, state->frame, state->length);
  if (state->stage == SENT_WRITE_ADDRESS) {
    wait_bits(state, SENT_KNOWN_DATA, BYTE_BITS * state->length + STOP_BITS, time_ns);
  } else if (state->read_length > 0) {
    wait_bits(state, SENT_READ_ADDRESS, ADDRESS_BITS, time_ns);
  } else {
    transfer_finish(bus, step, 0, time_ns);
  }
}

static void run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Bus* bus = (const Bus*)device;
  TransferState* state = jcbsim_state_of(device, step);
  if (!transfer_goes_on(bus, step, time_ns)) return;
  JcbsimNode node;
  const bool called = state->command < HAL_BYTE_ADDRESS ? state->status == HAL_OK
                                                        : state->gathered.open && state->taken;
  const JcbsimNode* slave =
      called && !state->lost && transfer_slave(&node, bus, step, time_ns) ? &node : NULL;
  const unsigned status = slave ? status_of(slave) : 0;
  if (status & JCBSIM_I2C_STRETCHES) {
    wait_bits(state, state->stage, BYTE_BITS, time_ns);
  } else if (state->command >= HAL_BYTE_ADDRESS) {
    run_command(bus, step, slave, time_ns);
  } else if (state->stage == SENT_READ_ADDRESS) {
    memset(state->frame, 0xFF, (size_t)state->read_length);
    if (slave && slave->type->i2c_request) slave->type->i2c_request(slave, state->read_length);
    if (slave && !(status & JCBSIM_I2C_BYTEWISE))
      slave->type->i2c_read(state->frame, state->read_length, slave);
    wait_bits(state, SENT_ALL, BYTE_BITS * state->read_length + STOP_BITS, time_ns);
  } else if (state->stage == SENT_ALL) {
    if (status & JCBSIM_I2C_BYTEWISE)
      slave->type->i2c_read(state->frame, state->read_length, slave);
    transfer_corrupt(state->frame, state->read_length, bus, step, state->address, time_ns);
    show(bus, state, state->status == HAL_OK, state->read_length, time_ns);
    transfer_finish(bus, step, state->read_length, time_ns);
  } else {
    run_write(bus, step, slave, time_ns);
  }
}

static bool accepts(JcbsimMessage* message, uint8_t* scratch) {  // NOLINT: the hook's signature
  (void)scratch;
  return message->address >= 0 && message->address <= 127;
}

//---------------------------------- Drawing -------------------------------------------------------

enum { SCL, SDA };

static void draw_bit(JcbsimPen* pen, int value) {
  pen->set(pen, SCL, 0, 0);
  pen->set(pen, SDA, 0.25, value);
  pen->set(pen, SCL, 0.5, 1);
  pen->bit++;
}

static void draw_byte(JcbsimPen* pen, int byte, bool acknowledged) {
  for (int i = 7; i >= 0; i--) draw_bit(pen, byte >> i & 1);
  draw_bit(pen, !acknowledged);
}

// The master ends a read by leaving its last byte unacknowledged.
static void draw(JcbsimPen* pen, const JcbsimFrame* frame) {
  const bool read = frame->direction == JCBSIM_READ;
  pen->set(pen, SDA, 0.5, 0);
  pen->bit++;
  draw_byte(pen, (int)(frame->address & 0x7F) << 1 | read, frame->answered);
  for (int i = 0; i < frame->length; i++) {
    draw_byte(pen, frame->data[i], !read || i + 1 < frame->length);
  }
  draw_bit(pen, 0);
  pen->set(pen, SDA, -0.25, 1);
}

static const BusOps ops = {
    {"i2c", {"scl", "sda"}, {1, 1}, .width = 1, .finest = 0.25, .draw = draw, .has_slaves = true},
    TRANSFER_OPS(i2c_read, MAX_GATHERED),
};

static const JcbsimDeviceType i2c_type = {
    BUS_TYPE("i2c", attributes, ops),
    TRANSFER_TYPE(Bus),
    .faults = bus_faults,
};
JCBSIM_REGISTER(i2c_type)
