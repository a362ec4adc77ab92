#include "runner/host/slcan.h"

#include <ctype.h>

#include "hal/abi.h"

static const char ACCEPTED[] = "\r";
static const char REFUSED[] = "\a";

// A frame's first letter, which is a capital if it is extended.
static const char LETTERS[] = "trdb";
static const uint8_t FLAGS[] = {0, HAL_CAN_REMOTE, HAL_CANFD_FORMAT,
                                HAL_CANFD_FORMAT | HAL_CANFD_SWITCH};

static const int LENGTHS[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 20, 24, 32, 48, 64};

// For S0 to S9, as python-can has them.
static const double BITRATES[] = {10e3, 20e3, 50e3, 100e3, 125e3, 250e3, 500e3, 750e3, 1e6, 83.3e3};

// After the letter come the identifier, one digit for the length, and the data.
static bool read_frame(Packet* packet, const char* line, int length, uint8_t flags) {
  const bool extended = isupper((unsigned char)*line);
  const int head = extended ? 10 : 5;
  char digits[10] = "";
  if (length < head || (int)strspn(line + 1, "0123456789ABCDEFabcdef") != length - 1) return false;
  memcpy(digits, line + 1, (size_t)head - 1);
  const uint64_t number = strtoull(digits, NULL, 16);
  *packet = (Packet){.address = (int64_t)(number >> 4),
                     .length = LENGTHS[number & 15],
                     .can_flags = (uint8_t)(flags | (extended ? HAL_CAN_EXTENDED : 0))};
  const int bytes = flags & HAL_CAN_REMOTE ? 0 : packet->length;
  return packet->address <= (extended ? 0x1FFFFFFF : 0x7FF) &&
         (packet->length <= 8 || flags & HAL_CANFD_FORMAT) && length == head + 2 * bytes &&
         hex_read(packet->data, line + head, bytes);
}

// The two timing registers of an SJA1000 at 16 MHz. Other adapters have longer forms of their own.
static double bitrate_of_registers(const char* digits) {
  uint8_t timing[2];
  if (strlen(digits) != 4 || !hex_read(timing, digits, 2)) return 0;
  return 8e6 / ((timing[0] & 63) + 1) / (3 + (timing[1] & 15) + (timing[1] >> 4 & 7));
}

bool slcan_was_frame(const Slcan* slcan) {
  return memchr(LETTERS, tolower((unsigned char)*slcan->line), sizeof FLAGS);
}

// As with a CANable, a frame gets no reply. Filters are taken and ignored.
static const char* obey(Slcan* slcan, Packet* packet, const char* line, int length) {
  if (!length) return ACCEPTED;
  const char* frame = memchr(LETTERS, tolower((unsigned char)*line), sizeof FLAGS);
  if (frame) {
    const bool sends = slcan->open && !slcan->only_listens;
    return sends && read_frame(packet, line, length, FLAGS[frame - LETTERS]) ? "" : REFUSED;
  }
  switch (*line) {
    case 'O':
    case 'L':
    case 'C':
      slcan->open = *line != 'C';
      slcan->only_listens = *line == 'L';
      return ACCEPTED;
    case 'S':
      if (length != 2 || !isdigit((unsigned char)line[1])) return REFUSED;
      slcan->bitrate = BITRATES[line[1] - '0'];
      return ACCEPTED;
    case 's':
      slcan->bitrate = bitrate_of_registers(line + 1);
      return ACCEPTED;
    case 'Y':
      if (length != 2 || !isdigit((unsigned char)line[1])) return REFUSED;
      slcan->data_bitrate = 1e6 * (line[1] - '0');
      return ACCEPTED;
    case 'Z':
      slcan->stamps = line[1] == '1';
      return ACCEPTED;
    case 'V':
      return "V0101\r";
    case 'N':
      return "NJCBS\r";
    case 'F':
      return "F00\r";
    default:
      return *line && strchr("MmAX", *line) ? ACCEPTED : REFUSED;
  }
}

const char* slcan_take(Slcan* slcan, Packet* packet, char byte) {
  if (byte == '\n') return NULL;
  if (byte != '\r') {
    if (slcan->length < SLCAN_LINE - 1) slcan->line[slcan->length++] = byte;
    return NULL;
  }
  const int length = slcan->length;
  slcan->line[length] = '\0';
  slcan->length = 0;
  return obey(slcan, packet, slcan->line, length);
}

int slcan_write(char line[SLCAN_LINE], const Slcan* slcan, const Packet* packet) {
  const bool extended = packet->can_flags & HAL_CAN_EXTENDED;
  int kind = COUNT_OF(FLAGS) - 1;
  while (kind && FLAGS[kind] != (packet->can_flags & ~HAL_CAN_EXTENDED)) kind--;
  unsigned code = 0;
  while (code < 15 && LENGTHS[code] < packet->length) code++;
  int length = sprintf(line, "%c%0*X%X", extended ? toupper(LETTERS[kind]) : LETTERS[kind],
                       extended ? 8 : 3, (unsigned)packet->address, code);
  if (!(packet->can_flags & HAL_CAN_REMOTE)) {
    hex_write(line + length, packet->data, LENGTHS[code]);
    length += 2 * LENGTHS[code];
  }
  if (slcan->stamps) {
    length += sprintf(line + length, "%04X", (unsigned)(packet->time_ns / 1000000 % 60000));
  }
  line[length] = '\r';
  return length + 1;
}
