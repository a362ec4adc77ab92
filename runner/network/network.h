// The scenario as a node on the model's buses: the messages that it knows, what it has heard of
// them, and what its events send.
#ifndef JCBSIM_RUNNER_NETWORK_NETWORK_H_
#define JCBSIM_RUNNER_NETWORK_NETWORK_H_

#include "plugin/tap.h"
#include "runner/input/scenario.h"
#include "runner/network/message.h"
#include "runner/signals/expression.h"

#define NOT_YET (-1)

// The last three have a master.
typedef enum { BUS_CAN, BUS_UART, BUS_I2C, BUS_SPI, BUS_FIELDBUS } BusKind;

// What has been heard of one message. A time is NOT_YET until there is one.
typedef struct {
  const Message* message;
  const double* now;  // the run's time
  bool sent;          // an event sends it, or another of its family, by name
  bool is_reply;      // an event names it as its reply
  double* values;     // of its fields, in SI; NO_VALUE until they have come
  double* to_si;      // the worth of each field's unit
  struct {
    double count, errors;
    int64_t last_ns;                  // when it last ended
    int64_t asked_ns;                 // when the oldest request ended that it has not answered
    int64_t interval_ns, latency_ns;  // the longest of the last step in which it came
  } state;
} Heard;

// A UART's bytes from one sender that are no whole message yet.
typedef struct {
  uint32_t length;
  uint8_t bytes[MOST_MESSAGE_BYTES];
} ByteStream;

typedef struct {
  int device;
  const char* name;
  BusKind kind;
  const JcbsimBusType* type;
  double bitrate;
  Messages messages;
  Heard* heard;         // for each message
  Heard** by_id;        // the same, sorted
  ByteStream* streams;  // on a UART with messages: the scenario's, and then each device's
  int stream_count;
  bool full;            // it has no room for more in this step
  int own_bytes;        // of the scenario's message that is passing over a UART
  int64_t catching_up;  // for so many more messages it may be behind, since it was held up
  uint8_t garbled;      // a board has sent a byte that a UART's own settings cannot read
} NetworkBus;

// The value that an event gives a field, or a place in its text.
typedef struct {
  const SourcePair* pair;
  int field;  // in the message
  Expression expression;
  bool fits;  // its latest value
  bool used;  // the selectors have chosen it
} SendField;

// What an event sends.
typedef struct {
  const EventSpec* spec;
  NetworkBus* bus;
  JcbsimMessage header;  // all but its data, time and tag
  uint8_t* bytes;        // its data, if that is fixed
  const Heard* named;    // the message that it sends, or NULL
  Heard* reply;          // or NULL
  SendField* fields;
  int field_count;
  uint64_t* raw;  // these two by the message's fields
  bool* given;
  int64_t every_ns;            // 0 for once
  int64_t duration_ns, count;  // INT64_MAX for no end
  bool heard;                  // whether a node should take it
  struct {
    int64_t next_ns, end_ns;  // the next is NOT_YET before the event, and INT64_MAX after the last
    int64_t queued_ns;        // the time of the last
    int64_t due, queued, ended, taken;  // how many of them
    int64_t crowded_out;                // left out though nothing held the bus up
    uint32_t dropped;                   // by a fault
    uint32_t due_when_heard;            // `due`, when one was last taken or dropped
  } state;
} Send;

typedef void UartListener(void* context, int bus, int sender, char byte);

typedef void FrameListener(void* context, const NetworkBus* bus, const JcbsimFrame* frame);

// All zero has no buses.
typedef struct {
  Signals* signals;
  NetworkBus* buses;
  int bus_count;
  Send* sends;
  int send_count;
  bool listens;   // to any bus
  uint64_t hash;  // of the DBC files' text

  JcbsimTap tap;
  const JcbsimTap* outer;
  int64_t step_start_ns;
  UartListener* on_uart;
  void* uart_context;
  FrameListener* overhear;  // or NULL
  void* overhear_context;
} Network;

//---------------------------------- network.c -----------------------------------------------------

// Reads the scenario's DBC files and messages, and adds their signals. `network` must not move
// afterwards. Call network_close even on failure.
bool network_open(Network* network, const Scenario* scenario, Signals* signals, Error* error);
void network_close(Network* network);

// Forgets the send that was bound last.
void network_drop_send(Network* network);

// NULL if the device is no bus. The second and third are NULL with an error.
NetworkBus* network_bus(const Network* network, int device);
NetworkBus* network_find_bus(const Network* network, const Source* name, Error* error);
Heard* network_find_message(const Network* network, const NetworkBus* bus, const Source* name,
                            Error* error);

bool network_is_wired(const mjModel* m, mjData* d, int device, const char* bus);

// Calls `visit` with each block of plain data that changes in a run.
void network_visit_state(Network* network, void (*visit)(void* context, void* data, size_t size),
                         void* context);

//---------------------------------- listen.c ------------------------------------------------------

// Hears what this thread's steps from `time_ns` on put on the buses, until network_stop_listening.
// `on_uart` may be NULL; it gets what devices send on a UART, with 0xFF for a damaged byte.
void network_listen(Network* network, int64_t time_ns, UartListener* on_uart, void* context);
void network_stop_listening(const Network* network);

// From now on `overhear` gets every frame that it hears.
void network_overhear(Network* network, FrameListener* overhear, void* context);

//---------------------------------- send_setup.c --------------------------------------------------

// Leaves `send` NULL if the event has nothing for a bus. Each event may be bound once.
bool network_bind_send(Send** send, Network* network, const EventSpec* spec, Error* error);

//---------------------------------- send.c --------------------------------------------------------

// A tag has the send's number, from 1, above the message's length.
enum { TAG_LENGTH_BITS = 13 };

void send_start(Send* send, int64_t time_ns);

// False if it was not going on.
bool send_stop(Send* send);

// Starts the clock of its reply's latency, unless an earlier send has. One that cannot get through
// starts it too.
void send_await_reply(const Send* send, int64_t time_ns);

// The bus is stuck, or CAN has to send a frame again. Until it has had time to catch up, repeats
// may be left out and the run may end before a send.
void network_hold_up(const Network* network, NetworkBus* bus);

// Gives the buses what is due in the step from `time_ns`. Signals must be of that time. Returns
// NULL, or with an error the field whose value cannot be sent.
const SendField* network_send(Network* network, int64_t time_ns, int64_t step_ns, Error* error);

typedef enum {
  SEND_WORKED,
  SEND_UNHEARD,    // for which the robot may be to blame
  SEND_MISPLACED,  // in time, or on its bus
} SendReview;

// At the run's end. Sets the error unless it worked. `has_faults` excuses a node that stops
// hearing.
SendReview send_review(const Send* send, bool has_faults, Error* error);

// The raw value for a field of the send's message, now. Fails if it is out of range.
bool send_encode(uint64_t* raw, const Send* send, const SendField* field, Error* error);

// The field whose place, {name} or {name:.2f}, starts the text; or NULL. `decimals` is −1 if free.
const SendField* send_place_at(int* length, int* decimals, const Send* send, const char* text);

#endif  // JCBSIM_RUNNER_NETWORK_NETWORK_H_
