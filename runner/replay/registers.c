#include "runner/replay/registers.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "hal/abi.h"
#include "runner/util/json.h"

const JcbsimPeripheral core_peripheral = {.name = "core", .size = sizeof(HalCore)};

static const JcbsimKind* kind_of(const JcbsimPeripheral* peripheral) {
  static const JcbsimKind unknown;
  const JcbsimKind* kind = jcbsim_peripheral_kind(peripheral->kind);
  return kind ? kind : &unknown;
}

const char* registers_event(const RecordedBoard* board, uint32_t event, uint32_t channel) {
  if (event == HAL_EVENT_BOOT) channel = 0;  // it may be a seed
  for (int i = -1; i < board->peripheral_count; i++) {
    const JcbsimPeripheral* peripheral = i < 0 ? &core_peripheral : &board->peripherals[i];
    const JcbsimKind* kind = kind_of(peripheral);
    for (int j = 0; (uint32_t)peripheral->channel == channel && j < COUNT_OF(kind->events); j++) {
      if (event && kind->events[j].number == event) return kind->events[j].name;
    }
  }
  return NULL;
}

json_t* describe_tick(const RecordedBoard* board, int64_t tick) {
  for (int i = 0; i < board->peripheral_count; i++) {
    if (board->peripherals[i].kind == HAL_TIMER) return json_integer(tick);
  }
  return json_null();
}

json_t* describe_call(const RecordedBoard* board, const RecordedCall* call) {
  return json_pack("{so so sf so sI ss}", "board", json_text(board->name), "firmware",
                   json_text(board->firmware), "time", (double)call->time_ns / 1e9, "tick",
                   describe_tick(board, call->tick), "call", (json_int_t)call->number, "event",
                   registers_event(board, call->event, call->channel));
}

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

bool registers_fit(const JcbsimPeripheral* peripheral) {
  const JcbsimKind* kind = kind_of(peripheral);
  return kind->size + (size_t)kind->buffers * peripheral->parameter <= peripheral->size;
}

// A port's buffers may have another capacity.
bool registers_alike(const JcbsimPeripheral* recorded, const JcbsimPeripheral* own) {
  return kind_of(own)->buffers == 2 ||
         (recorded->size == own->size && recorded->parameter == own->parameter);
}

static uint64_t field_value(const uint8_t* registers, JcbsimField field) {
  uint64_t bits = 0;
  memcpy(&bits, registers + field.offset, field.size);
  return bits;
}

// Where a register is within its peripheral, and how much room it has.
static size_t offset_of(const JcbsimRegister* at, const JcbsimPeripheral* peripheral) {
  if (at->field.size) return at->field.offset;
  return kind_of(peripheral)->size + (at->output ? peripheral->parameter : 0);
}

static size_t room_of(const JcbsimRegister* at, const JcbsimPeripheral* peripheral) {
  return at->field.size ? at->field.size : peripheral->parameter;
}

typedef struct {
  const uint8_t* data;
  size_t length;
} Bytes;

static Bytes bytes_of(const JcbsimRegister* at, const uint8_t* io,
                      const JcbsimPeripheral* peripheral) {
  const uint8_t* registers = io + peripheral->offset;
  const size_t length = at->length.size ? field_value(registers, at->length) : SIZE_MAX;
  return (Bytes){registers + offset_of(at, peripheral), smaller(length, room_of(at, peripheral))};
}

static bool counts(const JcbsimRegister* at, const RecordedCall* call,
                   const JcbsimPeripheral* recorded) {
  return (!at->event || (call->event == at->event && (int)call->channel == recorded->channel)) &&
         (!at->guard.size || field_value(call->io + recorded->offset, at->guard));
}

//---------------------------------- Inputs --------------------------------------------------------

bool registers_bound(LengthBound* bound, const JcbsimPeripheral* own) {
  for (const JcbsimRegister* at = kind_of(own)->registers; at && at->name; at++) {
    if (at->output || !at->length.size) continue;
    *bound = (LengthBound){own->offset + at->length.offset, at->length.size, room_of(at, own)};
    return true;
  }
  return false;
}

