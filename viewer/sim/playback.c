#include "viewer/sim/playback.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/result/result.h"
#include "runner/util/discover.h"

enum { MARK_EVERY_NS = 250000000, RECENT_MARKS = 160, KEPT_LINES = 400 };

// When the rewind points run out, the older ones thin out evenly. Any instant stays within reach.
static void thin_marks(Playback* playback) {
  RewindPoint* rewind_points = playback->rewind_points;
  int least = 1;
  for (int i = 2; i < playback->rewind_point_count - RECENT_MARKS; i++) {
    const int64_t gap = rewind_points[i + 1].time_ns - rewind_points[i - 1].time_ns;
    if (gap < rewind_points[least + 1].time_ns - rewind_points[least - 1].time_ns) least = i;
  }
  snapshot_free(&rewind_points[least].snapshot);
  memmove(rewind_points + least, rewind_points + least + 1,
          (size_t)(--playback->rewind_point_count - least) * sizeof(RewindPoint));
}

static void add_mark(Playback* playback) {
  if (playback->rewind_point_count == MOST_REWIND_POINTS) thin_marks(playback);
  RewindPoint* point = &playback->rewind_points[playback->rewind_point_count++];
  *point = (RewindPoint){.time_ns = playback->run.time_ns};
  snapshot_save(&point->snapshot, &playback->run);
}

// A transcript keeps the first lines, and the window shows the last.
static void forget_old_lines(Transcript* transcript) {
  const int old = transcript->count - KEPT_LINES;
  if (old < KEPT_LINES) return;
  for (int i = 0; i < old; i++) free(transcript->lines[i].text);
  memmove(transcript->lines, transcript->lines + old, KEPT_LINES * sizeof(PrintedLine));
  transcript->count = KEPT_LINES;
}

bool playback_open(Playback* playback, const char* path, const RunOptions* options, Error* error) {
  *playback = (Playback){.end_ns = INT64_MAX};
  Run* run = &playback->run;
  if (!run_open_either(run, path, options, error)) return false;
  run->outlasts_duration = true;
  if (!path_is_model(path)) {
    playback->end_ns = (run->duration_ns + run->step_ns - 1) / run->step_ns * run->step_ns;
  }
  add_mark(playback);
  return true;
}

void playback_close(Playback* playback) {
  while (playback->rewind_point_count)
    snapshot_free(&playback->rewind_points[--playback->rewind_point_count].snapshot);
  json_decref(playback->result);
  run_close(&playback->run);
}

typedef struct {
  Run* run;
  ManualInput* manual;
  const Snapshot* snapshot;
} Work;

static bool step(void* argument, Error* error) {
  const Work* work = argument;
  return manual_apply(work->manual, work->run, error) && run_step(work->run, error);
}

static bool restore(void* argument, Error* error) {
  const Work* work = argument;
  return snapshot_restore(work->run, work->snapshot) || FAIL(error, "cannot rewind; reload");
}

static void go_back(Playback* playback, const Snapshot* snapshot) {
  jcbsim_set_options(&playback->run.model.options);
  playback->stopped =
      !model_guard(restore, &(Work){&playback->run, NULL, snapshot}, &playback->problem);
}

static bool step_towards(Run* run, ManualInput* manual, int64_t end_ns, Error* error) {
  jcbsim_set_options(&run->model.options);
  run->duration_ns = end_ns;
  return model_guard(step, &(Work){run, manual, NULL}, error);
}

json_t* playback_judge(Playback* playback, ManualInput* manual) {
  Run* run = &playback->run;
  if (playback->stopped) return result_of_run(run, playback->problem.text);
  AUTO(snapshot_free) Snapshot before = {0};
  snapshot_save(&before, run);
  Error error;
  const bool ok = step_towards(run, manual, run->time_ns, &error);
  transcript_flush(&run->transcript, run->time_ns);
  json_t* result = result_of_run(run, ok ? NULL : error.text);
  go_back(playback, &before);
  return result;
}

bool playback_step(Playback* playback, ManualInput* manual) {
  Run* run = &playback->run;
  if (playback->stopped) return false;
  if (run->time_ns >=
      playback->rewind_points[playback->rewind_point_count - 1].time_ns + MARK_EVERY_NS)
    add_mark(playback);
  if (run->time_ns == playback->end_ns) {
    json_decref(playback->result);
    playback->result = playback_judge(playback, manual);
  }
  playback->stopped = !step_towards(run, manual, INT64_MAX, &playback->problem);
  forget_old_lines(&run->transcript);
  return !playback->stopped;
}

void playback_rewind(Playback* playback, int64_t time_ns) {
  int point = playback->rewind_point_count - 1;
  while (point > 0 && playback->rewind_points[point].time_ns > time_ns) point--;
  go_back(playback, &playback->rewind_points[point].snapshot);
}

void playback_cut(Playback* playback) {
  bus_input_cut(&playback->run.bus_input, playback->run.time_ns);
  while (playback->rewind_points[playback->rewind_point_count - 1].time_ns >
         playback->run.time_ns) {
    snapshot_free(&playback->rewind_points[--playback->rewind_point_count].snapshot);
  }
}
