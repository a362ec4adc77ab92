#include "viewer/sim/session.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "runner/signals/status.h"
#include "runner/util/builds.h"

// Wherever the run is taken, the traffic of the last TRAFFIC_NS before that is at hand.
enum { DEFAULT_PLOTS = 3, TRAFFIC_NS = 250000000 };

static int64_t at_least(int64_t value, int64_t least) {
  return value > least ? value : least;
}

//---------------------------------- Time ----------------------------------------------------------

static void sample(Session* session, int build) {
  Run* run = &session->playbacks[build].run;
  const int64_t step = run->time_ns / run->step_ns;
  for (int i = 0; i < run->signals.status_count; i++) {
    status_watch(&run->signals, &run->signals.statuses[i]);
  }
  for (int i = 0; i < session->plot_count; i++) plot_sample(&session->plots[i], build, step);
  if (build != BUILD_A) return;
  if (step < session->first_step || step > session->end_step) {
    session->first_step = session->end_step = step;
  }
  session->end_step = at_least(session->end_step, step + 1);
  session->first_step = at_least(session->first_step, session->end_step - CURVE_STEPS);
}

static void observe_a(void* session) {
  sample(session, BUILD_A);
}

static void observe_b(void* session) {
  sample(session, BUILD_B);
}

// A goes last, so that the actions keep the numbers that its boards gave their lines.
static bool step_builds(Session* session) {
  if (session->playbacks[BUILD_A].stopped) return false;
  if (session->build_count > 1) playback_step(&session->playbacks[BUILD_B], &session->manual);
  const JcbsimTap* before = jcbsim_set_tap(session->traffic.rings ? &session->traffic.tap : NULL);
  const bool stepped = playback_step(&session->playbacks[BUILD_A], &session->manual);
  jcbsim_set_tap(before);
  session->traffic.until_ns = session_time(session);
  session->reached_ns = at_least(session->reached_ns, session_time(session));
  return stepped;
}

// Both builds have their rewind points at the same times, unless the ghost stopped before it made
// one.
static void rewind_builds(Session* session, int64_t time_ns) {
  Playback* ghost = &session->playbacks[BUILD_B];
  playback_rewind(&session->playbacks[BUILD_A], time_ns);
  if (session->traffic.rings) bus_history_seek(&session->traffic, session_time(session));
  if (session->build_count == 1) return;
  playback_rewind(ghost, session_time(session));
  while (ghost->run.time_ns < session_time(session) && playback_step(ghost, &session->manual))
    continue;
}

// The run goes back to just before the line, and on without it.
static bool take_back_refused_line(Session* session) {
  const char* reason = NULL;
  const Action* refused = manual_refused(&session->manual, session_run(session), &reason);
  if (!refused) return false;
  const int64_t time_ns = refused->time_ns;
  error_set(&session->refusal, "refused %s", reason);
  session->refused_ns = time_ns;
  session->refuser = refused->target;
  manual_remove(&session->manual, refused);
  rewind_builds(session, time_ns);
  for (int build = 0; build < session->build_count; build++)
    playback_cut(&session->playbacks[build]);
  return true;
}

static bool run_until(Session* session, int64_t time_ns) {
  bool going = !session->playbacks[BUILD_A].stopped;
  while (going && session_time(session) < time_ns) {
    going = step_builds(session) || take_back_refused_line(session);
  }
  return going;
}

bool session_step(Session* session) {
  return run_until(session, session_time(session) + 1);
}

// Runs again only the steps that the plots lack before their first, and keeps what they have.
static void extend_plots_back(Session* session, int64_t step) {
  const int64_t step_ns = session_run(session)->step_ns;
  const int64_t first = session->first_step;
  const int64_t end = session->end_step;
  rewind_builds(session, step * step_ns);
  if (!run_until(session, first * step_ns) || session->end_step != first) return;
  session->end_step = mjMIN(end, session->first_step + CURVE_STEPS);
}

