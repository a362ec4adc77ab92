// Answers on every bus.
//
// CAN: frame 0x10 comes back as 0x11 after 200 µs, 0x700 counts every 10 ms, and the filters pass
// no standard identifier from 0x400. A frame of "bye" closes them. UART: it greets, echoes each
// byte, and prints it on its console. Fieldbus: it returns the record before. I2C: every 10 ms it
// reads `level` from the slave 0x36.
#include <stdio.h>
#include <string.h>

#include "hal/hal.h"

typedef struct {
  HalCore core;
  HalTimer tick;
  HalCanFd can;
  HAL_SERIAL(64) serial;
  HAL_PORT(8) ring;
  HAL_PORT(8) i2c;
} Io;

static Io io;
static HalCanFdFrame command;
static uint8_t beats;
static volatile uint16_t level;

static void boot(void) {
  io.can.filters[0] = (HalCanFilter){0, HAL_FILTER_EXTENDED | 0x400};
  io.can.filters[1] = (HalCanFilter){HAL_FILTER_EXTENDED, HAL_FILTER_EXTENDED};
  io.can.filter_count = 2;
  hal_uart_write(io.serial, "ready\r\n> ", 9);
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  if (kind == HAL_EVENT_BOOT) boot();
  if (kind == HAL_EVENT_TIMER) {
    beats++;
    hal_canfd_send(&io.can, 0x700, 0, &beats, 1);
    hal_i2c_start(&io.i2c.port, 0x36, 0, 2);
  }
  if (kind == HAL_EVENT_CANFD_RECEIVED && io.can.rx.id == 0x10) {
    command = io.can.rx;
    hal_wake_in(&io.core, 200);
  }
  if (kind == HAL_EVENT_CANFD_RECEIVED && !memcmp(io.can.rx.data, "bye", 3)) {
    io.can.filters[0] = io.can.filters[1];
  }
  if (kind == HAL_EVENT_WAKE) hal_canfd_send(&io.can, 0x11, 0, command.data, command.length);
  if (kind == HAL_EVENT_I2C_DONE && io.i2c.port.status == HAL_OK) {
    level = (uint16_t)(io.i2c.rx[0] | io.i2c.rx[1] << 8);
  }
  if (kind == HAL_EVENT_FIELDBUS_RECEIVED) {
    memcpy(io.ring.tx, io.ring.rx, sizeof io.ring.tx);
    io.ring.port.tx_length = io.ring.port.rx_length;
  }
  uint8_t bytes[sizeof io.serial.rx];
  const size_t count = hal_uart_read(io.serial, bytes, sizeof bytes);
  hal_uart_write(io.serial, bytes, count);
  for (size_t i = 0; i < count; i++) printf("got %02X\n", bytes[i]);
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, tick, 100, 0),           HAL_PINS(Io, can, HAL_CANFD, 1),
    HAL_PORTS(Io, serial, HAL_UART, 1, 64),   HAL_PORTS(Io, ring, HAL_FIELDBUS_SLAVE, 1, 8),
    HAL_PORTS(Io, i2c, HAL_I2C_MASTER, 1, 8),
};

HAL_IMAGE(io, peripherals, on_event);
