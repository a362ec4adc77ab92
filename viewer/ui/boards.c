// The table of boards, and below it the buses and supplies.
#include <math.h>
#include <string.h>

#include "base/clamp.h"
#include "base/memory.h"
#include "runner/signals/status.h"
#include "viewer/ui/ui.h"

enum { STATUS_WIDTH = 76, CURRENT_WIDTH = 58, DUTY_WIDTH = 78 };

// NAN if the device has no such channel.
static double channel(const JcbsimDevice* device, const char* name) {
  for (int i = 0; i < device->type->channel_count; i++) {
    if (!strcmp(device->type->channels[i].name, name)) return device->channels[i];
  }
  return NAN;
}

static bool is_kind(const JcbsimDevice* device, const char* kind) {
  return !strcmp(strchr(device->type->name, '.') + 1, kind);
}

static bool is_bus(const JcbsimDevice* device) {
  return !isnan(channel(device, "transfers"));
}

// The next drive after `device` that a board drives, or -1.
static int next_drive(JcbsimDrive* drive, const Model* model, const char* board, int device) {
  const int count = jcbsim_device_count(model->m, model->d);
  while (++device < count) {
    if (jcbsim_drive(drive, model->m, model->d, device) && drive->board &&
        !strcmp(drive->board, board)) {
      return device;
    }
  }
  return -1;
}

char* ui_plot_text_of_device(const Model* model, int device) {
  const JcbsimDevice own = jcbsim_device(model->m, model->d, device);
  if (!is_kind(&own, "board")) {
    return format_text("%s/%s", own.name, is_bus(&own) ? "errors" : "voltage");
  }
  Error text = {""};
  JcbsimDrive drive;
  for (int i = -1, count = 0;
       count++ < MOST_CURVES && (i = next_drive(&drive, model, own.name, i)) >= 0;) {
    error_append(&text, "%s/current;", jcbsim_device(model->m, model->d, i).name);
  }
  return *text.text ? format_text("%s", text.text) : format_text("%s/mode", own.name);
}

static double supply_voltage(const Model* model, const char* name) {
  for (int i = 0; name && i < jcbsim_device_count(model->m, model->d); i++) {
    const JcbsimDevice device = jcbsim_device(model->m, model->d, i);
    if (is_kind(&device, "supply") && !strcmp(device.name, name))
      return channel(&device, "voltage");
  }
  return NAN;
}

// Duty is the motor's voltage over its supply's. Without a supply, the voltage stands in its place.
static void draw_drive(Canvas* canvas, Box row, const Model* model, int index, const char* supply) {
  const JcbsimDevice device = jcbsim_device(model->m, model->d, index);
  const double voltage = channel(&device, "voltage");
  const double duty = voltage / supply_voltage(model, supply);
  canvas_text(canvas, cut_left(&row, CURRENT_WIDTH), TEXT | RIGHT, INK, "%.2f A",
              round(100 * channel(&device, "current")) / 100 + 0.0);
  if (row.width == 0) return;
  if (!isfinite(duty)) {
    canvas_text(canvas, row, TEXT | RIGHT, DIM, "%.1f V", round(10 * voltage) / 10 + 0.0);
    return;
  }
  canvas_text(canvas, cut_right(&row, 36), SMALL | RIGHT, DIM, "%.0f%%", round(100 * duty) + 0.0);
  const Box bar = {row.x + 10, row.y + row.height / 2 - 3, row.width - 10, 6};
  const double length = clamp(duty, -1, 1) * bar.width / 2;
  canvas_fill(canvas, bar, 1, RULE);
  canvas_fill(canvas,
              (Box){bar.x + bar.width / 2 + fmin(length, 0), bar.y, fmax(fabs(length), 1), 6}, 0,
              fabs(duty) > 0.95 ? AMBER : BLUE);
}

// Starts a row with its lamp and name, and returns the rest of it, of this width.
static Box begin_row(Canvas* canvas, Box row, int index, const char* name, Colour lamp,
                     double width) {
  if (canvas_hit(canvas, row, HIT_DEVICE, index)) canvas_fill(canvas, row, 0, RAISED);
  row = box_inset(row, MARGIN, 0);
  canvas_dot(canvas, cut_left(&row, 18).x + 6, row.y + row.height / 2, 4, lamp);
  canvas_text(canvas, cut_left(&row, row.width - width), TEXT, INK, "%s", name);
  return row;
}

// By name if it has one. The caller frees it.
static char* status_text(Signals* signals, int board, bool is_fault) {
  const Signal* signal = status_of(signals, board, is_fault)->signal;
  const Enumeration names = signal_names(signals, signal);
  char* name = enumeration_text(&names, signal_value(signal), true);
  return name ? name : format_text("%.0f", signal_value(signal));
}

