#include "runner/result/status_log.h"

#include "runner/signals/status.h"
#include "runner/util/json.h"

// A board may be in a mode only while it handles one frame, as the JCB is for each parameter that
// it is sent. So a briefer mode than this is left out if its enum lacks it, or if the board has
// been in it before and goes back to the mode that it came from.
enum { BRIEF_NS = 50000000 };

void status_log_open(StatusLog* log, Run* run) {
  const Signals* signals = &run->signals;
  *log = (StatusLog){.run = run};
  for (int i = 0; i < signals->status_count; i++) {
    const Status* status = &signals->statuses[i];
    APPEND(log->tallies, log->tally_count,
           (StatusTally){status->signal, status->device, status->is_fault, 0, 0});
  }
  for (int i = 0; i < run->trace.count; i++) {
    StatusTally tally = {.signal = run->trace.columns[i]};
    tally.device = status_board_of_variable(&tally.is_fault, tally.signal);
    if (tally.device >= 0) APPEND(log->tallies, log->tally_count, tally);
  }
}

void status_log_free(StatusLog* log) {
  free(log->tallies);
  free(log->changes);
  *log = (StatusLog){0};
}

// The last change of a status before that place in the log, or -1.
static int change_before(const StatusLog* log, int status, int place) {
  while (place > 0 && log->changes[place - 1].status != status) place--;
  return place - 1;
}

// True if the mode is back from brief repeats, which then leave the log.
static bool take_back_visits(StatusLog* log, int status) {
  int origin = change_before(log, status, log->count);
  const double value = log->tallies[status].value;
  while (origin >= 0 && log->changes[origin].value != value) {
    if (!log->changes[origin].is_brief || !log->changes[origin].is_repeat) return false;
    origin = change_before(log, status, origin);
  }
  if (origin < 0) return false;
  int kept = origin + 1;
  for (int i = kept; i < log->count; i++) {
    if (log->changes[i].status != status) log->changes[kept++] = log->changes[i];
  }
  log->tallies[status].count -= log->count - kept;
  log->count = kept;
  return true;
}

static void add_change(StatusLog* log, int status) {
  const int64_t time_ns = log->run->time_ns;
  StatusTally* tally = &log->tallies[status];
  int earlier = change_before(log, status, log->count);
  if (earlier >= 0)
    log->changes[earlier].is_brief = time_ns - log->changes[earlier].time_ns < BRIEF_NS;
  if (!tally->is_fault && take_back_visits(log, status)) return;
  while (earlier >= 0 && log->changes[earlier].value != tally->value) {
    earlier = change_before(log, status, earlier);
  }
  tally->count++;
  APPEND(log->changes, log->count,
         (StatusChange){status, time_ns, false, earlier >= 0, tally->value});
}

void status_log_sample(StatusLog* log) {
  Signals* signals = &log->run->signals;
  for (int i = 0; i < log->tally_count; i++) {
    StatusTally* tally = &log->tallies[i];
    const double value = signal_value(tally->signal);
    if (value == tally->value) continue;
    if (i < signals->status_count) status_watch(signals, &signals->statuses[i]);
    tally->value = value;
    if (tally->count < MOST_CHANGES) add_change(log, i);
  }
}

// A variable would only repeat what its board shows, if that shows anything.
static bool is_wanted(const Signals* signals, const StatusTally* tally) {
  return !signal_is_variable(tally->signal) ||
         !status_of(signals, tally->device, tally->is_fault)->changes;
}

json_t* status_log_result(const StatusLog* log) {
  Signals* signals = &log->run->signals;
  AUTO_FREE Enumeration* names = allocate((size_t)log->tally_count, sizeof *names);
  for (int i = 0; i < log->tally_count; i++) {
    if (log->tallies[i].count) names[i] = signal_names(signals, log->tallies[i].signal);
  }
  json_t* list = json_array();
  for (int i = 0; i < log->count; i++) {
    const StatusChange* change = &log->changes[i];
    const StatusTally* tally = &log->tallies[change->status];
    const Enumeration* own = &names[change->status];
    AUTO_FREE char* name = enumeration_text(own, change->value, false);
    const bool is_passing = !tally->is_fault && own->count && !name && change->is_brief;
    if (is_passing || !is_wanted(signals, tally)) continue;
    json_array_append_new(
        list,
        json_pack("{sf so ss so sI so}", "time", (double)change->time_ns / 1e9, "board",
                  json_text(jcbsim_device(signals->m, signals->d, tally->device).name), "of",
                  tally->is_fault ? "fault" : "mode", "signal", json_text(tally->signal->name),
                  "value", (json_int_t)fmin(change->value, 0x1p62), "name", json_text(name)));
  }
  return list;
}

char* status_change_text(const json_t* change) {
  const char* of = text_of(change, "of");
  const char* name = text_of(change, "name");
  const double value = number_of(change, "value");
  if (!strcmp(of, "fault") && value == 0) return format_text("fault cleared");
  return *name ? format_text("%s %s (%.0f)", of, name, value) : format_text("%s %.0f", of, value);
}
