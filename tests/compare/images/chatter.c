// Sends arbitrary bytes on SPI and on CAN, in frames of every kind.
#include "hal/hal.h"

enum { BUFFER = 8 };

typedef struct {
  HalCore core;
  HalTimer timer;
  HalCan can;
  HAL_PORT(BUFFER) spi;
} Io;

static Io io;
static uint32_t ticks, bits = 1;

static uint32_t next_bits(void) {
  bits ^= bits << 13;
  bits ^= bits >> 17;
  return bits ^= bits << 5;
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)channel, (void)time_ns;
  if (kind != HAL_EVENT_TIMER) return;
  ticks++;
  bits += io.core.address;
  for (int i = 0; i < BUFFER; i++) io.spi.tx[i] = ticks % 5 ? (uint8_t)next_bits() : 0;
  hal_spi_start(&io.spi.port, 2, (uint16_t)(1 + ticks % BUFFER));

  uint8_t data[8];
  for (int i = 0; i < 8; i++) data[i] = io.spi.tx[i];
#ifdef BIASED
  if (ticks == 17) data[5] ^= 1;
#endif
  const bool remote = ticks % 18 == 0;
  hal_can_send(&io.can, next_bits() >> (ticks % 2 ? 3 : 22), data, (uint8_t)(ticks % 9));
  if (ticks % 4 == 0) io.can.tx[0].flags |= HAL_CAN_EXTENDED;
  if (remote) io.can.tx[0].flags |= HAL_CAN_REMOTE;
}

static const HalPeripheral peripherals[] = {
    HAL_TIMER_HZ(Io, timer, 1000, 0), HAL_PINS(Io, can, HAL_CAN, 1),
    HAL_PERIPHERAL(Io, spi, HAL_SPI_MASTER, 1, HAL_OPTIONAL, BUFFER)};

HAL_IMAGE(io, peripherals, on_event);
