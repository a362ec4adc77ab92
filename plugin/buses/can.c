// A CAN bus by ISO 11898-1: arbitration, wire time, error frames, and each node's error counters.
//
// A frame takes two events. At its start the bus finds who sends, and whether an error flag will
// cut the frame short. At its end it finds who acknowledges, and counts.
//
// A node whose bit rate is off by over 1.58%, or a classic one that meets an FD frame, destroys
// frames until it is error-passive. We assume that a wrong bit rate shows in the sixth bit.
#include <string.h>

#include "plugin/buses/bus.h"
#include "plugin/buses/can_frame.h"

enum {
  TAIL_BITS =
      10,        // the CRC's delimiter, the acknowledgement with its own, and the end of the frame
  ACK_BITS = 2,  // of those, up to the acknowledgement
  FLAG_BITS = 6,
  DELIMITER_BITS = 8,
  GAP_BITS = 3,
  SUSPEND_BITS = 8,
  IDLE_BITS = 11,
  IDLES_TO_RECOVER = 128,
};

// The most that Bosch's specification allows an oscillator to be off.
static const double RATE_TOLERANCE = 0.0158;

typedef struct {
  Bus bus;
  double data_bitrate;
} Can;

// A node's part in the frame on the wire.
typedef enum {
  HEARS,
  SENDS,
  CLASHES,   // it won the arbitration too, and then met a bit error
  MISREADS,  // it has another bit rate, or knows no FD
  ABSENT,
} Role;

typedef struct {
  JcbsimCanErrors errors;
  uint8_t role;
  bool silent;
  int idles;  // while it recovers from bus-off: 1 + how often it has seen the bus idle
  int number;
  int64_t since_ns;  // when it last counted those, or until when it suspends its frames
  HalCanFdFrame frame;
} Controller;

typedef struct {
  BusState bus;
  int64_t started_ns;
  int sender;  // for bus_member: the node whose bits are on the wire; NONE between frames
  int number;  // its own for the frame
  HalCanFdFrame frame;
  double bitrate, data_bitrate;  // the sender's
  int cut;                       // the bits before an error flag, or 0
  int flag_bits;                 // then, how long the flags keep the bus dominant
  HostQueue queue;
  Controller nodes[MAX_NODES + 1];
} CanState;

static const JcbsimAttribute attributes[] = {
    {"bitrate", JCBSIM_NUMBER, offsetof(Bus, bitrate), "Hz", 1000, 1e6, 1e6, NULL},
    {"data_bitrate", JCBSIM_NUMBER, offsetof(Can, data_bitrate), "Hz", 1000, 2e7, 0, NULL}};

// The bus at one event.
typedef struct {
  const Bus* bus;
  const JcbsimStep* step;
  CanState* state;
  int64_t time_ns;
} Moment;

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  (void)system, (void)m;
  Can* can = (Can*)device;
  if (can->data_bitrate == 0) can->data_bitrate = can->bus.bitrate;
  return can->data_bitrate >= can->bus.bitrate ||
         FAIL(error, "data_bitrate is below bitrate: give at least %g", can->bus.bitrate);
}

// False if the node takes no part.
static bool find_node(JcbsimNode* node, JcbsimCanSettings* settings, const Moment* now, int index) {
  *settings = (JcbsimCanSettings){now->bus->bitrate, ((const Can*)now->bus)->data_bitrate, 0, 0};
  if (!bus_node(node, bus_member(now->bus, index), now->step, now->time_ns)) return false;
  if (node->type->can_settings) node->type->can_settings(settings, node);
  return !(settings->options & HAL_CANFD_OFFLINE);
}

static int64_t wire_time(const CanState* state, const CanBits* bits, int bit) {
  const double start = can_bit_start(bits, bit, state->bitrate / state->data_bitrate);
  return llround(start * 1e9 / state->bitrate);
}

static HalCanFdFrame encode(CanBits* bits, const Controller* sender) {
  HalCanFdFrame frame = can_as_sent(&sender->frame);
  if (frame.flags & HAL_CANFD_FORMAT && sender->errors.state == HAL_CANFD_PASSIVE) {
    frame.flags |= HAL_CANFD_ESI;
  }
  can_encode(bits, &frame);
  return frame;
}

