#include "runner/result/status_log.h"

#include "runner/signals/status.h"
#include "runner/util/json.h"

// A board may be in a mode only while it handles one frame, as the JCB is for each parameter that
// it is sent. So a briefer mode than this is left out if its enum lacks it, or if the board has
// been in it before and goes back to the mode that it came from.
enum { BRIEF_NS = 50000000 };

void status_history_free(StatusHistory* history) {
  free(history->tallies);
  free(history->changes);
  *history = (StatusHistory){0};
}

void status_history_copy(StatusHistory* to, const StatusHistory* from) {
  status_history_free(to);
  for (int i = 0; i < from->tally_count; i++)
    APPEND(to->tallies, to->tally_count, from->tallies[i]);
  for (int i = 0; i < from->count; i++) APPEND(to->changes, to->count, from->changes[i]);
}

void status_log_open(StatusLog* log, Run* run) {
  const Signals* signals = &run->signals;
  *log = (StatusLog){.run = run};
  int count = 0;
  for (int i = 0; i < signals->status_count; i++) {
    const Status* status = &signals->statuses[i];
    APPEND(log->followed, count,
           (FollowedStatus){status->signal, status->device, status->is_fault});
  }
  for (int i = 0; i < run->trace.count; i++) {
    FollowedStatus variable = {.signal = run->trace.columns[i]};
    variable.device = status_board_of_variable(&variable.is_fault, variable.signal);
    if (variable.device >= 0) APPEND(log->followed, count, variable);
  }
  log->history = (StatusHistory){allocate((size_t)count, sizeof(StatusTally)), count, NULL, 0};
}

void status_log_free(StatusLog* log) {
  free(log->followed);
  status_history_free(&log->history);
  *log = (StatusLog){0};
}

json_t* status_log_save(const StatusLog* log) {
  const StatusHistory* history = &log->history;
  json_t* values = json_object();
  json_t* changes = json_array();
  for (int i = 0; i < history->tally_count; i++) {
    json_object_set_new(values, log->followed[i].signal->name,
                        json_real(history->tallies[i].value));
  }
  for (int i = 0; i < history->count; i++) {
    const StatusChange* own = &history->changes[i];
    json_array_append_new(
        changes, json_pack("[sIbbf]", log->followed[own->status].signal->name,
                           (json_int_t)own->time_ns, own->is_brief, own->is_repeat, own->value));
  }
  return json_pack("{so so}", "values", values, "list", changes);
}

void status_log_resume(StatusLog* log, const json_t* saved) {
  Signals* signals = &log->run->signals;
  StatusHistory* history = &log->history;
  history->count = 0;
  for (int i = 0; i < history->tally_count; i++) {
    const Signal* signal = log->followed[i].signal;
    const double value = number_of(json_object_get(saved, "values"), signal->name);
    history->tallies[i] = (StatusTally){isnan(value) ? signal_value(signal) : value, 0};
    if (i < signals->status_count) status_watch(signals, &signals->statuses[i]);
  }
  FOR_EACH(item, json_object_get(saved, "list")) {
    const char* name = NULL;
    json_int_t time_ns = 0;
    int is_brief = 0;
    int is_repeat = 0;
    double value = 0;
    if (json_unpack(item, "[sIbbF]", &name, &time_ns, &is_brief, &is_repeat, &value)) continue;
    for (int i = 0; i < history->tally_count; i++) {
      if (strcmp(name, log->followed[i].signal->name) != 0) continue;
      history->tallies[i].count++;
      APPEND(history->changes, history->count,
             (StatusChange){i, time_ns, is_brief, is_repeat, value});
    }
  }
}

// The last change of a status before that place in the log, or -1.
static int change_before(const StatusHistory* history, int status, int place) {
  while (place > 0 && history->changes[place - 1].status != status) place--;
  return place - 1;
}

// True if the mode is back from brief repeats, which then leave the log.
static bool take_back_visits(StatusHistory* history, int status) {
  int origin = change_before(history, status, history->count);
  const double value = history->tallies[status].value;
  while (origin >= 0 && history->changes[origin].value != value) {
    if (!history->changes[origin].is_brief || !history->changes[origin].is_repeat) return false;
    origin = change_before(history, status, origin);
  }
  if (origin < 0) return false;
  int kept = origin + 1;
  for (int i = kept; i < history->count; i++) {
    if (history->changes[i].status != status) history->changes[kept++] = history->changes[i];
  }
  history->tallies[status].count -= history->count - kept;
  history->count = kept;
  return true;
}

static void add_change(StatusHistory* history, int status, bool is_fault, int64_t time_ns) {
  StatusTally* tally = &history->tallies[status];
  int earlier = change_before(history, status, history->count);
  if (earlier >= 0)
    history->changes[earlier].is_brief = time_ns - history->changes[earlier].time_ns < BRIEF_NS;
  if (!is_fault && take_back_visits(history, status)) return;
  while (earlier >= 0 && history->changes[earlier].value != tally->value) {
    earlier = change_before(history, status, earlier);
  }
  tally->count++;
  APPEND(history->changes, history->count,
         (StatusChange){status, time_ns, false, earlier >= 0, tally->value});
}

void status_log_sample(StatusLog* log) {
  Signals* signals = &log->run->signals;
  for (int i = 0; i < log->history.tally_count; i++) {
    StatusTally* tally = &log->history.tallies[i];
    const double value = signal_value(log->followed[i].signal);
    if (value == tally->value) continue;
    if (i < signals->status_count) status_watch(signals, &signals->statuses[i]);
    tally->value = value;
    if (tally->count >= MOST_CHANGES) continue;
    add_change(&log->history, i, log->followed[i].is_fault, log->run->time_ns);
  }
}

// A variable would only repeat what its board shows, if that shows anything.
static bool is_wanted(const Signals* signals, const FollowedStatus* status) {
  return !signal_is_variable(status->signal) ||
         !status_of(signals, status->device, status->is_fault)->changes;
}

json_t* status_log_result(const StatusLog* log) {
  Signals* signals = &log->run->signals;
  AUTO_FREE Enumeration* names = allocate((size_t)log->history.tally_count, sizeof *names);
  for (int i = 0; i < log->history.tally_count; i++) {
    if (log->history.tallies[i].count) names[i] = signal_names(signals, log->followed[i].signal);
  }
  json_t* list = json_array();
  for (int i = 0; i < log->history.count; i++) {
    const StatusChange* change = &log->history.changes[i];
    const FollowedStatus* status = &log->followed[change->status];
    const Enumeration* own = &names[change->status];
    AUTO_FREE char* name = enumeration_text(own, change->value, false);
    const bool is_passing = !status->is_fault && own->count && !name && change->is_brief;
    if (is_passing || !is_wanted(signals, status)) continue;
    json_array_append_new(
        list,
        json_pack("{sf so ss so sI so}", "time", (double)change->time_ns / 1e9, "board",
                  json_text(jcbsim_device(signals->m, signals->d, status->device).name), "of",
                  status->is_fault ? "fault" : "mode", "signal", json_text(status->signal->name),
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
