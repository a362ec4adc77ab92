// A cyclic fieldbus in the manner of EtherCAT. One frame passes the slaves in address order, and
// each swaps the data of its record for the reply that it had ready.
#include <string.h>

#include "plugin/buses/transfer.h"

typedef struct {
  Bus bus;
  double hop_delay;
  int overhead;
} Fieldbus;

static const JcbsimAttribute attributes[] = {
    {"bitrate", JCBSIM_NUMBER, offsetof(Bus, bitrate), "Hz", 1, 1e11, 1e8, NULL},
    {"overhead", JCBSIM_INTEGER, offsetof(Fieldbus, overhead), "", 0, 10000, 50, NULL},
    {"hop_delay", JCBSIM_NUMBER, offsetof(Fieldbus, hop_delay), "s", 1e-9, 1, 1e-6, NULL},
};

static int64_t hop_time(const Bus* bus) {
  return llround(((const Fieldbus*)bus)->hop_delay * 1e9);
}

static int frame_bits(const Bus* bus, const TransferState* state) {
  return 8 * (((const Fieldbus*)bus)->overhead + state->length);
}

// The size of the record that the bytes start with. 0 if they hold no whole one.
static int record_size(const uint8_t* bytes, int length) {
  if (length < HAL_RECORD_DATA || length < HAL_RECORD_DATA + bytes[HAL_RECORD_LENGTH]) return 0;
  return HAL_RECORD_DATA + bytes[HAL_RECORD_LENGTH];
}

static void begin(const Bus* bus, const JcbsimStep* step, const Transfer* transfer) {
  (void)transfer;
  TransferState* state = jcbsim_state_of(&bus->device, step);
  const int64_t end_ns = state->started_ns + bus_bit_time(state->bitrate, frame_bits(bus, state));
  state->slave = 0;
  state->bus.due_ns = end_ns + hop_time(bus);

  // Whether a slave will take any of it.
  for (int at = 0, size = 0;
       state->by_host && (size = record_size(state->frame + at, state->length - at)); at += size) {
    JcbsimNode node;
    const int slave = bus_find_slave(bus, step->system, state->frame[at + HAL_RECORD_ADDRESS]);
    if (slave != NONE && bus_node(&node, bus->nodes[slave], step, state->started_ns))
      state->taken = true;
  }
  transfer_show(bus, state, JCBSIM_WRITE, state->length, frame_bits(bus, state), end_ns);
}

// A dropped record never reaches its slave. After a NACK the slave has it, but gives no answer.
static void swap_record(uint8_t* record, const Bus* bus, const JcbsimNode* slave) {
  const JcbsimStep* step = slave->step;
  const int address = record[HAL_RECORD_ADDRESS];
  const uint8_t length = record[HAL_RECORD_LENGTH];
  uint8_t received[UINT8_MAX];
  if (bus_fault(bus, step, JCBSIM_FAULT_DROP, address, slave->time_ns)) return;
  memcpy(received, record + HAL_RECORD_DATA, length);
  transfer_corrupt(received, length, bus, step, address, slave->time_ns);
  if (!bus_fault(bus, step, JCBSIM_FAULT_NACK, address, slave->time_ns)) {
    memset(record + HAL_RECORD_DATA, 0, length);
    slave->type->fieldbus_read(record + HAL_RECORD_DATA, length, slave);
    transfer_corrupt(record + HAL_RECORD_DATA, length, bus, step, address, slave->time_ns + 1);
    record[HAL_RECORD_ANSWERED] = 1;
  }
  slave->type->fieldbus_write(slave, received, length);
}

static void pass_slave(const Bus* bus, const JcbsimStep* step, TransferState* state,
                       int64_t time_ns) {
  JcbsimNode slave;
  if (!bus_node(&slave, bus->nodes[state->slave++], step, time_ns)) return;
  for (int at = 0, size = 0; (size = record_size(state->frame + at, state->length - at));
       at += size) {
    if (state->frame[at + HAL_RECORD_ADDRESS] != slave.device->address) continue;
    swap_record(state->frame + at, bus, &slave);
  }
}

