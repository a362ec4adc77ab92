// A UART line, between two nodes or shared by many in half duplex.
//
// Each transmitter puts a waveform on the line, and each receiver waits for a falling edge and then
// samples at its own rate. Wrong settings and collisions therefore garble bytes as they really do.
// The waveforms change only at the bus's events, so each event first samples the time since the
// last.
#include <string.h>

#include "plugin/buses/bus.h"

enum { FULL_DUPLEX, RS485, SINGLE_WIRE };

typedef struct {
  Bus bus;
  int data_bits, parity, stop_bits, wiring;
} Uart;

typedef struct {
  int64_t start_ns, end_ns;  // both 0 while it is free
  double bit_ns;
  uint32_t tag;
  uint16_t levels;  // from the start bit on
  uint16_t seen;    // what the line had in the middle of each
  uint8_t count, seen_count;
  uint8_t byte;
  uint8_t errors;  // that receivers found, and those below
  bool taken, dropped;
} Transmitter;

enum { COLLISION = 8, UNDRIVEN = 16 };

typedef struct {
  int64_t start_ns;  // of the byte that it is receiving
  int64_t idle_ns;   // when it will report an idle line, or 0
  int sender;
  uint16_t levels;
  uint8_t count;
  bool busy;
  bool low;  // the line, at the last look
} Receiver;

typedef struct {
  JcbsimUartSettings settings;  // a baud of 0 until the node is up
  Transmitter tx;
  Receiver rx;
  bool leaves;
} Port;

// The host's port follows the nodes'. After it come the monitors, which receive for the tap: one
// for each node in full duplex, and else one for the line.
enum { MAX_PORTS = MAX_NODES + 3 };

typedef struct {
  BusState bus;
  int64_t sampled_ns;  // up to when
  bool stuck;
  HostQueue queue;
  Port ports[MAX_PORTS];
} UartState;

static const JcbsimAttribute attributes[] = {
    {"baud", JCBSIM_NUMBER, offsetof(Bus, bitrate), "Hz", 50, 1e8, 115200, NULL},
    {"data_bits", JCBSIM_INTEGER, offsetof(Uart, data_bits), "", 5, 8, 8, NULL},
    {"parity", JCBSIM_CHOICE, offsetof(Uart, parity), "none or even or odd", 0, 0, 0, NULL},
    {"stop_bits", JCBSIM_INTEGER, offsetof(Uart, stop_bits), "", 1, 2, 1, NULL},
    {"wiring", JCBSIM_CHOICE, offsetof(Uart, wiring), "full_duplex or rs485 or single_wire", 0, 0,
     0, NULL},
};

// The line since the last event.
typedef struct {
  const Uart* uart;
  const JcbsimStep* step;
  UartState* state;
  int64_t time_ns;
  int host, port_count;
  int drivers[MAX_NODES + 1];
  int driver_count;
} Line;

//---------------------------------- Levels --------------------------------------------------------

static JcbsimUartSettings bus_settings(const Uart* uart) {
  return (JcbsimUartSettings){uart->bus.bitrate, (uint8_t)uart->data_bits,
                              (uint8_t)(HAL_PARITY_NONE + uart->parity), (uint8_t)uart->stop_bits,
                              HAL_SERIAL_AUTO};
}

static JcbsimUartSettings settings_of(const Uart* uart, const JcbsimNode* node) {
  JcbsimUartSettings settings = bus_settings(uart);
  if (node->type->uart_settings) node->type->uart_settings(&settings, node);
  if (uart->wiring == FULL_DUPLEX && settings.direction != HAL_SERIAL_OFF)
    settings.direction = HAL_SERIAL_AUTO;
  return settings;
}

// Where the first stop bit is.
static int stop_bit(const JcbsimUartSettings* settings) {
  return 1 + settings->data_bits + (settings->parity != HAL_PARITY_NONE);
}

static unsigned parity_bit(const JcbsimUartSettings* settings, unsigned byte) {
  return (unsigned)__builtin_parity(byte) ^ (settings->parity == HAL_PARITY_ODD);
}

static int64_t after_bits(int64_t start_ns, double bit_ns, double bits) {
  return start_ns + (int64_t)(bits * bit_ns + 0.5);
}

static int bit_at(const Transmitter* tx, int64_t time_ns) {
  return time_ns < tx->end_ns ? (int)(((double)(time_ns - tx->start_ns) + 0.5) / tx->bit_ns) : 15;
}

