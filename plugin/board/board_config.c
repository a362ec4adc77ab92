// A board's attributes, and how what its tuple lists is shared out among its image's pins.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/board/board.h"

static const JcbsimAttribute attributes[] = {
    {"firmware", JCBSIM_TEXT, offsetof(Board, firmware), "", 0, 63, JCBSIM_REQUIRED,
     "an image's name, never a path"},
    {"address", JCBSIM_INTEGER, offsetof(JcbsimPart, address), "", 0, 127, NONE,
     "as a slave; a fieldbus gives one if there is none"},
    {"console", JCBSIM_TEXT, offsetof(Board, console), "", 0, CONSOLE_SIZE - 1, 0,
     "lines typed at power-up, separated by semicolons"},
    {"send", JCBSIM_TEXT, offsetof(Board, send), "", 0, CONSOLE_SIZE - 1, 0,
     "lines typed last, for `--set`"},
    {"description", JCBSIM_TEXT, offsetof(Board, description), "", 0, 8 * CONSOLE_SIZE - 1, 0,
     "lines typed first, and again after every reset: what the arm controller is told of its "
     "links"},
    {"storage", JCBSIM_TEXT, offsetof(Board, storage), "", 0, INFINITY, 0,
     "the first bytes of non-volatile memory, in hexadecimal"},
    {"clock_phase", JCBSIM_NUMBER, offsetof(Board, clock_phase), "s", 0, 1e6, 0,
     "it boots this late"},
    {"clock_drift", JCBSIM_NUMBER, offsetof(Board, clock_drift), "1", -0.1, 0.1, 0,
     "1e-4 runs 100 ppm fast"},
    {"chip", JCBSIM_TEXT, offsetof(Board, target.chip), "", 0, 31, 0,
     "`stm32f405` or `stm32f446`, to run `FIRMWARE.elf`"},
    {"pins", JCBSIM_TEXT, offsetof(Board, target.pins), "", 0, 2047, 0,
     "what the chip's pins are wired to"},
    {"crystal", JCBSIM_NUMBER, offsetof(Board, target.crystal_hz), "Hz", 1e6, 50e6, 0, NULL},
    {"programmed_kb", JCBSIM_INTEGER, offsetof(Board, target.programmed_kb), "", 0, 2048, 32,
     "how much flash the firmware may program"},
    {"faults", JCBSIM_CHOICE, offsetof(Board, target.handles_faults), "stop or handled", 0, 0, 0,
     "`handled` passes a HardFault and its kin to the firmware's handlers"},
};

static const JcbsimChannel channels[] = {{"ticks", NULL, NULL},
                                         {"frames", NULL, NULL},
                                         {"resets", NULL, NULL},
                                         {"mode", NULL, NULL},
                                         {"fault", NULL, NULL}};

static bool check_storage(const Board* board, Error* error) {
  size_t count = 0;
  const char* rest = storage_parse(NULL, &count, board->storage);
  if (*rest) {
    return FAIL(error, "bad storage at \"%.8s\": give bytes as pairs of hexadecimal digits", rest);
  }
  const int pin = board->storage_pin;
  const uint32_t room = pin == NONE ? 0 : board->pinout->pins[pin].parameter;
  return count <= room ||
         FAIL(error, "storage has %zu bytes, and firmware '%s' keeps %u: give no more", count,
              board->firmware, room);
}

static bool prepare(JcbsimPart* device, size_t* extra, Error* error) {
  Board* board = (Board*)device;
  board->pinout = pinout_load(board->firmware, &board->target, error);
  if (!board->pinout) return false;
  board->image = board->pinout->image;
  board->console_pin = board->storage_pin = NONE;
  for (int i = 0; i < board->pinout->pin_count; i++) {
    const Pin* pin = &board->pinout->pins[i];
    board->wires[i] = (Wire){pin->offset, NONE, pin, NULL, pin->type->take};
    if (pin->kind == HAL_CONSOLE) board->console_pin = i;
    if (pin->kind == HAL_TIMER) board->timers[pin->channel] = pin->offset;
    if (pin->kind == HAL_WATCHDOG) board->watchdog = pin->offset;
    if (pin->kind == HAL_NVM) board->storage_pin = i;
    if (pin->kind == HAL_INPUT && pin->flags & HAL_INTERRUPT) device->watches_lines = true;
  }
  board->drifts = board->clock_drift != 0;
  board->notes_offset = board->image->memory_size + (board_prints(board) ? sizeof(Console) : 0);
  *extra = board->notes_offset + board->image->notes_size;
  return check_storage(board, error);
}

