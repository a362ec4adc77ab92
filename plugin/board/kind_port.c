// The peripherals that are a HalPort: the console, and the ends of I2C, SPI and the fieldbus.
#include <string.h>

#include "plugin/board/board.h"
#include "plugin/buses/transfer.h"

static uint8_t* tx_buffer(HalPort* port, const Pin* pin) {
  return (uint8_t*)(port + 1) + pin->parameter;
}

static int tx_length(const HalPort* port, const Pin* pin) {
  return (int)earlier(port->tx_length, pin->parameter);
}

static void take_console(const Running* r, const Wire* wire, uint32_t event, int64_t time_ns) {
  (void)time_ns;
  HalPort* port = wire_registers(r, wire);
  const char* text = (const char*)tx_buffer(port, wire->pin);
  const int length = tx_length(port, wire->pin);
  if (event == HAL_EVENT_CONSOLE && port->command == HAL_REFUSE) {
    console_refuse(board_console(r->board, r->state), text, length);
  } else if (length) {
    board_print(r, (Printed){text, (uint64_t)length, (uint64_t)length});
  }
  port->tx_length = port->command = 0;
}

// A request waits in the port while the bus is busy.
static void start(const JcbsimNode* node) {
  HalPort* port = node_registers(node);
  const Pin* pin = node_pin(node);
  const Transfer transfer = {*port, tx_buffer(port, pin), (int)pin->parameter};
  if (port->command && transfer_start(node_bus(node), node->step, &transfer, node->time_ns)) {
    port->command = 0;
  }
}

static void take_master(const Running* r, const Wire* wire, uint32_t event, int64_t time_ns) {
  (void)event;
  if (!((const HalPort*)wire_registers(r, wire))->command) return;
  const JcbsimNode node = wire_node(r, wire, time_ns);
  start(&node);
}

// Raises the first event of the port's kind.
static void deliver(const JcbsimNode* node, uint16_t status, const uint8_t* data, int length) {
  const Pin* pin = node_pin(node);
  port_fill(node_registers(node), pin, status, data, length);
  board_raise(node, pin->type->info.events[0].number, true);
}

// An event costs a swap of the board's RAM, which a master that polls is spared.
static void finish(const JcbsimNode* node, uint16_t status, const uint8_t* data, int length) {
  HalPort* port = node_registers(node);
  if (node_pin(node)->kind != HAL_FIELDBUS_MASTER || port->address != HAL_POLLED) {
    deliver(node, status, data, length);
    return;
  }
  port_fill(port, node_pin(node), status, data, length);
  ((BoardState*)jcbsim_state_of(node->device, node->step))->frames++;
}

static void write_slave(const JcbsimNode* node, const uint8_t* data, int length) {
  deliver(node, HAL_OK, data, length);
}

static unsigned i2c_status(const JcbsimNode* node) {
  const uint16_t command = ((const HalPort*)node_registers(node))->command;
  return (command == HAL_REFUSE ? JCBSIM_I2C_REFUSES : 0U) |
         (command == HAL_STRETCH ? JCBSIM_I2C_STRETCHES : 0U) |
         (node_pin(node)->flags & HAL_BYTEWISE ? JCBSIM_I2C_BYTEWISE : 0U);
}

static void tell_bytewise(const JcbsimNode* node, int length) {
  if (!(node_pin(node)->flags & HAL_BYTEWISE)) return;
  const TransferState* bus = jcbsim_state_of(&node_bus(node)->device, node->step);
  HalPort* port = node_registers(node);
  port->rate_khz = (uint16_t)fmin(ceil(bus->bitrate / 1e3), UINT16_MAX);
  port->rx_length = (uint16_t)earlier(length, node_pin(node)->parameter);
}

static void i2c_write(const JcbsimNode* node, const uint8_t* data, int length) {
  tell_bytewise(node, length);
  deliver(node, HAL_OK, data, length);
}

