#include "runner/run/effects.h"

#include <stdlib.h>
#include <string.h>

//---------------------------------- Before the run ------------------------------------------------

static bool has_setpoint_pin(const Model* model, const char* drive) {
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    JcbsimBoard board;
    if (!jcbsim_board(&board, model->m, model->d, i)) continue;
    for (int j = 0; j < board.pin_count; j++) {
      const JcbsimPin pin = jcbsim_pin(model->m, model->d, i, j);
      if (pin.wire && !strcmp(pin.kind, "set-point") && !strcmp(pin.wire, drive)) return true;
    }
  }
  return false;
}

typedef bool SignalTest(const Signal* signal, const void* context);

static bool reads_through(const Run* run, const Expression* expression, const bool* through,
                          SignalTest* test, const void* context) {
  for (int i = 0; expression_signal(expression, i); i++) {
    const Signal* signal = expression_signal(expression, i);
    const size_t own = ((uintptr_t)signal->source - (uintptr_t)run->derived) / sizeof(Derived);
    if (own < (size_t)run->scenario.signals.count ? through[own] : test(signal, context))
      return true;
  }
  return false;
}

// Which of the scenario's signals rest on one that passes the test. The caller frees it.
static bool* signals_resting_on(const Run* run, SignalTest* test, const void* context) {
  bool* through = allocate((size_t)run->scenario.signals.count, sizeof(bool));
  for (int i = 0; i < run->scenario.signals.count; i++) {
    through[i] = reads_through(run, &run->derived[i].expression, through, test, context);
  }
  return through;
}

static bool has_source(const Signal* signal, const void* source) {
  return signal->source == source;
}

static bool is_sent_on_a_bus(const Run* run, int actuator) {
  const Network* network = &run->network;
  if (!network->send_count) return false;
  const mjtNum* ctrl = run->model.d->ctrl + run->model.m->actuator_ctrladr[actuator];
  AUTO_FREE bool* through = signals_resting_on(run, has_source, ctrl);
  for (const Send* send = network->sends; send < network->sends + network->send_count; send++) {
    for (int i = 0; i < send->field_count; i++) {
      if (reads_through(run, &send->fields[i].expression, through, has_source, ctrl)) return true;
    }
  }
  return false;
}

bool effects_of_ctrl(const Run* run, int actuator, Error* error) {
  if (is_sent_on_a_bus(run, actuator)) return true;
  const Model* model = &run->model;
  const mjModel* m = model->m;
  for (int i = 0; i < jcbsim_device_count(m, model->d); i++) {
    const JcbsimDevice device = jcbsim_device(m, model->d, i);
    if (jcbsim_traits(device.type->name) & JCBSIM_READS_CTRL &&
        m->sensor_objid[device.element] == actuator)
      return true;
  }
  for (int i = 0; i < jcbsim_device_count(m, model->d); i++) {
    const JcbsimDevice device = jcbsim_device(m, model->d, i);
    JcbsimDrive drive;
    if (device.element != actuator || !jcbsim_drive(&drive, m, model->d, i)) continue;
    if (has_setpoint_pin(model, device.name)) return true;
    if (!drive.board) break;
    return FAIL(
        error,
        "nothing reads this ctrl, since board '%s' drives '%s'; list the drive in the "
        "tuple of a board whose firmware has a HalSetpoint, use send, or send the ctrl as a field",
        drive.board, device.name);
  }
  const int group = m->actuator_group[actuator];
  const bool group_off = group >= 0 && group < 31 && m->opt.disableactuator >> group & 1;
  return (!group_off && !(m->opt.disableflags & mjDSBL_ACTUATION)) ||
         FAIL(error, "the model's <option> disables this actuator; enable it there");
}

static bool check_ctrl(const Run* run, const Source* name, Error* error) {
  const int actuator = mj_name2id(run->model.m, mjOBJ_ACTUATOR, name->text);
  return actuator < 0 || effects_of_ctrl(run, actuator, error) || LOCATE(error, name);
}

// A push of zero is what it says: the control of an experiment, or the edge of a sweep.
static bool check_push(const Run* run, const Event* event, Error* error) {
  const mjModel* m = run->model.m;
  const EventSpec* spec = event->spec;
  if (event->duration_ns < run->step_ns) {
    return FAIL_AT(error, &spec->duration,
                   "a push lasts whole steps of %g s; give at least one, or a shorter timestep",
                   m->opt.timestep);
  }
  const bool on_body = event->push_size > 1;
  return !on_body || model_feels_load(m, mj_name2id(m, mjOBJ_BODY, spec->push.text)) ||
         FAIL_AT(error, &spec->push,
                 "no joint lets '%s' move, so a push does nothing; push a body that moves",
                 spec->push.text);
}

