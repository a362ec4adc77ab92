// Puts on the buses what the events have started.
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "hal/abi.h"
#include "runner/network/network.h"

// A repeat is left out while this many of its kind still wait, as a driver's full queue would do.
enum { MOST_WAITING = 10, MOST_BYTES = 1 << TAG_LENGTH_BITS };

void send_start(Send* send, int64_t time_ns) {
  send->state.next_ns = time_ns;
  send->state.end_ns = send->duration_ns == INT64_MAX ? INT64_MAX : time_ns + send->duration_ns;
}

bool send_stop(Send* send) {
  const bool going = send->state.next_ns != NOT_YET && send->state.next_ns != INT64_MAX;
  if (going) send->state.next_ns = INT64_MAX;
  return going;
}

void send_await_reply(const Send* send, int64_t time_ns) {
  if (send->reply && send->reply->state.asked_ns == NOT_YET) send->reply->state.asked_ns = time_ns;
}

//---------------------------------- Contents ------------------------------------------------------

static bool is_within_limits(const MessageField* field, double value, double to_si) {
  const double margin = field->type == NUMBER_FLOAT ? 1e-7 * fabs(value) : fabs(field->scale) / 2;
  bool within =
      field->min >= field->max || (value >= field->min - margin && value <= field->max + margin);
  for (int i = 0; !within && i < field->name_count; i++) {
    within = fabs(field->names[i].value / to_si - value) <= margin;
  }
  return within;
}

bool send_encode(uint64_t* raw, const Send* send, const SendField* given, Error* error) {
  const MessageField* field = &send->named->message->fields[given->field];
  const double to_si = send->named->to_si[given->field];
  const double si = expression_value(&given->expression);
  const double value = si / to_si;
  *raw = field->initial;
  if (is_no_value(si)) return true;
  if (!isfinite(value)) return FAIL(error, "'%s' is NaN or infinite", field->name.text);
  const bool fits = field_encode(raw, field, value);
  if (fits && is_within_limits(field, value, to_si)) return true;

  const uint64_t top = UINT64_C(1) << (field->bits - 1);
  const bool is_signed = field->type == NUMBER_SIGNED;
  const double first = fits ? field->min : field_decode(field, is_signed ? top : 0);
  const double last = fits ? field->max : field_decode(field, is_signed ? top - 1 : top * 2 - 1);
  const char* space = *field->unit ? " " : "";
  error_set(error, "'%s' is %.9g%s%s, but ", field->name.text, value, space, field->unit);
  if (field->type == NUMBER_FLOAT && !fits) {
    error_append(error, "no float holds that");
  } else {
    error_append(error, "%s %.9g to %.9g%s%s", fits ? "its DBC file allows" : "its bits hold",
                 fmin(first, last), fmax(first, last), space, field->unit);
  }
  error_append(error, "; keep it in range with min and max, or send raw bytes");
  return false;
}

// Selectors are fields too, so all have their values before any is known to be chosen.
static const SendField* write_message(uint8_t* bytes, const Send* send, Error* error) {
  const Message* message = send->named->message;
  const SendField* bad = NULL;
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; i < send->field_count && !bad; i++) {
      SendField* given = &send->fields[i];
      uint64_t* raw = &send->raw[given->field];
      if (pass == 0) {
        given->fits = send_encode(raw, send, given, error);
      } else if (message_selects(message, &message->fields[given->field], send->raw)) {
        given->used = true;
        if (!given->fits && !send_encode(raw, send, given, error)) bad = given;
      }
    }
  }
  memset(bytes, 0, (size_t)send->header.length);
  message_pack(bytes, message, send->raw, send->given);
  return bad;
}

const SendField* send_place_at(int* length, int* decimals, const Send* send, const char* text) {
  for (int i = 0; *text == '{' && i < send->field_count; i++) {
    const char* name = send->fields[i].pair->key.text;
    if (strncmp(text + 1, name, strlen(name)) != 0) continue;
    const char* end = text + 1 + strlen(name);
    const bool fixed = !strncmp(end, ":.", 2) && isdigit((unsigned char)end[2]) && end[3] == 'f';
    *decimals = fixed ? end[2] - '0' : -1;
    end += fixed ? 4 : 0;
    *length = (int)(end + 1 - text);
    if (*end == '}') return &send->fields[i];
  }
  return NULL;
}