//---------------------------------- Error counters ------------------------------------------------

static void report(const JcbsimNode* node, Controller* own, bool alarm) {
  JcbsimCanErrors* errors = &own->errors;
  if (errors->rx_errors > UINT8_MAX) errors->rx_errors = UINT8_MAX;
  errors->state =
      errors->tx_errors > 127 || errors->rx_errors > 127 ? HAL_CANFD_PASSIVE : HAL_CANFD_ACTIVE;
  if (errors->tx_errors > 255) errors->state = HAL_CANFD_BUS_OFF;
  if (node->type->can_errors) node->type->can_errors(node, errors, alarm);
}

// Counts the time that the bus has been idle for a node that is bus-off. Returns when it will be
// back if the bus stays idle.
static int64_t recover(const JcbsimNode* node, const JcbsimCanSettings* settings, Controller* own) {
  if (!own->idles) {
    if (settings->options & HAL_CANFD_MANUAL_RECOVERY && !settings->recover) return NEVER;
    own->idles = 1;
    own->since_ns = node->time_ns;
  }
  const int64_t span = bus_bit_time(settings->bitrate, IDLE_BITS);
  const int64_t end_ns = own->since_ns + (IDLES_TO_RECOVER + 1 - own->idles) * span;
  if (end_ns > node->time_ns) {
    const int64_t seen = (node->time_ns - own->since_ns) / span;
    own->idles += (int)seen;
    own->since_ns += seen * span;
    return end_ns;
  }
  *own = (Controller){0};
  report(node, own, true);
  return NEVER;
}

//---------------------------------- The start of a frame ------------------------------------------

static void cut_at(CanState* state, const CanBits* bits, int bit) {
  if (bit >= bits->count) bit = bits->count - 1;
  if (state->cut && state->cut <= bit + 1) return;

  // The other nodes see the sixth dominant bit in a row as an error, and add their own flags.
  int run = 0;
  while (run < 5 && run <= bit && !bits->levels[bit - run]) run++;
  state->cut = bit + 1;
  state->flag_bits = 2 * FLAG_BITS - run;
}

// The first bit in which two frames differ, or NONE.
static int first_difference(const CanBits* a, const CanBits* b) {
  for (int i = 0; i < a->count && i < b->count; i++) {
    if (a->levels[i] != b->levels[i]) return i;
  }
  return NONE;
}

// Whether the wire would carry the first's frame, if both sent.
static bool prevails(const Controller* a, const Controller* b) {
  const uint32_t field = can_arbitration_field(&a->frame);
  if (field != can_arbitration_field(&b->frame)) return field < can_arbitration_field(&b->frame);
  CanBits own;
  CanBits other;
  encode(&own, a);
  encode(&other, b);
  const int bit = first_difference(&own, &other);
  return bit != NONE && !own.levels[bit];
}

static bool differs(double rate, double other) {
  return fabs(rate / other - 1) > RATE_TOLERANCE;
}

// The bit at which a node finds an error in a sound frame, or NONE. With another bit rate we take
// that to be the sixth.
static int misread_bit(const CanState* state, const CanBits* bits,
                       const JcbsimCanSettings* settings) {
  if (differs(settings->bitrate, state->bitrate)) return FLAG_BITS - 1;
  if (!(state->frame.flags & HAL_CANFD_FORMAT)) return NONE;
  if (settings->options & HAL_CANFD_CLASSIC) return bits->format_bit;
  const bool fast = bits->switch_bit && differs(settings->data_bitrate, state->data_bitrate);
  return fast ? bits->switch_bit + FLAG_BITS : NONE;
}

