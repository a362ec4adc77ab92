#include "viewer/sim/save.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/run/scenario_copy.h"
#include "runner/util/decimal.h"

static Source seconds(Pile* kept, int64_t time_ns) {
  return (Source){.text = pile_keep(kept, format_text("%.15g s", (double)time_ns / 1e9))};
}

static Source number(Pile* kept, double value) {
  return (Source){.text = pile_keep(kept, decimal_exact(value))};
}

static SourceList vector(Pile* kept, const double* values) {
  Source* items = pile_keep(kept, allocate(3, sizeof(Source)));
  for (int i = 0; i < 3; i++) items[i] = number(kept, values[i]);
  return (SourceList){items, 3, true};
}

// As text where that reads back the same.
static void put_bytes(EventSpec* event, Pile* kept, const Action* action) {
  uint8_t bytes[sizeof action->text];
  const int length = manual_uart_bytes(bytes, action);
  char* hex = pile_keep(kept, allocate(3 * (size_t)length + 1, 1));
  bool plain = true;
  for (size_t i = 0; i < (size_t)length; i++) {
    sprintf(hex + 3 * i, " %02X", bytes[i]);
    plain &= (isprint(bytes[i]) && bytes[i] != '\\') || bytes[i] == '\r' || bytes[i] == '\n';
  }
  if (plain) event->text.text = pile_keep(kept, format_text("%.*s", length, bytes));
  if (!plain) event->bytes.text = hex + 1;
}

static EventSpec event_of(Pile* kept, const Action* action, const Model* model) {
  EventSpec event = {.at = seconds(kept, action->time_ns)};
  if (action->kind == ACTION_PUSH) {
    event.push.text = mj_id2name(model->m, mjOBJ_BODY, action->target);
    event.force = vector(kept, action->values);
    event.torque = vector(kept, action->values + 3);
    event.duration = seconds(kept, PUSH_NS);
  } else if (action->kind == ACTION_SEND) {
    event.board.text = jcbsim_device(model->m, model->d, action->target).name;
    event.send.text = action->text;
  } else if (action->kind == ACTION_UART) {
    event.bus.text = jcbsim_device(model->m, model->d, action->target).name;
    put_bytes(&event, kept, action);
  } else {
    event.ctrl = (SourceMap){pile_keep(kept, allocate(1, sizeof(SourcePair))), 1};
    event.ctrl.items[0].key.text = mj_id2name(model->m, mjOBJ_ACTUATOR, action->target);
    event.ctrl.items[0].value = number(kept, action->values[0]);
  }
  return event;
}

// Whether one of the scenario's events sets the same ctrl at the same instant, and so in its place.
static bool is_overruled(const Action* action, const Run* run) {
  const Events* events = &run->events;
  for (int i = 0; action->kind == ACTION_CTRL && i < events->count; i++) {
    const Event* event = &events->items[i];
    const int64_t time_ns = event->after ? event->fired_ns : event->at_ns;
    for (int j = 0; !event->when.count && time_ns == action->time_ns && j < event->control_count;
         j++) {
      if (event->controls[j].ctrl == run->model.m->actuator_ctrladr[action->target]) return true;
    }
  }
  return false;
}

static Records events_of(Pile* kept, const ManualInput* manual, const Run* run) {
  const int own = manual_count_until(manual, run->time_ns);
  const Records* old = &run->scenario.events;
  EventSpec* events =
      pile_keep(kept, allocate((size_t)own + (size_t)old->count, sizeof(EventSpec)));
  int count = 0;
  for (const Action* action = manual->items; action < manual->items + own; action++) {
    if (!is_overruled(action, run)) events[count++] = event_of(kept, action, &run->model);
  }
  for (int i = 0; i < old->count; i++) events[count++] = ((const EventSpec*)old->items)[i];
  return (Records){events, count};
}

// In a longer run, a window that reached to the end is closed where the scenario ended.
static Records checks_of(Pile* kept, const Playback* playback, int64_t now_ns) {
  const Run* run = &playback->run;
  const int count = run->scenario.checks.count;
  CheckSpec* specs = pile_keep(kept, allocate((size_t)count, sizeof(CheckSpec)));
  for (int i = 0; i < count; i++) {
    const Check* check = &run->checks[i];
    const int64_t origin_ns = check->after ? check->after->fired_ns : 0;
    specs[i] = ((const CheckSpec*)run->scenario.checks.items)[i];
    if (now_ns > playback->end_ns && !specs[i].to.text && origin_ns != NOT_YET &&
        origin_ns + check->from_ns <= playback->end_ns) {
      specs[i].to = seconds(kept, playback->end_ns - origin_ns);
    }
  }
  return (Records){specs, count};
}

// A step at which all that was typed on the UARTs has passed, at up to 13 bits a byte.
static int64_t typing_end(const ManualInput* manual, const Run* run) {
  int64_t end_ns = 0;
  for (int i = 0; i < manual_count_until(manual, run->time_ns); i++) {
    const Action* action = &manual->items[i];
    JcbsimBus bus;
    if (action->kind != ACTION_UART) continue;
    jcbsim_bus(&bus, run->model.m, run->model.d, action->target);
    end_ns = mjMAX(end_ns, action->time_ns) +
             (int64_t)(13e9 * (double)strlen(action->text) / bus.bitrate);
  }
  return end_ns ? (end_ns / run->step_ns + 1) * run->step_ns : 0;
}

bool session_save(Session* session, const char* path, Error* error) {
  const Playback* playback = &session->playbacks[BUILD_A];
  const Run* run = &playback->run;
  const ManualInput* manual = &session->manual;
  const bool has_just_acted =
      manual_count_until(manual, run->time_ns) > manual_count_until(manual, run->time_ns - 1);
  const int64_t step_ns = playback->stopped || !run->time_ns || has_just_acted ? run->step_ns : 0;
  const int64_t typed_ns = typing_end(manual, run);
  const int64_t now_ns = mjMAX(run->time_ns + step_ns, typed_ns);
  AUTO(pile_free) Pile kept = {0};
  Scenario scenario = run->scenario;
  if (playback_is_bare(playback) || now_ns > playback->end_ns)
    scenario.duration = seconds(&kept, now_ns);
  scenario.events = events_of(&kept, manual, run);
  scenario.checks = checks_of(&kept, playback, mjMAX(run->time_ns, typed_ns));
  return scenario_copy_save(&scenario, run, &session->request->run.overrides, path,
                            "The first events are what was done by hand in jcbsim view.", error);
}
