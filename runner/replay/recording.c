#include "runner/replay/recording.h"

#include <stdlib.h>
#include <string.h>

#include "hal/abi.h"
#include "plugin/base/memory.h"
#include "runner/replay/registers.h"

const ContainerType recording_type = {"JCBSREC\n", 1, "a recording",
                                      "jcbsim run SCENARIO --record FILE"};

static bool read_peripheral(JcbsimPeripheral* peripheral, json_t* json, size_t io_size) {
  int kind = 0;
  int offset = 0;
  int size = 0;
  json_int_t parameter = 0;
  if (json_unpack(json, "{ss si si si si sI}", "name", &peripheral->name, "kind", &kind, "channel",
                  &peripheral->channel, "offset", &offset, "size", &size, "parameter",
                  &parameter)) {
    return false;
  }
  peripheral->kind = (uint16_t)kind;
  peripheral->offset = (uint32_t)offset;
  peripheral->size = (uint32_t)size;
  peripheral->parameter = (uint32_t)parameter;
  return (uint64_t)peripheral->offset + peripheral->size <= io_size && registers_fit(peripheral);
}

static bool read_board(RecordedBoard* board, Recording* recording, json_t* json) {
  json_t* list = NULL;
  int io_size = 0;
  if (json_unpack(json, "{ss ss ss si so}", "name", &board->name, "firmware", &board->firmware,
                  "hash", &board->hash, "io_size", &io_size, "peripherals", &list) ||
      io_size < (int)sizeof(HalCore) || (size_t)io_size > recording->file.size - recording->at) {
    return false;
  }
  board->io_size = (size_t)io_size;
  board->initial = recording->file.body + recording->at;
  recording->at += board->io_size;
  board->left = allocate(board->io_size, 1);
  board->before = allocate(board->io_size, 1);
  board->after = allocate(board->io_size, 1);
  board->peripheral_count = (int)json_array_size(list);
  board->peripherals = allocate(json_array_size(list), sizeof(JcbsimPeripheral));
  for (size_t i = 0; i < json_array_size(list); i++) {
    if (!read_peripheral(&board->peripherals[i], json_array_get(list, i), board->io_size)) {
      return false;
    }
  }
  return true;
}

bool recording_open(Recording* recording, const char* path, Error* error) {
  *recording = (Recording){0};
  if (!container_open(&recording->file, &recording_type, path, error)) return false;
  const json_t* boards = json_object_get(recording->file.header, "boards");
  recording->board_count = (int)json_array_size(boards);
  recording->boards = allocate(json_array_size(boards), sizeof(RecordedBoard));
  for (size_t i = 0; i < json_array_size(boards); i++) {
    if (read_board(&recording->boards[i], recording, json_array_get(boards, i))) continue;
    return FAIL(error, "%s: board %zu of its header makes no sense; record it again", path, i);
  }
  return true;
}

void recording_close(Recording* recording) {
  for (int i = 0; i < recording->board_count; i++) {
    free(recording->boards[i].peripherals);
    free(recording->boards[i].left);
    free(recording->boards[i].before);
    free(recording->boards[i].after);
  }
  free(recording->boards);
  container_close(&recording->file);
  *recording = (Recording){0};
}

// Seven bits a byte, the lowest first.
static inline uint64_t read_number(Recording* recording) {
  uint64_t number = 0;
  for (int shift = 0; shift < 64 && recording->at < recording->file.size; shift += 7) {
    const uint8_t byte = recording->file.body[recording->at++];
    number |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return number;
  }
  recording->broken = true;
  return 0;
}

static void read_changes(uint8_t* block, const uint8_t* from, size_t size, Recording* recording) {
  memcpy(block, from, size);
  size_t at = 0;
  for (uint64_t length = read_number(recording); length; length = read_number(recording)) {
    const uint64_t gap = read_number(recording);
    recording->broken |= gap > size - at || length > size - at - gap ||
                         length > recording->file.size - recording->at;
    if (recording->broken) return;

    // Most stretches are a byte or two, for which memcpy is slow.
    const uint8_t* bytes = recording->file.body + recording->at;
    recording->at += length;
    for (at += gap; length; length--) block[at++] = *bytes++;
  }
}

bool recording_next(Recording* recording, RecordedCall* call) {
  if (recording->broken || recording->at == recording->file.size) return false;
  const uint64_t tag = read_number(recording);
  if (tag / 2 >= (uint64_t)recording->board_count) {
    recording->broken = true;
    return false;
  }
  RecordedBoard* board = &recording->boards[tag / 2];
  uint8_t* left = board->after;
  board->after = board->left;
  board->left = left;
  *call = (RecordedCall){.board = (int)(tag / 2), .left = left, .before = board->before};
  call->event = (uint32_t)read_number(recording);
  call->channel = (uint32_t)read_number(recording);
  recording->broken |=
      !registers_raise(board->peripherals, board->peripheral_count, call->event, call->channel);
  recording->time_ns = (int64_t)((uint64_t)recording->time_ns + read_number(recording));
  call->time_ns = recording->time_ns;
  board->ticks += call->event == HAL_EVENT_TIMER && call->channel == 0;
  call->tick = board->ticks;
  call->number = ++board->calls;

  if (call->event == HAL_EVENT_BOOT) memcpy(left, board->initial, board->io_size);
  read_changes(board->before, board->left, board->io_size, recording);
  call->clock_ns = ((const HalCore*)board->before)->time_ns;
  if (tag % 2 == 0) {
    read_changes(board->after, board->before, board->io_size, recording);
    call->after = board->after;
  }
  return !recording->broken;
}