static bool drives(const Port* port) {
  return port->settings.direction == HAL_SERIAL_DRIVE ||
         (port->settings.direction == HAL_SERIAL_AUTO && port->tx.end_ns);
}

// Whether it drives high as well as low. Its receiver is then off.
static bool pushes(const Line* line, const Port* port) {
  return drives(port) &&
         (line->uart->wiring == RS485 || port->settings.direction == HAL_SERIAL_DRIVE);
}

static void list_drivers(Line* line) {
  line->driver_count = 0;
  for (int i = 0; i <= line->host; i++) {
    if (drives(&line->state->ports[i])) line->drivers[line->driver_count++] = i;
  }
}

static bool hears(const Line* line, int listener, int driver) {
  if (line->uart->wiring != FULL_DUPLEX) return true;
  return listener > line->host ? driver == listener - line->host - 1 : driver != listener;
}

// The first driver that holds the listener's line low, or NONE. Where drivers fight we take the
// line to read high, as it does on a fail-safe RS-485 receiver.
static int low_driver(const Line* line, int listener, int64_t time_ns) {
  int found = NONE;
  for (const int* driver = line->drivers; driver < line->drivers + line->driver_count; driver++) {
    const Port* port = &line->state->ports[*driver];
    if (!hears(line, listener, *driver)) continue;
    const bool high = !port->tx.end_ns || port->tx.levels >> bit_at(&port->tx, time_ns) & 1;
    if (high && pushes(line, port)) return NONE;
    if (!high && found == NONE) found = *driver;
  }
  return found;
}

static bool is_low(const Line* line, int listener, int64_t time_ns) {
  return line->state->stuck || low_driver(line, listener, time_ns) != NONE;
}

// The first falling edge from `time_ns` to before `end_ns`, or NEVER. `*low` follows the line.
static int64_t find_start(bool* low, const Line* line, int listener, int64_t time_ns,
                          int64_t end_ns) {
  while (time_ns < end_ns) {
    const bool was_low = *low;
    *low = is_low(line, listener, time_ns);
    if (*low && !was_low) return time_ns;
    int64_t next_ns = NEVER;
    for (int i = 0; i < line->driver_count; i++) {
      const Transmitter* tx = &line->state->ports[line->drivers[i]].tx;
      if (time_ns >= tx->end_ns) continue;
      const int64_t edge_ns = after_bits(tx->start_ns, tx->bit_ns, bit_at(tx, time_ns) + 1);
      if (edge_ns < next_ns) next_ns = edge_ns > time_ns ? edge_ns : time_ns + 1;
    }
    time_ns = next_ns;
  }
  return NEVER;
}

//---------------------------------- Receiving -----------------------------------------------------

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): it takes a count of nodes to be negative
static bool listens(const Line* line, int index) {
  const Port* port = &line->state->ports[index];
  if (index > line->host)
    return line->uart->wiring == FULL_DUPLEX || !line->state->ports[line->host].tx.end_ns;
  return index < line->host && port->settings.baud > 0 &&
         port->settings.direction != HAL_SERIAL_OFF && !pushes(line, port);
}

static const char* error_word(unsigned errors) {
  static const char* const words[] = {"framing", "parity", "overrun", "collision", "undriven"};
  const unsigned causes = errors & (COLLISION | UNDRIVEN);
  return errors ? words[__builtin_ctz(causes ? causes : errors)] : NULL;
}

static void deliver(const Line* line, int index) {
  UartState* state = line->state;
  const Bus* bus = &line->uart->bus;
  const JcbsimUartSettings* settings = &state->ports[index].settings;
  const Receiver* rx = &state->ports[index].rx;
  const uint8_t byte = (uint8_t)(rx->levels >> 1 & ((1U << settings->data_bits) - 1));
  unsigned errors = rx->levels >> stop_bit(settings) & 1 ? 0 : HAL_SERIAL_FRAMING;
  if (settings->parity != HAL_PARITY_NONE &&
      (rx->levels >> (1 + settings->data_bits) & 1U) != parity_bit(settings, byte)) {
    errors |= HAL_SERIAL_PARITY;
  }
  JcbsimNode node;
  if (index > line->host) {
    tap_frame(&(JcbsimFrame){bus->device.index, bus->bitrate, rx->start_ns, line->time_ns,
                             JCBSIM_READ, NONE, !errors, &byte, 1, .taken = !errors,
                             .sender = bus_sender(bus, rx->sender), .error = error_word(errors)});
    if (!state->queue.joined) return;
  } else if (!bus_node(&node, bus->nodes[index], line->step, line->time_ns)) {
    return;
  } else if (!node.type->uart_receive(&node, byte, errors)) {
    errors |= HAL_SERIAL_OVERRUN;
  }
  state->bus.errors += errors != 0;
  if (rx->sender == NONE || !state->ports[rx->sender].tx.end_ns) return;
  Transmitter* tx = &state->ports[rx->sender].tx;
  tx->errors |= (uint8_t)errors;
  tx->taken |= !errors && rx->sender != index;
}

