// One round of transfers on a leg's I2C bus: its chip, then its five boards.
//
// The chips send no checksum, so each is read three times and every word is the median. A board
// does not acknowledge a new Ks or damping, so those frames go twice.
#ifndef JCBSIM_CONTROLLERS_BIPED_LEG_BUS_H_
#define JCBSIM_CONTROLLERS_BIPED_LEG_BUS_H_

#include "controllers/biped/robot.h"
#include "hal/hal.h"

enum { LEG_BUS_BUFFER = 16, CHIP_WORDS = 6, CHIP_READS = 3, AT_CHIP = -1 };

typedef HAL_PORT(LEG_BUS_BUFFER) LegPort;

// The IMU or the power board: what to write to it and read from it in each round.
typedef struct {
  uint8_t address, write_length, read_length;
  uint8_t write[2];
  int16_t words[CHIP_WORDS];  // from pairs of registers, low byte first
  bool fresh;                 // `words` have been filled since the owner cleared this
} Chip;

typedef struct {
  Link links[LEG_BOARDS];
  Chip chip;
  bool busy;
  bool chip_due;  // a round was asked for since the chip's last turn
  bool uploaded;  // in this round a parameter was verified
  int stalls;     // rounds asked for since a transfer last ended
  int board;      // whose transfer is on the wire, or AT_CHIP
  int repeats;    // of that transfer, still to come
  int answers;    // that the chip has given in this round
  int16_t samples[CHIP_READS][CHIP_WORDS];
} LegBus;

// Starts a round, unless one is running.
void leg_bus_start(LegBus* bus, LegPort* port);

// Takes the reply, at HAL_EVENT_I2C_DONE. True if that ends the chip's turn.
bool leg_bus_take(LegBus* bus, const LegPort* port);

// Then starts the next transfer. While an upload is making progress, rounds follow without a pause,
// because the joint is limp until it is over.
void leg_bus_continue(LegBus* bus, LegPort* port);

#endif  // JCBSIM_CONTROLLERS_BIPED_LEG_BUS_H_
