#include "runner/run/events.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/model/model.h"
#include "runner/signals/quantity.h"

const Event* events_find(const Events* events, int count, const Source* name, Error* error) {
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < count; i++) {
    const char* own = events->items[i].spec->name.text;
    if (own && !strcmp(own, name->text)) return &events->items[i];
    if (own) suggestion_offer(&suggestion, own);
  }
  error_set(error, "no %sevent is named '%s'", count < events->count ? "earlier " : "", name->text);
  suggestion_append(error, &suggestion, "give an event that name");
  error_locate(error, name);
  return NULL;
}

bool event_acts(const Event* event) {
  return event->board >= 0 || event->pushed || event->control_count || event->fault_slot >= 0 ||
         event->send || event->spec->stop.count;
}

static bool bind_trigger(Event* event, const Events* events, int index, Error* error) {
  const EventSpec* spec = event->spec;
  if (!spec->at.text && !spec->after.text && !spec->when.text) {
    return FAIL_AT(error, &spec->where, "the event has no time; give it at, after or when");
  }
  if (spec->name.text && events_find(events, index, &spec->name, error)) {
    return FAIL_AT(error, &spec->name, "two events are named '%s'; rename one", spec->name.text);
  }
  if (spec->after.text) {
    event->after = events_find(events, index, &spec->after, error);
    if (!event->after) return false;
  }
  return read_time(&event->at_ns, &spec->at, error) &&
         (!spec->when.text ||
          expression_compile(&event->when, &spec->when, events->signals, error));
}

static bool bind_send(Event* event, const Signals* signals, Error* error) {
  const EventSpec* spec = event->spec;
  if (!spec->board.text && !spec->send.text) return true;
  if (spec->bus.text && !spec->board.text) {
    return FAIL_AT(error, &spec->send, "send is for a board's console; give a bus text or bytes");
  }
  if (!spec->board.text || !spec->send.text) {
    return FAIL_AT(error, &spec->where, "board and send go together; give both");
  }
  event->board = model_find_board(signals->m, signals->d, &spec->board, true, error);
  return event->board >= 0;
}

static bool read_vector(mjtNum* values, int size, const SourceList* list, const char* unit_name,
                        const Source* where, Error* error) {
  const Unit unit = unit_named(unit_name);
  if (list->items && list->count != size) {
    return FAIL_AT(error, where, "give a body three numbers as [x, y, z], and a joint one");
  }
  for (int i = 0; i < list->count; i++) {
    if (!read_quantity(&values[i], NULL, &list->items[i], &unit, error)) return false;
  }
  return true;
}

static bool bind_joint_push(Event* event, const Signals* signals, Error* error) {
  const EventSpec* spec = event->spec;
  const int joint = model_find(signals->m, mjOBJ_JOINT, &spec->push, error);
  if (joint < 0) {
    error_append(error, " (to push a body, give three numbers as [x, y, z])");
    return false;
  }
  const int type = signals->m->jnt_type[joint];
  const bool hinge = type == mjJNT_HINGE;
  if ((!hinge && type != mjJNT_SLIDE) || (hinge ? spec->force.items : spec->torque.items)) {
    return FAIL_AT(error, &spec->push, "push a hinge with a torque, or a slide with a force");
  }
  event->pushed = signals->d->qfrc_applied + signals->m->jnt_dofadr[joint];
  event->push_size = 1;
  return read_vector(event->push, 1, hinge ? &spec->torque : &spec->force, hinge ? "N·m" : "N",
                     &spec->where, error);
}

// A vector pushes a body at its centre of mass; one number pushes a joint.
static bool bind_push(Event* event, const Signals* signals, Error* error) {
  const EventSpec* spec = event->spec;
  const bool loaded = spec->force.items || spec->torque.items;
  if (!spec->push.text && !loaded && (!spec->duration.text || spec->fault.text || event->send))
    return true;
  if (!spec->push.text && !loaded) {
    return FAIL_AT(error, &spec->duration,
                   "only a push, a fault or a repeated send has a 'for'; to end a ctrl, add an "
                   "event that sets it again");
  }
  if (!spec->push.text || !loaded) {
    return FAIL_AT(error, &spec->where, "give push a body or joint, and a force or torque for it");
  }
  if (!read_time(&event->duration_ns, &spec->duration, error)) return false;
  if (!spec->force.bracketed && !spec->torque.bracketed)
    return bind_joint_push(event, signals, error);

  const ptrdiff_t body = model_find(signals->m, mjOBJ_BODY, &spec->push, error);
  if (body < 0) return false;
  event->pushed = signals->d->xfrc_applied + 6 * body;
  event->push_size = 6;
  event->unfelt = true;
  return read_vector(event->push, 3, &spec->force, "N", &spec->where, error) &&
         read_vector(event->push + 3, 3, &spec->torque, "N·m", &spec->where, error);
}

