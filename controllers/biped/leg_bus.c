#include "controllers/biped/leg_bus.h"

#include <string.h>

void leg_bus_start(LegBus* bus, LegPort* port) {
  const Chip* chip = &bus->chip;
  if (bus->busy) return;
  bus->busy = true;
  bus->uploaded = false;
  bus->board = -1;
  memcpy(port->tx, chip->write, chip->write_length);
  hal_i2c_start(&port->port, chip->address, chip->write_length, chip->read_length);
}

void leg_bus_take(LegBus* bus, const LegPort* port) {
  const bool answered = port->port.status == HAL_OK;
  if (bus->board >= 0) {
    Link* link = &bus->links[bus->board];
    const bool starting = !link->enabled && link->state != LINK_READY;
    if (link_reply(link, answered ? port->rx : NULL) && starting) bus->uploaded = true;
  } else if (answered && port->port.rx_length) {
    memcpy(bus->chip.read, port->rx, port->port.rx_length);
    bus->chip.fresh = true;
  }
}

void leg_bus_continue(LegBus* bus, LegPort* port) {
  if (++bus->board < LEG_BOARDS) {
    Link* link = &bus->links[bus->board];
    link_request(link, port->tx);
    hal_i2c_start(&port->port, link->address, JCB_FRAME_SIZE(link->variant),
                  JCB_FRAME_SIZE(link->variant));
    return;
  }
  bus->busy = false;
  if (bus->uploaded) leg_bus_start(bus, port);
}