// A board with several drives shows the one with the most current.
// A fault has a line of its own.
static void draw_board(Canvas* canvas, Box* rest, Run* run, int index, double duty_width) {
  const Model* model = &run->model;
  const JcbsimDevice board = jcbsim_device(model->m, model->d, index);
  const double fault = channel(&board, "fault");
  JcbsimBoard details;
  Colour lamp = channel(&board, "resets") > 0 ? AMBER : GREEN;
  if (!jcbsim_board(&details, model->m, model->d, index) || !details.up) lamp = DIM;
  AUTO_FREE char* mode = status_text(&run->signals, index, false);

  // A name that would be cut, and then look like its neighbour's, has a line to itself.
  const double width = STATUS_WIDTH + CURRENT_WIDTH + duty_width;
  const bool fits =
      canvas_measure(canvas, TEXT, board.name) + 4 <= rest->width - 2 * MARGIN - 18 - width;
  Box row = begin_row(canvas, cut_top(rest, ROW), index, board.name, fault != 0 ? RED : lamp,
                      fits ? width : 0);
  if (!fits) {
    Box below = box_inset(cut_top(rest, 16), MARGIN, 0);
    row = cut_right(&below, width);
  }

  // Without a drive, a long name can have the room of its figures.
  JcbsimDrive first;
  const bool has_drive = next_drive(&first, model, board.name, -1) >= 0;
  canvas_text(canvas, has_drive ? cut_left(&row, STATUS_WIDTH) : row, SMALL, INK, "%s", mode);
  if (fault != 0) {
    AUTO_FREE char* name = status_text(&run->signals, index, true);
    canvas_text(canvas, box_inset(cut_top(rest, 16), MARGIN + 18, 0), SMALL, RED, "fault %s", name);
  }

  JcbsimDrive drive;
  const char* supply = NULL;
  int busiest = -1;
  double most = -1;
  for (int i = -1; (i = next_drive(&drive, model, board.name, i)) >= 0;) {
    const JcbsimDevice device = jcbsim_device(model->m, model->d, i);
    if (fabs(channel(&device, "current")) <= most) continue;
    most = fabs(channel(&device, "current"));
    busiest = i;
    supply = drive.supply;
  }
  if (busiest >= 0) draw_drive(canvas, row, model, busiest, supply);
}

static void draw_bus(Canvas* canvas, Box row, const JcbsimDevice* bus, int index) {
  const double errors = channel(bus, "errors");
  row = begin_row(canvas, row, index, bus->name, errors > 0 ? AMBER : GREEN, 190);
  canvas_text(canvas, cut_right(&row, DUTY_WIDTH), TEXT | RIGHT, errors > 0 ? AMBER : DIM,
              "%.0f error%s", errors, errors == 1 ? "" : "s");
  canvas_text(canvas, row, TEXT | RIGHT, DIM, "%.0f transfers", channel(bus, "transfers"));
}

static void draw_supply(Canvas* canvas, Box row, const JcbsimDevice* supply, int index) {
  row = begin_row(canvas, row, index, supply->name, channel(supply, "on") != 0 ? GREEN : RED,
                  CURRENT_WIDTH + DUTY_WIDTH);
  canvas_text(canvas, cut_left(&row, CURRENT_WIDTH), TEXT | RIGHT, INK, "%.2f A",
              channel(supply, "current"));
  canvas_text(canvas, row, TEXT | RIGHT, INK, "%.1f V", channel(supply, "voltage"));
}

// The last column's, or NULL: an ideal current stage has no voltage to show.
static const char* duty_title(const Model* model) {
  const char* title = NULL;
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    JcbsimDrive drive;
    if (!jcbsim_drive(&drive, model->m, model->d, i)) continue;
    if (drive.supply) return "duty";
    if (drive.takes_volts) title = "voltage";
  }
  return title;
}

void ui_boards(App* app, Box* rest) {
  Canvas* canvas = &app->canvas;
  const Model* model = &session_run(app->session)->model;
  const int count = jcbsim_device_count(model->m, model->d);
  Box titles = box_inset(cut_top(rest, 14), MARGIN, 0);
  const char* duty = duty_title(model);
  const double duty_width = duty ? DUTY_WIDTH : 0;
  canvas_text(canvas, cut_right(&titles, duty_width), SMALL | RIGHT, DIM, "%s", duty ? duty : "");
  canvas_text(canvas, cut_right(&titles, CURRENT_WIDTH), SMALL | RIGHT, DIM, "current");
  canvas_text(canvas, cut_right(&titles, STATUS_WIDTH), SMALL, DIM, "mode");
  for (int i = 0; i < count; i++) {
    const JcbsimDevice device = jcbsim_device(model->m, model->d, i);
    if (is_kind(&device, "board"))
      draw_board(canvas, rest, session_run(app->session), i, duty_width);
  }
  canvas_fill(canvas, box_inset(cut_top(rest, 7), MARGIN, 3), 0, RULE);
  for (int i = 0; i < count; i++) {
    const JcbsimDevice device = jcbsim_device(model->m, model->d, i);
    if (is_bus(&device)) draw_bus(canvas, cut_top(rest, ROW), &device, i);
    if (is_kind(&device, "supply")) draw_supply(canvas, cut_top(rest, ROW), &device, i);
  }
}
