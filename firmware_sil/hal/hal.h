// The firmware API: macros that describe a board, and accessors for its I/O block.
// examples/starter/sil/glue.c is a whole example, which docs/firmware.md explains.
#ifndef JCBSIM_HAL_HAL_H_
#define JCBSIM_HAL_HAL_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hal/abi.h"

#ifdef __cplusplus
extern "C" {
#endif

// The type of a console or bus member of an I/O block, for frames of up to `capacity` bytes.
#define HAL_PORT(capacity) \
  struct {                 \
    HalPort port;          \
    uint8_t rx[capacity];  \
    uint8_t tx[capacity];  \
  }

// The same for a UART. A capacity of 1 is a chip with one data register.
#define HAL_SERIAL(capacity) \
  struct {                   \
    HalUart uart;            \
    uint8_t rx[capacity];    \
    uint8_t tx[capacity];    \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): `Io` is a type and `member` a member's name.

// A table entry for `count` peripherals of one kind that make up `member` of the struct `Io`.
#define HAL_PERIPHERAL(Io, member, kind, count, flags, parameter) \
  {#member, kind, flags, count, offsetof(Io, member), sizeof(((Io*)0)->member) / (count), parameter}

// Table entries for a timer, for plain registers, and for HAL_PORT and HAL_SERIAL members.
#define HAL_TIMER_HZ(Io, member, rate, flags) \
  HAL_PERIPHERAL(Io, member, HAL_TIMER, 1, flags, (uint32_t)(1000000000 / (rate)))
#define HAL_PINS(Io, member, kind, count) HAL_PERIPHERAL(Io, member, kind, count, 0, 0)
#define HAL_PORTS(Io, member, kind, count, capacity) \
  HAL_PERIPHERAL(Io, member, kind, count, 0, capacity)

// A table entry for a member of any type that outlasts a reset.
#define HAL_STORAGE(Io, member) HAL_PERIPHERAL(Io, member, HAL_NVM, 1, 0, sizeof(((Io*)0)->member))

// NOLINTEND(bugprone-macro-parentheses)

extern __attribute__((visibility("default"))) const HalImage jcbsim_image;

// Defines the image's descriptor from its I/O block, its peripheral table and its entry point.
#define HAL_IMAGE(io, table, entry)                                  \
  const HalImage jcbsim_image = {HAL_MAGIC,                          \
                                 HAL_ABI_VERSION,                    \
                                 sizeof(HalImage),                   \
                                 0,                                  \
                                 entry,                              \
                                 &(io),                              \
                                 sizeof(io),                         \
                                 sizeof(table) / sizeof((table)[0]), \
                                 sizeof(HalPeripheral),              \
                                 table}

// Microseconds since boot, wrapping as a 32-bit hardware timer does.
static inline uint32_t hal_micros(const HalCore* core) {
  return (uint32_t)(core->time_ns / 1000U);
}

// Asks for one HAL_EVENT_WAKE after `delay_us`, in place of any earlier request.
static inline void hal_wake_in(HalCore* core, uint32_t delay_us) {
  core->wake_at_ns = core->time_ns + (delay_us ? delay_us * UINT64_C(1000) : 1U);
}

// The board resets unless this is called again within `timeout_us`.
static inline void hal_watchdog_kick(HalWatchdog* watchdog, uint32_t timeout_us) {
  watchdog->timeout_us = timeout_us;
}

// Drives a bridge with a signed duty, of which `period` is full scale.
static inline void hal_bridge_drive(HalBridge* bridge, int32_t duty, uint16_t period) {
  const uint32_t size = duty < 0 ? 0U - (uint32_t)duty : (uint32_t)duty;
  bridge->duty = size < period ? (uint16_t)size : period;
  bridge->period = period;
  bridge->in_a = duty >= 0;
  bridge->in_b = duty < 0;
  bridge->enable = 1;
}

// Writes the first `write_length` bytes of the port's tx buffer to a slave, then reads
// `read_length` into rx. Either may be 0. HAL_EVENT_I2C_DONE follows.
static inline void hal_i2c_start(HalPort* port, uint8_t address, uint16_t write_length,
                                 uint16_t read_length) {
  port->address = address;
  port->tx_length = write_length;
  port->read_length = read_length;
  port->command = HAL_START;
}

// Selects a chip, exchanges the first `length` bytes of tx for as many in rx, and lets the chip go.
// HAL_EVENT_SPI_DONE follows.
static inline void hal_spi_start(HalPort* port, uint8_t select, uint16_t length) {
  port->address = select;
  port->tx_length = length;
  port->command = HAL_START;
}

// Exchanges more bytes as part of the last transfer, for a driver that works byte by byte.
static inline void hal_spi_continue(HalPort* port, uint16_t length) {
  port->tx_length = length;
  port->command = HAL_CONTINUE;
}

// Puts a data frame into a free mailbox, with an extended identifier if it needs more than 11 bits.
// False if all are taken. HAL_EVENT_CAN_SENT follows once another node has acknowledged it.
static inline bool hal_can_send(HalCan* can, uint32_t id, const void* data, uint8_t length) {
  for (HalCanFrame* frame = can->tx; frame < can->tx + HAL_CAN_MAILBOXES; frame++) {
    if (frame->pending) continue;
    frame->id = id;
    frame->length = length;
    frame->flags = id > 0x7FF ? (uint8_t)HAL_CAN_EXTENDED : 0;
    for (uint8_t i = 0; i < 8; i++) frame->data[i] = i < length ? ((const uint8_t*)data)[i] : 0;
    frame->pending = 1;
    frame->place = 0;
    return true;
  }
  return false;
}

// The same for a HalCanFd, with a frame's flags: HAL_CANFD_FORMAT | HAL_CANFD_SWITCH, or 0 for a
// classic frame. More than 8 bytes make it an FD frame. False too for more than 64.
static inline bool hal_canfd_send(HalCanFd* can, uint32_t id, uint8_t flags, const void* data,
                                  uint8_t length) {
  for (HalCanFdFrame* frame = can->tx; length <= 64 && frame < can->tx + HAL_CAN_MAILBOXES;
       frame++) {
    if (frame->pending) continue;
    frame->id = id;
    frame->length = length;
    frame->flags = (uint8_t)(flags | (id > 0x7FF ? HAL_CAN_EXTENDED : 0) |
                             (length > 8 ? HAL_CANFD_FORMAT : 0));
    frame->pending = 1;
    frame->place = 0;
    for (uint8_t i = 0; data && i < length; i++) frame->data[i] = ((const uint8_t*)data)[i];
    return true;
  }
  return false;
}

// For the two macros below. `serial` points to a HAL_SERIAL(capacity).
static inline size_t hal_serial_append(void* serial, uint16_t capacity, const void* data,
                                       size_t length) {
  HalUart* uart = (HalUart*)serial;
  uint8_t* tx = (uint8_t*)serial + sizeof(HalUart) + capacity;
  size_t done = 0;
  uart->tx_length = (uint16_t)(uart->tx_length - uart->tx_taken);
  for (uint16_t i = 0; uart->tx_taken && i < uart->tx_length; i++) tx[i] = tx[uart->tx_taken + i];
  uart->tx_taken = 0;
  while (done < length && uart->tx_length < capacity)
    tx[uart->tx_length++] = ((const uint8_t*)data)[done++];
  return done;
}

static inline size_t hal_serial_take(void* serial, void* data, size_t room) {
  HalUart* uart = (HalUart*)serial;
  uint8_t* rx = (uint8_t*)serial + sizeof(HalUart);
  const size_t length = room < uart->rx_length ? room : uart->rx_length;
  for (size_t i = 0; i < length; i++) ((uint8_t*)data)[i] = rx[i];
  uart->rx_length = (uint16_t)(uart->rx_length - length);
  for (size_t i = 0; i < uart->rx_length; i++) rx[i] = rx[length + i];
  return length;
}

// Queue bytes on a HAL_SERIAL member, and take the oldest that it has received. Each moves what it
// can without waiting, and returns how many.
#define hal_uart_write(member, data, length) \
  hal_serial_append(&(member), sizeof(member).tx, data, length)
#define hal_uart_read(member, data, room) hal_serial_take(&(member), data, room)

// Starts a record at `record` in a fieldbus frame, and returns the size of the whole record.
static inline uint16_t hal_fieldbus_record(uint8_t* record, uint8_t address, uint8_t length) {
  record[HAL_RECORD_ADDRESS] = address;
  record[HAL_RECORD_LENGTH] = length;
  record[HAL_RECORD_ANSWERED] = 0;
  return (uint16_t)(HAL_RECORD_DATA + length);
}

// Sends the first `length` bytes of tx round the ring. HAL_EVENT_FIELDBUS_DONE follows.
static inline void hal_fieldbus_start(HalPort* port, uint16_t length) {
  port->tx_length = length;
  port->command = HAL_START;
}

// Appends text to a console's output, where `console` points to a HAL_PORT(capacity). What exceeds
// the capacity within one event is cut.
static inline void hal_console_write(void* console, uint16_t capacity, const char* text) {
  HalPort* port = (HalPort*)console;
  uint8_t* tx = (uint8_t*)console + sizeof(HalPort) + capacity;
  while (*text && port->tx_length < capacity) tx[port->tx_length++] = (uint8_t)*text++;
}

// Refuses the line just received, for the reason that was written to the console.
// A scenario that sent the line stops with an error.
static inline void hal_console_refuse(HalPort* port) {
  port->command = HAL_REFUSE;
}

#ifdef __cplusplus
}
#endif

#endif  // JCBSIM_HAL_HAL_H_
