// One round of transfers on a leg's I2C bus: its chip, then its five boards.
#ifndef JCBSIM_CONTROLLERS_BIPED_LEG_BUS_H_
#define JCBSIM_CONTROLLERS_BIPED_LEG_BUS_H_

#include "controllers/biped/robot.h"
#include "hal/hal.h"

enum { LEG_BUS_BUFFER = 16 };

typedef HAL_PORT(LEG_BUS_BUFFER) LegPort;

// The IMU or the power board: what to write to it and read from it in each round.
typedef struct {
  uint8_t address, write_length, read_length;
  uint8_t write[2];
  uint8_t read[LEG_BUS_BUFFER];
  bool fresh;  // `read` has been filled since the owner cleared this
} Chip;

typedef struct {
  Link links[LEG_BOARDS];
  Chip chip;
  bool busy;
  bool uploaded;  // in this round a parameter was verified
  int board;      // whose transfer is on the wire; -1 for the chip
} LegBus;

// Starts a round, unless one is running.
void leg_bus_start(LegBus* bus, LegPort* port);

// Takes the reply, at HAL_EVENT_I2C_DONE.
void leg_bus_take(LegBus* bus, const LegPort* port);

// Then starts the next transfer. While an upload is making progress, rounds follow without a pause,
// because the robot is limp until it is over.
void leg_bus_continue(LegBus* bus, LegPort* port);

#endif  // JCBSIM_CONTROLLERS_BIPED_LEG_BUS_H_