static bool add_text(Board* board, const char* text, Error* error) {
  const size_t used = strlen(board->console);
  if (*text && snprintf(board->console + used, CONSOLE_SIZE - used, ";%s", text) >=
                   (int)(CONSOLE_SIZE - used)) {
    return FAIL(error, "its console text is too long: keep it under %d bytes", CONSOLE_SIZE - 1);
  }
  return true;
}

// A scene cannot change an instance that it includes, so a <text> of the board's name is typed too.
static bool add_scene_text(Board* board, const mjModel* m, Error* error) {
  const int id = mj_name2id(m, mjOBJ_TEXT, board->device.name);
  if (!add_text(board, id < 0 ? "" : m->text_data + m->text_adr[id], error) ||
      !add_text(board, board->send, error)) {
    return false;
  }
  if ((*board->console || *board->description) && board->console_pin == NONE) {
    return FAIL(error, "firmware '%s' has no console: remove the text for it", board->firmware);
  }
  return true;
}

// The bytes of a HAL_AS_NEEDED row after its first free pin.
static size_t spare_bytes(const Board* board) {
  size_t end = board->image->io_size;
  size_t spare = 0;
  for (const Wire* wire = board->wires + board->pinout->pin_count; wire-- > board->wires;) {
    const Pin* pin = wire->pin;
    if (!(pin->flags & HAL_AS_NEEDED) || wire->device != NONE || pin->offset + pin->size != end)
      break;
    spare = board->image->io_size - end;
    end = pin->offset;
  }
  return spare;
}

// Sorts out the pins that a call has to serve, as they are wired so far.
static void list_wires(Board* board) {
  board->input_count = board->output_count = 0;
  board->io_spare = spare_bytes(board);
  board->device.follows = true;
  for (const Wire* wire = board->wires; wire < board->wires + board->pinout->pin_count; wire++) {
    const PeripheralKind* type = wire->pin->type;
    if (type->plugs && wire->device == NONE) continue;
    const JcbsimConnector* connector = wire->connector;
    if (connector && connector->read) board->inputs[board->input_count++] = *wire;
    if (connector ? !!connector->write : !!type->take)
      board->outputs[board->output_count++] = *wire;
    if (type->onward) board->device.follows = false;
  }
}

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
  Board* board = (Board*)device;
  board->image = firmware_for_board(board->image, device->name, error);
  if (!board->image) return false;
  device->identity = board->image->hash;
  board->plain = !board->image->executor->takes_time && !board->image->debugged;
  for (int i = 0; i < board->pinout->pin_count; i++) {
    const Pin* pin = &board->pinout->pins[i];
    if (pin->kind == HAL_TIMER && !(pin->flags & HAL_SUBSTEP) && pin->parameter &&
        llround(system->timestep * 1e9) > pin->parameter) {
      return FAIL(error,
                  "the timestep of %g ms is longer than the %g ms control period of firmware "
                  "'%s': set <option timestep=\"%g\"/> or less",
                  system->timestep * 1e3, pin->parameter * 1e-6, board->firmware,
                  pin->parameter * 1e-9);
    }
  }
  list_wires(board);
  return add_scene_text(board, m, error);
}

// Whether the name is the pin's, or ends in it as a word.
static bool is_named(const Pin* pin, const char* name) {
  const ptrdiff_t start = (ptrdiff_t)strlen(name) - (ptrdiff_t)strlen(pin->name);
  return start >= 0 && !strcmp(name + start, pin->name) &&
         (!start || !isalnum((unsigned char)name[start - 1]));
}

