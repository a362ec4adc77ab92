#include "encoder.h"

#include "mcu.h"

#define READ_ANGLE 0xFFFFU
#define READ_STATUS 0x7FFDU
#define READ_ERRORS 0x4001U
#define ERROR_FLAG 0x4000U
#define READY_FLAG 0x0100U

static uint8_t exchange_byte(uint8_t byte) {
  SPI_DATA = byte;
  while (!SPI_DONE) continue;
  return SPI_DATA;
}

static uint16_t exchange(uint16_t word) {
  PIN_SELECT = 0;
  const uint16_t high = exchange_byte((uint8_t)(word >> 8));
  const uint16_t low = exchange_byte((uint8_t)word);
  PIN_SELECT = 1;
  delay_us(1);
  return (uint16_t)(high << 8 | low);
}

// The reply comes with the next word, which also clears any error.
static bool read_register(uint16_t* value, uint16_t command) {
  exchange(command);
  *value = exchange(READ_ERRORS);
  return !__builtin_parity(*value) && !(*value & ERROR_FLAG);
}

bool encoder_ready(void) {
  uint16_t status = 0;
  return read_register(&status, READ_STATUS) && status & READY_FLAG;
}

bool encoder_read(int16_t* angle) {
  uint16_t word = 0;
  if (!read_register(&word, READ_ANGLE)) return false;
  *angle = (int16_t)((int16_t)(word & 0x1FFF) - (int16_t)(word & 0x2000));
  return true;
}
