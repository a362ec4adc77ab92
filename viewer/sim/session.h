// Everything that is simulated behind the window: one or two builds in step, what was done to them
// by hand, and the plots. It knows nothing of drawing.
#ifndef JCBSIM_VIEWER_SIM_SESSION_H_
#define JCBSIM_VIEWER_SIM_SESSION_H_

#include "viewer/sim/bus_history.h"
#include "viewer/sim/playback.h"
#include "viewer/sim/plot.h"
#include "viewer/sim/slider.h"
#include "viewer/viewer.h"

typedef struct {
  const ViewRequest* request;
  Playback playbacks[BUILDS];
  int build_count;
  ManualInput manual;
  Sliders sliders;
  int64_t reached_ns;  // the latest time that it has been to, and could go back to

  Plot plots[MOST_PLOTS];
  int plot_count;
  int64_t span_ns;               // how much of the past a plot shows
  int64_t first_step, end_step;  // the plots hold the samples from the one up to the other

  BusHistory traffic;  // of build A; open only while it is shown
  int shown_bus;       // among the network's
  json_t* answers;     // that the boards gave to the console's questions

  Error refusal;  // why a board refused the last line typed; empty if it did not
  int64_t refused_ns;
  int refuser;
  const char** ghost_dirs;
} Session;

// NULL with an error. `request` must outlive it.
Session* session_open(const ViewRequest* request, Error* error);
void session_close(Session* session);

// Carries the plots over from the session before a reload, and the actions if the model's names are
// still the same.
void session_inherit(Session* session, const Session* old);

static inline Run* session_run(Session* session) {
  return &session->playbacks[BUILD_A].run;
}

static inline int64_t session_time(const Session* session) {
  return session->playbacks[BUILD_A].run.time_ns;
}

// False if build A has stopped. A line that its board refuses is taken back and stops nothing.
bool session_step(Session* session);

// Goes to any time, back or forth, unless the run stops on the way.
void session_seek(Session* session, int64_t time_ns);

// Forgets all that is later than the present, so that the run carries on from here untouched.
void session_cut(Session* session);

// Back to time 0, with nothing done by hand.
void session_reset(Session* session);

// Does something now.
void session_act(Session* session, Action action);

// A new plot shows the past too. The oldest makes room for it.
bool session_add_plot(Session* session, const Source* source, Error* error);
void session_remove_plot(Session* session, int index);
void session_set_span(Session* session, int64_t span_ns);

// Starts to keep the buses' traffic, with that of the last moments, or stops.
void session_show_traffic(Session* session, bool shows);

#endif  // JCBSIM_VIEWER_SIM_SESSION_H_