// It comes from further back if the plots lack their past.
void session_seek(Session* session, int64_t time_ns) {
  const int64_t step_ns = session_run(session)->step_ns;
  const int64_t step = at_least(time_ns, 0) / step_ns;
  const int64_t first_shown = at_least(step - session->span_ns / step_ns, 0);
  if (first_shown < session->first_step && session->first_step <= step) {
    extend_plots_back(session, first_shown);
  }
  const bool joined = first_shown >= session->first_step && first_shown <= session->end_step;
  rewind_builds(session, (joined ? mjMIN(step, session->end_step) : first_shown) * step_ns);
  const int64_t heard_ns = at_least(step * step_ns - TRAFFIC_NS, 0);
  if (session->traffic.rings && session->traffic.from_ns > heard_ns) {
    rewind_builds(session, heard_ns);
  }
  run_until(session, step * step_ns);
}

void session_cut(Session* session) {
  const int64_t now_ns = session_time(session);
  const int64_t step = now_ns / session_run(session)->step_ns;
  manual_cut(&session->manual, now_ns);
  for (int build = 0; build < session->build_count; build++)
    playback_cut(&session->playbacks[build]);
  session->reached_ns = now_ns;
  if (session->refused_ns > now_ns) session->refusal.text[0] = '\0';
  if (session->end_step > step) session->end_step = step;
}

void session_reset(Session* session) {
  session->manual.count = 0;
  session->refusal.text[0] = '\0';
  session_seek(session, 0);
  session_cut(session);
}

void session_act(Session* session, Action action) {
  session_cut(session);
  action.time_ns = session_time(session);
  if (*action.text) session->refusal.text[0] = '\0';
  manual_add(&session->manual, &action);
}

//---------------------------------- Plots ---------------------------------------------------------

// A run that has stopped is taken one step further, so that it stops again.
static void refill_plots(Session* session) {
  const Playback* playback = &session->playbacks[BUILD_A];
  session_seek(session, session_time(session) + (playback->stopped ? playback->run.step_ns : 0));
}

void session_remove_plot(Session* session, int index) {
  plot_free(&session->plots[index]);
  memmove(session->plots + index, session->plots + index + 1,
          (size_t)(--session->plot_count - index) * sizeof(Plot));
}

bool session_add_plot(Session* session, const Source* source, Error* error) {
  for (int i = 0; i < session->plot_count; i++) {
    if (!strcmp(session->plots[i].text, source->text)) return true;
  }
  Run* const runs[BUILDS] = {session_run(session),
                             session->build_count > 1 ? &session->playbacks[BUILD_B].run : NULL};
  Plot plot;
  if (!plot_bind(&plot, source, runs, error)) {
    plot_free(&plot);
    return false;
  }
  if (session->plot_count == MOST_PLOTS) session_remove_plot(session, 0);
  session->plots[session->plot_count++] = plot;
  session->first_step = session->end_step = 0;
  if (session_time(session) > 0) refill_plots(session);
  return true;
}

void session_set_span(Session* session, int64_t span_ns) {
  const int64_t step_ns = session_run(session)->step_ns;
  const int64_t longest_ns = CURVE_STEPS / 2 * step_ns;
  session->span_ns = span_ns > longest_ns ? longest_ns : at_least(span_ns, 20 * step_ns);
  if (session_time(session) > 0) refill_plots(session);
}

void session_show_traffic(Session* session, bool shows) {
  bus_history_close(&session->traffic);
  if (!shows) return;
  bus_history_open(&session->traffic, &session_run(session)->network);
  if (session_time(session) > 0) refill_plots(session);
}

static bool show_first_bus(Session* session, Error* error) {
  const Network* network = &session_run(session)->network;
  const Source* name = &session->request->bus;
  const NetworkBus* bus = name->text ? network_find_bus(network, name, error) : NULL;
  if (!bus) return !name->text;
  session->shown_bus = (int)(bus - network->buses);
  session_show_traffic(session, true);
  return true;
}

static void try_plot(Session* session, const char* text) {
  Error ignored;
  session_add_plot(session, &(Source){.text = text, .file = ""}, &ignored);
}

// The first checks, or else the first drive.
static void add_default_plots(Session* session) {
  Run* run = session_run(session);
  for (int i = 0; i < run->scenario.checks.count && session->plot_count < DEFAULT_PLOTS; i++) {
    char* text = plot_text_of_check(run->checks[i].spec);
    try_plot(session, text);
    free(text);
  }
  static const char* const patterns[DEFAULT_PLOTS] = {"*/angle", "*/torque", "*/current"};
  for (int i = 0; i < DEFAULT_PLOTS && !run->scenario.checks.count; i++) {
    const Signal* signal = signals_match(&run->signals, patterns[i], &(int){0});
    if (signal) try_plot(session, signal->name);
  }
}

