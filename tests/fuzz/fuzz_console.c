// "BOARD LINES": the lines go to that supervisor's running firmware, which must not crash. A fuzzer
// cannot see into an image, so they also go through a copy of the line parser that it can.
#include <math.h>

#include "controllers/common/line.h"
#include "tests/fuzz/harness.h"

enum { BOOT_STEPS = 1200, STEPS = 60 };

static struct {
  const char *board, *path;
  Model model;
  mjData* booted;
  int device;
} rigs[] = {{.board = "bench", .path = "models/bench/knee.xml"},
            {.board = "arm", .path = "scenes/ur5e/table.xml"},
            {.board = "rcu", .path = "scenes/biped/flat.xml"}};

static void on_any(Line* line) {
  double values[6] = {0};
  const double speed = line_number(line, "speed", "m/s", 0, -1, 1);
  insist(fabs(speed) <= 1, "a number beyond its range");
  line_numbers(line, "to", values, 6, "rad");
  line_axes(line, "stiffness", values, "N/m", 0, 1e6);
  for (int i = 0; i < 6; i++) insist(isfinite(values[i]), "a number that is not finite");
  line_choice(line, "joint", "first second", 0);
  line_ok(line);
}

static void parse(const char* text) {
  static const Verb verbs[] = {{"move", on_any}, {"walk", on_any}, {"impedance", on_any}, {0}};
  Terminal terminal = {0};
  terminal.port.rx_length = (uint16_t)strnlen(text, LINE_SIZE);
  memcpy(terminal.rx, text, terminal.port.rx_length);
  line_dispatch(&terminal, verbs);
}

static bool run(void* argument, Error* error) {
  const Model* model = argument;
  (void)error;
  for (int i = 0; i < STEPS; i++) mj_step(model->m, model->d);
  return true;
}

static void boot(int rig) {
  Model* model = &rigs[rig].model;
  open_model(model, rigs[rig].path);
  mj_resetDataKeyframe(model->m, model->d, mj_name2id(model->m, mjOBJ_KEY, "nominal"));
  for (int i = 0; i < BOOT_STEPS; i++) mj_step(model->m, model->d);
  rigs[rig].booted = mj_copyData(NULL, model->m, model->d);
  while (strcmp(jcbsim_device(model->m, model->d, rigs[rig].device).name, rigs[rig].board) != 0) {
    rigs[rig].device++;
  }
}

static void type(int rig, const char* lines) {
  Model* model = &rigs[rig].model;
  const char* reason = NULL;
  Error error = {""};
  if (!model->m) boot(rig);
  mj_copyData(model->d, model->m, rigs[rig].booted);
  if (jcbsim_console_send(model->m, model->d, rigs[rig].device, lines) < 0) return;
  insist(model_guard(run, model, &error), error.text);
  const bool refused = jcbsim_console_refusal(&reason, model->m, model->d, rigs[rig].device);
  if (refused) error_set(&error, "%s", reason);
  note_outcome(!refused, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  char* text = text_of_input(data, size);
  char* lines = strchr(text, ' ');
  if (lines) *lines++ = '\0';
  parse(lines ? lines : text);
  for (int rig = 0; lines && rig < COUNT_OF(rigs); rig++) {
    if (!strcmp(text, rigs[rig].board)) type(rig, lines);
  }
  free(text);
  return 0;
}