// The free pins that a device may take, one for each `*turn`: first those that bear its name, and
// then those that take any. NULL past the last.
static Wire* next_free(int* turn, Board* board, const JcbsimPart* other) {
  for (const int count = board->pinout->pin_count; *turn < 2 * count;) {
    const bool by_name = *turn < count;
    Wire* wire = &board->wires[(*turn)++ % count];
    if (wire->device != NONE || by_name != !!(wire->pin->flags & HAL_BY_NAME)) continue;
    if (!by_name || is_named(wire->pin, other->name)) return wire;
  }
  return NULL;
}

// As EtherCAT's master numbers its slaves: the lowest address from 1 that is free on the bus, and
// that no board which has yet to join has in its attributes. Boards join in the order of their
// names.
static int free_address(const JcbsimPart* bus, const JcbsimSystem* system) {
  bool taken[UINT8_MAX + 2] = {true};
  for (int i = 0; i < system->count; i++) {
    const JcbsimPart* other = system->devices[i];
    const bool counted = jcbsim_is(other, "board") && ((const Board*)other)->numbered;
    if (other->address > 0 && other->address <= UINT8_MAX && !counted) taken[other->address] = true;
  }
  int address = 0;
  while (taken[address] || bus_find_slave((const Bus*)bus, system, (uint32_t)address) != NONE) {
    address++;
  }
  return address;
}

// Joins a bus at the first free pin for it. `*found` says whether there was one.
static bool plug_bus(bool* found, Board* board, JcbsimPart* bus, JcbsimSystem* system,
                     Error* error) {
  int turn = 0;
  for (Wire* wire = NULL; (wire = next_free(&turn, board, bus));) {
    const PeripheralKind* type = wire->pin->type;
    if (!type->bus || !jcbsim_is(bus, type->bus)) continue;
    *found = true;
    wire->device = bus->index;
    if (wire->pin->kind == HAL_FIELDBUS_SLAVE && board->device.address == NONE) {
      board->device.address = free_address(bus, system);
      board->numbered = true;
    }
    return bus_attach((Bus*)bus,
                      (Member){type->node, board->device.index, (int)(wire - board->wires)},
                      type->plugs == PLUGS_MASTERED_BUS, system, error);
  }
  return true;
}

// Wires the first free pin that suits a connector from `first` to before `end`. NULL if none does.
static const Wire* take_pin(Board* board, const JcbsimPart* other, const JcbsimConnector* first,
                            const JcbsimConnector* end) {
  int turn = 0;
  for (Wire* wire = NULL; (wire = next_free(&turn, board, other));) {
    for (const JcbsimConnector* connector = first; connector < end; connector++) {
      const Pin* pin = wire->pin;
      if (pin->kind != connector->kind || pin->type->plugs != PLUGS_DEVICE) continue;
      *wire = (Wire){pin->offset, other->index, pin, connector, pin->type->take};
      return wire;
    }
  }
  return NULL;
}

// A chip's pin map gives the width of its ADCs, and the least of a count whose changes it follows.
static bool check_bits(const Board* board, const Pin* pin, const JcbsimPart* other, Error* error) {
  if (!*board->target.chip || !pin->parameter) return true;
  for (int i = 0; i < other->type->info.attribute_count; i++) {
    const JcbsimAttribute* attribute = &other->type->info.attributes[i];
    const char* name = pin->kind == HAL_SWITCHED_INVERTER ? "sense_bits" : "bits";
    if (attribute->type != JCBSIM_INTEGER || strcmp(attribute->name, name) != 0) continue;
    const uint32_t bits = (uint32_t)*(const int*)((const char*)other + attribute->offset);
    if (pin->kind == HAL_ENCODER ? bits >= pin->parameter : bits == pin->parameter) continue;
    return FAIL(error, "'%s' has %u bits, but %s takes %u: set its %s to that", other->name, bits,
                pin->name, pin->parameter, name);
  }
  return true;
}

