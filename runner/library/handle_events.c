// Events that a program adds. They join the scenario's, and are judged as those are.
#include "runner/library/handle.h"
#include "runner/run/effects.h"

void handle_drop_events(Loaded* loaded, int kept) {
  Run* run = &loaded->run;
  while (loaded->added_count > kept) {
    AddedEvent* added = loaded->added[--loaded->added_count];
    if (run->events.count > run->scenario.events.count + loaded->added_count) {
      events_drop_last(&run->events, &run->network);
    }
    document_close(added->document);
    free(added->text);
    free(added);
  }
}

static bool bind_event(AddedEvent* added, Run* run, Error* error) {
  EventSpec* spec = &added->spec;
  added->document = document_open_text("event", added->text, error);
  if (!added->document || !document_read(spec, &event_schema, added->document, error)) return false;
  const bool at_once = !spec->at.text && !spec->after.text;
  if (at_once) spec->at = (Source){.text = "0", .file = spec->where.file};
  if (!events_add(&run->events, spec, &run->network, error)) return false;
  Event* event = &run->events.items[run->events.count - 1];
  if (at_once) event->at_ns = added->added_ns;
  if (!event->after && event->at_ns <= added->added_ns - run->step_ns) {
    return FAIL_AT(error, &spec->at,
                   "that time is past, as the run is at %.9g s; leave it out to fire at once",
                   (double)added->added_ns / 1e9);
  }
  return effects_foresee_event(run, event, error);
}

bool handle_add_event(JcbsimRun* handle, const char* text, int64_t added_ns) {
  Loaded* loaded = &handle->loaded;
  if (loaded->added_count == MOST_ADDED_EVENTS) {
    return FAIL(&handle->error,
                "a run takes %d added events; for what happens often, write signals or send",
                MOST_ADDED_EVENTS);
  }
  AddedEvent* added = allocate(1, sizeof *added);
  *added = (AddedEvent){.text = format_text("%s", text), .added_ns = added_ns};
  APPEND(loaded->added, loaded->added_count, added);
  if (bind_event(added, &loaded->run, &handle->error)) return true;
  handle_drop_events(loaded, loaded->added_count - 1);
  return false;
}

JcbsimStatus jcbsim_run_event(JcbsimRun* run, const char* yaml) {
  const bool ok = handle_can_go_on(run) && handle_add_event(run, yaml, run->loaded.run.time_ns);
  run->loaded.awaits_caller &= !ok;
  return status_of_input(ok);
}
