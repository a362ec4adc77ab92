#include "runner/host/bus_input.h"

#include <inttypes.h>
#include <time.h>

#include "base/hash.h"
#include "runner/util/file.h"
#include "runner/util/json.h"
#include "runner/util/text.h"
#include "runner/util/text_file.h"

enum { BUS_INPUT_FORMAT = 1, MOST_PACKETS = 1 << 22, MOST_MIB = 512 };

// A run catches up on a delay as short as the first, and a window, which steps in bursts, on the
// second. A longer gap between a window's steps than the third is a pause.
enum { SLACK_NS = 20000000, WINDOW_SLACK_NS = 100000000, PAUSE_NS = 500000000 };

// Shorter steps share their calls to the system.
enum { SERVE_EVERY_NS = 250000 };

// The run says so once it has lost this much.
enum { BEHIND_NS = 100000000 };

// A port is not read while so many packets wait for its bus, which makes its program wait.
enum { MOST_WAITING = 32 };

//---------------------------------- The file ------------------------------------------------------

static bool read_head(BusInput* input, const char* line, Error* error) {
  const Network* network = input->adapter.network;
  json_auto_t* head = json_loads(line, 0, NULL);
  if (number_of(head, "bus_input") != (double)BUS_INPUT_FORMAT) {
    return FAIL(error,
                "this is no bus input of format %d; make one with --port and --save-scenario",
                BUS_INPUT_FORMAT);
  }
  const json_t* names = json_object_get(head, "buses");
  FOR_EACH(name, names) {
    const NetworkBus* bus = packet_find_bus(network, json_string_value(name), error);
    if (!bus) return false;
    input->joins[bus - network->buses] = true;
  }
  return true;
}

static bool read_line(BusInput* input, const char* line, Error* error) {
  Packets* packets = &input->recorded;
  const int64_t last_ns = packets->count ? packets->items[packets->count - 1].time_ns : 0;
  if (!line[strspn(line, " \t")]) return true;
  json_error_t syntax;
  json_auto_t* object = json_loads(line, 0, &syntax);
  if (!object) return FAIL(error, "this is not JSON: %s; give each packet one line", syntax.text);
  if (packets->count >= MOST_PACKETS) return FAIL(error, "there are too many lines; keep fewer");
  return packets_add_json(packets, object, input->adapter.network, error) &&
         (number_of(object, "time") >= (double)last_ns ||
          FAIL(error, "give each line a 'time' in ns, in order"));
}

// Ends the line at `*rest`, whichever ending it has, and moves `*rest` to the next or to NULL.
static char* take_line(char** rest) {
  char* end = *rest + strcspn(*rest, "\r\n");
  const bool is_pair = !strncmp(end, "\r\n", 2);
  char* line = strsep(rest, "\r\n");
  if (is_pair) ++*rest;
  return line;
}

static bool read_file(BusInput* input, const Source* source, Error* error) {
  AUTO_FREE char* path = scenario_path(source);
  AUTO_FREE char* text = text_file_read(path, "a bus input", MOST_MIB, error);
  if (!text) return LOCATE(error, source);
  input->hash = hash_text(HASH_START, text);
  char* rest = text;
  bool ok = read_head(input, take_line(&rest), error) || FAIL_IN(error, "%s:1", path);
  for (int number = 2; ok && rest; number++) {
    ok = read_line(input, take_line(&rest), error) || FAIL_IN(error, "%s:%d", path, number);
  }
  return ok;
}

static void write_line(FILE* out, json_t* object) {
  json_dumpf(object, out, JSON_COMPACT);
  fputc('\n', out);
  json_decref(object);
}

bool bus_input_write(const BusInput* input, int64_t end_ns, const char* path, Error* error) {
  const Network* network = input->adapter.network;
  OutputFile file;
  if (!output_open(&file, path, error)) return false;
  json_t* buses = json_array();
  for (int i = 0; i < network->bus_count; i++) {
    if (input->joins[i]) json_array_append_new(buses, json_text(network->buses[i].name));
  }
  write_line(file.stream, json_pack("{si so}", "bus_input", BUS_INPUT_FORMAT, "buses", buses));
  const Packets* old = &input->recorded;
  const Packets* live = &input->live;
  for (int i = 0, j = 0; i < old->count || j < live->count;) {
    const bool is_old =
        j == live->count || (i < old->count && old->items[i].time_ns <= live->items[j].time_ns);
    const Packet* packet = is_old ? &old->items[i++] : &live->items[j++];
    if (packet->time_ns < end_ns) write_line(file.stream, packet_to_json(packet, network));
  }
  return output_commit(&file, error);
}

//---------------------------------- Opening -------------------------------------------------------

static bool bind_port(BusInput* input, int index, Error* error) {
  const Network* network = input->adapter.network;
  const Source name = {.text = input->ports->items[index].bus, .file = "--port"};
  const NetworkBus* bus = network_find_bus(network, &name, error);
  if (!bus) return false;
  if (bus->kind >= BUS_I2C) {
    return FAIL_AT(error, &name, "'%s' is no UART and no CAN bus; use --host for it", bus->name);
  }
  port_bind(&input->ports->items[index], bus, bus_number(network, bus, "data_bitrate"));
  input->port_buses[index] = (int)(bus - network->buses);
  input->joins[bus - network->buses] = true;
  return true;
}

bool bus_input_open(BusInput* input, const Source* file, Ports* ports, Network* network,
                    Error* error) {
  *input = (BusInput){.joins = allocate((size_t)network->bus_count, sizeof(bool)),
                      .ports = ports,
                      .port_buses = allocate(ports ? (size_t)ports->count : 0, sizeof(int))};
  adapter_open(&input->adapter, network, ADAPTER_OF_PORTS);
  if (file->text && !read_file(input, file, error)) return false;
  for (int i = 0; ports && i < ports->count; i++) {
    if (!bind_port(input, i, error)) return false;
  }
  for (int i = 0; i < network->bus_count; i++) {
    if (input->joins[i]) adapter_listen(&input->adapter, &network->buses[i]);
  }
  return true;
}

