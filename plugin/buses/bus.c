#include "plugin/buses/bus.h"

#include <string.h>

const JcbsimChannel bus_channels[3] = {
    {"transfers", NULL, NULL}, {"errors", NULL, NULL}, {"busy_time", "s", NULL}};

const JcbsimFaultKind bus_faults[] = {
    {JCBSIM_FAULT_NACK, "nack", JCBSIM_ON_FRAMES, JCBSIM_NO_VALUE,
     "The frame is not acknowledged."},
    {JCBSIM_FAULT_CORRUPT, "corrupt", JCBSIM_ON_FRAMES, JCBSIM_NO_VALUE,
     "One bit of a frame flips."},
    {JCBSIM_FAULT_DROP, "drop", JCBSIM_ON_FRAMES, JCBSIM_NO_VALUE,
     "The frame or pulse is lost. An I2C or SPI master reads 0xFF without an error."},
    {JCBSIM_FAULT_STUCK, "stuck", JCBSIM_LASTS, JCBSIM_NO_VALUE, "No transfer ends."},
    {0}};

void bus_reset(const JcbsimPart* device, void* state) {
  (void)device;
  ((BusState*)state)->due_ns = NEVER;
}

void bus_wake(const Bus* bus, void* state, int64_t time_ns) {
  const int64_t due_ns = ((BusState*)state)->due_ns;
  if (due_ns == NEVER || (bus_queue(bus, state)->resting && time_ns < due_ns)) {
    bus_rest(bus, state, time_ns);
  }
}

void bus_rest(const Bus* bus, void* state, int64_t time_ns) {
  ((BusState*)state)->due_ns = time_ns;
  bus_queue(bus, state)->resting = true;
}

int64_t bus_bit_time(double bitrate, int bits) {
  const int64_t time = llround(bits * 1e9 / bitrate);
  return time > 0 ? time : 1;
}

static const JcbsimPart* node_device(const Bus* bus, const JcbsimSystem* system, int node) {
  return system->devices[bus->nodes[node].device];
}

int bus_find_slave(const Bus* bus, const JcbsimSystem* system, uint32_t address) {
  for (int i = 0; i < bus->node_count; i++) {
    if ((uint32_t)node_device(bus, system, i)->address == address) return i;
  }
  return NONE;
}

int bus_find_node(const Bus* bus, const JcbsimNode* node) {
  int i = 0;
  while (bus->nodes[i].device != node->device->index || bus->nodes[i].port != node->port) i++;
  return i;
}

static bool check_address(const Bus* bus, int address, const JcbsimSystem* system, Error* error) {
  if (address == NONE) {
    return FAIL(error,
                "it is a slave on bus '%s' but has no address: add <config key=\"address\" "
                "value=\"...\"/> to its instance",
                bus->device.name);
  }
  const int clash = bus_find_slave(bus, system, (uint32_t)address);
  return clash == NONE ||
         FAIL(error, "address 0x%02X on bus '%s' is taken by '%s': give it another",
              (unsigned)address, bus->device.name, node_device(bus, system, clash)->name);
}

bool bus_attach(Bus* bus, Member member, bool master, const JcbsimSystem* system, Error* error) {
  if (master && bus->master.type) {
    return FAIL(error, "bus '%s' already has '%s' as its master: give each master its own bus",
                bus->device.name, system->devices[bus->master.device]->name);
  }
  if (master) {
    bus->master = member;
    return true;
  }
  const bool addressed = bus->device.type->bus->begin;
  const int address = system->devices[member.device]->address;
  if (addressed && !check_address(bus, address, system, error)) return false;
  if (bus->node_count == MAX_NODES) {
    return FAIL(error, "bus '%s' has %d nodes already: add a second bus", bus->device.name,
                MAX_NODES);
  }
  int place = bus->node_count++;
  for (; addressed && place > 0 && node_device(bus, system, place - 1)->address > address;
       place--) {
    bus->nodes[place] = bus->nodes[place - 1];
  }
  bus->nodes[place] = member;
  return true;
}

bool jcbsim_plug_chip(JcbsimPart* device, JcbsimPart* other, JcbsimSystem* system, Error* error) {
  const JcbsimNodeType* type = device->type->node;
  void (*hook)(void) = NULL;
  if (type && other->type->bus) {
    memcpy((void*)&hook, (const char*)type + other->type->bus->node_hook, sizeof hook);
  }
  if (!hook) {
    return FAIL(error, "its tuple lists %s '%s', which does not plug into it: remove that element",
                jcbsim_kind(other), other->name);
  }
  if (device->bus != NONE) return FAIL(error, "a chip is on one bus: list only one in its tuple");
  device->bus = other->index;
  return bus_attach((Bus*)other, (Member){type, device->index, 0}, false, system, error);
}

void jcbsim_wake_bus(const JcbsimPart* device, const JcbsimStep* step, int64_t time_ns) {
  const Bus* bus = device->bus == NONE ? NULL : (const Bus*)step->system->devices[device->bus];
  if (!bus || !bus->device.type->bus->notify) return;
  bus->device.type->bus->notify(bus, &(JcbsimNode){device->type->node, device, 0, step, time_ns},
                                true);
}