// Gives each node its role. Only the flag of an error-active node is dominant, and ends the frame.
static void start_frame(const Moment* now) {
  CanState* state = now->state;
  const Controller* sender = &state->nodes[state->sender];
  CanBits bits;
  encode(&bits, sender);
  state->started_ns = now->time_ns;
  state->frame = sender->frame;
  state->number = sender->number;
  state->cut = 0;
  for (int i = 0; i <= now->bus->node_count; i++) {
    Controller* own = &state->nodes[i];
    JcbsimNode node;
    JcbsimCanSettings settings;
    if (own == sender || own->role == ABSENT || !find_node(&node, &settings, now, i)) continue;
    const bool rival = own->role == SENDS &&
                       can_arbitration_field(&own->frame) == can_arbitration_field(&sender->frame);
    int bit = misread_bit(state, &bits, &settings);
    own->role = bit == NONE ? HEARS : MISREADS;
    if (rival) {
      CanBits other;
      encode(&other, own);
      if (bit == NONE) bit = first_difference(&bits, &other);
      own->role = bit == NONE ? SENDS : CLASHES;
    }
    if (bit != NONE && own->errors.state == HAL_CANFD_ACTIVE && !own->silent)
      cut_at(state, &bits, bit);
  }
  state->queue.resting = false;
  state->bus.due_ns =
      now->time_ns + wire_time(state, &bits, state->cut ? state->cut : bits.count + TAIL_BITS);
}

// Asks a node for its frame. Returns when it may have one that must wait now, or NEVER.
static int64_t ask(const Moment* now, int index) {
  CanState* state = now->state;
  Controller* own = &state->nodes[index];
  JcbsimNode node;
  JcbsimCanSettings settings;
  own->role = ABSENT;
  if (!find_node(&node, &settings, now, index)) return NEVER;
  const int64_t back_ns =
      own->errors.state == HAL_CANFD_BUS_OFF ? recover(&node, &settings, own) : NEVER;
  if (own->errors.state == HAL_CANFD_BUS_OFF) return back_ns;
  own->role = HEARS;
  own->silent = settings.options & HAL_CANFD_SILENT;
  own->number = own->silent ? NONE : node.type->can_offer(&own->frame, &node);
  if (own->number == NONE) return NEVER;
  if (own->since_ns > now->time_ns) return own->since_ns;
  own->role = SENDS;
  if (state->sender == NONE || prevails(own, &state->nodes[state->sender])) {
    state->sender = index;
    state->bitrate = settings.bitrate;
    state->data_bitrate = settings.data_bitrate;
  }
  return NEVER;
}

static void arbitrate(const Moment* now) {
  CanState* state = now->state;
  const Queued* next = queue_next(&state->queue);
  int64_t wake_ns = next && next->time_ns > now->time_ns ? next->time_ns : NEVER;
  state->sender = NONE;
  for (int i = 0; i <= now->bus->node_count; i++) {
    const int64_t ready_ns = ask(now, i);
    if (ready_ns < wake_ns) wake_ns = ready_ns;
  }
  if (state->sender == NONE) {
    bus_rest(now->bus, state, wake_ns);
  } else {
    start_frame(now);
  }
}

//---------------------------------- Its end -------------------------------------------------------

// The error that its receivers find, or that its sender finds alone; or 0. Every node that can read
// a frame acknowledges it, whatever its filters.
static uint8_t find_error(const Moment* now, uint32_t id) {
  if (now->state->cut) return HAL_CANFD_STUFF_ERROR;
  bool heard = false;
  for (int i = 0; i <= now->bus->node_count && !heard; i++) {
    JcbsimNode node;
    JcbsimCanSettings settings;
    const Controller* own = &now->state->nodes[i];
    heard = own->role == HEARS && !own->silent && find_node(&node, &settings, now, i);
  }
  if (!heard) return HAL_CANFD_ACK_ERROR;
  if (bus_fault(now->bus, now->step, JCBSIM_FAULT_CORRUPT, id, now->time_ns))
    return HAL_CANFD_CRC_ERROR;
  return bus_fault(now->bus, now->step, JCBSIM_FAULT_NACK, id, now->time_ns) ? HAL_CANFD_ACK_ERROR
                                                                             : 0;
}

// `frame` is NULL if it does not arrive. Returns whether the node took it.
static bool tell_receiver(const JcbsimNode* node, Controller* own, const HalCanFdFrame* frame,
                          uint8_t error, bool flagged) {
  JcbsimCanErrors* errors = &own->errors;
  if (own->role == MISREADS) {
    // One that is the first to send a flag sees the others' flags after its own, which counts 8.
    errors->rx_errors += errors->state == HAL_CANFD_ACTIVE && !own->silent ? 9 : 1;
    errors->last_error = HAL_CANFD_FORM_ERROR;
  } else if (error) {
    if (!flagged) return false;
    errors->rx_errors++;
    errors->last_error = error == HAL_CANFD_ACK_ERROR ? HAL_CANFD_FORM_ERROR : error;
  } else {
    errors->rx_errors = errors->rx_errors > 127 ? 127 : errors->rx_errors - (errors->rx_errors > 0);
    errors->last_error = 0;
  }
  report(node, own, errors->last_error);
  return !errors->last_error && frame && node->type->can_receive(node, frame);
}

