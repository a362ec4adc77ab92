#include "runner/host/lockstep.h"

#include "runner/model/model.h"
#include "runner/util/json.h"

static const double DEFAULT_TIMEOUT = 20;

enum { MOST_TURNS_AT_ONCE = 10000, MOST_UNSENT = 10000, MOST_WARNINGS = 20 };

static json_t* describe_bus(const Network* network, const NetworkBus* bus) {
  json_t* about = json_pack("{ss sf}", "kind", bus->type->name, "bitrate", bus->bitrate);
  if (bus->kind == BUS_CAN) {
    json_object_set_new(about, "data_bitrate",
                        json_finite(bus_number(network, bus, "data_bitrate")));
  }
  if (bus->kind == BUS_UART) {
    json_object_set_new(about, "format",
                        json_sprintf("%.0f%c%.0f", bus_number(network, bus, "data_bits"),
                                     "NEO"[(int)bus_number(network, bus, "parity")],
                                     bus_number(network, bus, "stop_bits")));
  }
  return about;
}

static json_t* greet(const Network* network, uint64_t seed) {
  const mjModel* m = network->signals->m;
  json_t* buses = json_object();
  json_t* actuators = json_array();
  for (const NetworkBus* bus = network->buses; bus < network->buses + network->bus_count; bus++) {
    json_object_set_new(buses, bus->name, describe_bus(network, bus));
  }
  for (int i = 0; i < m->nactuator; i++) {
    const char* name = mj_id2name(m, mjOBJ_ACTUATOR, i);
    if (name) json_array_append_new(actuators, json_text(name));
  }
  return json_pack("{si sI sI so so}", "protocol", HOST_PROTOCOL, "seed", (json_int_t)seed,
                   "timestep", (json_int_t)llround(m->opt.timestep * 1e9), "buses", buses,
                   "actuators", actuators);
}

void host_open(Host* host, const HostOptions* options, Network* network, uint64_t seed,
               void (*print)(void* context, const char* text), void* context) {
  *host = (Host){.greeting = greet(network, seed),
                 .greets = true,
                 .warnings = json_array(),
                 .print = print,
                 .print_context = context,
                 .sets_ctrl = allocate((size_t)network->signals->m->nu, sizeof(bool))};
  conversation_open(&host->conversation, options->command,
                    options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT,
                    options->never_rewinds);
  adapter_open(&host->adapter, network, ADAPTER_OF_HOST);
}

static void forget_watch(Host* host) {
  for (size_t i = 0; i < json_array_size(host->watch); i++) expression_free(&host->watched[i]);
  free(host->watched);
  json_decref(host->watch);
  host->watched = NULL;
  host->watch = NULL;
}

void host_close(Host* host) {
  conversation_close(&host->conversation);
  adapter_close(&host->adapter);
  forget_watch(host);
  json_decref(host->greeting);
  json_decref(host->warnings);
  free(host->sets_ctrl);
  *host = (Host){0};
}

//---------------------------------- What it is told -----------------------------------------------

static char* tell(Host* host, int64_t time_ns) {
  Adapter* adapter = &host->adapter;
  const Network* network = adapter->network;
  json_auto_t* line = host->greets ? json_copy(host->greeting) : json_object();
  json_t* values = json_array();
  json_t* heard = json_array();
  json_t* waiting = json_object();
  for (size_t i = 0; i < json_array_size(host->watch); i++) {
    json_array_append_new(values, json_finite(expression_value(&host->watched[i])));
  }
  for (int i = 0; i < adapter->heard.count; i++) {
    json_array_append_new(heard, packet_to_json(&adapter->heard.items[i], network));
  }
  adapter->heard.count = 0;
  for (int i = 0; i < network->bus_count; i++) {
    const int count = adapter_waiting(adapter, i);
    if (count) json_object_set_new(waiting, network->buses[i].name, json_integer(count));
  }
  json_object_set_new(line, "time", json_integer(time_ns));
  json_object_set_new(line, "values", values);
  json_object_set_new(line, "heard", heard);
  json_object_set_new(line, "waiting", waiting);
  AUTO_FREE char* text = json_dumps(line, JSON_COMPACT);
  return format_text("%s\n", text);
}

//---------------------------------- What it answers -----------------------------------------------

static bool set_watch(Host* host, json_t* texts, Error* error) {
  if (!texts || json_equal(texts, host->watch)) return true;
  forget_watch(host);
  host->watch = json_incref(texts);
  host->watched = allocate(json_array_size(texts), sizeof(Expression));
  FOR_EACH(text, texts) {
    const Source source = {.text = json_string_value(text), .file = "watch"};
    if (!source.text) return FAIL_AT(error, &source, "give each signal as a string");
    if (!expression_compile(&host->watched[text_at], &source, host->adapter.network->signals,
                            error)) {
      return false;
    }
  }
  return true;
}

