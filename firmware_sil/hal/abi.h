// The binary contract between a firmware image and the plugin.
//
// An image exports one descriptor, `jcbsim_image`. It points at an I/O block in the image's own RAM
// and lists the peripherals in that block. For each event the plugin fills the inputs, calls the
// entry point and reads the outputs; the image never calls the host.
//
// Nothing here may change meaning or layout. The ABI grows by new peripheral kinds, event kinds,
// flags and feature bits, and by fields appended to the two structs that carry their own size.
#ifndef JCBSIM_HAL_ABI_H_
#define JCBSIM_HAL_ABI_H_

#include <stdint.h>

#define HAL_IMAGE_SYMBOL "jcbsim_image"
#define HAL_LOG_SYMBOL "jcbsim_log"            // optional: a HalLog
#define HAL_LONG_LOG_SYMBOL "jcbsim_long_log"  // optional: a HalLongLog
#define HAL_MAIN_SYMBOL "jcbsim_main"          // optional: a HalMain
#define HAL_STACKS_SYMBOL "jcbsim_stacks"      // optional: a HalStacks
#define HAL_SEED_SYMBOL "jcbsim_seed"          // optional: a uint32_t, random at each boot
#define HAL_HEAP_SYMBOL "jcbsim_heap"          // optional: a HalHeap
#define HAL_HEAP_MARK_SYMBOL \
  "jcbsim_heap_mark"                    // optional: a function, for when RAM has been moved in
#define HAL_WIRE_SYMBOL "jcbsim_wire"   // optional: a HalWire
#define HAL_MAGIC UINT32_C(0x5342434A)  // "JCBS"
#define HAL_ABI_VERSION 1

// Events. The channel counts peripherals of the kind concerned, from 0, in table order.
// An image gets only the events of the peripherals that it lists.
enum {
  HAL_EVENT_BOOT = 1,               // RAM holds its initial values
  HAL_EVENT_TIMER = 2,              // a period is over
  HAL_EVENT_WAKE = 3,               // HalCore.wake_at_ns has come
  HAL_EVENT_CONSOLE = 4,            // rx holds one line, without its ending
  HAL_EVENT_I2C_DONE = 5,           // master: the transfer is over, see status and rx
  HAL_EVENT_I2C_RECEIVED = 6,       // slave: rx holds what the master wrote
  HAL_EVENT_I2C_REQUEST = 7,        // slave: the master is about to read tx
  HAL_EVENT_FIELDBUS_DONE = 8,      // master: the frame is back in rx
  HAL_EVENT_FIELDBUS_RECEIVED = 9,  // slave: rx holds its record, and tx has left in exchange
  HAL_EVENT_SPI_DONE = 10,          // the transfer is over, and rx holds as many bytes as tx sent
  HAL_EVENT_CAN_RECEIVED = 11,      // rx holds a frame that has passed the filter
  HAL_EVENT_CAN_SENT = 12,          // a mailbox has become free
  HAL_EVENT_INPUT = 13,             // the level of an input with HAL_INTERRUPT has changed
  HAL_EVENT_UART_RECEIVED = 14,     // a byte has come: it is the last of rx, unless it overran
  HAL_EVENT_UART_IDLE = 15,         // none has followed it for the time of a byte
  HAL_EVENT_UART_EMPTY = 16,        // the last byte of tx has started to go out
  HAL_EVENT_UART_SENT = 17,         // its stop bit has ended
  HAL_EVENT_CANFD_RECEIVED = 18,    // rx holds a frame that has passed a filter
  HAL_EVENT_CANFD_SENT = 19,        // the frame of `mailbox` has gone
  HAL_EVENT_CANFD_ERROR = 20,       // it has counted an error, or has come back from bus-off
};

// Peripheral kinds, each with its registers and the meaning of HalPeripheral.parameter.
enum {
  HAL_TIMER = 1,             // HalTimer; the period at boot in ns
  HAL_WATCHDOG = 2,          // HalWatchdog
  HAL_ENCODER = 3,           // HalEncoder
  HAL_ADC = 4,               // HalAdc
  HAL_WRENCH = 5,            // HalWrench
  HAL_SETPOINT = 6,          // HalSetpoint
  HAL_BRIDGE = 7,            // HalBridge
  HAL_CURRENT = 8,           // HalCurrent
  HAL_CONSOLE = 9,           // HalPort and its buffers; the capacity of each buffer
  HAL_I2C_MASTER = 10,       // likewise
  HAL_I2C_SLAVE = 11,        // likewise
  HAL_FIELDBUS_MASTER = 12,  // likewise
  HAL_FIELDBUS_SLAVE = 13,   // likewise
  HAL_INPUT = 14,            // HalInput
  HAL_OUTPUT = 15,           // HalOutput
  HAL_SPI_MASTER = 16,       // HalPort and its buffers; the capacity of each buffer
  HAL_CAN = 17,              // HalCan
  HAL_NVM = 18,              // bytes that outlast a reset; how many
  HAL_INVERTER = 19,         // HalInverter
  HAL_UART = 20,             // HalUart and its buffers; the capacity of each buffer
  HAL_CANFD = 21,            // HalCanFd