// An error-passive node that is alone on the bus counts no further, and so never goes bus-off.
static void tell_sender(const Moment* now, const JcbsimNode* node, Controller* own, uint8_t error,
                        bool flagged) {
  JcbsimCanErrors* errors = &own->errors;
  if (own->role == CLASHES || error == HAL_CANFD_STUFF_ERROR) error = HAL_CANFD_BIT_ERROR;
  errors->last_error = error;
  if (!error) errors->tx_errors -= errors->tx_errors > 0;
  if (error && (error != HAL_CANFD_ACK_ERROR || flagged)) errors->tx_errors += 8;
  if (error) node->type->can_tried(node, &own->frame, own->number, false);
  report(node, own, error);
  if (!error) node->type->can_tried(node, &own->frame, own->number, true);
  if (errors->state == HAL_CANFD_PASSIVE) {
    own->since_ns = now->state->bus.due_ns + bus_bit_time(now->state->bitrate, SUSPEND_BITS);
  }
}

// Sets when the bus is free, and returns the frame's shape.
static uint32_t close_frame(const Moment* now, const CanBits* bits, uint8_t error, bool flagged) {
  CanState* state = now->state;
  int left = GAP_BITS;
  if (state->cut) {
    left += state->flag_bits + DELIMITER_BITS;
  } else if (error) {
    state->cut = bits->count + ACK_BITS;
    state->flag_bits = FLAG_BITS + (error == HAL_CANFD_CRC_ERROR);
    left += ACK_BITS + state->flag_bits + DELIMITER_BITS - TAIL_BITS;
  }
  state->bus.due_ns = now->time_ns + bus_bit_time(state->bitrate, left);
  state->bus.transfers++;
  state->bus.errors += error != 0;
  state->bus.busy_time += (double)(state->bus.due_ns - state->started_ns) * 1e-9;
  return error ? can_shape(state->cut, flagged ? state->flag_bits : 0) : 0;
}

static void finish(const Moment* now) {
  static const char* const words[] = {[HAL_CANFD_STUFF_ERROR] = "bit",
                                      [HAL_CANFD_ACK_ERROR] = "ack",
                                      [HAL_CANFD_CRC_ERROR] = "crc"};
  const Bus* bus = now->bus;
  CanState* state = now->state;
  Controller* sender = &state->nodes[state->sender];
  if (state->bitrate == 0) {  // from a snapshot that has only the sender's frame
    state->bitrate = state->data_bitrate = bus->bitrate;
    *sender = (Controller){.role = SENDS, .number = state->number, .frame = state->frame};
  }
  CanBits bits;
  const HalCanFdFrame frame = encode(&bits, sender);
  const uint8_t error = find_error(now, frame.id);
  const bool flagged = error != HAL_CANFD_ACK_ERROR || sender->errors.state == HAL_CANFD_ACTIVE;
  JcbsimFrame shown = {bus->device.index,
                       state->bitrate,
                       state->started_ns,
                       now->time_ns,
                       JCBSIM_WRITE,
                       frame.id,
                       !error,
                       frame.data,
                       can_data_length(&frame),
                       frame.flags,
                       frame.length,
                       .sender = bus_sender(bus, state->sender),
                       .error = words[error],
                       .data_bitrate = state->data_bitrate};
  shown.shape = close_frame(now, &bits, error, flagged);
  shown.dropped = !error && bus_fault(bus, now->step, JCBSIM_FAULT_DROP, frame.id, now->time_ns);
  if (state->nodes[(uint8_t)bus->node_count].role == SENDS) {
    shown.sender = JCBSIM_HOST;
    shown.tag = queue_next(&state->queue)->tag;
  }

  // Receivers first. The end of any frame counts as idle time for those who are bus-off.
  for (int senders = 0; senders < 2; senders++) {
    for (int i = 0; i <= bus->node_count; i++) {
      Controller* own = &state->nodes[i];
      JcbsimNode node;
      if (senders && own->idles) own->idles++, own->since_ns = state->bus.due_ns;
      if (own->role == ABSENT || senders != (own->role == SENDS || own->role == CLASHES) ||
          !bus_node(&node, bus_member(bus, i), now->step, now->time_ns)) {
        continue;
      }
      if (senders) tell_sender(now, &node, own, error, flagged);
      if (!senders)
        shown.taken |= tell_receiver(&node, own, shown.dropped ? NULL : &frame, error, flagged);
    }
  }
  state->sender = NONE;
  tap_frame(&shown);
}

