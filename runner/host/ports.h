// The pseudo-terminals of --port. They belong to the command, and outlast a run that is reloaded.
#ifndef JCBSIM_RUNNER_HOST_PORTS_H_
#define JCBSIM_RUNNER_HOST_PORTS_H_

#include <signal.h>

#include "runner/host/slcan.h"

typedef struct {
  char* bus;
  const char* path;
  int master;
  bool connected, was_connected;  // a program has it open
  Slcan slcan;
  double data_bitrate;  // of its CAN bus
  int64_t refused;      // SLCAN commands
  int64_t lost;         // bytes that a program was too slow to read
  int unwritten_count;
  char unwritten[1 << 14];
} Port;

// All zero has none.
typedef struct {
  Port* items;
  int count;
  bool paced;                     // the run waits for the clock; a window does that itself
  volatile sig_atomic_t* signal;  // that has asked the run to end; shared with forks
} Ports;

// Makes the terminal and the link for "BUS=PATH". `request` must last.
bool ports_add(Ports* ports, const char* request, Error* error);

// Until ports_close, SIGINT, SIGTERM and SIGHUP remove the links before they end the process. With
// `paced`, the first of them only sets `signal`, and ports_close raises it again.
void ports_catch_signals(Ports* ports);
void ports_close(Ports* ports);

// Gives it the bus's rates, which suit a program that sets none.
void port_bind(Port* port, const NetworkBus* bus, double data_bitrate);

// Adds to `packets` what the program has written, for that bus of the network. Fails on what a real
// adapter would not have brought onto that bus.
bool port_read(Port* port, Packets* packets, const NetworkBus* bus, int index, Error* error);

// The first keeps a packet for the program, and the second writes what is kept.
void port_write(Port* port, const Packet* packet, BusKind kind);
void port_flush(Port* port);

#endif  // JCBSIM_RUNNER_HOST_PORTS_H_
