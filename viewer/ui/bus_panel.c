// The traffic on one bus: the latest frame of each kind, or all frames in order.
#include <math.h>

#include "hal/abi.h"
#include "runner/result/traffic.h"
#include "viewer/ui/ui.h"

enum { MOST_ROWS = 64, BYTES_SHOWN = 24 };

// In points.
static const double LINE = 17, HEADING = 43, FRAME = 8, WIDEST = 780;
static const double TIME_WIDTH = 74, ADDRESS_WIDTH = 84, WIDEST_PARTY = 250, PERIOD_WIDTH = 70;

typedef struct {
  const PastFrame* latest;
  const Heard* kind;  // its message, on a bus whose frames have no address to tell them apart
  int count;          // of its kind
  int64_t first_ns;   // when the oldest of them started
} Row;

typedef struct {
  double address, party;
} Widths;

static int by_kind(const void* left, const void* right) {
  const JcbsimFrame* a = &((const Row*)left)->latest->frame;
  const JcbsimFrame* b = &((const Row*)right)->latest->frame;
  if (a->address != b->address) return a->address < b->address ? -1 : 1;
  if (a->direction != b->direction) return (int)a->direction - (int)b->direction;
  const int format = (a->can_flags & HAL_CAN_EXTENDED) - (b->can_flags & HAL_CAN_EXTENDED);
  if (format || a->sender != b->sender) return format ? format : a->sender - b->sender;
  const uintptr_t first = (uintptr_t)((const Row*)left)->kind;
  const uintptr_t second = (uintptr_t)((const Row*)right)->kind;
  return (first > second) - (first < second);
}

// Returns how many rows there are. In order, the latest is the first.
static int gather(Row rows[MOST_ROWS], const BusHistory* history, int bus, bool in_order) {
  int count = 0;
  for (int age = 0; bus_history_frame(history, bus, age); age++) {
    Row own = {.latest = bus_history_frame(history, bus, age)};
    if (!in_order && own.latest->frame.address < 0) {
      own.kind = frame_message(&history->network->buses[bus], own.latest);
    }
    int at = in_order ? count : 0;
    while (at < count && by_kind(&rows[at], &own)) at++;
    if (at == MOST_ROWS) continue;
    if (at == count) rows[count++] = own;
    rows[at].count++;
    rows[at].first_ns = own.latest->frame.start_ns;
  }
  if (!in_order) qsort(rows, (size_t)count, sizeof(Row), by_kind);
  return count;
}

static bool is_text(const PastFrame* past) {
  for (int i = 0; i < past->frame.length; i++) {
    const uint8_t byte = past->bytes[i];
    if ((byte < ' ' || byte > '~') && byte != '\r' && byte != '\n') return false;
  }
  return true;
}

static void describe_bytes(Error* text, const NetworkBus* bus, const PastFrame* past) {
  const JcbsimFrame* frame = &past->frame;
  const bool as_text = bus->kind == BUS_UART && is_text(past);
  for (int i = 0; i < frame->length && i < (as_text ? KEPT_BYTES : BYTES_SHOWN); i++) {
    const uint8_t byte = past->bytes[i];
    if (as_text && byte < ' ') {
      error_append(text, "\\%c", byte == '\r' ? 'r' : 'n');
    } else {
      error_append(text, as_text ? "%c" : "%02X ", byte);
    }
  }
  if (!as_text && frame->length > BYTES_SHOWN) error_append(text, "… (%d) ", frame->length);
  for (int i = 0; i < COUNT_OF(bus->type->flag_names); i++) {
    const char* flag = bus->type->flag_names[i];
    if (frame->can_flags >> i & 1 && flag) error_append(text, "%s ", flag);
  }
}

// Or NULL.
static const char* trouble_of(const NetworkBus* bus, const JcbsimFrame* frame) {
  if (frame->dropped) return "dropped";
  if (frame->error) return frame->error;
  return frame->answered || bus->kind == BUS_UART ? NULL : "no ack";
}

// The caller frees it.
static char* party_text(const App* app, const NetworkBus* bus, const JcbsimFrame* frame) {
  const char* way = frame->direction == JCBSIM_READ ? "from " : "to ";
  return format_text("%s%s", bus->type->has_slaves ? way : "",
                     traffic_party(frame, &session_run(app->session)->model));
}

// They are those of all rows, so that the columns keep still while some are shown.
static Widths widths_of(App* app, const NetworkBus* bus, const Row* rows, int count) {
  Widths widths = {0, 100};
  for (const Row* row = rows; row < rows + count; row++) {
    AUTO_FREE char* party = party_text(app, bus, &row->latest->frame);
    widths.party = fmax(widths.party, canvas_measure(&app->canvas, MONO, party) + 14);
    if (row->latest->frame.address >= 0) widths.address = ADDRESS_WIDTH;
  }
  widths.party = fmin(widths.party, WIDEST_PARTY);
  return widths;
}