  HAL_SWITCHED_INVERTER = 24,  // HalSwitchedInverter
  HAL_AXIS = 25,               // HalAxis
  HAL_WARM_START = 26,         // HalWarmStart
};

// HalPeripheral.flags.
enum {
  HAL_OPTIONAL = 1,   // no warning when nothing is plugged in
  HAL_SUBSTEP = 2,    // a timer that may fire several times in one physics step
  HAL_INTERRUPT = 4,  // an input that raises HAL_EVENT_INPUT
  HAL_TRISTATE = 8,   // an output that drives nothing while its level is HAL_FLOATING
  HAL_BY_NAME = 16,   // it takes only the device whose name is its own, or ends in it as a word

  // An I2C slave that is told of a transfer when its address has passed. It then gets all the bytes
  // of a write, or in rx_length how many a read will take (0 if unknown). tx is taken at the end.
  HAL_BYTEWISE = 32,

  // A long row of optional peripherals that ends the I/O block. The firmware looks no further than
  // the first that has nothing plugged in, so the rest need not be copied for each event.
  HAL_AS_NEEDED = 64,
};

// HalCore.reset_cause.
enum { HAL_RESET_POWER = 0, HAL_RESET_WATCHDOG = 1, HAL_RESET_BROWNOUT = 2, HAL_RESET_PIN = 3 };

// The first member of every I/O block.
typedef struct {
  uint64_t time_ns;      // in: the board's own clock, 0 at boot but for a wrap fault
  uint32_t address;      // in: the board's `address` attribute, as if from strap pins
  uint32_t reset_cause;  // in
  uint64_t wake_at_ns;   // out: when to send one HAL_EVENT_WAKE; 0 for never
  uint32_t mode;         // out: shown to the user; its meaning is the firmware's
  uint32_t fault;        // out: likewise; 0 means none
} HalCore;

typedef struct {
  uint32_t period_ns;  // out: the length of the next period to start; 0 stops the timer at once
} HalTimer;

typedef struct {
  uint32_t timeout_us;  // out: set to (re)start the countdown; the plugin clears it
} HalWatchdog;

typedef struct {
  uint64_t
      release_ns;  // in: the links are held until the board's clock reads this; 0 if they are not
} HalWarmStart;

typedef struct {
  uint32_t count;  // in: wraps at the counter's width
} HalEncoder;

typedef struct {
  uint32_t code;  // in
} HalAdc;

typedef struct {
  uint32_t level;  // in: a digital pin, 0 or 1
} HalInput;

typedef struct {
  uint32_t level;  // out: a digital pin, high unless 0
} HalOutput;

enum { HAL_FLOATING = 2 };

typedef struct {
  int32_t force_mn[3];    // in: mN
  int32_t torque_unm[3];  // in: µN·m
} HalWrench;

typedef struct {
  double value;  // in: the actuator's ctrl
} HalSetpoint;

// HalCtrlLaw.type and HalCtrlLaw.dynamics.
enum { HAL_CTRL_AFFINE = 0, HAL_CTRL_LEGGED = 1 };
enum { HAL_CTRL_DIRECT = 0, HAL_CTRL_INTEGRATED = 1, HAL_CTRL_FILTERED = 2 };

// What ctrl means. With x = (1, position, speed), the joint is to get the torque
// (gain·x)·u + bias·x, where u is ctrl after its dynamics, held between `least` and `most`.
// A PID adds ki times the integral of the way to where that torque is 0, up to `imax`.
typedef struct {
  uint32_t type, dynamics;
  double gain[3], bias[3];
  double time_constant, least, most;
  double ki, imax, slewmax;  // the last limits the rate of u; 0 is no limit
} HalCtrlLaw;

typedef struct {
  double counts;  // in a turn of the joint, or in 2π m; 0 if there is no such encoder
  double zero;    // the count at position 0
  uint32_t bits, absolute;
} HalEncoderPlate;