static void run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Moment now = {(const Bus*)device, step, jcbsim_state_of(device, step), time_ns};
  if (step->has_faults && fault_holds_bus(&now.state->bus.due_ns, device, step, time_ns)) {
    now.state->sender = NONE;
    now.state->queue.resting = false;
  } else if (now.state->sender == NONE || now.state->queue.resting) {
    arbitrate(&now);
  } else {
    finish(&now);
  }
}

// A nanosecond later, so that all who send at one instant take part.
static void notify(const Bus* bus, const JcbsimNode* node, bool sends) {
  if (sends) bus_wake(bus, jcbsim_state_of(&bus->device, node->step), node->time_ns + 1);
}

// A frame that it has on the wire goes on to its end.
static void leave(const Bus* bus, const JcbsimNode* node) {
  CanState* state = jcbsim_state_of(&bus->device, node->step);
  Controller* own = &state->nodes[bus_find_node(bus, node)];
  *own = (Controller){.role = ABSENT, .frame = own->frame};
}

//---------------------------------- The host ------------------------------------------------------

static bool accepts(JcbsimMessage* message, uint8_t* scratch) {  // NOLINT: the hook's signature
  (void)scratch;
  const HalCanFdFrame frame = {(uint32_t)message->address, 0, message->can_flags, 0, 0, {0}};
  const HalCanFdFrame sent = can_as_sent(&frame);
  return sent.id == message->address && sent.flags == frame.flags && !message->read_length &&
         (message->length <= 8 || frame.flags & HAL_CANFD_FORMAT);
}

static HostQueue* queue_of(const JcbsimNode* node) {
  return &((CanState*)jcbsim_state_of(node->device, node->step))->queue;
}

static bool has_joined(const JcbsimNode* node) {
  return queue_of(node)->joined;
}

static int host_offer(HalCanFdFrame* frame, const JcbsimNode* node) {
  const Queued* next = queue_next(queue_of(node));
  if (!next || next->time_ns > node->time_ns) return NONE;
  *frame = (HalCanFdFrame){next->address, (uint8_t)next->length, next->can_flags, 1, 0, {0}};
  memcpy(frame->data, next->data, next->length);
  return 0;
}

static void host_tried(const JcbsimNode* node, const HalCanFdFrame* frame, int number, bool sent) {
  (void)frame, (void)number;
  if (sent) queue_remove(queue_of(node), queue_next(queue_of(node)));
}

// It hears through the tap.
static bool host_receive(const JcbsimNode* node, const HalCanFdFrame* frame) {
  (void)node, (void)frame;
  return true;
}

static const JcbsimNodeType host = {.is_up = has_joined,
                                    .can_offer = host_offer,
                                    .can_tried = host_tried,
                                    .can_receive = host_receive};

static const BusOps ops = {
    {"can",
     {"rx"},
     {1},
     .width = 1,
     .finest = 0.125,
     .draw = can_draw,
     .flag_names = {"extended", "remote", "fd", "brs", "esi"}},
    .node_hook = offsetof(JcbsimNodeType, can_receive),
    .max_length = 64,
    .queue = offsetof(CanState, queue),
    .accepts = accepts,
    .notify = notify,
    .leave = leave,
};

static const JcbsimDeviceType can_type = {
    BUS_TYPE("can", attributes, ops),
    .size = sizeof(Can),
    .state_size = sizeof(CanState),
    .traits = JCBSIM_ANY_ADDRESS,
    .faults = bus_faults,
    .configure = configure,
    .run = run,
    .node = &host,
};
JCBSIM_REGISTER(can_type)
