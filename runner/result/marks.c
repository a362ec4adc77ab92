#include "runner/result/marks.h"

#include <math.h>

#include "runner/result/status_log.h"
#include "runner/util/json.h"

// A mode that changes more often than BUSY_CHANGES would hide the curves, and is a signal to plot.
enum { MOST_EVENTS = 200, BUSY_CHANGES = 40 };

// Boards that make the same change within this time share a mark.
static const double TOGETHER_SECONDS = 0.05;

// Takes over the texts. It goes after those of the same time.
static void add_mark(json_t* marks, double at, const char* kind, char* label, char* text) {
  size_t place = json_array_size(marks);
  while (place && number_of(json_array_get(marks, place - 1), "at") > at) place--;
  json_array_insert_new(marks, place,
                        json_pack("{sf ss so so}", "at", at, "kind", kind, "label",
                                  json_owned(label), "text", json_owned(text)));
}

static char* event_action(const EventSpec* spec) {
  Error text = {""};
  if (spec->fault.text) {
    error_append(&text, "; %s on %s", spec->fault.text, spec->device.text ? spec->device.text : "");
  }
  if (spec->send.text) error_append(&text, "; %s", spec->send.text);
  if (spec->push.text) error_append(&text, "; push %s", spec->push.text);
  for (int i = 0; i < spec->ctrl.count; i++) {
    error_append(&text, "; %s = %s", spec->ctrl.items[i].key.text, spec->ctrl.items[i].value.text);
  }
  if (spec->bus.text) {
    const char* sent = spec->message.text ? spec->message.text : spec->text.text;
    if (!sent) sent = spec->bytes.text ? spec->bytes.text : "send";
    error_append(&text, "; %.*s on %s", (int)strcspn(sent, "\r\n"), sent, spec->bus.text);
  }
  for (int i = 0; i < spec->stop.count; i++) {
    error_append(&text, "; stop %s", spec->stop.items[i].text);
  }
  return format_text("%s", text.text + strspn(text.text, "; "));
}

static void add_events(json_t* marks, const Events* events) {
  for (int i = 0; i < events->count && json_array_size(marks) < MOST_EVENTS; i++) {
    const Event* event = &events->items[i];
    if (event->fired_ns == NOT_YET) continue;
    const char* name = event->spec->name.text;
    AUTO_FREE char* action = event_action(event->spec);
    add_mark(marks, (double)event->fired_ns / 1e9, event->spec->fault.text ? "fault" : "event",
             format_text("%s", name ? name : action),
             format_text("%s%s%s", name ? name : "", name && *action ? ": " : "", action));
  }
}

// Those of the result's changes that are worth a mark.
static json_t* calm_changes(const json_t* changes) {
  json_auto_t* counts = json_object();
  json_t* calm = json_array();
  FOR_EACH(change, changes) {
    const char* board = text_of(change, "board");
    const json_int_t count = json_integer_value(json_object_get(counts, board));
    json_object_set_new(counts, board, json_integer(count + (*text_of(change, "of") == 'm')));
  }
  FOR_EACH(change, changes) {
    const json_int_t count = json_integer_value(json_object_get(counts, text_of(change, "board")));
    if (*text_of(change, "of") == 'f' || count <= BUSY_CHANGES) json_array_append(calm, change);
  }
  return calm;
}

// Takes the first change off the list, with those of other boards that go with it.
static void add_first_change(json_t* marks, json_t* changes) {
  json_auto_t* first = json_incref(json_array_get(changes, 0));
  AUTO_FREE char* what = status_change_text(first);
  const double at = number_of(first, "time");
  json_auto_t* joined = json_object();
  Error boards = {""};
  for (size_t i = 0; number_of(json_array_get(changes, i), "time") <= at + TOGETHER_SECONDS;) {
    const json_t* change = json_array_get(changes, i);
    const char* board = text_of(change, "board");
    AUTO_FREE char* own = status_change_text(change);
    if (strcmp(own, what) != 0 || json_object_get(joined, board)) {
      i++;
      continue;
    }
    json_object_set_new(joined, board, json_true());
    error_append(&boards, "%s%s", *boards.text ? ", " : "", board);
    json_array_remove(changes, i);
  }
  const bool is_fault = *text_of(first, "of") == 'f' && number_of(first, "value") != 0;
  const bool is_named = *text_of(first, "name") && (is_fault || *text_of(first, "of") == 'm');
  AUTO_FREE char* who =
      json_object_size(joined) > 1
          ? format_text("%s +%zu", text_of(first, "board"), json_object_size(joined) - 1)
          : format_text("%s", boards.text);
  add_mark(marks, at, is_fault ? "fault" : "mode",
           format_text("%s: %s", who, is_named ? text_of(first, "name") : what),
           format_text("%s: %s", boards.text, what));
}

json_t* marks_of_run(const Run* run, const json_t* result) {
  json_t* marks = json_array();
  add_events(marks, &run->events);
  json_auto_t* changes = calm_changes(json_object_get(result, "changes"));
  while (json_array_size(changes)) add_first_change(marks, changes);
  FOR_EACH(check, json_object_get(result, "checks")) {
    const double at = number_of(check, "failed_at");
    if (isnan(at)) continue;
    add_mark(marks, at, "failure", NULL, format_text("'%s' fails", text_of(check, "name")));
  }
  if (*text_of(result, "problem") && !isnan(number_of(result, "failed_at"))) {
    add_mark(marks, (double)run->time_ns / 1e9, "failure", format_text("stops"),
             format_text("the run stops"));
  }
  return marks;
}