// A drive's electronic nameplate: its design figures, in SI units and at the joint.
typedef struct {
  char name[48];
  uint32_t bus;      // the channel of this board's master port on which the drive's board is
  uint32_t address;  // of that board; 0 if nothing is plugged in
  double gear_ratio, torque_constant, rotor_inertia;
  double stiffness;                   // 0 if the gear is rigid
  double current_limit;               // this and the next two may be infinite
  double position_min, position_max;  // the joint's range
  HalEncoderPlate encoder[2];         // the first two on the drive's board
  double pole_pairs;                  // 0 unless it has three phases
  double resistance, inductance, electrical_offset, dead_time, sense_range;
  HalCtrlLaw law;
  double coulomb_friction, viscous_friction;
  double rated_speed;  // infinite if it has none
  double backlash;     // the whole dead band
} HalNameplate;

// One joint, between a supervisor and the host: see Axes in docs/supervisor.md.
typedef struct {
  double ctrl;                     // in
  double position, speed, kp, kd;  // in: the rest of a legged command, whose torque is ctrl
  double activation;               // in: the law's u at power-up; NaN if the model has none
  struct {
    double position, speed, torque, fault;
  } reply;                 // out: the axis's channels
  HalNameplate nameplate;  // in: from boot on
} HalAxis;

// The pins of a VNH5019-style bridge.
typedef struct {
  uint16_t duty;          // out: PWM is high for duty counts of each period
  uint16_t period;        // out
  uint8_t in_a;           // out: in_a alone drives forwards, in_b alone backwards; equal pins brake
  uint8_t in_b;           // out
  uint8_t enable;         // out: 0 opens all four switches
  uint8_t release_brake;  // out
} HalBridge;

// A current-controlled amplifier.
typedef struct {
  int32_t current_ua;     // out: µA
  uint8_t enable;         // out
  uint8_t release_brake;  // out
  uint8_t reserved[2];
} HalCurrent;

enum { HAL_ALL_PHASES = 7 };

// Three half-bridges, and the ADC channels that sense their currents at the instant of each event.
typedef struct {
  uint32_t current_code[3];  // in: mid-scale is 0 A, and more flows into the motor
  uint32_t supply_mv;        // in
  uint16_t duty[3];          // out: the high side is on for duty counts of each period, at once
  uint16_t period;           // out
  uint8_t enable;            // out: a bit for each phase; 0 opens both of its switches
  uint8_t release_brake;     // out
  uint8_t reserved[2];
} HalInverter;

// The same for a board that times all six switches itself, and may have shunts under the low ones.
typedef struct {
  HalInverter inverter;
  uint32_t idle_code[3];  // in: what each channel reads while its shunt carries nothing
  uint16_t dead[3];  // out: half the counts for which both switches are open; 0 for the drive's own
  uint16_t reserved;
} HalSwitchedInverter;

// HalPort.status. The last two come from hal_wait, never from the plugin.
enum { HAL_PORT_OK = 0, HAL_NACK = 1, HAL_TOO_LONG = 2, HAL_PORT_BUSY = 3, HAL_PORT_TIMEOUT = 4 };

// ST's HAL has these three names too, with other values. Its headers define the second macro, and
// its projects the first.
#if !defined(USE_HAL_DRIVER) && !defined(HAL_MAX_DELAY) && !defined(HAL_NO_SHORT_STATUS)
enum { HAL_OK = HAL_PORT_OK, HAL_BUSY = HAL_PORT_BUSY, HAL_TIMEOUT = HAL_PORT_TIMEOUT };
#endif

// HalPort.command, which the plugin clears when it has acted. HAL_CONTINUE starts an SPI transfer
// as if the chip had stayed selected since the last.
enum { HAL_START = 1, HAL_REFUSE = 2, HAL_CONTINUE = 3 };

// The commands of an I2C master that goes byte by byte. Each ends with HAL_EVENT_I2C_DONE. The
// first is a start or a repeated start, for a read unless read_length is 0; the next two move one
// byte.
enum { HAL_BYTE_ADDRESS = 4, HAL_BYTE_WRITE = 5, HAL_BYTE_READ = 6, HAL_BYTE_STOP = 7 };

// An I2C slave holds the clock low while its command is this, and does not acknowledge its address
// while it is HAL_REFUSE. The plugin clears neither.
enum { HAL_STRETCH = 8 };

// After a request of unknown length, a HAL_BYTEWISE slave gets one with this status for each byte,
// and one with HAL_NACK at the end.
enum { HAL_GOES_ON = 5 };

