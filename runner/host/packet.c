#include "runner/host/packet.h"

#include <ctype.h>

#include "base/suggest.h"
#include "hal/abi.h"
#include "runner/util/json.h"

static const struct {
  const char* key;
  uint8_t bit;
} CAN_FLAGS[] = {{"extended", HAL_CAN_EXTENDED},
                 {"remote", HAL_CAN_REMOTE},
                 {"fd", HAL_CANFD_FORMAT},
                 {"brs", HAL_CANFD_SWITCH}};

void hex_write(char* text, const uint8_t* bytes, int count) {
  for (int i = 0; i < 2 * count; i++) {
    text[i] = "0123456789ABCDEF"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
  }
}

bool hex_read(uint8_t* bytes, const char* text, int count) {
  for (int i = 0; i < 2 * count; i++) {
    const int digit = tolower((unsigned char)text[i]);
    if (!isxdigit(digit)) return false;
    const int value = digit <= '9' ? digit - '0' : digit - 'a' + 10;
    bytes[i / 2] = (uint8_t)(i % 2 ? bytes[i / 2] | value : value << 4);
  }
  return true;
}

json_t* packet_to_json(const Packet* packet, const Network* network) {
  const NetworkBus* bus = &network->buses[packet->bus];
  json_t* object =
      json_pack("{sI so}", "time", (json_int_t)packet->time_ns, "bus", json_text(bus->name));
  if (bus->kind != BUS_UART) {
    json_object_set_new(object, bus->kind == BUS_CAN ? "id" : "address",
                        json_integer(packet->address));
  }
  for (int i = 0; i < COUNT_OF(CAN_FLAGS); i++) {
    if (packet->can_flags & CAN_FLAGS[i].bit)
      json_object_set(object, CAN_FLAGS[i].key, json_true());
  }
  if (packet->read_length) json_object_set_new(object, "read", json_integer(packet->read_length));
  if (packet->can_flags & HAL_CAN_REMOTE) {
    json_object_set_new(object, "length", json_integer(packet->length));
  } else {
    char digits[2 * MOST_PACKET_BYTES];
    hex_write(digits, packet->data, packet->length);
    json_object_set_new(object, "data", json_stringn(digits, 2 * (size_t)packet->length));
  }
  return object;
}

bool json_has_only(json_t* object, const char* const* keys, Error* error) {
  if (!json_is_object(object)) return FAIL(error, "this is no JSON object; see docs/host.md");
  FOR_EACH_KEY(key, object) {
    const char* const* known = keys;
    while (*known && strcmp(*known, key) != 0) known++;
    if (*known) continue;
    Suggestion suggestion = {.typed = key};
    for (known = keys; *known; known++) suggestion_offer(&suggestion, *known);
    error_set(error, "unknown key '%s'", key);
    suggestion_append(error, &suggestion, "see docs/host.md");
    return false;
  }
  return true;
}

const NetworkBus* packet_find_bus(const Network* network, const char* name, Error* error) {
  return network_find_bus(network, &(Source){.text = name ? name : "", .file = "bus"}, error);
}

// One that is left out is 0.
static bool read_member(int64_t* value, const json_t* object, const char* key, double most,
                        Error* error) {
  const double number = json_object_get(object, key) ? number_of(object, key) : 0;
  if (!(number >= 0 && number <= most && number == floor(number))) {
    return FAIL(error, "give '%s' a whole number from 0 to %.0f", key, most);
  }
  *value = (int64_t)number;
  return true;
}

static bool read_frame(Packet* packet, const json_t* object, Error* error) {
  for (int i = 0; i < COUNT_OF(CAN_FLAGS); i++) {
    if (flag_of(object, CAN_FLAGS[i].key)) packet->can_flags |= CAN_FLAGS[i].bit;
  }
  const uint8_t flags = packet->can_flags;
  const int length = packet->length;
  int64_t asked = 0;
  if (!json_object_get(object, "id")) return FAIL(error, "give the frame an 'id'");
  if (!read_member(&packet->address, object, "id", 0x1FFFFFFF, error) ||
      !read_member(&asked, object, "length", 8, error)) {
    return false;
  }
  if (packet->address > 0x7FF && !(flags & HAL_CAN_EXTENDED)) {
    return FAIL(error, "an identifier over 0x7FF needs an 'extended' frame");
  }
  if (flags & HAL_CAN_REMOTE ? length || flags & HAL_CANFD_FORMAT : asked) {
    return FAIL(error, "a remote frame is classic, and has a 'length' in place of 'data'");
  }
  if (!(flags & HAL_CANFD_FORMAT) && (length > 8 || flags & HAL_CANFD_SWITCH)) {
    return FAIL(error, "only an 'fd' frame has over 8 bytes, or 'brs'");
  }
  packet->length += (int)asked;
  return true;
}

static bool read_transfer(Packet* packet, const json_t* object, BusKind kind, Error* error) {
  int64_t read = 0;
  if (!json_object_get(object, "address")) return FAIL(error, "give the slave's 'address'");
  const bool ok =
      read_member(&packet->address, object, "address", kind == BUS_I2C ? 0x7F : 0xFF, error) &&
      read_member(&read, object, "read", kind == BUS_I2C ? MOST_PACKET_BYTES : 0, error);
  packet->read_length = (int)read;
  return ok;
}

bool packets_add_json(Packets* packets, json_t* object, const Network* network, Error* error) {
  static const char* const keys[][10] = {
      [BUS_CAN] = {"time", "bus", "data", "id", "extended", "remote", "fd", "brs", "length"},
      [BUS_UART] = {"time", "bus", "data"},
      [BUS_I2C] = {"time", "bus", "data", "address", "read"}};
  const NetworkBus* bus = packet_find_bus(network, text_of(object, "bus"), error);
  if (!bus || !json_has_only(object, keys[mjMIN(bus->kind, BUS_I2C)], error)) return false;
  const json_t* data = json_object_get(object, "data");
  const char* digits = text_of(object, "data");
  const size_t length = strlen(digits) / 2;
  const size_t most = bus->kind == BUS_CAN ? 64 : MOST_PACKET_BYTES;
  if (bus->kind != BUS_UART && length > most) {
    return FAIL(error, "'%s' takes up to %zu bytes at a time", bus->name, most);
  }
  size_t done = 0;
  do {
    Packet packet = {.address = -1,
                     .bus = (int)(bus - network->buses),
                     .length = (int)mjMIN(length - done, most)};
    if ((data && !json_is_string(data)) || strlen(digits) % 2 ||
        !hex_read(packet.data, digits + 2 * done, packet.length)) {
      return FAIL(error, "write 'data' with two hexadecimal digits a byte, as in \"FF01\"");
    }
    done += (size_t)packet.length;
    if (!read_member(&packet.time_ns, object, "time", 1e18, error) ||
        (bus->kind == BUS_CAN && !read_frame(&packet, object, error)) ||
        (bus->kind >= BUS_I2C && !read_transfer(&packet, object, bus->kind, error))) {
      return false;
    }
    if (bus->kind != BUS_UART || length) APPEND(packets->items, packets->count, packet);
  } while (done < length);
  return true;
}
