#include "viewer/sim/console_probe.h"

#include <ctype.h>

// It waits so long for an answer to start, and then so long for each next byte of it.
static const double PATIENCE_SECONDS = 0.25;
static const double PAUSE_SECONDS = 0.02;

typedef struct {
  const Model* model;
  int device;
  const char* line;  // NULL only to listen
  mjData* copy;
  Error heard;
} Probe;

static void on_frame(void* context, const JcbsimFrame* frame) {
  Probe* probe = context;
  if (frame->device != probe->device || frame->direction != JCBSIM_READ ||
      frame->sender == JCBSIM_HOST || !frame->length) {
    return;
  }
  const char byte = (char)(*frame->data == '\r' ? '\n' : *frame->data);
  error_append(&probe->heard, "%c", isprint((unsigned char)byte) || byte == '\n' ? byte : ' ');
}

static void read_console(Error* heard, uint64_t* cursor, const Probe* probe) {
  char text[256];
  for (size_t size = 1; size;) {
    size =
        jcbsim_console_read(text, sizeof text, cursor, probe->model->m, probe->copy, probe->device);
    error_append(heard, "%.*s", (int)size, text);
  }
}

// A UART may never fall silent, so its time is fixed.
static bool converse(void* argument, Error* error) {
  Probe* probe = argument;
  const mjModel* m = probe->model->m;
  mjData* d = probe->copy = mj_copyData(NULL, m, probe->model->d);
  const bool is_uart = jcbsim_bus_type(m, d, probe->device);
  uint64_t cursor = 0;
  int number = 0;
  (void)error;
  if (is_uart && probe->line) {
    jcbsim_bus_send(m, d, probe->device,
                    &(JcbsimMessage){.address = -1,
                                     .data = (const uint8_t*)probe->line,
                                     .length = (int)strlen(probe->line)});
  } else if (!is_uart) {
    read_console(&(Error){""}, &cursor, probe);
    number = jcbsim_console_send(m, d, probe->device, probe->line);
  }
  int steps = (int)ceil(PATIENCE_SECONDS / m->opt.timestep);
  for (bool is_taken = false; steps > 0; steps--) {
    mj_step(m, d);
    if (is_uart) continue;

    // What it prints before it has the line is no answer.
    const bool was_taken = is_taken;
    is_taken = jcbsim_console_taken(m, d, probe->device) >= number;
    read_console(is_taken ? &probe->heard : &(Error){""}, &cursor, probe);
    const char* refusal = NULL;
    if (jcbsim_console_refusal(&refusal, m, d, probe->device) == number) {
      const char* reason = strstr(refusal, "': ");  // after the line, which it quotes
      error_set(&probe->heard, "%s", reason ? reason + strlen("': ") : refusal);
      break;
    }
    if (is_taken && !was_taken) steps = (int)ceil(PAUSE_SECONDS / m->opt.timestep);
  }
  return true;
}

static void listen_to(Probe* probe) {
  const JcbsimTap tap = {.context = probe, .frame = on_frame};
  const JcbsimTap* before = jcbsim_set_tap(&tap);
  jcbsim_set_options(&probe->model->options);
  if (!model_guard(converse, probe, &(Error){""})) probe->heard.text[0] = '\0';
  jcbsim_set_tap(before);
  mj_deleteData(probe->copy);
}

static bool has_line(const char* text, const char* line, size_t length) {
  for (const char* at = text; *at; at += strspn(at, "\n")) {
    const size_t own = strcspn(at, "\n");
    if (own == length && !strncmp(at, line, length)) return true;
    at += own;
  }
  return false;
}

// A UART's echo is left out, and so is what it would have printed anyway.
char* probe_answer(const Model* model, int device, const char* line) {
  Probe asked = {.model = model, .device = device, .line = line};
  Probe unasked = {.model = model, .device = device};
  listen_to(&asked);
  if (*asked.heard.text && jcbsim_bus_type(model->m, model->d, device)) listen_to(&unasked);
  error_append(&unasked.heard, "\n%.*s", (int)strcspn(line, "\r\n"), line);
  Error answer = {""};
  for (const char* at = asked.heard.text; *(at += strspn(at, "\n"));) {
    const size_t length = strcspn(at, "\n");
    if (!has_line(unasked.heard.text, at, length)) {
      error_append(&answer, "%s%.*s", *answer.text ? "\n" : "", (int)length, at);
    }
    at += length;
  }
  return format_text("%s", answer.text);
}