// NOLINTEND(clang-analyzer-security.ArrayBound)

// Takes the samples up to now. A start bit that is high in its middle was only a glitch.
static void receive(const Line* line, int index) {
  Port* port = &line->state->ports[index];
  Receiver* rx = &port->rx;
  const bool on = listens(line, index);
  if (!on) rx->low = false;
  for (int64_t time_ns = line->state->sampled_ns; rx->busy || on;) {
    if (!rx->busy) {
      time_ns = find_start(&rx->low, line, index, time_ns, line->time_ns);
      if (time_ns == NEVER) return;
      *rx =
          (Receiver){.start_ns = time_ns, .sender = low_driver(line, index, time_ns), .busy = true};
    }
    const double bit_ns = 1e9 / port->settings.baud;
    time_ns = after_bits(rx->start_ns, bit_ns, rx->count + 0.5);
    if (time_ns > line->time_ns) return;
    if (time_ns < line->state->sampled_ns) time_ns = line->state->sampled_ns;
    rx->low = on && is_low(line, index, time_ns);
    rx->levels |= (uint16_t)(!rx->low << rx->count++);
    rx->busy = !(rx->levels & 1) && rx->count <= stop_bit(&port->settings);
    if (rx->busy || rx->levels & 1) continue;
    rx->idle_ns = after_bits(rx->start_ns, bit_ns,
                             2 * (stop_bit(&port->settings) + port->settings.stop_bits));
    deliver(line, index);
  }
}

// When the receiver next has something to report, unless a waveform changes.
static int64_t receiver_due(const Line* line, int index) {
  const Port* port = &line->state->ports[index];
  bool low = port->rx.low;
  int64_t start_ns = port->rx.busy ? port->rx.start_ns : NEVER;
  if (!port->rx.busy && listens(line, index))
    start_ns = find_start(&low, line, index, line->time_ns, NEVER);
  const int64_t idle_ns = port->rx.idle_ns && index < line->host ? port->rx.idle_ns : NEVER;
  if (start_ns == NEVER || idle_ns <= start_ns) return idle_ns;
  const int64_t end_ns =
      after_bits(start_ns, 1e9 / port->settings.baud, stop_bit(&port->settings) + 0.5);
  return end_ns > line->time_ns ? end_ns : line->time_ns + 1;
}

//---------------------------------- Sending -------------------------------------------------------

// Holds a transmitter's bits against the line, as the log and the waveform show them.
static void watch(const Line* line, int index) {
  Port* port = &line->state->ports[index];
  Transmitter* tx = &port->tx;
  for (; tx->seen_count < tx->count; tx->seen_count++) {
    const int64_t time_ns = after_bits(tx->start_ns, tx->bit_ns, tx->seen_count + 0.5);
    if (time_ns > line->time_ns) return;
    const bool own = tx->levels >> tx->seen_count & 1;
    const bool high = line->uart->wiring != FULL_DUPLEX
                          ? !is_low(line, index, time_ns)
                          : !line->state->stuck && (own || !drives(port));
    tx->seen |= (uint16_t)(high << tx->seen_count);
    if (high != own) tx->errors |= drives(port) ? COLLISION : UNDRIVEN;
  }
}

// JcbsimFrame.shape has the levels, their number and the wire.
static void end_byte(const Line* line, int index) {
  const Bus* bus = &line->uart->bus;
  Transmitter* tx = &line->state->ports[index].tx;
  const bool back = line->uart->wiring == FULL_DUPLEX && (index > 0 || index == line->host);
  for (int i = 0; i < line->host; i++) {
    const Receiver* slower = &line->state->ports[i].rx;
    tx->taken |= i != index && slower->busy && slower->sender == index && !tx->errors;
  }
  line->state->bus.transfers++;
  line->state->bus.errors += (tx->errors & (COLLISION | UNDRIVEN)) != 0;
  line->state->bus.busy_time += (double)(line->time_ns - tx->start_ns) * 1e-9;
  tap_frame(&(JcbsimFrame){
      bus->device.index, 1e9 / tx->bit_ns, tx->start_ns, line->time_ns, JCBSIM_WRITE, NONE,
      !tx->errors && !tx->dropped, &tx->byte, 1, .taken = tx->taken, .dropped = tx->dropped,
      .sender = bus_sender(bus, index), .tag = tx->tag, .error = error_word(tx->errors),
      .shape = (uint32_t)(back << 24 | tx->seen_count << 16 | tx->seen)});
  memset(tx, 0, sizeof *tx);
}

