#include "runner/network/network.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/suggest.h"
#include "runner/network/dbc.h"
#include "runner/network/message_spec.h"

enum { MOST_DECLARED_FIELDS = 100000 };

static const char* const KINDS[] = {"can", "uart", "i2c", "spi", "fieldbus"};

//---------------------------------- Names ---------------------------------------------------------

NetworkBus* network_bus(const Network* network, int device) {
  for (int i = 0; i < network->bus_count; i++) {
    if (network->buses[i].device == device) return &network->buses[i];
  }
  return NULL;
}

NetworkBus* network_find_bus(const Network* network, const Source* name, Error* error) {
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < network->bus_count; i++) {
    if (!strcmp(network->buses[i].name, name->text)) return &network->buses[i];
    suggestion_offer(&suggestion, network->buses[i].name);
  }
  error_set(error, "the model has no bus '%s'", name->text);
  suggestion_append(error, &suggestion, "'jcbsim info MODEL' lists its devices");
  error_locate(error, name);
  return NULL;
}

// A chip names its bus; a board's are among its wires.
bool network_is_wired(const mjModel* m, mjData* d, int device, const char* bus) {
  JcbsimBoard board;
  const char* wire = jcbsim_device(m, d, device).bus;
  const int pins = jcbsim_board(&board, m, d, device) ? board.pin_count : 0;
  for (int i = 0; i < pins && (!wire || strcmp(wire, bus) != 0); i++) {
    wire = jcbsim_pin(m, d, device, i).wire;
  }
  return wire && !strcmp(wire, bus);
}

static double read_age(const Signal* signal);

// By way of its signal, since those have an index.
static Heard* find_message(const Network* network, const NetworkBus* bus, const char* name) {
  char* signal_name = format_text("%s/%s/age", bus->name, name);
  const Signal* age = signals_find_added(network->signals, signal_name);
  free(signal_name);
  return age && age->read == read_age && age->part == bus->device ? &bus->heard[age->id] : NULL;
}

Heard* network_find_message(const Network* network, const NetworkBus* bus, const Source* name,
                            Error* error) {
  Heard* heard = find_message(network, bus, name->text);
  if (heard) return heard;
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < bus->messages.count; i++) {
    const char* own = bus->messages.items[i].name.text;
    if (own) suggestion_offer(&suggestion, own);
  }
  error_set(error, "bus '%s' has no message '%s'", bus->name, name->text);
  suggestion_append(error, &suggestion, "give it a file under dbc, or list it under messages");
  error_locate(error, name);
  return NULL;
}

//---------------------------------- Signals -------------------------------------------------------

// A fieldbus shows a frame as it starts, so its end may be still to come.
static double seconds_since(const Heard* heard, int64_t time_ns) {
  return fmax((double)(llround(*heard->now * 1e9) - time_ns) / 1e9, 0);
}

static double read_age(const Signal* signal) {
  const Heard* heard = signal->source;
  return seconds_since(heard, heard->state.last_ns == NOT_YET ? 0 : heard->state.last_ns);
}

// These two grow while the message is overdue, so that one that stops coming cannot pass.
static double read_interval(const Signal* signal) {
  const Heard* heard = signal->source;
  if (heard->state.interval_ns == NOT_YET) return NO_VALUE;
  return fmax((double)heard->state.interval_ns / 1e9, read_age(signal));
}

static double read_latency(const Signal* signal) {
  const Heard* heard = signal->source;
  if (heard->state.latency_ns == NOT_YET) return NO_VALUE;
  const int64_t asked_ns = heard->state.asked_ns;
  return fmax((double)heard->state.latency_ns / 1e9,
              asked_ns == NOT_YET ? 0 : seconds_since(heard, asked_ns));
}

// The SI unit that measures the same, or NULL.
static const char* si_unit(const Unit* unit) {
  static const char* const units[] = {"1",       "m",   "m/s", "m/s²",  "rad",      "rad/s",
                                      "rad/s²",  "s",   "Hz",  "kg",    "N",        "N·m",
                                      "N·m/rad", "N/m", "W",   "V",     "A",        "A·s",
                                      "A/s",     "Ω",   "H",   "N·m/A", "N·m·s/rad"};
  for (int i = 0; i < COUNT_OF(units); i++) {
    const Unit own = unit_named(units[i]);
    if (units_agree(&own, unit)) return units[i];
  }
  return NULL;
}

// A DBC file may use a name twice. The later then has its line after it.
static Signal* add_signal(Signals* signals, char* name, const Source* where, const char* unit,
                          const void* source) {
  if (signals_find_added(signals, name)) {
    char* longer = format_text("%s#%d", name, where->line);
    free(name);
    name = longer;
  }
  return signals_add(signals, name, unit, source);
}