// Without an exponent, which a small firmware's parser may not know.
static int write_number(char* text, double value, int decimals) {
  int length = sprintf(text, "%.*f", decimals < 0 ? 6 : decimals, value);
  while (decimals < 0 && text[length - 1] == '0') length--;
  if (text[length - 1] == '.') length--;
  if (*text != '-' || (int)strspn(text, "-0.") < length) return length;
  memmove(text, text + 1, (size_t)length);
  return length - 1;
}

// Binding has made sure that there is room.
static const SendField* write_text(char* text, int* length, const Send* send, Error* error) {
  *length = 0;
  for (const char* at = send->spec->text.text; *at;) {
    int size = 0;
    int decimals = 0;
    const SendField* field = send_place_at(&size, &decimals, send, at);
    if (!field) {
      text[(*length)++] = *at++;
      continue;
    }
    double value = expression_value(&field->expression);
    if (is_no_value(value)) value = 0;
    if (!(fabs(value) < 1e15)) {
      error_set(error, "'%s' is %g; keep it below 1e15", field->pair->key.text, value);
      return field;
    }
    *length += write_number(text + *length, value, decimals);
    at += size;
  }
  return NULL;
}

//---------------------------------- Times ---------------------------------------------------------

// The one that is due first, so that a bus gets them in the order of time, and then of the file.
static Send* next_due(const Network* network, int64_t end_ns) {
  Send* next = NULL;
  for (Send* send = network->sends; send < network->sends + network->send_count; send++) {
    const int64_t due_ns = send->state.next_ns;
    if (due_ns != NOT_YET && due_ns < end_ns && !send->bus->full &&
        (!next || due_ns < next->state.next_ns)) {
      next = send;
    }
  }
  return next;
}

static void move_on(Send* send) {
  send->state.next_ns += send->every_ns;
  send->state.due++;
  if (!send->every_ns || send->state.due >= send->count ||
      send->state.next_ns >= send->state.end_ns) {
    send->state.next_ns = INT64_MAX;
  }
}

static bool is_backed_up(const Send* send, int64_t step_ns) {
  return send->every_ns && !send->header.reply &&
         send->state.queued - send->state.ended > MOST_WAITING + step_ns / send->every_ns;
}

// A bus that is 90% full takes ten messages to gain one.
void network_hold_up(const Network* network, NetworkBus* bus) {
  bus->catching_up = 0;
  for (int i = 0; i < network->send_count; i++) {
    const Send* send = &network->sends[i];
    if (send->bus != bus || send->header.reply) continue;
    bus->catching_up += 10 * (send->state.queued - send->state.ended);
  }
}

// `time` in a field is that of the send, which may lie within the step.
static const SendField* queue(Network* network, Send* send, int64_t time_ns, Error* error) {
  Signals* signals = network->signals;
  uint8_t bytes[MOST_BYTES];
  JcbsimMessage message = send->header;
  const SendField* bad = NULL;
  message.delay_ns = send->state.next_ns > time_ns ? send->state.next_ns - time_ns : 0;
  const double now = signals->time;
  signals->time = (double)(time_ns + message.delay_ns) / 1e9;
  if (send->named) bad = write_message(bytes, send, error);
  if (send->spec->text.text) bad = write_text((char*)bytes, &message.length, send, error);
  if (bad) error_prefix(error, "at %.9g s", signals->time);
  signals->time = now;
  if (bad) return bad;

  message.data = send->bytes ? send->bytes : bytes;
  message.tag = (uint32_t)(send - network->sends + 1) << TAG_LENGTH_BITS | (uint32_t)message.length;
  send->bus->full =
      jcbsim_bus_send(signals->m, signals->d, send->bus->device, &message) != JCBSIM_QUEUED;
  if (send->bus->full) return NULL;
  send->state.queued++;
  send->state.queued_ns = time_ns + message.delay_ns;
  move_on(send);
  return NULL;
}

