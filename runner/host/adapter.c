#include "runner/host/adapter.h"

#include "hal/abi.h"
#include "runner/util/json.h"

enum { MOST_HEARD = 1 << 16 };

void adapter_open(Adapter* adapter, Network* network, uint32_t tag) {
  *adapter =
      (Adapter){network, tag, .buses = allocate((size_t)network->bus_count, sizeof(AdapterBus))};
}

void adapter_close(Adapter* adapter) {
  free(adapter->buses);
  free(adapter->unsent.items);
  free(adapter->heard.items);
  *adapter = (Adapter){0};
}

void adapter_listen(Adapter* adapter, const NetworkBus* bus) {
  const Network* network = adapter->network;
  adapter->buses[bus - network->buses].listening = true;
  jcbsim_bus_join(network->signals->m, network->signals->d, bus->device);
}

bool adapter_flush(Adapter* adapter, Error* error) {
  const Network* network = adapter->network;
  Packets* unsent = &adapter->unsent;
  for (int i = 0; unsent->count && i < network->bus_count; i++) adapter->buses[i].full = false;
  int kept = 0;
  for (int i = 0; i < unsent->count; i++) {
    const Packet* packet = &unsent->items[i];
    const NetworkBus* bus = &network->buses[packet->bus];
    const JcbsimMessage message = {.address = packet->address,
                                   .data = packet->data,
                                   .length = packet->length,
                                   .read_length = packet->read_length,
                                   .tag = adapter->tag,
                                   .can_flags = packet->can_flags};
    bool* full = &adapter->buses[packet->bus].full;
    const JcbsimSendResult result =
        *full ? JCBSIM_QUEUE_FULL
              : jcbsim_bus_send(network->signals->m, network->signals->d, bus->device, &message);
    if (result == JCBSIM_UNSUITABLE) {
      return FAIL(error, "'%s' cannot carry a message of %d bytes", bus->name, packet->length);
    }
    *full = result == JCBSIM_QUEUE_FULL;
    if (*full && kept++ != i) unsent->items[kept - 1] = *packet;
  }
  unsent->count = kept;
  return true;
}

int adapter_waiting(const Adapter* adapter, int bus) {
  const Network* network = adapter->network;
  JcbsimBus state = {0};
  jcbsim_bus(&state, network->signals->m, network->signals->d, network->buses[bus].device);
  for (int i = 0; i < adapter->unsent.count; i++) {
    state.waiting += adapter->unsent.items[i].bus == bus;
  }
  return state.waiting;
}

// A UART's byte joins those just before it.
static void keep(Packets* heard, int bus, BusKind kind, const JcbsimFrame* frame) {
  Packet* packet = heard->count ? &heard->items[heard->count - 1] : NULL;
  if (kind != BUS_UART || !packet || packet->bus != bus || packet->length == MOST_PACKET_BYTES) {
    if (heard->count == MOST_HEARD) return;
    packet = APPEND_ZERO(heard->items, heard->count);
  }
  const int length = mjMIN(frame->length, MOST_PACKET_BYTES - packet->length);
  if (length) memcpy(packet->data + packet->length, frame->data, (size_t)length);
  packet->length += frame->can_flags & HAL_CAN_REMOTE ? mjMIN(frame->can_length, 8) : length;
  packet->time_ns = frame->end_ns;
  packet->address = kind == BUS_UART ? -1 : frame->address;
  packet->bus = bus;
  packet->can_flags = frame->can_flags & (uint8_t)~HAL_CANFD_ESI;
}

// As a master it gets the answers to its own transfers, and elsewhere what the others send.
static bool is_for_it(const NetworkBus* bus, const JcbsimFrame* frame, bool own) {
  if (frame->dropped) return false;
  if (bus->kind == BUS_CAN) return frame->answered && !own;
  if (frame->direction != JCBSIM_READ || !frame->length) return false;
  return bus->kind == BUS_UART ? frame->sender != JCBSIM_HOST : own && frame->answered;
}

static void hear_one(Adapter* adapter, const NetworkBus* bus, const JcbsimFrame* frame) {
  const int index = (int)(bus - adapter->network->buses);
  AdapterBus* state = &adapter->buses[index];
  const bool own = frame->tag == adapter->tag;
  state->tried |= own;
  state->taken |= own && (frame->taken || frame->dropped);
  if (state->listening && is_for_it(bus, frame, own))
    keep(&adapter->heard, index, bus->kind, frame);
}

// Whether a fieldbus's slave has taken its record shows only on the way back.
void adapter_hear(Adapter* adapter, const NetworkBus* bus, const JcbsimFrame* frame) {
  if (!bus->type->split) {
    hear_one(adapter, bus, frame);
  } else if (frame->direction == JCBSIM_READ) {
    JcbsimFrame rest = *frame;
    for (JcbsimFrame record; bus->type->split(&record, &rest);) hear_one(adapter, bus, &record);
  }
}

bool adapter_was_heard(const Adapter* adapter, const char* sender, Error* error) {
  for (int i = 0; adapter->buses && i < adapter->network->bus_count; i++) {
    if (!adapter->buses[i].tried || adapter->buses[i].taken) continue;
    return FAIL(error,
                "no node of '%s' heard anything that %s sent: each was off, or has another rate, "
                "filter or address; --bus-log shows each try",
                adapter->network->buses[i].name, sender);
  }
  return true;
}

double bus_number(const Network* network, const NetworkBus* bus, const char* attribute) {
  return jcbsim_number(network->signals->m, network->signals->d, bus->device, attribute);
}

static json_t* save_packets(const Packets* packets, const Network* network) {
  json_t* list = json_array();
  for (int i = 0; i < packets->count; i++) {
    json_array_append_new(list, packet_to_json(&packets->items[i], network));
  }
  return list;
}

json_t* adapter_save(const Adapter* adapter) {
  json_t* buses = json_array();
  for (int i = 0; i < adapter->network->bus_count; i++) {
    const AdapterBus* bus = &adapter->buses[i];
    json_array_append_new(buses, json_pack("{sb sb sb}", "listening", bus->listening, "tried",
                                           bus->tried, "taken", bus->taken));
  }
  return json_pack("{so so so}", "buses", buses, "unsent",
                   save_packets(&adapter->unsent, adapter->network), "heard",
                   save_packets(&adapter->heard, adapter->network));
}

static bool restore_packets(Packets* packets, const json_t* list, const Network* network) {
  Error ignored;
  packets->count = 0;
  FOR_EACH(item, list) {
    if (!packets_add_json(packets, item, network, &ignored)) return false;
  }
  return true;
}

bool adapter_restore(Adapter* adapter, const json_t* state) {
  const Network* network = adapter->network;
  const json_t* buses = json_object_get(state, "buses");
  if (json_array_size(buses) != (size_t)network->bus_count) return false;
  FOR_EACH(bus, buses) {
    adapter->buses[bus_at] = (AdapterBus){flag_of(bus, "listening"), flag_of(bus, "tried"),
                                          .taken = flag_of(bus, "taken")};
  }
  return restore_packets(&adapter->unsent, json_object_get(state, "unsent"), network) &&
         restore_packets(&adapter->heard, json_object_get(state, "heard"), network);
}
