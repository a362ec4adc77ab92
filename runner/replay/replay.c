#include "runner/replay/replay.h"

#include <stdlib.h>
#include <string.h>

#include "hal/abi.h"
#include "plugin/base/memory.h"
#include "runner/builds.h"
#include "runner/output/text.h"
#include "runner/replay/registers.h"
#include "runner/replay/variables.h"
#include "runner/signals/lines.h"

// One build of one board.
typedef struct {
  JcbsimFirmware firmware;
  JcbsimChip chip;                // closed if the build is not at hand
  JcbsimPeripheral* peripherals;  // its own for each of the recording's
  json_t* misfit;                 // a difference in the peripherals, or NULL

  // While its I/O block is the recording's byte for byte, no register needs a look of its own.
  bool same_layout, in_step;
} Player;

typedef struct {
  Player replayed, recorded;
  Variables variables;
  bool differs;
} Lane;

typedef struct {
  Recording recording;
  Lane* lanes;  // by board
  json_t* images;
  json_t* differences;
  int64_t calls;
} Replay;

//---------------------------------- Builds --------------------------------------------------------

static json_t* describe_peripheral(const JcbsimPeripheral* peripheral) {
  if (!peripheral->name) return json_string("none");
  if (peripheral->kind == HAL_TIMER) {
    return json_sprintf("a period of %u ns", (unsigned)peripheral->parameter);
  }
  return json_sprintf("a peripheral of %u bytes", (unsigned)peripheral->size);
}

static void note_misfit(Player* player, const JcbsimPeripheral* a, const JcbsimPeripheral* b) {
  if (player->misfit) return;
  player->misfit =
      json_pack("{so so so}", "output", json_text(a->name ? a->name : b->name), "recorded",
                describe_peripheral(a), "replayed", describe_peripheral(b));
}

// By kind and channel, as the plugin wires them.
static void match_peripherals(Player* player, const RecordedBoard* board) {
  player->peripherals = allocate((size_t)board->peripheral_count, sizeof(JcbsimPeripheral));
  for (int i = 0; i < player->firmware.peripheral_count; i++) {
    const JcbsimPeripheral own = jcbsim_firmware_peripheral(&player->firmware, i);
    bool found = false;
    for (int j = 0; j < board->peripheral_count; j++) {
      const JcbsimPeripheral* recorded = &board->peripherals[j];
      if (recorded->kind != own.kind || recorded->channel != own.channel) continue;
      player->peripherals[j] = own;
      found = true;
    }
    if (!found) note_misfit(player, &(JcbsimPeripheral){0}, &own);
  }
  player->same_layout = player->firmware.io_size == board->io_size;
  for (int j = 0; j < board->peripheral_count; j++) {
    const JcbsimPeripheral* own = &player->peripherals[j];
    player->same_layout &=
        own->offset == board->peripherals[j].offset && own->size == board->peripherals[j].size;
    if (own->name && registers_alike(&board->peripherals[j], own)) continue;
    note_misfit(player, &board->peripherals[j], own);
  }
}

static bool open_player(Player* player, const RecordedBoard* board, const JcbsimOptions* options,
                        Error* error) {
  jcbsim_set_options(options);
  const bool found =
      jcbsim_firmware_open(&player->firmware, board->firmware, error->text, sizeof error->text);
  jcbsim_set_options(NULL);
  if (!found ||
      !jcbsim_chip_open(&player->chip, &player->firmware, error->text, sizeof error->text)) {
    return false;
  }
  match_peripherals(player, board);
  return true;
}

static void close_player(Player* player) {
  jcbsim_chip_close(&player->chip);
  free(player->peripherals);
  json_decref(player->misfit);
  *player = (Player){0};
}

static bool is_recorded_image(const Player* player, const RecordedBoard* board) {
  return player->firmware.hash == strtoull(board->hash, NULL, 16);
}

static bool open_lane(Replay* replay, int index, const JcbsimOptions* replayed,
                      const JcbsimOptions* recorded, Error* error) {
  const RecordedBoard* board = &replay->recording.boards[index];
  Lane* lane = &replay->lanes[index];
  if (!open_player(&lane->replayed, board, replayed, error)) return false;
  const bool same = is_recorded_image(&lane->replayed, board);
  json_object_set_new(
      replay->images, board->firmware,
      json_pack("{so so sb}", "path", json_text(lane->replayed.firmware.path), "hash",
                json_hash(lane->replayed.firmware.hash), "as_recorded", same));
  if (same) return true;

  const bool named = recorded->firmware_dir_count > 0;
  const bool found = open_player(&lane->recorded, board, recorded, error);
  if (found && (named || is_recorded_image(&lane->recorded, board))) {
    variables_open(&lane->variables, &lane->recorded.firmware, &lane->replayed.firmware);
    return true;
  }
  close_player(&lane->recorded);
  return !named;
}

// A folder that gives no image would pass the installed build off as the user's.
static bool check_folders(const Replay* replay, const JcbsimOptions* options, Error* error) {
  for (int i = 0; i < options->firmware_dir_count; i++) {
    for (int j = 0; j < replay->recording.board_count; j++) {
      if (build_has(options->firmware_dirs[i], replay->recording.boards[j].firmware)) return true;
    }
  }
  return !options->firmware_dir_count ||
         FAIL(error, "%s: it has none of the recording's images; give the folder that holds %s.so",
              options->firmware_dirs[0], replay->recording.boards[0].firmware);
}

//---------------------------------- Calls ---------------------------------------------------------