static void request(const JcbsimNode* node, int length) {
  tell_bytewise(node, length < 0 ? 0 : length);
  if (node_pin(node)->flags & HAL_BYTEWISE) {
    HalPort* port = node_registers(node);
    port->status = length == JCBSIM_I2C_MORE  ? HAL_GOES_ON
                   : length == JCBSIM_I2C_END ? HAL_NACK
                                              : HAL_OK;
  }
  board_raise(node, HAL_EVENT_I2C_REQUEST, false);
}

static void read_slave(uint8_t* data, int length, const JcbsimNode* node) {
  HalPort* port = node_registers(node);
  const Pin* pin = node_pin(node);
  memcpy(data, tx_buffer(port, pin), (size_t)earlier(length, tx_length(port, pin)));
}

static const JcbsimNodeType node = {.is_up = board_is_up,
                                    .i2c_write = i2c_write,
                                    .i2c_status = i2c_status,
                                    .bus_free = start,
                                    .i2c_request = request,
                                    .i2c_read = read_slave,
                                    .fieldbus_read = read_slave,
                                    .fieldbus_write = write_slave,
                                    .transfer_done = finish};

// A port that is filled upon the event `in`, and whose other registers follow.
#define PORT(in, ...)                                                                           \
  .buffers = 2,                                                                                 \
  REGISTERS(HalPort, INPUT(HalPort, status, .event = (in)),                                     \
            {"rx", .format = JCBSIM_BYTES, .length = FIELD(HalPort, rx_length), .event = (in)}, \
            OUTPUT(HalPort, command, ), __VA_ARGS__)
#define TX(...) {"tx", .output = true, .length = FIELD(HalPort, tx_length), __VA_ARGS__}
#define STARTED .guard = FIELD(HalPort, command)
#define MASTER(number, name, event, event_name, bus_name, filled)                          \
  {{number, name,                                                                          \
    PORT(filled, OUTPUT(HalPort, address, STARTED), OUTPUT(HalPort, read_length, STARTED), \
         OUTPUT(HalPort, rate_khz, STARTED), TX(.format = JCBSIM_BYTES, STARTED)),         \
    .events = {{event, event_name}}},                                                      \
   PLUGS_MASTERED_BUS,                                                                     \
   .onward = true,                                                                         \
   .bus = (bus_name),                                                                      \
   .node = &node,                                                                          \
   .take = take_master}

const PeripheralKind port_kinds[] = {
    {{HAL_CONSOLE, "console", PORT(HAL_EVENT_CONSOLE, TX(.format = JCBSIM_CHARACTERS)),
      .events = {{HAL_EVENT_CONSOLE, "console line"}}},
     .most = 1,
     .take = take_console},
    MASTER(HAL_I2C_MASTER, "I2C master", HAL_EVENT_I2C_DONE, "I2C done", "i2c", HAL_EVENT_I2C_DONE),
    MASTER(HAL_SPI_MASTER, "SPI master", HAL_EVENT_SPI_DONE, "SPI done", "spi", HAL_EVENT_SPI_DONE),
    MASTER(HAL_FIELDBUS_MASTER, "fieldbus master", HAL_EVENT_FIELDBUS_DONE, "fieldbus done",
           "fieldbus", 0),
    {{HAL_I2C_SLAVE, "I2C slave",
      PORT(HAL_EVENT_I2C_RECEIVED, TX(.format = JCBSIM_BYTES, .event = HAL_EVENT_I2C_REQUEST)),
      .events = {{HAL_EVENT_I2C_RECEIVED, "I2C received"}, {HAL_EVENT_I2C_REQUEST, "I2C request"}}},
     PLUGS_BUS,
     .bus = "i2c",
     .node = &node},
    {{HAL_FIELDBUS_SLAVE, "fieldbus slave",
      PORT(HAL_EVENT_FIELDBUS_RECEIVED, TX(.format = JCBSIM_BYTES)),
      .events = {{HAL_EVENT_FIELDBUS_RECEIVED, "fieldbus received"}}},
     PLUGS_BUS,
     .bus = "fieldbus",
     .node = &node},
    {.info = {0}}};