// Anything that moves bytes. Two buffers of equal capacity follow it directly: rx, then tx.
typedef struct {
  uint16_t status;       // in
  uint16_t rx_length;    // in
  uint16_t command;      // out: HAL_START on a master, HAL_REFUSE on a console
  uint16_t tx_length;    // out
  uint16_t read_length;  // out: I2C master, bytes to read after writing tx
  uint16_t rate_khz;     // out: a master's clock, or 0 for the bus's; in on a HAL_BYTEWISE slave
  uint32_t address;      // out: the address on I2C, the chip select on SPI
} HalPort;

// With this as its HalPort.address, a fieldbus master gets status and rx without an event.
enum { HAL_POLLED = 0x504F4C4C };

// A fieldbus frame is a row of records, each these three bytes and then `length` bytes of data.
enum { HAL_RECORD_ADDRESS, HAL_RECORD_LENGTH, HAL_RECORD_ANSWERED, HAL_RECORD_DATA };

// HalUart.status.
enum { HAL_SERIAL_FRAMING = 1, HAL_SERIAL_PARITY = 2, HAL_SERIAL_OVERRUN = 4 };

// HalUart.parity.
enum { HAL_PARITY_NONE = 1, HAL_PARITY_EVEN = 2, HAL_PARITY_ODD = 3 };

// HalUart.direction. The middle two are the levels of a half-duplex transceiver's direction pin.
enum {
  HAL_SERIAL_AUTO = 0,    // it drives the line just while it sends
  HAL_SERIAL_LISTEN = 1,  // what it sends does not reach the line
  HAL_SERIAL_DRIVE = 2,   // it drives the line, also between bytes, and hears nothing
  HAL_SERIAL_OFF = 3,     // it neither drives nor hears, on any wiring
};

// Two buffers of equal capacity follow it directly: rx, then tx. A setting of 0 means the bus's.
typedef struct {
  uint16_t status;     // in: the errors since the firmware last cleared it
  uint16_t rx_length;  // in: the plugin appends to rx, and the firmware takes bytes away
  uint16_t tx_taken;   // in: the bytes of tx that have started to go out
  uint16_t tx_length;  // out: the firmware appends to tx. When all is taken, both become 0.
  uint32_t baud;       // out
  uint8_t data_bits;   // out: 5 to 8, without the parity bit
  uint8_t parity;      // out
  uint8_t stop_bits;   // out: 1 or 2
  uint8_t direction;   // out
  uint8_t sending;     // in: until the last stop bit has ended
  uint8_t reserved[3];
} HalUart;

// A CAN frame's flags.
enum { HAL_CAN_EXTENDED = 1, HAL_CAN_REMOTE = 2 };
enum {
  HAL_CANFD_FORMAT = 4,  // an FD frame, which cannot be remote
  HAL_CANFD_SWITCH = 8,  // its data goes at the data bit rate
  HAL_CANFD_ESI = 16,    // as received: its sender was error-passive
};

typedef struct {
  uint32_t id;     // 11 bits, or 29 if extended
  uint8_t length;  // up to 8
  uint8_t flags;
  uint8_t pending;  // in a mailbox: set to send; the plugin clears it when the frame has gone
  uint8_t place;    // in a mailbox: 0 when it is filled; the plugin numbers the frames by age
  uint8_t data[8];
} HalCanFrame;

enum { HAL_CAN_MAILBOXES = 3 };

// A classic CAN controller. Of its pending mailboxes it offers the one of the highest priority, and
// of equal ones the oldest. It recovers from bus-off by itself.
typedef struct {
  uint32_t filter_id;                 // out: it receives the identifiers that equal this one
  uint32_t filter_mask;               // out: in these bits
  uint32_t errors;                    // in: tries to send that failed, since boot
  HalCanFrame rx;                     // in
  HalCanFrame tx[HAL_CAN_MAILBOXES];  // out
} HalCan;

// As a HalCanFrame. An FD frame is padded with zeros to 12, 16, 20, 24, 32, 48 or 64 bytes.
typedef struct {
  uint32_t id;
  uint8_t length, flags, pending, place;
  uint8_t data[64];
} HalCanFdFrame;

// A frame passes if it equals `id` in the bits of `mask`. Its two flags count as these bits.
typedef struct {
  uint32_t id, mask;
} HalCanFilter;

#define HAL_FILTER_EXTENDED UINT32_C(0x80000000)
#define HAL_FILTER_REMOTE UINT32_C(0x40000000)

enum { HAL_CANFD_FILTERS = 16 };

