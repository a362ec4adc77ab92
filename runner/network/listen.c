// From the frames on the buses to the messages' signals, and to what became of each send.
#include <math.h>
#include <string.h>

#include "hal/abi.h"
#include "runner/network/network.h"

static int64_t longest(int64_t value, int64_t other, bool counts) {
  return counts && other > value ? other : value;
}

// The bytes are the whole message, and sound.
static void receive(const Network* network, Heard* heard, const uint8_t* bytes, int64_t time_ns) {
  const Message* message = heard->message;
  for (int i = 0; i < message->field_count; i++) {
    const MessageField* field = &message->fields[i];
    if (!message_has(message, field, bytes, message->length)) continue;
    heard->values[i] = field_decode(field, field_read(field, bytes)) * heard->to_si[i];
  }
  const bool again = heard->state.last_ns > network->step_start_ns;
  if (heard->state.last_ns != NOT_YET) {
    heard->state.interval_ns =
        longest(time_ns - heard->state.last_ns, heard->state.interval_ns, again);
  }
  if (heard->state.asked_ns != NOT_YET) {
    heard->state.latency_ns =
        longest(time_ns - heard->state.asked_ns, heard->state.latency_ns, again);
  }
  heard->state.asked_ns = NOT_YET;
  heard->state.last_ns = time_ns;
  heard->state.count++;
}

// A frame may be longer than its message, as CAN FD's padding makes it.
static void try_frame(const Network* network, Heard* heard, const JcbsimFrame* frame) {
  const Message* message = heard->message;
  if (!message_starts_like(message, frame->data, frame->length)) return;
  if (frame->length < message->length || !message_checksums_hold(message, frame->data)) {
    heard->state.errors++;
  } else {
    receive(network, heard, frame->data, frame->end_ns);
  }
}

static bool is_sent(const NetworkBus* bus, const Heard* heard) {
  return bus->heard[heard->message->family].sent;
}

//---------------------------------- The scenario's own --------------------------------------------

static Send* send_of(const Network* network, const JcbsimFrame* frame) {
  const uint32_t number = frame->tag >> TAG_LENGTH_BITS;
  return number && number <= (uint32_t)network->send_count ? &network->sends[number - 1] : NULL;
}

static void note_try(Send* send, const JcbsimFrame* frame, bool ends) {
  if (!send) return;
  send->state.taken += frame->taken;
  send->state.dropped += frame->dropped;
  if (frame->taken || frame->dropped) send->state.due_when_heard = (uint32_t)send->state.due;
  send->state.ended += ends;
  send->bus->catching_up -= ends && send->bus->catching_up;
  if (ends || !frame->answered) send_await_reply(send, frame->end_ns);
}

//---------------------------------- CAN -----------------------------------------------------------

