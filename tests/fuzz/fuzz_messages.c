// A scenario's messages and sends, on a model with one bus of each kind. Its own text then comes
// back on every bus as traffic. No path in the input is opened.
#include "runner/run/events.h"
#include "tests/fuzz/harness.h"

enum { STEPS = 3, STEP_NS = 500000, MOST_HEARD = 256 };

static void hear(Network* network, const uint8_t* data, size_t size) {
  network_listen(network, 0, NULL, NULL);
  for (int i = 0; network->listens && i < network->bus_count; i++) {
    for (size_t at = 0; at + 1 < size && at < MOST_HEARD; at++) {
      const bool uart = network->buses[i].kind == BUS_UART;
      const size_t length = uart ? 1 : data[at] % (size - at) % 65;
      network->tap.frame(network, &(JcbsimFrame){.device = network->buses[i].device,
                                                 .direction = JCBSIM_READ,
                                                 .address = data[at] % 4,
                                                 .answered = true,
                                                 .data = data + at,
                                                 .length = (int)length});
    }
  }
  network_stop_listening(network);
}

static bool bind_and_run(const Scenario* scenario, const Model* model, const uint8_t* data,
                         size_t size, Error* error) {
  Signals signals;
  Network network;
  Events events = {0};
  signals_open(&signals, model->m, model->d);
  bool ok = network_open(&network, scenario, &signals, error) &&
            events_bind(&events, scenario, &network, error);
  for (int64_t time_ns = 0; ok && time_ns < (int64_t)STEPS * STEP_NS; time_ns += STEP_NS) {
    ok = events_fire(&events, time_ns, true, error) &&
         !network_send(&network, time_ns, STEP_NS, error);
    network_listen(&network, time_ns, NULL, NULL);
    mj_step(model->m, model->d);
    network_stop_listening(&network);
  }
  if (ok) hear(&network, data, size);
  for (int i = 0; ok && i < network.send_count; i++) send_review(&network.sends[i], i % 2, error);
  events_free(&events);
  network_close(&network);
  signals_close(&signals);
  return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static Model model;
  if (!model.m) open_model(&model, "tests/fuzz/inputs/buses.xml");
  if (memmem(data, size, "extends", strlen("extends"))) return 0;
  Scenario scenario;
  Error error = {""};
  bool ok = scenario_open(&scenario, file_of_input(data, size), &(SourceMap){0}, &error);
  scenario.dbc.count = 0;
  if (ok) mj_resetData(model.m, model.d);
  ok = ok && bind_and_run(&scenario, &model, data, size, &error);
  note_outcome(ok, &error);
  scenario_close(&scenario);
  return 0;
}