// Takes its room off the top of `rest`. A message's fields stand below its bytes. Without widths it
// only measures.
static void draw_row(App* app, Box* rest, const NetworkBus* bus, const Row* row,
                     const Widths* widths) {
  const bool measures = !widths;
  Canvas* canvas = &app->canvas;
  const JcbsimFrame* frame = &row->latest->frame;
  const Heard* heard = frame_message(bus, row->latest);
  Box line = cut_top(rest, LINE);
  if (heard) {
    AUTO_FREE char* fields = frame_fields(heard, row->latest);
    AUTO_FREE char* text = format_text("%s: %s", heard->message->name.text, fields);
    const Box below = {rest->x + TIME_WIDTH, rest->y, fmax(rest->width - TIME_WIDTH, 100), LINE};
    cut_top(rest, canvas_paragraph(canvas, below, MONO, measures ? 0 : GREEN, text));
  }
  if (measures) return;
  canvas_text(canvas, cut_left(&line, TIME_WIDTH), MONO, DIM, "%.4f",
              (double)frame->start_ns / 1e9);
  const Box address = cut_left(&line, widths->address);
  if (frame->address >= 0)
    canvas_text(canvas, address, MONO, BLUE, "0x%02lX", (long)frame->address);
  AUTO_FREE char* party = party_text(app, bus, frame);
  canvas_text(canvas, cut_left(&line, widths->party), MONO, INK, "%s", party);
  const Box period = cut_right(&line, app->traffic_in_order ? 0 : PERIOD_WIDTH);
  if (row->count > 1) {
    canvas_text(canvas, period, MONO | RIGHT, DIM, "%.4g ms",
                (double)(frame->start_ns - row->first_ns) / 1e6 / (row->count - 1));
  }
  const char* trouble = trouble_of(bus, frame);
  if (trouble) cut_left(&line, 8 + canvas_text(canvas, line, MONO, RED, "%s", trouble));
  Error bytes = {""};
  describe_bytes(&bytes, bus, row->latest);
  canvas_text(canvas, line, MONO, INK, "%s", bytes.text);
}

static void draw_heading(App* app, Box* rest, const Network* network, int shown,
                         const Widths* widths) {
  Canvas* canvas = &app->canvas;
  Box bar = cut_top(rest, 22);
  canvas_chip(canvas, &bar, RIGHT, "in order", app->traffic_in_order, HIT_TRAFFIC_ORDER, true);
  canvas_chip(canvas, &bar, RIGHT, "latest", !app->traffic_in_order, HIT_TRAFFIC_ORDER, false);

  // With more buses than there is room for, the row starts just before the one that is shown.
  double width = 0;
  for (int i = 0; i <= shown + 1 && i < network->bus_count; i++) {
    width += canvas_measure(canvas, SMALL, network->buses[i].name) + 20;
  }
  for (int i = width > bar.width ? mjMAX(shown - 1, 0) : 0; i < network->bus_count; i++) {
    canvas_chip(canvas, &bar, 0, network->buses[i].name, i == shown, HIT_BUS, i);
  }
  cut_top(rest, 4);
  Box titles = cut_top(rest, LINE);
  canvas_text(canvas, cut_left(&titles, TIME_WIDTH), SMALL, DIM, "time (s)");
  canvas_text(canvas, cut_left(&titles, widths->address), SMALL, DIM, "%s",
              network->buses[shown].kind == BUS_CAN ? "identifier" : "address");
  canvas_text(canvas, cut_left(&titles, widths->party), SMALL, DIM, "%s",
              network->buses[shown].type->has_slaves ? "slave" : "sender");
  canvas_text(canvas, titles, SMALL, DIM, "bytes");
  if (!app->traffic_in_order) canvas_text(canvas, titles, SMALL | RIGHT, DIM, "every");
}

void ui_traffic(App* app, Box view) {
  Canvas* canvas = &app->canvas;
  const Session* session = app->session;
  const Network* network = session->traffic.network;
  const NetworkBus* bus = &network->buses[session->shown_bus];
  Row rows[MOST_ROWS] = {0};
  const int count = gather(rows, &session->traffic, session->shown_bus, app->traffic_in_order);
  const int first = app->traffic_scroll = mjMAX(mjMIN(app->traffic_scroll, count - 1), 0);

  const double width = fmin(WIDEST, view.width - 20);
  const double most = view.height - 20 - 2 * FRAME - HEADING - LINE;
  Box used = {0, 0, width - 2 * FRAME, 0};
  const Row* end = rows + first;
  for (Box tried = used; end < rows + count; used = tried, end++) {
    draw_row(app, &tried, bus, end, NULL);
    if (tried.y > most && end > rows + first) break;
  }
  const int shown = (int)(end - rows) - first;
  const int hidden = app->traffic_in_order ? 0 : count - shown;
  const double footer = !count || hidden ? LINE : 0;
  Box box = {view.x + 10, view.y + 10, width, HEADING + used.y + footer + 2 * FRAME};
  canvas_fill(canvas, box, 6, faded(BAR, 0xe8));
  canvas_hit(canvas, box, HIT_TRAFFIC, 0);
  box = box_inset(box, FRAME, FRAME);
  const Widths widths = widths_of(app, bus, rows, count);
  draw_heading(app, &box, network, session->shown_bus, &widths);
  for (int i = 0; i < shown; i++) {
    draw_row(app, &box, bus, app->traffic_in_order ? end - 1 - i : rows + first + i, &widths);
  }
  if (!count) canvas_text(canvas, box, TEXT, DIM, "Nothing has passed over this bus lately.");
  if (hidden) canvas_text(canvas, box, SMALL, DIM, "Scroll for %d more.", hidden);
}