static bool set_ctrl(Host* host, json_t* values, Error* error) {
  const Signals* signals = host->adapter.network->signals;
  FOR_EACH_KEY(name, values) {
    const int ctrl = model_find_ctrl(signals->m, &(Source){.text = name, .file = "ctrl"}, error);
    if (ctrl < 0) return false;
    if (isnan(number_of(values, name))) return FAIL(error, "ctrl: give '%s' a number", name);
    signals->d->ctrl[ctrl] = number_of(values, name);
    host->ctrl_count += !host->sets_ctrl[ctrl];
    host->sets_ctrl[ctrl] = host->has_set_ctrl = true;
  }
  return true;
}

static bool use_buses(Adapter* adapter, const json_t* answer, Error* error) {
  const json_t* names = json_object_get(answer, "listen");
  const json_t* packets = json_object_get(answer, "send");
  FOR_EACH(name, names) {
    const NetworkBus* bus = packet_find_bus(adapter->network, json_string_value(name), error);
    if (!bus) return FAIL_IN(error, "listen");
    adapter_listen(adapter, bus);
  }
  FOR_EACH(packet, packets) {
    if (json_object_get(packet, "time")) return FAIL(error, "send: it goes at once; remove 'time'");
    if (!packets_add_json(&adapter->unsent, packet, adapter->network, error)) {
      return FAIL_IN(error, "send");
    }
  }
  return adapter_flush(adapter, error);
}

static bool check_answer(json_t* answer, bool first, Error* error) {
  static const char* const keys[] = {"protocol", "until",  "wake", "ctrl", "warning",
                                     "watch",    "listen", "send", NULL};
  static const char* const kinds[] = {"a number", "a number or null", "true or false", "an object",
                                      "a string", "a list",           "a list",        "a list"};
  if (json_is_object(answer) && first && number_of(answer, "protocol") != (double)HOST_PROTOCOL) {
    return FAIL(error, "this jcbsim speaks protocol %d; put \"protocol\": %d in the first line",
                HOST_PROTOCOL, HOST_PROTOCOL);
  }
  if (!json_has_only(answer, keys, error)) return false;
  for (int i = 0; keys[i]; i++) {
    const json_t* value = json_object_get(answer, keys[i]);
    const bool fits[] = {json_is_number(value),  json_is_number(value) || json_is_null(value),
                         json_is_boolean(value), json_is_object(value),
                         json_is_string(value),  json_is_array(value)};
    if (value && !fits[mjMIN(i, COUNT_OF(fits) - 1)]) {
      return FAIL(error, "'%s' must be %s", keys[i], kinds[i]);
    }
  }
  return true;
}

static void take_warning(Host* host, const json_t* answer) {
  const char* text = text_of(answer, "warning");
  if (!*text || json_array_size(host->warnings) == MOST_WARNINGS) return;
  json_auto_t* warning = json_owned(format_text("the host: %.600s", text));
  FOR_EACH(known, host->warnings) {
    if (json_equal(known, warning)) return;  // a rewound run hears it again
  }
  json_array_append(host->warnings, warning);
}

static bool obey(Host* host, const Turn* turn, bool first, int64_t time_ns, Error* error) {
  json_error_t syntax;
  json_auto_t* answer =
      json_loads(turn->answer, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &syntax);
  if (!answer) return FAIL(error, "'%.60s' is not JSON: %s", turn->answer, syntax.text);
  if (!check_answer(answer, first, error)) return false;
  const double until = number_of(answer, "until");
  host->until_ns = until < 9e18 ? llround(fmax(until, 0)) : INT64_MAX;
  if (!json_object_get(answer, "until")) host->until_ns = time_ns + 1;
  host->wakes = flag_of(answer, "wake");
  take_warning(host, answer);
  host->greets = !first && json_object_get(answer, "protocol");
  return set_watch(host, json_object_get(answer, "watch"), error) &&
         set_ctrl(host, json_object_get(answer, "ctrl"), error) &&
         use_buses(&host->adapter, answer, error);
}

//---------------------------------- Turns ---------------------------------------------------------