// The host's slaves come last, and add no hop.
static void pass_host(const Bus* bus, const JcbsimStep* step, TransferState* state,
                      int64_t time_ns) {
  for (int at = 0, size = 0; (size = record_size(state->frame + at, state->length - at));
       at += size) {
    JcbsimNode host;
    state->address = state->frame[at + HAL_RECORD_ADDRESS];
    state->slave = bus->node_count;
    if (transfer_slave(&host, bus, step, time_ns)) swap_record(state->frame + at, bus, &host);
  }
}

static bool all_answered(const TransferState* state) {
  int at = 0;
  for (int size = 0; (size = record_size(state->frame + at, state->length - at)); at += size) {
    if (!state->frame[at + HAL_RECORD_ANSWERED]) return false;
  }
  return at == state->length;
}

static void run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Bus* bus = (const Bus*)device;
  TransferState* state = jcbsim_state_of(device, step);
  if (!transfer_goes_on(bus, step, time_ns)) return;
  if (state->slave < bus->node_count) {
    pass_slave(bus, step, state, time_ns);
    state->bus.due_ns = time_ns + hop_time(bus);
    return;
  }
  if (state->queue.used) pass_host(bus, step, state, time_ns);
  if (state->status == HAL_OK && !all_answered(state)) state->status = HAL_NACK;
  state->slave = NONE;
  transfer_show(bus, state, JCBSIM_READ, state->length, frame_bits(bus, state), time_ns);
  transfer_finish(bus, step, state->length, time_ns);
}

// Bytes for an address go as one record.
static bool accepts(JcbsimMessage* message, uint8_t* scratch) {
  if (message->read_length || message->address > UINT8_MAX) return false;
  if (message->address == NONE) return !message->reply;
  if (message->length > UINT8_MAX) return false;
  if (message->reply) return true;
  scratch[HAL_RECORD_ADDRESS] = (uint8_t)message->address;
  scratch[HAL_RECORD_LENGTH] = (uint8_t)message->length;
  scratch[HAL_RECORD_ANSWERED] = 0;
  if (message->length) memcpy(scratch + HAL_RECORD_DATA, message->data, (size_t)message->length);
  message->data = scratch;
  message->length += HAL_RECORD_DATA;
  return true;
}

static bool split(JcbsimFrame* record, JcbsimFrame* rest) {
  const int size = record_size(rest->data, rest->length);
  if (!size) return false;
  *record = *rest;
  record->address = rest->data[HAL_RECORD_ADDRESS];
  record->answered = rest->direction == JCBSIM_WRITE || rest->data[HAL_RECORD_ANSWERED];
  record->taken = record->answered;
  record->data += HAL_RECORD_DATA;
  record->length = size - HAL_RECORD_DATA;
  rest->data += size;
  rest->length -= size;
  return true;
}

// It has no line code here: its bytes end the frame, after the overhead.
static void draw(JcbsimPen* pen, const JcbsimFrame* frame) {
  const int wire = frame->direction == JCBSIM_READ;
  pen->bit = (double)(frame->end_ns - frame->start_ns) * frame->bitrate / 1e9 - 8.0 * frame->length;
  for (int i = 0; i < frame->length; i++) pen->set(pen, wire, 8.0 * i, frame->data[i]);
  pen->set(pen, wire, 8.0 * frame->length, JCBSIM_FLOATING);
}

static const BusOps ops = {
    {"fieldbus",
     {"out", "back"},
     {JCBSIM_FLOATING, JCBSIM_FLOATING},
     8,
     8,
     .draw = draw,
     .has_slaves = true,
     .split = split},
    TRANSFER_OPS(fieldbus_read, MAX_FRAME),
};

static const JcbsimDeviceType fieldbus_type = {
    BUS_TYPE("fieldbus", attributes, ops),
    TRANSFER_TYPE(Fieldbus),
    .faults = bus_faults,
};
JCBSIM_REGISTER(fieldbus_type)
