#include "viewer/app.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "runner/util/text.h"

static const double NOTICE_SECONDS = 4;
static const double WATCH_SECONDS = 0.3;

bool app_open(App* app, const ViewRequest* request, Error* error) {
  *app = (App){.request = request,
               .session = session_open(request, error),
               .canvas = {.mouse_x = -1, .mouse_y = -1},
               .paused = request->paused,
               .speed = request->speed,
               .hides_side = request->bare,
               .hides_plots = request->bare,
               .clicked_at = -1};
  if (!app->session ||
      !view3d_open(&app->view3d, session_run(app->session)->model.m, request, error)) {
    return false;
  }
  app->folded[SECTION_CTRL] = !playback_is_bare(&app->session->playbacks[BUILD_A]);
  prompt_reset(&app->prompt, app->session);
  watch_open(&app->watch, app->session);
  return true;
}

void app_close(App* app) {
  canvas_close(&app->canvas);
  watch_close(&app->watch);
  session_close(app->session);
}

void app_notify(App* app, const char* format, ...) {
  FORMAT_TEXT();
  error_set(&app->notice, "%s", text);
  app->notice_until = app->clock + NOTICE_SECONDS;
}

//---------------------------------- Time ----------------------------------------------------------

bool app_step(App* app) {
  Session* session = app->session;
  Action push;
  if (app->view3d.perturb.active && !manual_push_at(&session->manual, session_time(session)) &&
      view3d_push(&push, &app->view3d, &session_run(session)->model)) {
    session_act(session, push);
  }
  const bool stepped = session_step(session);
  if (!stepped) app->paused = true;
  return stepped;
}

void app_seek(App* app, int64_t time_ns) {
  Session* session = app->session;
  app->paused = true;
  session_seek(session, time_ns < session->reached_ns ? time_ns : session->reached_ns);
}

void app_pause(App* app, bool paused) {
  Session* session = app->session;
  if (!paused && session_time(session) < session->reached_ns) session_cut(session);
  app->paused = paused;
  app->owed_ns = 0;
}

//---------------------------------- Files ---------------------------------------------------------

void app_reload(App* app) {
  Session* old = app->session;
  Session* fresh = session_open(app->request, &app->trouble);
  if (!fresh) return;
  if (!view3d_load(&app->view3d, session_run(fresh)->model.m, &app->trouble)) {
    session_close(fresh);
    view3d_load(&app->view3d, session_run(old)->model.m, &(Error){""});
    return;
  }
  session_inherit(fresh, old);
  if (old->playbacks[BUILD_A].stopped) app->paused = false;
  session_close(old);
  app->session = fresh;
  app->trouble.text[0] = '\0';
  app->grab.active = false;
  app->enlarged_plot = 0;
  prompt_reset(&app->prompt, fresh);
  watch_close(&app->watch);
  watch_open(&app->watch, fresh);
  app_notify(app, "Restarted on the new files%s",
             fresh->manual.count ? ". What you did is repeated; Backspace clears it." : "");
}

bool app_watch(App* app) {
  if (app->clock < app->watched_at + WATCH_SECONDS) return false;
  app->watched_at = app->clock;
  if (!watch_changed(&app->watch)) return false;
  if (watch_complete(&app->watch, &app->trouble)) app_reload(app);
  return true;
}

char* app_new_file(const App* app, const char* suffix) {
  const char* name = basename(app->request->path);
  const char* dot = strrchr(name, '.');
  const int length = dot ? (int)(dot - name) : (int)strlen(name);
  for (int number = 1;; number++) {
    char* path = format_text("%s/%.*s-%d.%s", app->request->out, length, name, number, suffix);
    if (access(path, F_OK)) return path;
    free(path);
  }
}
