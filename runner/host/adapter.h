// What a USB adapter is to a PC: it queues a program's packets for the buses, and collects what
// the others send there.
#ifndef JCBSIM_RUNNER_HOST_ADAPTER_H_
#define JCBSIM_RUNNER_HOST_ADAPTER_H_

#include "runner/host/packet.h"

// The tags of their frames, which lie above those of any scenario's sends.
enum { ADAPTER_OF_HOST = 0x7FFFFFF0, ADAPTER_OF_PORTS, ADAPTER_OF_CALLER };

typedef struct {
  bool listening;
  bool tried;  // something of its own has been on the wire
  bool taken;  // by a node, or by a fault
  bool full;   // in this step
} AdapterBus;

typedef struct {
  Network* network;
  uint32_t tag;
  AdapterBus* buses;  // as in the network
  Packets unsent;     // for which the bus has had no room yet
  Packets heard;      // its owner empties it; what comes while it is very long is lost
} Adapter;

void adapter_open(Adapter* adapter, Network* network, uint32_t tag);
void adapter_close(Adapter* adapter);

// From now on it hears the bus, and acknowledges its CAN frames.
void adapter_listen(Adapter* adapter, const NetworkBus* bus);

// Gives the buses what they have room for, in order. Fails on a packet that its bus cannot carry.
bool adapter_flush(Adapter* adapter, Error* error);

// How many packets have not started on that bus yet.
int adapter_waiting(const Adapter* adapter, int bus);

// Takes each frame of a step.
void adapter_hear(Adapter* adapter, const NetworkBus* bus, const JcbsimFrame* frame);

// Fails if it has sent on a bus where no node took anything. `sender` is for the message.
bool adapter_was_heard(const Adapter* adapter, const char* sender, Error* error);

// An attribute of a bus, as jcbsim_number gives it.
double bus_number(const Network* network, const NetworkBus* bus, const char* attribute);

// All that changes in a run. Restoring fails on a state of another model.
json_t* adapter_save(const Adapter* adapter);
bool adapter_restore(Adapter* adapter, const json_t* state);

#endif  // JCBSIM_RUNNER_HOST_ADAPTER_H_