static void feed(Player* player, uint8_t* io, const RecordedBoard* board,
                 const RecordedCall* call) {
  if (call->event == HAL_EVENT_BOOT) {
    jcbsim_chip_reset(&player->chip);
    player->in_step = player->same_layout && !memcmp(io, call->left, board->io_size);
  }
  if (player->in_step) {
    memcpy(io, call->before, board->io_size);
    return;
  }
  registers_feed(io, &core_peripheral, call, &core_peripheral);
  for (int i = 0; i < board->peripheral_count; i++) {
    registers_feed(io, &player->peripherals[i], call, &board->peripherals[i]);
  }
}

// NULL, or how the call went otherwise than in the recording. A crash always counts.
static json_t* play(Player* player, const RecordedBoard* board, const RecordedCall* call) {
  if (player->misfit) return json_incref(player->misfit);
  uint8_t* io = player->chip.ram + player->firmware.io_offset;
  feed(player, io, board, call);

  Error crash;
  const bool returned = jcbsim_chip_call(&player->chip, call->event, call->channel, call->clock_ns,
                                         crash.text, sizeof crash.text);
  if (!returned || !call->after) {
    return json_pack("{ss ss so}", "output", "the call", "recorded",
                     call->after ? "returns" : "crashes", "replayed",
                     json_text(returned ? "returns" : crash.text));
  }
  player->in_step = player->same_layout && !memcmp(io, call->after, board->io_size);
  if (player->in_step) return NULL;

  json_t* difference = NULL;
  for (int i = 0; !difference && i < board->peripheral_count; i++) {
    difference = registers_compare(io, &player->peripherals[i], call, &board->peripherals[i]);
  }
  return difference ? difference : registers_compare(io, &core_peripheral, call, &core_peripheral);
}

// A board is left alone after its first difference: the inputs that follow answer other outputs.
static bool play_call(Replay* replay, const RecordedCall* call, Error* error) {
  const RecordedBoard* board = &replay->recording.boards[call->board];
  Lane* lane = &replay->lanes[call->board];
  replay->calls++;
  if (lane->differs) return true;
  json_t* stray =
      lane->recorded.chip.ram && call->after ? play(&lane->recorded, board, call) : NULL;
  if (stray) {
    json_decref(stray);
    return FAIL(error,
                "%s did not make this recording: on board '%s' it differs at tick %lld; give "
                "--recorded the build that did, or leave it out",
                lane->recorded.firmware.path, board->name, (long long)call->tick);
  }
  json_t* difference = play(&lane->replayed, board, call);
  if (lane->variables.count) {
    variables_update(&lane->variables, lane->recorded.chip.ram, lane->replayed.chip.ram,
                     call->number, call->tick);
  }
  if (!difference) return true;

  lane->differs = true;
  json_t* entry = json_pack("{so so sf sI sI ss}", "board", json_text(board->name), "firmware",
                            json_text(board->firmware), "time", (double)call->time_ns / 1e9, "tick",
                            (json_int_t)call->tick, "call", (json_int_t)call->number, "event",
                            event_name(call->event));
  json_object_update_new(entry, difference);
  const bool known = lane->variables.count && call->after && !lane->replayed.misfit;
  json_object_set_new(entry, "variables",
                      known ? variables_differing(&lane->variables, lane->recorded.chip.ram,
                                                  lane->replayed.chip.ram)
                            : json_null());
  json_array_append_new(replay->differences, entry);
  return true;
}

static bool play_all(Replay* replay, const ReplayRequest* request, Error* error) {
  const char* path = request->path;
  const JcbsimOptions* replayed = &request->replayed;
  const JcbsimOptions* recorded = &request->recorded;
  Recording* recording = &replay->recording;
  lines_explain_crashes();
  if (!recording_open(recording, path, error)) return false;
  if (!recording->board_count) return FAIL(error, "%s: it has no boards; record it again", path);
  replay->lanes = allocate((size_t)recording->board_count, sizeof(Lane));
  if (!check_folders(replay, replayed, error) || !check_folders(replay, recorded, error)) {
    return false;
  }
  for (int i = 0; i < recording->board_count; i++) {
    if (!open_lane(replay, i, replayed, recorded, error)) return false;
  }
  RecordedCall call;
  while (recording_next(recording, &call)) {
    if (!play_call(replay, &call, error)) return false;
    if (request->first_only && json_array_size(replay->differences)) break;
  }
  return (replay->calls && !recording->broken) ||
         FAIL(error, "%s: its calls are missing or make no sense; record it again", path);
}

json_t* replay_run(const ReplayRequest* request, Error* error) {
  Replay replay = {.images = json_object(), .differences = json_array()};
  const Recording* recording = &replay.recording;
  json_t* result = NULL;
  if (play_all(&replay, request, error)) {
    const json_t* header = recording->file.header;
    result =
        json_pack("{si so so sO? sb si sI sf sO sO}", "format", REPLAY_FORMAT, "recording",
                  json_text(request->path), "scenario", json_text(text_of(header, "scenario")),
                  "seed", json_object_get(header, "seed"), "identical",
                  !json_array_size(replay.differences), "boards", recording->board_count, "calls",
                  (json_int_t)replay.calls, "duration", (double)recording->time_ns / 1e9, "images",
                  replay.images, "differences", replay.differences);
  }
  for (int i = 0; replay.lanes && i < recording->board_count; i++) {
    close_player(&replay.lanes[i].replayed);
    close_player(&replay.lanes[i].recorded);
    variables_close(&replay.lanes[i].variables);
  }
  free(replay.lanes);
  json_decref(replay.images);
  json_decref(replay.differences);
  recording_close(&replay.recording);
  return result;
}
