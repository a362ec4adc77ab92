#include "viewer/sim/bus_history.h"

#include "hal/abi.h"

static PastFrame* frame_at(const FrameRing* ring, int64_t age) {
  return ring->end - age > ring->first ? &ring->frames[(ring->end - 1 - age) % KEPT_FRAMES] : NULL;
}

static void keep(FrameRing* ring, const JcbsimFrame* frame) {
  if (!ring->frames) ring->frames = allocate(KEPT_FRAMES, sizeof(PastFrame));
  PastFrame* past = &ring->frames[ring->end++ % KEPT_FRAMES];
  ring->first = mjMAX(ring->first, ring->end - KEPT_FRAMES);
  past->frame = *frame;
  past->frame.data = past->bytes;
  if (frame->length) memcpy(past->bytes, frame->data, (size_t)mjMIN(frame->length, KEPT_BYTES));
}

// A byte joins the sender's last if it follows without a gap, although the other side may be
// talking too.
static void keep_byte(FrameRing* ring, const JcbsimFrame* frame) {
  enum { SENDERS = 4 };
  for (int age = 0; age < SENDERS && frame_at(ring, age); age++) {
    PastFrame* past = frame_at(ring, age);
    JcbsimFrame* line = &past->frame;
    if (line->sender != frame->sender) continue;
    if (frame->start_ns > line->end_ns + 1 || line->length == KEPT_BYTES ||
        line->error != frame->error || line->dropped != frame->dropped) {
      break;
    }
    past->bytes[line->length++] = *frame->data;
    line->end_ns = frame->end_ns;
    return;
  }
  keep(ring, frame);
}

static void on_frame(void* context, const JcbsimFrame* frame) {
  const BusHistory* history = context;
  const NetworkBus* bus = network_bus(history->network, frame->device);
  if (!bus) return;
  FrameRing* ring = &history->rings[bus - history->network->buses];
  if (bus->type->stream) {
    if (frame->direction == JCBSIM_WRITE && frame->length) keep_byte(ring, frame);
    return;
  }
  JcbsimFrame rest = *frame;
  for (JcbsimFrame record; bus->type->split && bus->type->split(&record, &rest);) {
    keep(ring, &record);
  }
  if (!bus->type->split || rest.length) keep(ring, &rest);
}

void bus_history_open(BusHistory* history, const Network* network) {
  *history = (BusHistory){.network = network,
                          .rings = allocate((size_t)network->bus_count, sizeof(FrameRing)),
                          .tap = {.context = history, .frame = on_frame}};
}

void bus_history_close(BusHistory* history) {
  for (int i = 0; history->rings && i < history->network->bus_count; i++) {
    free(history->rings[i].frames);
  }
  free(history->rings);
  *history = (BusHistory){0};
}

// Of a row of bytes, those stay that had ended by then.
static void cut_ring(FrameRing* ring, bool is_stream, int64_t time_ns) {
  for (int age = 0; is_stream && frame_at(ring, age); age++) {
    JcbsimFrame* line = &frame_at(ring, age)->frame;
    if (line->start_ns >= time_ns || line->end_ns <= time_ns) continue;
    const int64_t whole_ns = line->end_ns - line->start_ns;
    const int kept = (int)((time_ns - line->start_ns) * line->length / whole_ns);
    if (kept) line->end_ns = line->start_ns + whole_ns * kept / line->length;
    line->length = kept;
  }
  while (frame_at(ring, 0) && frame_at(ring, 0)->frame.end_ns > time_ns) ring->end--;
}

void bus_history_seek(BusHistory* history, int64_t time_ns) {
  if (time_ns == history->until_ns) return;
  bool is_lost = time_ns > history->until_ns || time_ns <= history->from_ns;
  for (int i = 0; i < history->network->bus_count; i++) {
    FrameRing* ring = &history->rings[i];
    cut_ring(ring, history->network->buses[i].type->stream, time_ns);
    is_lost |= ring->first > 0 && ring->first == ring->end;
  }
  for (int i = 0; is_lost && i < history->network->bus_count; i++) {
    history->rings[i].first = history->rings[i].end = 0;
  }
  if (is_lost) history->from_ns = time_ns;
  history->until_ns = time_ns;
}

const PastFrame* bus_history_frame(const BusHistory* history, int bus, int age) {
  return frame_at(&history->rings[bus], age);
}

//---------------------------------- Decoding ------------------------------------------------------

// A CAN frame may be longer than its message, as CAN FD's padding makes it.
static bool fits(const NetworkBus* bus, const Message* message, const PastFrame* past) {
  const JcbsimFrame* frame = &past->frame;
  const bool is_can = bus->kind == BUS_CAN;
  return message->name.text && (message->id == ANY_ID || message->id == frame->address) &&
         (!is_can || message->extended == !!(frame->can_flags & HAL_CAN_EXTENDED)) &&
         (is_can ? frame->length >= message->length : frame->length == message->length) &&
         message->length <= KEPT_BYTES &&
         message_starts_like(message, past->bytes, message->length) &&
         message_checksums_hold(message, past->bytes);
}

// A request and its reply may look alike. Then what the scenario sends tells them apart. A
// variant follows the message of which it is one, and goes before it.
const Heard* frame_message(const NetworkBus* bus, const PastFrame* past) {
  const bool is_own = past->frame.sender == JCBSIM_HOST;
  const Heard* found[2] = {0};
  int counts[2] = {0};
  for (const Heard* heard = bus->heard; heard < bus->heard + bus->messages.count; heard++) {
    if (!fits(bus, heard->message, past)) continue;
    const bool suits = bus->heard[heard->message->family].sent == is_own;
    counts[suits] += !found[suits] || found[suits]->message->family != heard->message->family;
    found[suits] = heard;
  }
  const bool best = counts[true] > 0;
  return counts[best] == 1 ? found[best] : NULL;
}

char* frame_fields(const Heard* heard, const PastFrame* past) {
  const Message* message = heard->message;
  Error text = {""};
  for (int i = 0; i < message->field_count; i++) {
    const MessageField* field = &message->fields[i];
    if (!field->name.text || !message_has(message, field, past->bytes, message->length)) continue;
    const double value = field_decode(field, field_read(field, past->bytes));
    const Enumeration names = {.values = field->names, .count = field->name_count};
    AUTO_FREE char* name = enumeration_text(&names, value * heard->to_si[i], false);
    error_append(&text, "%s%s=", *text.text ? "  " : "", field->name.text);
    if (name) {
      error_append(&text, "%s", name);
    } else {
      error_append(&text, "%.*g%s%s", value == floor(value) ? 15 : 6, value,
                   *field->unit ? " " : "", field->unit);
    }
  }
  return format_text("%s", text.text);
}