// A field whose unit is not known here keeps the file's scale.
static void add_field_signal(Signals* signals, NetworkBus* bus, const Heard* heard, int index) {
  const Message* message = heard->message;
  const MessageField* field = &message->fields[index];
  Unit unit;
  const char* si = NULL;
  if (unit_of_heading(&unit, field->unit)) si = unit.scale == 1 ? unit.text : si_unit(&unit);
  heard->values[index] = NO_VALUE;
  heard->to_si[index] = si ? unit.scale : 1;
  for (int i = 0; i < field->name_count; i++) field->names[i].value *= heard->to_si[index];
  if (!field->name.text || field->bits > 64) return;
  Signal* signal =
      add_signal(signals, format_text("%s/%s.%s", bus->name, message->name.text, field->name.text),
                 &field->name, si ? pile_keep(&bus->messages.kept, format_text("%s", si)) : NULL,
                 &heard->values[index]);
  signal->written_unit = heard->to_si[index] != 1 ? field->unit : NULL;
  signal->names = (Enumeration){.values = field->names, .count = field->name_count};
}

static Signal* add_statistic(Signals* signals, const NetworkBus* bus, const Heard* heard,
                             const char* name, double (*read)(const Signal*)) {
  const Source* message = &heard->message->name;
  Signal* signal = add_signal(signals, format_text("%s/%s/%s", bus->name, message->text, name),
                              message, read ? "s" : NULL, heard);
  signal->read = read;
  signal->id = (int)(heard - bus->heard);
  signal->part = bus->device;
  return signal;
}

static void add_message_signals(Signals* signals, NetworkBus* bus, Heard* heard) {
  const int count = heard->message->field_count;
  heard->now = &signals->time;
  heard->values = allocate((size_t)count, sizeof(double));
  heard->to_si = allocate((size_t)count, sizeof(double));
  heard->state.last_ns = heard->state.asked_ns = NOT_YET;
  heard->state.interval_ns = heard->state.latency_ns = NOT_YET;
  if (!heard->message->name.text) return;
  for (int i = 0; i < count; i++) add_field_signal(signals, bus, heard, i);
  add_statistic(signals, bus, heard, "count", NULL)->source = &heard->state.count;
  add_statistic(signals, bus, heard, "errors", NULL)->source = &heard->state.errors;
  add_statistic(signals, bus, heard, "age", read_age);
  add_statistic(signals, bus, heard, "interval", read_interval);
}

//---------------------------------- Opening -------------------------------------------------------

static void find_buses(Network* network) {
  const Signals* signals = network->signals;
  for (int i = 0; i < jcbsim_device_count(signals->m, signals->d); i++) {
    JcbsimBus bus;
    if (!jcbsim_bus(&bus, signals->m, signals->d, i)) continue;
    const char* name = jcbsim_device(signals->m, signals->d, i).name;
    for (int kind = 0; kind < COUNT_OF(KINDS); kind++) {
      if (strcmp(bus.type->name, KINDS[kind]) != 0) continue;
      APPEND(network->buses, network->bus_count,
             (NetworkBus){i, name, (BusKind)kind, .type = bus.type, .bitrate = bus.bitrate});
      network->listens |= kind == BUS_UART;
    }
  }
}

static bool read_dbc(Network* network, const SourcePair* pair, Error* error) {
  NetworkBus* bus = network_find_bus(network, &pair->key, error);
  if (!bus) return false;
  if (bus->kind != BUS_CAN) {
    return FAIL_AT(error, &pair->key, "'%s' is no CAN bus; list its messages under messages",
                   bus->name);
  }
  char* path = scenario_path(&pair->value);
  network->hash = hash_text(network->hash, bus->name);
  const bool ok = dbc_read(&bus->messages, &network->hash, path, error) &&
                  (bus->messages.count ||
                   FAIL(error, "%s: it has no message; give a file with lines BO_", path));
  free(path);
  return ok || (!bus->messages.kept.count && LOCATE(error, &pair->value));
}

static bool read_declared(Network* network, int* budget, const MessageSpec* spec, Error* error) {
  if (!spec->name.text || !spec->bus.text) {
    return FAIL_AT(error, &spec->where, "give the message a name and a bus");
  }
  NetworkBus* bus = network_find_bus(network, &spec->bus, error);
  if (!bus) return false;
  const bool can_keys = spec->id.text || spec->extended.text || spec->fd.text || spec->brs.text;
  if (bus->kind == BUS_CAN ? !spec->id.text : can_keys) {
    return FAIL_AT(error, &spec->where, "%s",
                   bus->kind == BUS_CAN ? "give the message its id, the CAN identifier"
                                        : "only CAN has id, extended, fd and brs; remove them");
  }
  if (spec->address.text && bus->kind < BUS_I2C) {
    return FAIL_AT(error, &spec->address, "this bus has no addresses; make it a field");
  }
  if (!spec->fields.count && bus->kind != BUS_CAN) {
    return FAIL_AT(error, &spec->where, "give the message its fields");
  }
  return message_spec_read(&bus->messages, budget, spec, error);
}

static int compare_ids(const void* left, const void* right) {
  const int64_t a = (*(Heard* const*)left)->message->id;
  const int64_t b = (*(Heard* const*)right)->message->id;
  return (a > b) - (a < b);
}