void bus_input_close(BusInput* input) {
  adapter_close(&input->adapter);
  free(input->recorded.items);
  free(input->live.items);
  free(input->joins);
  free(input->port_buses);
  *input = (BusInput){0};
}

//---------------------------------- Real time -----------------------------------------------------

static int64_t wall_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

// A long delay is not caught up, since the firmware would take that for a silence of the program.
static void keep_pace(BusInput* input, int64_t time_ns) {
  const bool paced = input->ports->paced;
  const int64_t now_ns = wall_ns();
  if (!input->served_ns || (!paced && now_ns - input->served_ns > PAUSE_NS)) {
    input->origin_ns = now_ns - time_ns;
  }
  input->served_ns = now_ns;
  const int64_t due_ns = input->origin_ns + time_ns;
  const int64_t lost_ns = now_ns - due_ns - (paced ? SLACK_NS : WINDOW_SLACK_NS);
  if (paced && now_ns < due_ns) {
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                    &(struct timespec){due_ns / 1000000000, due_ns % 1000000000}, NULL);
  }
  if (lost_ns <= 0) return;
  if (input->lost_ns < BEHIND_NS && input->lost_ns + lost_ns >= BEHIND_NS) {
    print_terminal(stderr, "At %.3f s the run cannot keep up with real time.\n",
                   (double)time_ns / 1e9);
  }
  input->lost_ns += lost_ns;
  input->origin_ns += lost_ns;
}

static bool serve_port(BusInput* input, int index, int64_t time_ns, Error* error) {
  const Adapter* adapter = &input->adapter;
  Port* port = &input->ports->items[index];
  const int number = input->port_buses[index];
  const NetworkBus* bus = &adapter->network->buses[number];
  if (!input->reached_ns) {
    print_terminal(stderr, "'%s' is at %s%s.\n", bus->name, port->path,
                   bus->kind == BUS_CAN ? ", as SLCAN" : "");
  }
  const int before = input->live.count;
  const bool ok = adapter_waiting(adapter, number) >= MOST_WAITING ||
                  port_read(port, &input->live, bus, number, error);
  for (int i = before; i < input->live.count; i++) input->live.items[i].time_ns = time_ns;
  for (int i = 0; i < adapter->heard.count; i++) {
    if (adapter->heard.items[i].bus == number)
      port_write(port, &adapter->heard.items[i], bus->kind);
  }
  port_flush(port);
  return ok;
}

//---------------------------------- Steps ---------------------------------------------------------

// The index of the first packet at or after that time.
static int first_from(const Packets* packets, int64_t time_ns) {
  int first = 0;
  for (int end = packets->count; first < end;) {
    const int middle = (first + end) / 2;
    if (packets->items[middle].time_ns < time_ns) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

static void queue_due(Packets* unsent, const Packets* packets, int64_t time_ns, int64_t step_ns) {
  const int end = first_from(packets, time_ns + 1);
  for (int i = first_from(packets, time_ns - step_ns + 1); i < end; i++) {
    APPEND(unsent->items, unsent->count, packets->items[i]);
  }
}

bool bus_input_serve(BusInput* input, int64_t time_ns, int64_t step_ns, Error* error) {
  Adapter* adapter = &input->adapter;
  const bool is_new = input->ports && time_ns >= input->reached_ns;
  const bool serves = is_new && time_ns >= input->due_ns;
  if (serves) {
    keep_pace(input, time_ns);
    for (int i = 0; i < input->ports->count; i++) {
      if (!serve_port(input, i, time_ns, error)) return false;
    }
    input->due_ns = time_ns + SERVE_EVERY_NS;
  }
  if (serves || !is_new) adapter->heard.count = 0;
  if (is_new) input->reached_ns = time_ns + step_ns;
  queue_due(&adapter->unsent, &input->recorded, time_ns, step_ns);
  queue_due(&adapter->unsent, &input->live, time_ns, step_ns);
  return adapter_flush(adapter, error);
}

void bus_input_cut(BusInput* input, int64_t time_ns) {
  if (time_ns >= input->reached_ns) return;
  input->live.count = first_from(&input->live, time_ns);
  input->reached_ns = input->due_ns = time_ns;
  input->served_ns = 0;
}

bool bus_input_was_used(const BusInput* input, Error* error) {
  for (int i = 0; input->ports && i < input->ports->count; i++) {
    const Port* port = &input->ports->items[i];
    if (port->was_connected) continue;
    return FAIL(error,
                "--port %s=%s had no effect: no program opened it; start one while the run lasts, "
                "which --set duration=600s makes longer",
                port->bus, port->path);
  }
  return true;
}

void bus_input_warn(json_t* warnings, const BusInput* input) {
  if (input->lost_ns >= BEHIND_NS) {
    notes_add(
        warnings,
        "the run could not keep up with real time, and lost %.2f s; --host needs no real time",
        (double)input->lost_ns / 1e9);
  }
  if (bus_input_is_interrupted(input)) notes_add(warnings, "a signal ended the run early");
  for (int i = 0; input->ports && i < input->ports->count; i++) {
    const Port* port = &input->ports->items[i];
    if (port->lost) {
      notes_add(warnings, "the program at %s did not read in time, and lost %" PRId64 " bytes",
                port->path, port->lost);
    }
    if (port->refused) {
      notes_add(warnings, "%s answered %" PRId64 " unknown SLCAN commands with an error",
                port->path, port->refused);
    }
  }
}