// Whether it reads a signal, other than through those of the scenario that are constants. They may
// use only earlier ones, so `varies` is known for all that this one can reach.
static bool reads_signal(const Run* run, const Expression* expression, const bool* varies) {
  for (int i = 0; expression_signal(expression, i); i++) {
    int own = 0;
    while (own < run->scenario.signals.count &&
           expression_signal(expression, i)->source != &run->derived[own].value) {
      own++;
    }
    if (own == run->scenario.signals.count || varies[own]) return true;
  }
  return false;
}

// A filter makes even a constant change with time.
static bool check_checks(const Run* run, Error* error) {
  bool* varies = allocate((size_t)run->scenario.signals.count, sizeof(bool));
  for (int i = 0; i < run->scenario.signals.count; i++) {
    varies[i] = strchr(run->scenario.signals.items[i].value.text, '(') ||
                reads_signal(run, &run->derived[i].expression, varies);
  }
  bool ok = true;
  for (const Check* check = run->checks; ok && check < run->checks + run->scenario.checks.count;
       check++) {
    ok = check->response || reads_signal(run, &check->signal, varies) ||
         reads_signal(run, &check->target, varies) ||
         FAIL_AT(error, &check->spec->signal,
                 "this is a constant, so nothing is checked; name a signal, as in knee/angle");
  }
  free(varies);
  return ok;
}

bool effects_foresee_event(const Run* run, const Event* event, Error* error) {
  const Source* send = &event->spec->send;
  if (event->pushed && !check_push(run, event, error)) return false;
  if (send->text && !send->text[strspn(send->text, " \t\r\n;")]) {
    return FAIL_AT(error, send, "there is no line to send; write one, or remove the event");
  }
  for (int i = 0; i < event->control_count; i++) {
    if (!check_ctrl(run, &event->spec->ctrl.items[i].key, error)) return false;
  }
  return true;
}

bool effects_foresee(const Run* run, Error* error) {
  for (int i = 0; i < run->events.count; i++) {
    if (!effects_foresee_event(run, &run->events.items[i], error)) return false;
  }
  for (int i = 0; i < run->scenario.columns.count; i++) {
    const Source* name = &((const ColumnSpec*)run->scenario.columns.items)[i].ctrl;
    if (name->text && !check_ctrl(run, name, error)) return false;
  }
  return check_checks(run, error);
}

//---------------------------------- During the run ------------------------------------------------

void effects_watch(Run* run) {
  const mjModel* m = run->model.m;
  mjData* d = run->model.d;
  for (Event* event = run->events.items; event < run->events.items + run->events.count; event++) {
    if (!event->unfelt || event->fired_ns == NOT_YET ||
        run->time_ns - event->fired_ns >= event->duration_ns) {
      continue;
    }
    const ptrdiff_t body = (event->pushed - d->xfrc_applied) / 6;
    mj_markStack(d);
    mjtNum* at_joints = mj_stackAllocNum(d, (size_t)m->nv);
    mju_zero(at_joints, (int)m->nv);
    mj_applyFT(m, d, event->push, event->push + 3, d->xipos + 3 * body, (int)body, at_joints);
    event->unfelt = mju_norm(at_joints, (int)m->nv) < 1e-9 * mju_norm(event->push, 6) &&
                    !model_weighs(m, (int)body);
    mj_freeStack(d);
  }
}

void effects_resume(Run* run) {
  scatter_assume_acted(&run->scatter);
  for (int i = 0; i < run->events.count; i++) {
    run->events.items[i].unfelt &= run->events.items[i].fired_ns == NOT_YET;
  }
}

//---------------------------------- Whose fault ---------------------------------------------------

// Whether it depends on what the robot does, and not only on the clock and the log.
static bool is_of_robot(const Signal* signal, const void* unused) {
  (void)unused;
  return strcmp(signal->name, "time") != 0 && strncmp(signal->name, "log/", strlen("log/")) != 0;
}

static bool waits_for_robot(const Event* event) {
  for (; event; event = event->after) {
    for (int i = 0; expression_signal(&event->when, i); i++) {
      if (is_of_robot(expression_signal(&event->when, i), NULL)) return true;
    }
  }
  return false;
}