// Its first `from_dbc` messages may share names.
static bool start_hearing(Network* network, NetworkBus* bus, int from_dbc, Error* error) {
  Signals* signals = network->signals;
  const int count = bus->messages.count;
  bus->heard = allocate((size_t)count, sizeof(Heard));
  bus->by_id = (Heard**)allocate((size_t)count, sizeof(Heard*));
  for (int i = 0; i < count; i++) {
    const Message* message = bus->heard[i].message = &bus->messages.items[i];
    if (i >= from_dbc && find_message(network, bus, message->name.text)) {
      return FAIL_AT(error, &message->name, "two messages are named '%s'; rename one",
                     message->name.text);
    }
    bus->by_id[i] = &bus->heard[i];
    add_message_signals(signals, bus, &bus->heard[i]);
  }
  qsort((void*)bus->by_id, (size_t)count, sizeof(Heard*), compare_ids);
  if (!count) return true;
  network->listens = true;
  jcbsim_bus_join(signals->m, signals->d, bus->device);
  if (bus->kind == BUS_UART) bus->stream_count = 1 + jcbsim_device_count(signals->m, signals->d);
  bus->streams = allocate((size_t)bus->stream_count, sizeof(ByteStream));
  return true;
}

// The scenario's own signals may read a latency, so it is there before the events are.
static bool add_latencies(Network* network, const Scenario* scenario, Error* error) {
  const EventSpec* events = scenario->events.items;
  for (int i = 0; i < scenario->events.count; i++) {
    if (!events[i].reply.text || !events[i].bus.text) continue;
    const NetworkBus* bus = network_find_bus(network, &events[i].bus, error);
    Heard* reply = bus ? network_find_message(network, bus, &events[i].reply, error) : NULL;
    if (!reply) return false;
    if (!reply->is_reply) add_statistic(network->signals, bus, reply, "latency", read_latency);
    reply->is_reply = true;
  }
  return true;
}

bool network_open(Network* network, const Scenario* scenario, Signals* signals, Error* error) {
  *network = (Network){.signals = signals};
  network->sends = allocate((size_t)scenario->events.count + MOST_ADDED_EVENTS, sizeof(Send));
  find_buses(network);
  bool ok = true;
  for (int i = 0; ok && i < scenario->dbc.count; i++) {
    ok = read_dbc(network, &scenario->dbc.items[i], error);
  }
  int* from_dbc = allocate((size_t)network->bus_count, sizeof(int));
  for (int i = 0; i < network->bus_count; i++) from_dbc[i] = network->buses[i].messages.count;
  const MessageSpec* specs = scenario->messages.items;
  int budget = MOST_DECLARED_FIELDS;
  for (int i = 0; ok && i < scenario->messages.count; i++) {
    ok = read_declared(network, &budget, &specs[i], error);
  }
  for (int i = 0; ok && i < network->bus_count; i++) {
    ok = start_hearing(network, &network->buses[i], from_dbc[i], error);
  }
  free(from_dbc);
  return ok && add_latencies(network, scenario, error);
}

void network_drop_send(Network* network) {
  Send* send = &network->sends[--network->send_count];
  for (int i = 0; i < send->field_count; i++) expression_free(&send->fields[i].expression);
  free(send->fields);
  free(send->raw);
  free(send->given);
  free(send->bytes);
}

void network_close(Network* network) {
  while (network->send_count) network_drop_send(network);
  for (int i = 0; i < network->bus_count; i++) {
    NetworkBus* bus = &network->buses[i];
    for (int j = 0; bus->heard && j < bus->messages.count; j++) {
      free(bus->heard[j].values);
      free(bus->heard[j].to_si);
    }
    free(bus->heard);
    free((void*)bus->by_id);
    free(bus->streams);
    messages_free(&bus->messages);
  }
  free(network->sends);
  free(network->buses);
  *network = (Network){0};
}

void network_visit_state(Network* network, void (*visit)(void* context, void* data, size_t size),
                         void* context) {
  for (int i = 0; i < network->bus_count; i++) {
    NetworkBus* bus = &network->buses[i];
    for (int j = 0; j < bus->messages.count; j++) {
      Heard* heard = &bus->heard[j];
      visit(context, &heard->state, sizeof heard->state);
      visit(context, heard->values, (size_t)heard->message->field_count * sizeof(double));
    }
    visit(context, bus->streams, (size_t)bus->stream_count * sizeof(ByteStream));
    if (network->send_count) visit(context, &bus->catching_up, sizeof bus->catching_up);
    if (bus->kind != BUS_UART) continue;
    visit(context, &bus->own_bytes, sizeof bus->own_bytes);
    visit(context, &bus->garbled, sizeof bus->garbled);
  }
  for (int i = 0; i < network->send_count; i++) {
    Send* send = &network->sends[i];
    visit(context, &send->state, sizeof send->state);
    for (int j = 0; j < send->field_count; j++) {
      uint8_t used = send->fields[j].used;
      visit(context, &used, sizeof used);
      send->fields[j].used = used;
    }
  }
}
