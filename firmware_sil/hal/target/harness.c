// Takes the plugin's place on the AVR: fills the I/O block, calls the image, and sends the block
// back. wire.h has the protocol.
#include <stdio.h>

#include "hal/hal.h"
#include "hal/target/wire.h"

// NOLINTBEGIN(performance-no-int-to-ptr,clang-analyzer-core.FixedAddressDereference): registers
#define DATA (*(volatile uint8_t*)WIRE_DATA_REGISTER)
#define IN_CALL (*(volatile uint8_t*)WIRE_CALL_REGISTER)

void harness_run(void);

static void move_bytes(uint8_t* bytes, size_t size, bool sends) {
  const uint8_t* end = bytes + size;
  while (sends && bytes != end) DATA = *bytes++;
  while (bytes != end) *bytes++ = DATA;
}

static void move_block(bool sends) {
  move_bytes(jcbsim_image.io, sizeof(HalCore), sends);
  for (uint16_t i = 0; i < jcbsim_image.peripheral_count; i++) {
    const HalPeripheral* entry = &jcbsim_image.peripherals[i];
    move_bytes((uint8_t*)jcbsim_image.io + entry->offset,
               (size_t)entry->count * (size_t)entry->size, sends);
  }
}

static void send_table(void) {
  for (uint16_t i = 0; i < jcbsim_image.peripheral_count; i++) {
    const HalPeripheral* entry = &jcbsim_image.peripherals[i];
    for (uint32_t j = 0; j < entry->count; j++) {
      DATA = (uint8_t)entry->kind;
      DATA = (uint8_t)entry->size;
      DATA = (uint8_t)(entry->size >> 8);
    }
  }
  DATA = 0;
}

static void call(void) {
  const uint8_t event = DATA;
  const uint8_t channel = DATA;
  move_block(false);
  IN_CALL = 1;
  jcbsim_image.entry(event, channel, ((const HalCore*)jcbsim_image.io)->time_ns);
  IN_CALL = 0;
  move_block(true);
}

void harness_run(void) {
  for (uint8_t order = DATA; order != WIRE_RESTART; order = DATA) {
    if (order == WIRE_TABLE) send_table();
    if (order == WIRE_CALL) call();
  }
}

// NOLINTEND(performance-no-int-to-ptr,clang-analyzer-core.FixedAddressDereference)

#ifdef __AVR__

// What the firmware prints is formatted, and so takes its cycles, but goes nowhere.
static int discard(char letter, FILE* stream) {
  (void)letter, (void)stream;
  return 0;
}

FILE harness_sink = FDEV_SETUP_STREAM(discard, NULL, _FDEV_SETUP_WRITE);

void harness_open(void) {
  stdout = stderr = &harness_sink;
}

// Before the constructors, and after them in place of main(), which may be the firmware's own.
__asm__(
    ".pushsection .init5, \"ax\", @progbits\n call harness_open\n.popsection\n"
    ".pushsection .init8, \"ax\", @progbits\n call harness_run\n jmp 0\n.popsection");

__attribute__((weak)) int main(void) {
  return 0;
}

#endif
