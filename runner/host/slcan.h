// SLCAN, the text protocol of serial CAN adapters: Lawicel's commands, and CANable's for CAN FD.
#ifndef JCBSIM_RUNNER_HOST_SLCAN_H_
#define JCBSIM_RUNNER_HOST_SLCAN_H_

#include "runner/host/packet.h"

enum { SLCAN_LINE = 160 };

// All zero is closed.
typedef struct {
  bool open, only_listens, stamps;
  double bitrate, data_bitrate;  // that the program has asked for, or 0
  int length;
  char line[SLCAN_LINE];
} Slcan;

// Takes a byte from the program. At the end of a command it gives the reply, and else NULL. The
// reply to a frame that is to be sent is empty, and the frame is then in `packet`.
const char* slcan_take(Slcan* slcan, Packet* packet, char byte);

// Whether the last command was a frame, well formed or not.
bool slcan_was_frame(const Slcan* slcan);

// Writes the line for a frame that was heard, and returns its length.
int slcan_write(char line[SLCAN_LINE], const Slcan* slcan, const Packet* packet);

#endif  // JCBSIM_RUNNER_HOST_SLCAN_H_