static bool plug_connectors(bool* found, Board* board, JcbsimPart* other, JcbsimSystem* system,
                            Error* error) {
  const Wire* wire = NULL;
  const JcbsimConnector* end = NULL;
  for (const JcbsimConnector* first = other->type->connectors; first->kind; first = end) {
    for (end = first + 1; end->kind && end->join == JCBSIM_OR;) end++;
    if (wire && first->join == JCBSIM_ELSE) continue;
    wire = take_pin(board, other, first, end);
    *found = *found || wire;
    if (wire && !check_bits(board, wire->pin, other, error)) return false;
    if (wire && wire->connector->connect &&
        !wire->connector->connect(other, &board->device, (int)(wire - board->wires), system,
                                  error)) {
      return false;
    }
  }
  return true;
}

static bool plug(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, Error* error) {
  Board* board = (Board*)device;
  if (!other->type->bus && !other->type->connectors) {
    return FAIL(error, "%s '%s' is reached over a bus: list the bus in the tuples of both instead",
                jcbsim_kind(other), other->name);
  }
  bool found = false;
  if (!(other->type->bus ? plug_bus : plug_connectors)(&found, board, other, system, error)) {
    return false;
  }
  list_wires(board);
  if (!found && *board->target.chip) {
    return FAIL(error,
                "its pins have no free entry for %s '%s': add one, or remove that from the tuple",
                jcbsim_kind(other), other->name);
  }
  return found ||
         FAIL(error,
              "firmware '%s' has no free pin for %s '%s': remove it from the tuple, or add the "
              "peripheral to the firmware",
              board->firmware, jcbsim_kind(other), other->name);
}

static const char* lack(const JcbsimPart* device, const char* attribute) {
  const Board* board = (const Board*)device;
  if (strcmp(attribute, "address") != 0) return NULL;
  for (const Wire* wire = board->wires; wire < board->wires + board->pinout->pin_count; wire++) {
    if (wire->pin->type->plugs == PLUGS_BUS && wire->device != NONE) return NULL;
  }
  return "bus on which it is a slave";
}

static const JcbsimFaultKind faults[] = {
    {JCBSIM_FAULT_BROWNOUT, "brownout", JCBSIM_LASTS, JCBSIM_NO_VALUE,
     "It is off, and boots when the fault ends."},
    {JCBSIM_FAULT_RESET, "reset", JCBSIM_ONCE, JCBSIM_NO_VALUE, "It boots at once."},
    {JCBSIM_FAULT_HANG, "hang", JCBSIM_ONCE, JCBSIM_NO_VALUE,
     "The firmware stops and its outputs stay, until a watchdog resets it."},
    {FAULT_TORN_WRITE, "torn_write", JCBSIM_ONCE, "1", 0, 1e9, JCBSIM_REQUIRED,
     "The power fails once `value` bytes of its storage have changed."},
    {JCBSIM_FAULT_WRAP, "wrap", JCBSIM_AT_START, "s", 1e-6, 4000, JCBSIM_REQUIRED,
     "Its 32-bit microseconds and milliseconds wrap `value` seconds after boot."},
    {0}};

static const JcbsimDeviceType board_type = {
    .info = JCBSIM_TYPE("board", attributes, channels),
    .phase = JCBSIM_PHASE_BOARD,
    .size = sizeof(Board),
    .state_size = sizeof(BoardState),
    .faults = faults,
    .prepare = prepare,
    .configure = configure,
    .plug = plug,
    .lack = lack,
    .reset = board_reset,
    .due_offset = offsetof(BoardState, due_ns),
    .run = board_run,
    .run_ahead = board_run_ahead,
    .alert = board_interrupt,
    .all_begin = boards_begin,
    .all_finish = boards_finish,
    .all_draw = board_draw_lamps,
};
JCBSIM_REGISTER(board_type)