// What the plugin changed goes in, and so does every input: the firmware may have overwritten one
// that then came with the same value again.
void registers_feed(uint8_t* io, const JcbsimPeripheral* own, const RecordedCall* call,
                    const JcbsimPeripheral* recorded) {
  const JcbsimKind* kind = kind_of(own);
  uint8_t* to = io + own->offset;
  const uint8_t* from = call->io + recorded->offset;
  const uint8_t* left = call->left + recorded->offset;
  for (size_t i = 0; i < (kind->registers ? kind->size : own->size); i++) {
    if (from[i] != left[i]) to[i] = from[i];
  }
  for (const JcbsimRegister* at = kind->registers; at && at->name; at++) {
    if (at->output || !counts(at, call, recorded)) continue;
    const Bytes given = bytes_of(at, call->io, recorded);
    const size_t length = smaller(given.length, room_of(at, own));
    memcpy(to + offset_of(at, own), given.data, length);
    memcpy(to + at->length.offset, &length, at->length.size);
    if (length < given.length) memcpy(to, &(uint16_t){HAL_TOO_LONG}, sizeof(uint16_t));  // status
  }
}

//---------------------------------- Outputs -------------------------------------------------------

static json_t* difference(char* output, json_t* recorded, json_t* replayed) {
  return json_pack("{so so so}", "output", json_owned(output), "recorded", recorded, "replayed",
                   replayed);
}

static json_t* register_value(const uint8_t* registers, const JcbsimRegister* at) {
  if (at->format == JCBSIM_REAL) {
    double real = 0;
    memcpy(&real, registers + at->field.offset, sizeof real);
    return json_finite(real);
  }
  const uint64_t sign = at->format == JCBSIM_SIGNED ? UINT64_C(1) << (8 * at->field.size - 1) : 0;
  return json_integer((json_int_t)((field_value(registers, at->field) ^ sign) - sign));
}

static json_t* bytes_value(Bytes bytes, bool is_text) {
  if (is_text) return json_owned(format_text("%.*s", (int)bytes.length, (const char*)bytes.data));
  char* text = allocate(3 * bytes.length + 1, 1);
  for (size_t i = 0; i < bytes.length; i++) snprintf(text + 3 * i, 4, "%02X ", bytes.data[i]);
  if (bytes.length) text[3 * bytes.length - 1] = '\0';
  return json_owned(text);
}

// Named after the first byte that differs. Of a large storage it shows a few bytes from there.
static json_t* compare_bytes(const char* name, const char* part, Bytes a, Bytes b, bool is_text) {
  size_t i = 0;
  while (i < a.length && i < b.length && a.data[i] == b.data[i]) i++;
  if (i == a.length && i == b.length) return NULL;
  if (a.length > UINT16_MAX && a.length == b.length) {
    a = (Bytes){a.data + i, smaller(a.length - i, 16)};
    b = (Bytes){b.data + i, a.length};
  }
  return difference(format_text("%s.%s[%zu]", name, part, i), bytes_value(a, is_text),
                    bytes_value(b, is_text));
}

json_t* registers_compare(const uint8_t* io, const JcbsimPeripheral* own, const RecordedCall* call,
                          const JcbsimPeripheral* recorded) {
  const JcbsimRegister* at = kind_of(own)->registers;
  const uint8_t* a = call->io + recorded->offset;
  const uint8_t* b = io + own->offset;
  if (!at) {
    return compare_bytes(own->name, "bytes", (Bytes){a, own->size}, (Bytes){b, own->size}, false);
  }
  json_t* found = NULL;
  for (; !found && at->name; at++) {
    if (!at->output || !counts(at, call, recorded)) continue;
    if (at->format >= JCBSIM_BYTES) {
      found = compare_bytes(own->name, at->name, bytes_of(at, call->io, recorded),
                            bytes_of(at, io, own), at->format == JCBSIM_CHARACTERS);
    } else if (field_value(a, at->field) != field_value(b, at->field)) {
      found = difference(format_text("%s.%s", own->name, at->name), register_value(a, at),
                         register_value(b, at));
    }
  }
  return found;
}
