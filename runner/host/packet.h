// What a program outside sends on a bus or hears there, and its form in JSON.
#ifndef JCBSIM_RUNNER_HOST_PACKET_H_
#define JCBSIM_RUNNER_HOST_PACKET_H_

#include <jansson.h>

#include "runner/network/network.h"

enum { MOST_PACKET_BYTES = 256 };

// A CAN frame, a transfer, or a piece of a UART's stream.
typedef struct {
  int64_t time_ns;  // when it is given to the bus, or when it has been heard
  int64_t address;  // the identifier or the slave's address; -1 on a UART
  int bus;          // among the network's
  int length, read_length;
  uint8_t can_flags;
  uint8_t data[MOST_PACKET_BYTES];
} Packet;

// All zero is empty.
typedef struct {
  Packet* items;
  int count;
} Packets;

json_t* packet_to_json(const Packet* packet, const Network* network);

// Adds the packet of a JSON object, or several for a long stream of bytes. Fails on an object that
// its bus could not carry.
bool packets_add_json(Packets* packets, json_t* object, const Network* network, Error* error);

// Fails unless `object` is one, with no other keys than these, which end in NULL.
bool json_has_only(json_t* object, const char* const* keys, Error* error);

// The bus of that name, or NULL with an error.
const NetworkBus* packet_find_bus(const Network* network, const char* name, Error* error);

// Two digits a byte. The first writes no terminator, and the second fails on any other character.
void hex_write(char* text, const uint8_t* bytes, int count);
bool hex_read(uint8_t* bytes, const char* text, int count);

#endif  // JCBSIM_RUNNER_HOST_PACKET_H_
