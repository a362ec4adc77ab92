#include "controllers/biped/leg_bus.h"

#include <string.h>

#include "controllers/common/maths.h"

static void ask_chip(LegBus* bus, LegPort* port) {
  const Chip* chip = &bus->chip;
  bus->chip_due = false;
  bus->board = AT_CHIP;
  bus->repeats = chip->read_length ? CHIP_READS - 1 : 0;
  bus->answers = 0;
  memcpy(port->tx, chip->write, chip->write_length);
  hal_i2c_start(&port->port, chip->address, chip->write_length, chip->read_length);
}

static bool spring_due(const Link* link) {
  for (int i = 0; i < JCB_AXIS_COUNT(link->variant); i++) {
    const LinkAxis* axis = &link->axis[i];
    if (axis->ks != axis->sent_ks || axis->damping != axis->sent_damping) return true;
  }
  return false;
}

static void ask_board(LegBus* bus, LegPort* port, int board) {
  Link* link = &bus->links[board];
  bus->board = board;
  bus->repeats = link->enabled && spring_due(link);
  link_request(link, port->tx);
  hal_i2c_start(&port->port, link->address, JCB_FRAME_SIZE(link->variant),
                JCB_FRAME_SIZE(link->variant));
}

void leg_bus_start(LegBus* bus, LegPort* port) {
  bus->stalls++;
  bus->chip_due = true;
  if (bus->busy) return;
  bus->busy = true;
  ask_chip(bus, port);
}

static void take_chip(LegBus* bus, const LegPort* port) {
  if (port->port.status != HAL_OK || !port->port.rx_length) return;
  uint8_t bytes[CHIP_WORDS][2] = {0};
  memcpy(bytes, port->rx, port->port.rx_length);
  for (int i = 0; i < CHIP_WORDS; i++) {
    bus->samples[bus->answers][i] = jcb_signed(bytes[i][0] | bytes[i][1] << 8);
  }
  if (++bus->answers < CHIP_READS) return;
  for (int i = 0; i < CHIP_WORDS; i++) {
    const double first = bus->samples[0][i];
    const double second = bus->samples[1][i];
    bus->chip.words[i] =
        (int16_t)limit(bus->samples[2][i], fmin(first, second), fmax(first, second));
  }
  bus->chip.fresh = true;
}

// A spring whose frame got no answer goes again in the next round.
static void take_board(LegBus* bus, const LegPort* port) {
  Link* link = &bus->links[bus->board];
  const bool starting = !link->enabled && link->state != LINK_READY;
  if (link_reply(link, port->port.status == HAL_OK ? port->rx : NULL)) {
    bus->uploaded = bus->uploaded || starting;
    return;
  }
  for (LinkAxis* axis = link->axis; axis < link->axis + JCB_MAX_AXES; axis++) {
    if (link->sent_mode == JCB_MODE_STIFFNESS) axis->sent_ks = -1;
    if (link->sent_mode == JCB_MODE_DAMPING) axis->sent_damping = -1;
  }
}

bool leg_bus_take(LegBus* bus, const LegPort* port) {
  bus->stalls = 0;
  if (bus->board == AT_CHIP) {
    take_chip(bus, port);
  } else if (!bus->repeats) {
    take_board(bus, port);
  }
  return bus->board == AT_CHIP && !bus->repeats;
}

void leg_bus_continue(LegBus* bus, LegPort* port) {
  if (bus->repeats) {
    bus->repeats--;
    port->port.command = HAL_START;
  } else if (bus->board + 1 < LEG_BOARDS) {
    ask_board(bus, port, bus->board + 1);
  } else if (bus->uploaded) {
    bus->uploaded = false;
    if (bus->chip_due) {
      ask_chip(bus, port);
    } else {
      ask_board(bus, port, 0);
    }
  } else {
    bus->busy = false;
  }
}