static void start_byte(const Line* line, const JcbsimNode* node, Port* port, unsigned byte) {
  const Bus* bus = &line->uart->bus;
  const JcbsimUartSettings* settings = &port->settings;
  const unsigned mask = (1U << settings->data_bits) - 1;
  Transmitter* tx = &port->tx;
  unsigned levels = 0xFFFFU << stop_bit(settings);
  if (settings->parity != HAL_PARITY_NONE)
    levels |= parity_bit(settings, byte & mask) << (1 + settings->data_bits);
  tx->byte = (uint8_t)byte;
  if (line->step->has_faults)
    fault_corrupt(&tx->byte, 1, &bus->device, line->step, node->device->address, line->time_ns);
  if ((tx->byte ^ byte) > mask)
    tx->byte = (uint8_t)(byte ^ 1);  // the flipped bit must be one that is sent
  tx->byte &= (uint8_t)mask;
  tx->dropped = bus_fault(bus, line->step, JCBSIM_FAULT_DROP, node->device->address, line->time_ns);
  tx->levels = tx->dropped ? 0xFFFF : (uint16_t)(levels | (unsigned)tx->byte << 1);
  tx->count = (uint8_t)(stop_bit(settings) + settings->stop_bits);
  tx->bit_ns = 1e9 / settings->baud;
  tx->start_ns = line->time_ns;
  tx->end_ns = after_bits(tx->start_ns, tx->bit_ns, tx->count);
}

// Takes a node's settings and its next byte.
static void serve(const Line* line, int index) {
  Port* port = &line->state->ports[index];
  JcbsimNode node;
  if (port->tx.end_ns && (port->leaves || port->tx.end_ns <= line->time_ns)) end_byte(line, index);
  if (port->leaves) memset(port, 0, sizeof *port);
  if (!bus_node(&node, bus_member(&line->uart->bus, index), line->step, line->time_ns)) {
    port->rx.idle_ns = 0;
    return;
  }
  if (port->rx.idle_ns && port->rx.idle_ns <= line->time_ns) {
    port->rx.idle_ns = 0;
    if (node.type->uart_idle) node.type->uart_idle(&node);
  }
  const int byte = port->tx.end_ns ? NONE : node.type->uart_next(&node);
  const JcbsimUartSettings settings = settings_of(line->uart, &node);
  memcpy(&port->settings, &settings, offsetof(JcbsimUartSettings, direction) + 1);
  if (byte != NONE) start_byte(line, &node, port, (unsigned)byte);
}

//---------------------------------- Events --------------------------------------------------------

static void run(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Uart* uart = (const Uart*)device;
  UartState* state = jcbsim_state_of(device, step);
  const int host = uart->bus.node_count;
  Line line;
  line.uart = uart, line.step = step, line.state = state, line.time_ns = time_ns, line.host = host;
  line.port_count = host + 1 + (uart->wiring == FULL_DUPLEX ? host : 1);
  list_drivers(&line);
  for (int i = 0; i < line.port_count; i++) receive(&line, i);
  for (int i = 0; i <= host; i++) watch(&line, i);
  state->sampled_ns = time_ns;

  // From here on, a node that notifies brings the next event forward.
  JcbsimActiveFault* stuck =
      step->has_faults ? jcbsim_fault_find(device, step, JCBSIM_FAULT_STUCK, time_ns) : NULL;
  state->stuck = stuck;
  if (stuck) stuck->hits++;
  bus_rest(&uart->bus, state, stuck ? stuck->end_ns : NEVER);
  for (int i = 0; i <= host; i++) serve(&line, i);
  list_drivers(&line);
  for (int i = 0; i < line.port_count; i++) {
    if (state->ports[i].tx.end_ns) bus_wake(&uart->bus, state, state->ports[i].tx.end_ns);
    bus_wake(&uart->bus, state, receiver_due(&line, i));
  }
  const Queued* next = queue_next(&state->queue);
  if (next && next->time_ns > time_ns) bus_wake(&uart->bus, state, next->time_ns);
}

