// jcbsim-simavr ELF: runs an ATmega1284P under libsimavr, as wire.h describes. It is built with the
// firmware, so that jcbsim itself does not need that library.
#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier): libc's name

#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <simavr/sim_io.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "hal/target/wire.h"

// Four seconds at 16 MHz without a word from the harness.
enum { MOST_CYCLES = 64000000, UNTOUCHED = 0xA5 };

static FILE* answers;
static bool ended;
static avr_cycle_count_t heard_at;

static uint8_t on_read(avr_t* avr, avr_io_addr_t address, void* unused) {
  (void)address, (void)unused;
  const int byte = getchar_unlocked();
  ended = byte == EOF;
  heard_at = avr->cycle;
  return (uint8_t)byte;
}

static void on_write(avr_t* avr, avr_io_addr_t address, uint8_t byte, void* unused) {
  (void)unused;
  const uint32_t cycles = (uint32_t)(avr->cycle - heard_at);
  if (address == WIRE_DATA_REGISTER) {
    putc_unlocked(byte, answers);
  } else if (byte == 0) {
    fwrite(&cycles, sizeof cycles, 1, answers);
  }
  heard_at = avr->cycle;
}

int main(int argc, char** argv) {
  // The library prints on standard output.
  const int output = dup(STDOUT_FILENO);
  answers = output < 0 ? NULL : fdopen(output, "wb");
  if (argc != 2 || !answers || !freopen("/dev/null", "w", stdout)) return 2;
  static elf_firmware_t firmware;
  avr_t* avr = avr_make_mcu_by_name("atmega1284p");
  if (!avr || elf_read_firmware(argv[1], &firmware) || !firmware.flashsize) return 2;
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr_register_io_read(avr, WIRE_DATA_REGISTER, on_read, NULL);
  avr_register_io_write(avr, WIRE_DATA_REGISTER, on_write, NULL);
  avr_register_io_write(avr, WIRE_CALL_REGISTER, on_write, NULL);

  const WireStart start = {WIRE_VERSION, firmware.flashsize, firmware.datasize + firmware.bsssize};
  const uint8_t* end = avr->data + avr->ramend + 1;
  uint8_t* spare = avr->data + avr->ioend + 1 + start.ram;
  if (spare > end) return 2;
  memset(spare, UNTOUCHED, (size_t)(end - spare));
  fwrite(&start, sizeof start, 1, answers);

  while (!ended) {
    if (avr_run(avr) != cpu_Running || avr->cycle - heard_at > MOST_CYCLES) return 1;
  }
  while (spare < end && *spare == UNTOUCHED) spare++;
  const uint32_t stack = (uint32_t)(end - spare);
  fwrite(&stack, sizeof stack, 1, answers);
  return fclose(answers) ? 2 : 0;
}