// HalCanFd.options.
enum {
  HAL_CANFD_CLASSIC = 1,           // it sends no FD frame, and takes one for an error
  HAL_CANFD_SILENT = 2,            // it only listens: no frame, acknowledgement or error flag
  HAL_CANFD_OFFLINE = 4,           // it takes no part
  HAL_CANFD_ONE_SHOT = 8,          // a frame that meets an error is not sent again
  HAL_CANFD_IN_ORDER = 16,         // it offers the oldest frame, whatever its priority
  HAL_CANFD_MANUAL_RECOVERY = 32,  // it stays bus-off until `recover` is set
};

// HalCanFd.state.
enum { HAL_CANFD_ACTIVE = 0, HAL_CANFD_PASSIVE = 1, HAL_CANFD_BUS_OFF = 2 };

// HalCanFd.last_error, numbered as in the LEC field of bxCAN and M_CAN.
enum {
  HAL_CANFD_STUFF_ERROR = 1,
  HAL_CANFD_FORM_ERROR = 2,
  HAL_CANFD_ACK_ERROR = 3,
  HAL_CANFD_BIT_ERROR = 4,
  HAL_CANFD_CRC_ERROR = 6,
};

// A CAN controller with FD, filters and error counters. Clearing `pending` withdraws a frame.
typedef struct {
  uint32_t bitrate, data_bitrate;  // out: 0 for the bus's
  uint8_t options;                 // out
  uint8_t recover;                 // out: the plugin clears it when the controller is back
  uint8_t filter_count;            // out: with none it receives every frame
  uint8_t state;                   // in
  uint16_t tx_errors, rx_errors;   // in: the error counters of ISO 11898-1
  uint32_t errors;                 // in: tries to send that failed, since boot
  uint8_t last_error;              // in: 0 after a sound frame
  uint8_t filter;                  // in: the first that rx has passed
  uint8_t mailbox;                 // in: of the last try to send
  uint8_t reserved;
  HalCanFilter filters[HAL_CANFD_FILTERS];  // out
  HalCanFdFrame rx;                         // in
  HalCanFdFrame tx[HAL_CAN_MAILBOXES];      // out
} HalCanFd;

// `count` equal peripherals, side by side in the I/O block.
typedef struct {
  const char* name;
  uint16_t kind;
  uint16_t flags;
  uint32_t count;
  uint32_t offset;  // of the first, in the I/O block
  uint32_t size;    // of each
  uint32_t parameter;
} HalPeripheral;

typedef struct {
  uint32_t magic;
  uint16_t abi_version;
  uint16_t size;               // of this struct
  uint64_t required_features;  // a plugin that lacks one of these bits refuses the image
  void (*entry)(uint32_t kind, uint32_t channel, uint64_t time_ns);
  void* io;
  uint32_t io_size;
  uint16_t peripheral_count;
  uint16_t peripheral_size;  // of one table entry
  const HalPeripheral* peripherals;
} HalImage;

// For an image that makes its peripherals from the board's `pins` attribute. It is called once,
// after any constructors and before the descriptor is read. It returns NULL, or what is wrong.
typedef const char* HalWire(const char* pins);

// What one event printed. The plugin empties it before each, and keeps it out of the state.
typedef struct {
  uint64_t length;  // counts what did not fit, too
  char text[1024];
  char last_words[200];  // why the firmware is about to trap
} HalLog;

// Room that the plugin lends for an event, in place of HalLog.text. It is kept out of the state
// too.
typedef struct {
  char* text;  // NULL if it lends none
  uint64_t size;
} HalLongLog;

enum { HAL_STACK_GUARD = 4096 };

// A main loop's stack. Its first HAL_STACK_GUARD bytes are a page that the plugin protects, and its
// last word is the stack pointer while the loop waits. The state keeps only the part in use.
typedef struct {
  int (*function)(void);
  uint8_t* stack;
  uint32_t stack_size;
} HalMain;

// `count` stacks of `size` bytes side by side, each laid out as a main loop's.
typedef struct {
  uint8_t* start;
  uint32_t size, count;
} HalStackRow;

// The stacks of tasks and handlers.
typedef struct {
  const HalStackRow *first, *end;
  const char* const* running;  // for a crash report: whose stack is in use, or NULL
} HalStacks;

// How the heap is used. Bytes include the blocks' headers.
typedef struct {
  double used;
  double peak;      // the highest end that a block has had
  double failures;  // requests that found no room
} HalHeap;

#endif  // JCBSIM_HAL_ABI_H_
