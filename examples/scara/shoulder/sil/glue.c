#include "mcu.h"

Io io;
uint8_t PIN_SELECT;
int main(void);

bool spi_run(void) {
  PIN_SELECT == 0 ? hal_spi_start(&io.spi.port, 0, 1) : hal_spi_continue(&io.spi.port, 1);
  PIN_SELECT = 2;  // until the firmware selects the chip anew
  return hal_transfer(&io.spi.port, 1, NULL, &SPI_DATA, 0) == HAL_OK;
}

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  (void)kind, (void)channel, (void)time_ns;
  hal_main_run();
}

static const HalPeripheral peripherals[] = {
    HAL_PINS(Io, watchdog, HAL_WATCHDOG, 1), HAL_PINS(Io, target, HAL_SETPOINT, 1),
    HAL_PINS(Io, bridge, HAL_BRIDGE, 1), HAL_PORTS(Io, spi, HAL_SPI_MASTER, 1, 1)};

HAL_MAIN(main, 4096);
HAL_IMAGE(io, peripherals, on_event);