static void hear_can(const Network* network, NetworkBus* bus, const JcbsimFrame* frame) {
  if (!frame->answered) network_hold_up(network, bus);
  if (frame->answered && !frame->dropped && !(frame->can_flags & HAL_CAN_REMOTE)) {
    int first = 0;
    for (int end = bus->messages.count; first < end;) {
      const int middle = (first + end) / 2;
      if (bus->by_id[middle]->message->id < frame->address) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    for (int i = first; i < bus->messages.count; i++) {
      const Message* message = bus->by_id[i]->message;
      if (message->id != frame->address) break;
      if (message->name.text && message->extended == !!(frame->can_flags & HAL_CAN_EXTENDED)) {
        try_frame(network, bus->by_id[i], frame);
      }
    }
  }
  note_try(send_of(network, frame), frame, frame->answered);
}

//---------------------------------- UART ----------------------------------------------------------

typedef enum { MATCH_NONE, MATCH_DAMAGED, MATCH_SO_FAR, MATCH_WHOLE } Match;

// A request and its reply often look alike, so the scenario's bytes are only what it sends by name.
static Match match(const NetworkBus* bus, const Heard* heard, const ByteStream* stream) {
  const Message* message = heard->message;
  if ((stream == bus->streams && !is_sent(bus, heard)) ||
      !message_starts_like(message, stream->bytes, (int)stream->length)) {
    return MATCH_NONE;
  }
  if ((int)stream->length < message->length) return MATCH_SO_FAR;
  return message_checksums_hold(message, stream->bytes) ? MATCH_WHOLE : MATCH_DAMAGED;
}

// Takes the message that the bytes start with, or a byte that starts none. False if it must wait.
static bool take_front(const Network* network, const NetworkBus* bus, ByteStream* stream,
                       int64_t time_ns) {
  Heard* const end = bus->heard + bus->messages.count;
  Match best = MATCH_NONE;
  int length = MOST_MESSAGE_BYTES;
  for (const Heard* heard = bus->heard; heard < end; heard++) {
    const Match own = match(bus, heard, stream);
    if (own > best) best = own;
    if (own == MATCH_WHOLE && heard->message->length < length) length = heard->message->length;
  }
  if (best == MATCH_SO_FAR) return false;
  for (Heard* heard = bus->heard; best != MATCH_NONE && heard < end; heard++) {
    if (match(bus, heard, stream) != best) continue;
    if (best == MATCH_DAMAGED) heard->state.errors++;
    if (best == MATCH_WHOLE && heard->message->length == length) {
      receive(network, heard, stream->bytes, time_ns);
    }
  }
  if (best != MATCH_WHOLE) length = 1;
  stream->length -= (uint32_t)length;
  memmove(stream->bytes, stream->bytes + length, stream->length);
  return true;
}

// A damaged byte ends the message that it is in.
static void take_byte(const Network* network, const NetworkBus* bus, int number,
                      const JcbsimFrame* frame) {
  if (number < 0 || number >= bus->stream_count) return;
  ByteStream* stream = &bus->streams[number];
  if (frame->error || stream->length >= MOST_MESSAGE_BYTES) {
    for (int i = 0;
         stream->length && stream->length < MOST_MESSAGE_BYTES && i < bus->messages.count; i++) {
      bus->heard[i].state.errors += match(bus, &bus->heard[i], stream) == MATCH_SO_FAR;
    }
    stream->length = 0;
    return;
  }
  stream->bytes[stream->length++] = frame->data[0];
  while (stream->length && take_front(network, bus, stream, frame->end_ns)) continue;
}

// Such a byte may well have a sound stop bit. At 5% the last bit is missed by half its length.
static bool is_off_rate(const NetworkBus* bus, const JcbsimFrame* frame) {
  return fabs(frame->bitrate / bus->bitrate - 1) > 0.05;
}

static void hear_uart(const Network* network, NetworkBus* bus, const JcbsimFrame* frame) {
  const bool own = frame->sender == JCBSIM_HOST;
  if (!own)
    bus->garbled |= frame->direction == JCBSIM_READ ? !!frame->error : is_off_rate(bus, frame);
  if (frame->direction != (own ? JCBSIM_WRITE : JCBSIM_READ) || !frame->length) return;
  if (!frame->dropped) take_byte(network, bus, own ? 0 : frame->sender + 1, frame);
  if (!own && !frame->dropped && network->on_uart) {
    network->on_uart(network->uart_context, bus->device, frame->sender,
                     (char)(frame->error ? 0xFF : frame->data[0]));
  }
  Send* send = own ? send_of(network, frame) : NULL;
  if (!send) return;
  const bool ends = ++bus->own_bytes >= (int)(frame->tag % (1U << TAG_LENGTH_BITS));
  if (ends) bus->own_bytes = 0;
  note_try(send, frame, ends);
}

//---------------------------------- Buses with a master -------------------------------------------

// Two registers look alike on the wire. So what the scenario writes is only the message that it
// names, and what it reads is only the reply that it names, if it names one.
static void hear_slave(const Network* network, const NetworkBus* bus, const Send* send,
                       const JcbsimFrame* frame) {
  const bool reads = frame->direction == JCBSIM_READ;
  const bool own_data = send && reads == send->header.reply;
  const Heard* only = own_data ? send->named : send ? send->reply : NULL;
  if (!frame->answered || frame->dropped || (!only && (own_data || !reads))) return;
  for (Heard* heard = bus->heard; heard < bus->heard + bus->messages.count; heard++) {
    const Message* message = heard->message;
    if ((only ? message->family == only->message->family
              : !is_sent(bus, heard) && message->length == frame->length) &&
        (message->id == ANY_ID || message->id == frame->address)) {
      try_frame(network, heard, frame);
    }
  }
}

// A record has no tag of its own, so this is the last that the scenario gave as that slave.
static Send* slave_send(const Network* network, const NetworkBus* bus, const JcbsimFrame* record) {
  Send* found = NULL;
  for (int i = 0; network->sends && i < network->send_count; i++) {
    Send* send = &network->sends[i];
    if (send->bus == bus && send->header.reply && send->header.address == record->address &&
        send->state.queued && (!found || send->state.queued_ns >= found->state.queued_ns)) {
      found = send;
    }
  }
  return record->direction == JCBSIM_READ ? found : NULL;
}

static void hear_transfer(const Network* network, const NetworkBus* bus, const JcbsimFrame* frame) {
  Send* send = send_of(network, frame);
  if (send && (frame->direction == JCBSIM_WRITE || !send->header.length || send->header.reply)) {
    note_try(send, frame, true);
  }
  if (!bus->type->split) hear_slave(network, bus, send, frame);
  JcbsimFrame rest = *frame;
  for (JcbsimFrame record; bus->type->split && bus->type->split(&record, &rest);) {
    Send* slave = slave_send(network, bus, &record);
    note_try(slave, &record, true);
    hear_slave(network, bus, slave ? slave : send, &record);
  }
}

//---------------------------------- The tap -------------------------------------------------------

static void on_frame(void* context, const JcbsimFrame* frame) {
  const Network* network = context;
  if (network->outer && network->outer->frame)
    network->outer->frame(network->outer->context, frame);
  NetworkBus* bus = network_bus(network, frame->device);
  if (!bus) return;
  if (network->overhear) network->overhear(network->overhear_context, bus, frame);
  if (bus->kind == BUS_CAN) hear_can(network, bus, frame);
  if (bus->kind == BUS_UART) hear_uart(network, bus, frame);
  if (bus->kind >= BUS_I2C) hear_transfer(network, bus, frame);
}

static void before_call(void* context, const JcbsimCall* call) {
  const JcbsimTap* outer = ((const Network*)context)->outer;
  outer->before_call(outer->context, call);
}

static void after_call(void* context, const JcbsimCall* call) {
  const JcbsimTap* outer = ((const Network*)context)->outer;
  outer->after_call(outer->context, call);
}

static void on_level(void* context, int line, bool level, int64_t time_ns) {
  const JcbsimTap* outer = ((const Network*)context)->outer;
  outer->level(outer->context, line, level, time_ns);
}

// The tap that there was goes on getting all that it did.
void network_listen(Network* network, int64_t time_ns, UartListener* on_uart, void* context) {
  if (!network->listens) return;
  const JcbsimTap* outer = jcbsim_set_tap(NULL);
  network->outer = outer;
  network->step_start_ns = time_ns;
  network->on_uart = on_uart;
  network->uart_context = context;
  network->tap = (JcbsimTap){network, outer && outer->before_call ? before_call : NULL,
                             outer && outer->after_call ? after_call : NULL, on_frame,
                             outer && outer->level ? on_level : NULL};
  jcbsim_set_tap(&network->tap);
}

void network_overhear(Network* network, FrameListener* overhear, void* context) {
  network->overhear = overhear;
  network->overhear_context = context;
  network->listens = true;
}

void network_stop_listening(const Network* network) {
  if (network->listens) jcbsim_set_tap(network->outer);
}
