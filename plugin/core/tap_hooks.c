#include "plugin/core/tap_hooks.h"

static _Thread_local const JcbsimTap* current;
static _Thread_local int64_t origin;

const JcbsimTap* jcbsim_set_tap(const JcbsimTap* tap) {
  const JcbsimTap* before = current;
  current = tap;
  return before;
}

bool tap_begin_step(int64_t origin_ns) {
  origin = origin_ns;
  return current && (current->before_call || current->after_call);
}

static int64_t shown_time(int64_t time_ns) {
  return time_ns > origin ? time_ns - origin : 0;
}

static void show_call(void (*hook)(void*, const JcbsimCall*), const JcbsimCall* call) {
  JcbsimCall shown = *call;
  shown.time_ns = shown_time(call->time_ns);
  hook(current->context, &shown);
}

void tap_before_call(const JcbsimCall* call) {
  if (current && current->before_call) show_call(current->before_call, call);
}

void tap_after_call(const JcbsimCall* call) {
  if (current && current->after_call) show_call(current->after_call, call);
}

void tap_frame(const JcbsimFrame* frame) {
  if (!current || !current->frame || (origin && frame->start_ns < origin)) return;
  JcbsimFrame shown = *frame;
  shown.start_ns -= origin;
  shown.end_ns -= origin;
  current->frame(current->context, &shown);
}

void tap_level(int line, bool level, int64_t time_ns) {
  if (current && current->level) current->level(current->context, line, level, shown_time(time_ns));
}