const SendField* network_send(Network* network, int64_t time_ns, int64_t step_ns, Error* error) {
  for (int i = 0; i < network->bus_count; i++) network->buses[i].full = false;
  for (Send* send; (send = next_due(network, time_ns + step_ns));) {
    const int64_t late_ns = time_ns - send->state.next_ns;
    if (is_backed_up(send, step_ns) || (send->every_ns && late_ns >= send->every_ns)) {
      send->state.crowded_out += !send->bus->catching_up;
      send_await_reply(send, time_ns);
      move_on(send);
      continue;
    }
    const SendField* bad = queue(network, send, time_ns, error);
    if (!bad) continue;
    error_locate(error, &bad->pair->value);
    return bad;
  }
  return NULL;
}

//---------------------------------- What came of it -----------------------------------------------

static SendReview review_hearing(const Send* send, Error* error) {
  static const char* const causes[] = {
      [BUS_CAN] = "each was off, or its filter passed over this identifier",
      [BUS_UART] = "each was off or sending, or has another baud rate or format",
      [BUS_I2C] = "no slave acknowledged this address",
      [BUS_SPI] = "no slave has this chip select",
      [BUS_FIELDBUS] = "no slave that was on has this address"};
  if (send->heard ? send->state.taken || send->state.dropped : !send->state.taken) {
    return SEND_WORKED;
  }
  if (!send->heard) {
    error_set(error, "a node of '%s' took this, though it has 'heard: false'", send->bus->name);
  } else if (send->bus->kind == BUS_CAN && !send->state.ended) {
    error_set(error,
              "no node of '%s' heard this, as it never got through: the bus has a fault, or a node "
              "is off, has another bit rate%s; --bus-log shows each try",
              send->bus->name,
              send->header.can_flags & HAL_CANFD_FORMAT ? " or knows no CAN FD" : " or is silent");
  } else {
    error_set(error,
              "no node of '%s' heard this: %s; if that is as it should be, add 'heard: false'",
              send->bus->name,
              send->header.reply ? "no master read this address" : causes[send->bus->kind]);
  }
  return SEND_UNHEARD;
}

// A few at the end may be lost by chance, and those that still wait have had no chance.
static SendReview review_last_repeats(const Send* send, Error* error) {
  const int64_t unheard = (uint32_t)((uint32_t)send->state.due - send->state.due_when_heard);
  const int64_t waiting = send->state.queued - send->state.ended;
  if (!send->heard || send->header.reply || unheard - waiting < MOST_WAITING) return SEND_WORKED;
  error_set(error,
            "the nodes of '%s' stopped hearing this: none took the last %" PRId64 " of %" PRId64
            "; if that is as it should be, end it with 'for', 'count' or 'stop'",
            send->bus->name, unheard, send->state.due);
  return SEND_UNHEARD;
}

SendReview send_review(const Send* send, bool has_faults, Error* error) {
  const bool held_up = send->bus->catching_up;
  const bool going = send->state.next_ns != INT64_MAX;
  const bool unfinished = !send->header.reply && send->state.queued && !send->state.ended;
  if (!held_up && (unfinished || (going && !send->state.queued))) {
    error_set(error,
              "the run ended before this had passed over '%s'; send it earlier, or give a "
              "longer duration",
              send->bus->name);
    return SEND_MISPLACED;
  }
  if (going && send->every_ns && send->state.due < (send->count == INT64_MAX ? 2 : send->count)) {
    error_set(error,
              "the run ended when this had been sent %" PRId64
              " time%s; check the unit of "
              "'every', or give a longer duration",
              send->state.due, send->state.due == 1 ? "" : "s");
    return SEND_MISPLACED;
  }
  if (send->state.crowded_out) {
    error_set(error,
              "'%s' had no time for %" PRId64 " of these %" PRId64 "; send less, or raise its rate",
              send->bus->name, send->state.crowded_out, send->state.due);
    return send->bus->kind == BUS_CAN ? SEND_UNHEARD : SEND_MISPLACED;
  }
  for (int i = 0; i < send->field_count && send->state.queued; i++) {
    if (send->fields[i].used) continue;
    error_set(error, "'%s' was never sent, as its selector never chose it",
              send->fields[i].pair->key.text);
    return SEND_MISPLACED;
  }
  const SendReview review = review_hearing(send, error);
  return review != SEND_WORKED || has_faults ? review : review_last_repeats(send, error);
}