static bool bind_controls(Event* event, Signals* signals, Error* error) {
  const SourceMap* map = &event->spec->ctrl;
  event->controls = allocate((size_t)map->count, sizeof(Control));
  for (int i = 0; i < map->count; i++) {
    const int ctrl = model_find_ctrl(signals->m, &map->items[i].key, error);
    if (ctrl < 0) return false;
    Control* control = &event->controls[event->control_count++];
    control->ctrl = ctrl;
    if (!expression_compile(&control->value, &map->items[i].value, signals, error)) return false;
  }
  return true;
}

static bool bind_fault(Event* event, Events* events, Error* error) {
  const EventSpec* spec = event->spec;
  if (!spec->fault.text && !spec->device.text && !spec->value.text && !spec->rate.text &&
      (event->send || (!spec->count.text && !spec->address.text))) {
    return true;
  }
  if (events->fault_count == JCBSIM_MAX_FAULTS) {
    return FAIL_AT(error, &spec->where, "more than %d faults; split the scenario",
                   JCBSIM_MAX_FAULTS);
  }
  event->fault_slot = events->fault_count++;
  return fault_bind(&event->fault, spec, events->signals->m, events->signals->d, error);
}

static bool bind_stops(Event* event, const Events* events, int index, Error* error) {
  const SourceList* names = &event->spec->stop;
  event->stops = allocate((size_t)names->count, sizeof(int));
  for (int i = 0; i < names->count; i++) {
    const Event* other = events_find(events, index, &names->items[i], error);
    if (!other) return false;
    if (!other->send || !other->send->every_ns) {
      return FAIL_AT(error, &names->items[i], "'%s' has no 'every', so there is nothing to stop",
                     names->items[i].text);
    }
    event->stops[i] = (int)(other - events->items);
  }
  return true;
}

bool events_add(Events* events, const EventSpec* spec, Network* network, Error* error) {
  Signals* signals = events->signals;
  const int index = events->count++;
  Event* event = &events->items[index];
  *event = (Event){
      .spec = spec, .fired_ns = NOT_YET, .board = -1, .duration_ns = INT64_MAX, .fault_slot = -1};
  if (!bind_trigger(event, events, index, error) || !bind_send(event, signals, error) ||
      !network_bind_send(&event->send, network, spec, error) ||
      !bind_stops(event, events, index, error) || !bind_fault(event, events, error) ||
      !bind_push(event, signals, error) || !bind_controls(event, signals, error)) {
    return false;
  }
  return event_acts(event) || spec->name.text ||
         FAIL_AT(error, &spec->where,
                 "the event does nothing; give it send, push, ctrl, fault, bus, stop or a name");
}

bool events_bind(Events* events, const Scenario* scenario, Network* network, Error* error) {
  const EventSpec* specs = scenario->events.items;
  events->signals = network->signals;
  events->items = allocate((size_t)scenario->events.count + MOST_ADDED_EVENTS, sizeof(Event));
  events->controls =
      (const Expression**)allocate((size_t)events->signals->m->nu, sizeof(Expression*));
  for (int i = 0; i < scenario->events.count; i++) {
    if (!events_add(events, &specs[i], network, error)) return false;
  }
  return true;
}

static void event_free(Event* event) {
  for (int i = 0; i < event->control_count; i++) expression_free(&event->controls[i].value);
  free(event->controls);
  free(event->stops);
  expression_free(&event->when);
}

void events_drop_last(Events* events, Network* network) {
  Event* event = &events->items[--events->count];
  for (int i = 0; i < event->control_count; i++) {
    const Expression** latest = &events->controls[event->controls[i].ctrl];
    if (*latest == &event->controls[i].value) *latest = NULL;
  }
  events->fault_count -= event->fault_slot >= 0;
  if (event->send) network_drop_send(network);
  event_free(event);
}

void events_free(Events* events) {
  for (int i = 0; i < events->count; i++) event_free(&events->items[i]);
  free(events->items);
  free((void*)events->controls);
  *events = (Events){0};
}