static bool add_first_plots(Session* session, Error* error) {
  const SourceList* plots = &session->request->plots;
  if (!plots->count) plots = &session_run(session)->scenario.plots;
  if (plots->count > MOST_PLOTS) {
    return FAIL_AT(error, &plots->items[MOST_PLOTS],
                   "there is room for %d plots; join some with a semicolon", MOST_PLOTS);
  }
  for (int i = 0; i < plots->count; i++) {
    if (!session_add_plot(session, &plots->items[i], error)) return false;
  }
  if (!plots->count && !plots->bracketed) add_default_plots(session);
  return true;
}

//---------------------------------- Opening -------------------------------------------------------

static bool open_take(Session* session, const RunOptions* options, Error* error) {
  const int build = session->build_count++;
  Playback* playback = &session->playbacks[build];
  if (!playback_open(playback, session->request->path, options, error)) return false;
  playback->run.observe = build == BUILD_A ? observe_a : observe_b;
  playback->run.observer = session;
  return true;
}

// The ghost looks in its own folder first, and then wherever A does.
static bool open_ghost(Session* session, Error* error) {
  const ViewRequest* request = session->request;
  RunOptions options = request->run;
  const char** dirs = (const char**)allocate((size_t)++options.firmware_dir_count, sizeof(char*));
  options.firmware_dirs = session->ghost_dirs = dirs;
  dirs[0] = request->ghost;
  for (int i = 1; i < options.firmware_dir_count; i++) dirs[i] = request->run.firmware_dirs[i - 1];
  if (!open_take(session, &options, error)) return FAIL_IN(error, "--ghost %s", request->ghost);

  const Model* model = &session->playbacks[BUILD_B].run.model;
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    JcbsimBoard board;
    if (jcbsim_board(&board, model->m, model->d, i) && build_has(request->ghost, board.firmware))
      return true;
  }
  return FAIL(error, "--ghost %s: it has none of the model's images; give the folder with NAME.so",
              request->ghost);
}

Session* session_open(const ViewRequest* request, Error* error) {
  Session* session = allocate(1, sizeof *session);
  session->request = request;
  session->answers = json_object();
  if (!open_take(session, &request->run, error) ||
      (request->ghost && !open_ghost(session, error)) ||
      !sliders_bind(&session->sliders, session_run(session), error) ||
      !add_first_plots(session, error) || !show_first_bus(session, error)) {
    session_close(session);
    return NULL;
  }
  session_set_span(session, INT64_C(5000000000));
  return session;
}

void session_close(Session* session) {
  if (!session) return;
  while (session->plot_count) session_remove_plot(session, 0);
  bus_history_close(&session->traffic);
  json_decref(session->answers);
  sliders_free(&session->sliders);
  manual_free(&session->manual);
  for (int build = 0; build < session->build_count; build++)
    playback_close(&session->playbacks[build]);
  free((void*)session->ghost_dirs);
  free(session);
}

void session_inherit(Session* session, const Session* old) {
  while (session->plot_count) session_remove_plot(session, 0);
  for (int i = 0; i < old->plot_count; i++) {
    const int index = session->plot_count;
    try_plot(session, old->plots[i].text);
    session->plots[index].weight = old->plots[i].weight;
  }
  const int buses = session_run(session)->network.bus_count;
  session->shown_bus = old->shown_bus < buses ? old->shown_bus : 0;
  session_show_traffic(session, old->traffic.rings && buses);
  session_set_span(session, old->span_ns);

  const mjModel* m = session_run(session)->model.m;
  const mjModel* before = old->playbacks[BUILD_A].run.model.m;
  if (m->nnames != before->nnames || m->opt.timestep != before->opt.timestep ||
      memcmp(m->names, before->names, (size_t)m->nnames) != 0) {
    return;
  }
  for (int i = 0; i < old->manual.count; i++) {
    Action action = old->manual.items[i];
    action.last_line = 0;
    if (session->sliders.count != old->sliders.count) action.slider = -1;
    manual_add(&session->manual, &action);
  }
}