// The last words of one that has failed go into the error, and to the console only if they are
// many.
static bool conclude(Host* host, const Turn* turn, const char* when, int64_t time_ns,
                     Error* error) {
  const bool failed = turn->reply > HOST_FINISHED;
  if (turn->printed && (!failed || strlen(turn->printed) > HOST_TAIL)) {
    host->print(host->print_context, turn->printed);
  }
  host->finished = turn->reply == HOST_FINISHED;
  if (!failed) return true;
  const char* tail = host->conversation.tail;
  int length = (int)strlen(tail);
  while (length && strchr("\r\n", tail[length - 1])) length--;
  host->is_bad_input = turn->reply == HOST_UNUSABLE;
  return FAIL(error, "%s %.9g s the host '%.200s' %s%s%.*s", when, (double)time_ns / 1e9,
              host->conversation.command, turn->answer, length ? "; its output ends with:\n" : "",
              length, tail);
}

static bool take_turn(Host* host, int64_t time_ns, Error* error) {
  const bool first = !host->conversation.at;
  const Turn* turn = conversation_take_turn(&host->conversation, tell(host, time_ns));
  if (!conclude(host, turn, "at", time_ns, error)) return false;
  if (host->finished) host->print(host->print_context, "\n(exited)\n");
  if (host->finished) return true;
  host->is_bad_input = !turn->answer || !obey(host, turn, first, time_ns, error);
  if (host->is_bad_input)
    return FAIL_IN(error, "the host's answer at %.9g s", (double)time_ns / 1e9);
  return host->adapter.unsent.count <= MOST_UNSENT ||
         FAIL(error,
              "at %.9g s over %d of the host's messages wait for '%s'; send less, or hold back "
              "while 'waiting' is high",
              (double)time_ns / 1e9, MOST_UNSENT,
              host->adapter.network->buses[host->adapter.unsent.items[0].bus].name);
}

bool host_serve(Host* host, int64_t time_ns, Error* error) {
  host->has_set_ctrl = false;
  host->is_bad_input = !adapter_flush(&host->adapter, error);
  if (host->is_bad_input) return false;
  if (host->finished) host->adapter.heard.count = 0;
  for (int turns = 0;
       !host->finished && (host->until_ns <= time_ns || (host->wakes && host->adapter.heard.count));
       turns++) {
    if (turns == MOST_TURNS_AT_ONCE) {
      return FAIL(error, "at %.9g s the host hung: it took %d turns and let no time pass",
                  (double)time_ns / 1e9, turns);
    }
    if (!take_turn(host, time_ns, error)) return false;
  }
  return true;
}

// The end leaves no mark in the state, since a longer run may go on from there.
bool host_finish(Host* host, int64_t time_ns, Error* error) {
  if (host->finished) return true;
  const Turn* turn = conversation_take_turn(&host->conversation, NULL);
  json_auto_t* last = turn->answer ? json_loads(turn->answer, 0, NULL) : NULL;
  const char* unfinished = json_string_value(json_object_get(last, "unfinished"));
  take_warning(host, last);
  const bool ok = conclude(host, turn, "after the run's end at", time_ns, error) &&
                  (!unfinished ||
                   FAIL(error,
                        "the run ended at %.9g s, before the host had finished: %.600s; if nothing "
                        "kept it waiting, give a longer duration",
                        (double)time_ns / 1e9, unfinished));
  host->conversation.at = turn->parent;
  host->finished = false;
  return ok;
}

//---------------------------------- State ---------------------------------------------------------

json_t* host_save(const Host* host, bool whole) {
  json_t* ctrl = json_array();
  for (int i = 0; i < host->adapter.network->signals->m->nu; i++) {
    json_array_append_new(ctrl, json_boolean(host->sets_ctrl[i]));
  }
  return json_pack("{so so so sO* sI sb sb sb}", "conversation",
                   conversation_save(&host->conversation, whole), "adapter",
                   adapter_save(&host->adapter), "ctrl", ctrl, "watch", host->watch, "until",
                   (json_int_t)host->until_ns, "wakes", host->wakes, "finished", host->finished,
                   "greets", host->greets);
}

bool host_restore(Host* host, const json_t* state) {
  json_t* watch = json_object_get(state, "watch");
  host->ctrl_count = 0;
  for (int i = 0; i < host->adapter.network->signals->m->nu; i++) {
    host->sets_ctrl[i] = json_is_true(json_array_get(json_object_get(state, "ctrl"), (size_t)i));
    host->ctrl_count += host->sets_ctrl[i];
  }
  host->until_ns = json_integer_value(json_object_get(state, "until"));
  host->wakes = flag_of(state, "wakes");
  host->finished = flag_of(state, "finished");
  host->greets = flag_of(state, "greets");
  if (!watch) forget_watch(host);
  return conversation_restore(&host->conversation, json_object_get(state, "conversation")) &&
         adapter_restore(&host->adapter, json_object_get(state, "adapter")) &&
         set_watch(host, watch, &(Error){""});
}