static void notify(const Bus* bus, const JcbsimNode* node, bool sends) {
  UartState* state = jcbsim_state_of(&bus->device, node->step);
  const Port* port = &state->ports[bus_find_node(bus, node)];
  const JcbsimUartSettings now = settings_of((const Uart*)bus, node);
  const JcbsimUartSettings* known = &port->settings;
  if (sends || now.baud != known->baud || now.data_bits != known->data_bits ||
      now.parity != known->parity || now.stop_bits != known->stop_bits ||
      now.direction != known->direction) {
    bus_wake(bus, state, node->time_ns + 1);
  }
}

static void leave(const Bus* bus, const JcbsimNode* node) {
  UartState* state = jcbsim_state_of(&bus->device, node->step);
  state->ports[bus_find_node(bus, node)].leaves = true;
  bus_wake(bus, state, node->time_ns + 1);
}

static void alert(void* state, int64_t time_ns) {
  BusState* own = state;
  if (time_ns < own->due_ns) own->due_ns = time_ns;
}

// The first event asks the nodes for their settings.
static void reset(const JcbsimPart* device, void* state) {
  const Uart* uart = (const Uart*)device;
  bus_rest(&uart->bus, state, 0);
  for (int i = 1; i <= 2; i++) {
    JcbsimUartSettings* monitor = &((UartState*)state)->ports[uart->bus.node_count + i].settings;
    const JcbsimUartSettings settings = bus_settings(uart);
    memcpy(monitor, &settings, offsetof(JcbsimUartSettings, direction) + 1);
  }
}

//---------------------------------- The host and the type -----------------------------------------

static bool accepts(JcbsimMessage* message, uint8_t* scratch) {  // NOLINT: the hook's signature
  (void)scratch;
  return message->length > 0 && !message->read_length;
}

static int host_next(const JcbsimNode* node) {
  UartState* state = jcbsim_state_of(node->device, node->step);
  Queued* next = queue_next(&state->queue);
  if (!next || next->time_ns > node->time_ns) return NONE;
  const uint8_t byte = next->data[next->done++];
  state->ports[((const Bus*)node->device)->node_count].tx.tag = next->tag;
  if (next->done == next->length) queue_remove(&state->queue, next);
  return byte;
}

static void draw(JcbsimPen* pen, const JcbsimFrame* frame) {
  const int wire = (int)(frame->shape >> 24);
  const unsigned count = frame->shape >> 16 & 0xFF;
  for (unsigned i = 0; i < count; i++) pen->set(pen, wire, i, (int)(frame->shape >> i & 1));
  if (count && !(frame->shape >> (count - 1) & 1)) pen->set(pen, wire, count, 1);
}

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  (void)system, (void)m, (void)error;
  static const JcbsimBusType shared = {"uart", {"line"}, {1}, 1, 0.125, draw, .stream = true};
  if (((Uart*)device)->wiring != FULL_DUPLEX) ((Bus*)device)->half_duplex = &shared;
  ((Bus*)device)->lost_bits = (uint8_t)(0xFF << ((Uart*)device)->data_bits);
  return true;
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
  (void)system;
  const Bus* bus = (const Bus*)device;
  return bus->half_duplex || bus->node_count <= 2 ||
         FAIL(error,
              "it has %d nodes, and a full-duplex UART has two ends: give it wiring=\"rs485\" or "
              "\"single_wire\"",
              bus->node_count);
}

static const JcbsimNodeType host = {.uart_next = host_next};

static const BusOps ops = {
    {"uart", {"tx", "rx"}, {1, 1}, 1, 0.125, draw, .stream = true},
    .node_hook = offsetof(JcbsimNodeType, uart_receive),
    .max_length = QUEUE_SIZE - sizeof(Queued),
    .queue = offsetof(UartState, queue),
    .accepts = accepts,
    .notify = notify,
    .leave = leave,
};

static const JcbsimDeviceType uart_type = {
    .info = JCBSIM_TYPE("uart", attributes, bus_channels),
    .phase = JCBSIM_PHASE_BUS,
    .size = sizeof(Uart),
    .state_size = sizeof(UartState),
    .faults = bus_faults + 1,
    .configure = configure,
    .verify = verify,
    .reset = reset,
    .due_offset = offsetof(BusState, due_ns),
    .run = run,
    .alert = alert,
    .node = &host,
    .bus = &ops,
};
JCBSIM_REGISTER(uart_type)