Outcome effects_of_field(const Run* run, const SendField* field) {
  AUTO_FREE bool* through = signals_resting_on(run, is_of_robot, NULL);
  return reads_through(run, &field->expression, through, is_of_robot, NULL) ? OUTCOME_FAILED
                                                                            : OUTCOME_ERROR;
}

static int64_t earliest_ns(const Event* event) {
  int64_t time_ns = 0;
  for (; event; event = event->after) time_ns += event->at_ns;
  return time_ns;
}

static bool has_failed_check(const Run* run) {
  for (int i = 0; i < run->scenario.checks.count; i++) {
    const Check* check = &run->checks[i];
    if (!check->response &&
        check_verdict(check, run->sampled_ns, run->complete).failed_ns != NOT_YET)
      return true;
  }
  return false;
}

// A board that shows a fault code, or NULL.
static const char* board_in_fault(const Model* model) {
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    const JcbsimDevice device = jcbsim_device(model->m, model->d, i);
    if (!jcbsim_board(&(JcbsimBoard){0}, model->m, model->d, i)) continue;
    for (int j = 0; j < device.type->channel_count; j++) {
      if (!strcmp(device.type->channels[j].name, "fault") && device.channels[j] != 0) {
        return device.name;
      }
    }
  }
  return NULL;
}

//---------------------------------- Refused lines -------------------------------------------------

static bool was_taken_before(const Events* events, const Event* sender) {
  for (const Event* event = events->items; event < events->items + events->count; event++) {
    if (event->board == sender->board && event->fired_ns != NOT_YET &&
        event->last_line < sender->first_line &&
        !strcmp(event->spec->send.text, sender->spec->send.text)) {
      return true;
    }
  }
  return false;
}

// A firmware does not say whether it refuses a line for its text or for its moment. So the line is
// taken for bad input unless something shows that the robot is not as the scenario expects.
Outcome effects_of_lines(const Run* run, Error* error) {
  const Transcript* transcript = &run->transcript;
  for (int i = 0; i < transcript->reader_count; i++) {
    const ConsoleReader* reader = &transcript->readers[i];
    const char* reason = NULL;
    if (reader->uart >= 0 || reader->device == JCBSIM_HOST) continue;
    const int line = jcbsim_console_refusal(&reason, run->model.m, run->model.d, reader->device);
    if (!line) continue;
    const Event* sender = events_sender(&run->events, reader->device, line);
    error_set(error, "board '%s' refused %s", reader->name, reason);
    error_locate(error, sender ? &sender->spec->send : &(Source){.file = run->model_path});
    if (!sender || sender->fired_ns == 0) return OUTCOME_ERROR;
    const char* faulty = board_in_fault(&run->model);
    if (faulty) error_append(error, " (board '%s' has a fault)", faulty);
    return faulty || has_failed_check(run) || was_taken_before(&run->events, sender)
               ? OUTCOME_FAILED
               : OUTCOME_ERROR;
  }
  return OUTCOME_PASSED;
}

//---------------------------------- After the run -------------------------------------------------

static bool is_address_known(const Model* model, const JcbsimFault* fault) {
  bool known = jcbsim_traits(jcbsim_device(model->m, model->d, fault->device).type->name) &
               JCBSIM_ANY_ADDRESS;
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    known |= jcbsim_device(model->m, model->d, i).address == (int)fault->address;
  }
  return known;
}

static Outcome review_fault(const Model* model, const Event* event, Error* error) {
  const JcbsimFault* fault = &event->fault;
  if (event->fault_slot < 0 || jcbsim_fault_hits(model->m, model->d, event->fault_slot)) {
    return OUTCOME_PASSED;
  }
  if (!strcmp(event->spec->fault.text, "torn_write")) {
    error_set(error,
              "the fault torn_write on '%s' never fired: no more than %g bytes of its storage "
              "changed from then on; check its time and value",
              event->spec->device.text, fault->value);
    return OUTCOME_FAILED;
  }
  error_set(error,
            "the fault %s on '%s' never fired: it met no frame, motion or wrap to act on; check "
            "its time, rate, address and value",
            event->spec->fault.text, event->spec->device.text);
  const bool clock = jcbsim_fault_type(fault->type)->timing == JCBSIM_AT_START &&
                     jcbsim_board(&(JcbsimBoard){0}, model->m, model->d, fault->device);
  return clock || fault->spared == 1 || (fault->has_address && !is_address_known(model, fault))
             ? OUTCOME_ERROR
             : OUTCOME_FAILED;
}

