// Takes the place of the chip vendor's header: each register is a name for a part of the I/O block.
#include "hal/main.h"

typedef struct {
  HalCore core;
  HalWatchdog watchdog;
  HalSetpoint target;
  HalBridge bridge;
  HAL_PORT(1) spi;
} Io;

extern Io io;
extern uint8_t PIN_SELECT;
bool spi_run(void);

#define PWM_TOP io.bridge.period
#define PWM_DUTY io.bridge.duty
#define PIN_FORWARD io.bridge.in_a
#define PIN_BACKWARD io.bridge.in_b
#define PIN_ENABLE io.bridge.enable
#define WATCHDOG io.watchdog.timeout_us
#define PULSE_WIDTH ((uint16_t)(1500.5F + 500 * (float)io.target.value))
#define SPI_DATA io.spi.tx[0]
#define SPI_DONE spi_run()  // the first look at the flag makes the transfer
#define delay_us hal_delay_us