static bool is_due(const Event* event, int64_t time_ns, bool conditions) {
  const int64_t start_ns = event->after ? event->after->fired_ns : 0;
  if (event->fired_ns != NOT_YET || start_ns == NOT_YET || time_ns < start_ns + event->at_ns) {
    return false;
  }
  if (!event->when.count) return true;
  const double truth = conditions ? expression_value(&event->when) : 0;
  return truth > 0 || truth < 0;
}

bool events_fire(Events* events, int64_t time_ns, bool conditions, Error* error) {
  const Signals* signals = events->signals;
  for (Event* event = events->items; event < events->items + events->count; event++) {
    if (!is_due(event, time_ns, conditions)) continue;
    event->fired_ns = time_ns;

    // Forces for this step are already computed, so the push starts with the next and loses none.
    if (conditions && event->duration_ns != INT64_MAX) {
      event->duration_ns += llround(signals->m->opt.timestep * 1e9);
    }
    for (int i = 0; i < event->control_count; i++) {
      events->controls[event->controls[i].ctrl] = &event->controls[i].value;
      events->controlling = true;
    }
    if (event->fault_slot >= 0)
      jcbsim_inject(signals->m, signals->d, event->fault_slot, &event->fault);
    for (int i = 0; i < event->spec->stop.count; i++) {
      event->in_vain |= !send_stop(events->items[event->stops[i]].send);
    }
    if (event->send) send_start(event->send, time_ns);
    if (event->board < 0) continue;
    event->first_line = jcbsim_console_send(signals->m, signals->d, event->board, "") + 1;
    event->last_line =
        jcbsim_console_send(signals->m, signals->d, event->board, event->spec->send.text);
    if (event->last_line < 0) {
      return FAIL_AT(error, &event->spec->send,
                     "the board's console is full; send under 1024 bytes at a time");
    }
  }
  return true;
}

void events_prepare_start(const Events* events) {
  const Signals* signals = events->signals;
  for (Event* event = events->items; event < events->items + events->count; event++) {
    if (!is_due(event, 0, false)) continue;
    for (int i = 0; i < event->control_count; i++) {
      const double value = expression_value(&event->controls[i].value);
      signals->d->ctrl[event->controls[i].ctrl] = is_no_value(value) ? 0 : value;
    }
    if (event->fault_slot >= 0 && jcbsim_fault_type(event->fault.type)->timing == JCBSIM_AT_START) {
      jcbsim_inject(signals->m, signals->d, event->fault_slot, &event->fault);
    }
  }
}

void events_apply(const Events* events, int64_t time_ns) {
  const Event* end = events->items + events->count;
  for (const Event* event = events->items; event < end; event++) {
    if (event->pushed) mju_zero(event->pushed, event->push_size);
  }
  if (events->held_at) mju_copy(events->held_at, events->held, 6);
  for (const Event* event = events->items; event < end; event++) {
    if (event->pushed && event->fired_ns != NOT_YET &&
        time_ns - event->fired_ns < event->duration_ns) {
      mju_addTo(event->pushed, event->push, event->push_size);
    }
  }
  for (int i = 0; events->controlling && i < events->signals->m->nu; i++) {
    if (!events->controls[i]) continue;
    const double value = expression_value(events->controls[i]);
    events->signals->d->ctrl[i] = is_no_value(value) ? 0 : value;
  }
}

// The faults that act on frames hold up only CAN, where the network sees each failed try.
void events_hold_up_buses(const Events* events, const Network* network, int64_t time_ns) {
  const Event* end = events->items + (events->fault_count ? events->count : 0);
  for (const Event* event = events->items; event < end; event++) {
    const JcbsimFault* fault = &event->fault;
    if (event->fault_slot < 0 || event->fired_ns == NOT_YET ||
        jcbsim_fault_type(fault->type)->timing == JCBSIM_ON_FRAMES ||
        (fault->duration_ns && time_ns - event->fired_ns > fault->duration_ns)) {
      continue;
    }
    NetworkBus* bus = network_bus(network, fault->device);
    if (bus) network_hold_up(network, bus);
  }
}

const Event* events_sender(const Events* events, int board, int line) {
  for (const Event* event = events->items; event < events->items + events->count; event++) {
    if (event->board == board && line >= event->first_line && line <= event->last_line)
      return event;
  }
  return NULL;
}