// An event of the same file that sets one of its ctrl in the same step, and so in its place. A file
// that extends another may do that on purpose.
static const Event* rival_of(const Events* events, const Event* event) {
  const Event* end = event->control_count ? events->items + events->count : event;
  for (const Event* later = event + 1; later < end; later++) {
    if (later->fired_ns != event->fired_ns || later->when.count || event->when.count ||
        later->spec->where.file != event->spec->where.file) {
      continue;
    }
    for (int i = 0; i < event->control_count * later->control_count; i++) {
      if (event->controls[i % event->control_count].ctrl ==
          later->controls[i / event->control_count].ctrl) {
        return later;
      }
    }
  }
  return NULL;
}

static bool is_too_late(const Run* run, const Event* event) {
  const bool waits_a_step = event->when.count && (event->pushed || event->control_count);
  return event->fired_ns == NOT_YET ||
         (event_acts(event) && event->fired_ns + (waits_a_step ? run->step_ns : 0) >= run->time_ns);
}

static Outcome review_event(const Run* run, const Event* event, Error* error) {
  const Model* model = &run->model;
  if (is_too_late(run, event)) {
    const bool robot = earliest_ns(event) < run->time_ns && waits_for_robot(event);
    error_set(error, "the event never fired: %s",
              robot ? "the robot did not do what it waits for; if that is as it should be, write a "
                      "check in its place"
                    : "its time did not come before the run's end; start it earlier, or give a "
                      "longer duration");
    return robot ? OUTCOME_FAILED : OUTCOME_ERROR;
  }
  if (event->unfelt) {
    error_set(error,
              "the push did nothing, as no joint lets the body move that way; check its axes");
    return OUTCOME_ERROR;
  }
  const Event* rival = rival_of(&run->events, event);
  if (rival) {
    error_set(error, "the event on line %d replaces this ctrl at once; keep one of the two",
              rival->spec->where.line);
    return OUTCOME_ERROR;
  }
  if (event->board >= 0 &&
      jcbsim_console_taken(model->m, model->d, event->board) < event->last_line) {
    error_set(error, "board '%s' never read this, as it was off, hung or busy until the run's end",
              event->spec->board.text);
    return OUTCOME_FAILED;
  }
  if (event->in_vain) {
    error_set(error, "this stops a send that had not begun, or had ended; check their times");
    return waits_for_robot(event) ? OUTCOME_FAILED : OUTCOME_ERROR;
  }
  if (!event->send) return review_fault(model, event, error);
  const SendReview review = send_review(event->send, run->events.fault_count, error);
  if (review == SEND_WORKED) return OUTCOME_PASSED;
  return review == SEND_UNHEARD || waits_for_robot(event) ? OUTCOME_FAILED : OUTCOME_ERROR;
}

static bool has_fault_on(const Events* events, int device) {
  for (const Event* event = events->items; event < events->items + events->count; event++) {
    if (event->fault_slot >= 0 && event->fault.device == device) return true;
  }
  return false;
}

// That a text never came says nothing if its line could not be read.
static bool were_lines_legible(const Run* run, Error* error) {
  for (int i = 0; i < run->printed.count; i++) {
    const PrintedText* text = run->printed.texts[i];
    for (int j = 0; text->count == 0 && j < run->transcript.reader_count; j++) {
      const NetworkBus* bus = network_bus(&run->network, run->transcript.readers[j].uart);
      if (!text->listens[j] || !bus || !bus->garbled || has_fault_on(&run->events, bus->device)) {
        continue;
      }
      return FAIL_AT(error, &text->spec.printed,
                     "this may have been printed, but not all on '%s' could be read at %.9g baud; "
                     "give that jcbsim.uart the firmware's baud and parity, or look for collisions "
                     "with --bus-log",
                     bus->name, bus->bitrate);
    }
  }
  return true;
}

// Bad input goes before a failure.
Outcome effects_review(const Run* run, Error* error) {
  Outcome worst = were_lines_legible(run, error) ? OUTCOME_PASSED : OUTCOME_FAILED;
  const Events* events = &run->events;
  for (const Event* event = events->items; event < events->items + events->count; event++) {
    Error own;
    const Outcome outcome = review_event(run, event, &own);
    if (outcome <= worst) continue;
    worst = outcome;
    *error = own;
    error_locate(error, &event->spec->where);
  }
  if (worst != OUTCOME_PASSED || scatter_has_acted(&run->scatter, error)) return worst;
  return has_failed_check(run) ? OUTCOME_FAILED : OUTCOME_ERROR;
}
