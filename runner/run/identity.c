#include "runner/run/identity.h"

#include <stdio.h>

#include "base/hash.h"

static uint64_t hash_word(uint64_t hash, uint64_t word) {
  return hash_bytes(hash, &word, sizeof word);
}

static uint64_t hash_files(uint64_t hash, const Run* run) {
  FILE* log = run->log.path ? fopen(run->log.path, "rbe") : NULL;
  char block[1 << 16];
  while (log && !feof(log) && !ferror(log)) {
    hash = hash_bytes(hash, block, fread(block, 1, sizeof block, log));
  }
  if (log) fclose(log);
  if (run->storage_hash) hash = hash_word(hash, run->storage_hash);
  if (run->scenario.bus_input.text) hash = hash_word(hash, run->bus_input.hash);
  if (run->scenario.dbc.count) hash = hash_word(hash, run->network.hash);
  return hash_word(hash, run->model.files_hash);
}

// The hash of the scenario as written covers the paths in it, so these are the command line's.
static uint64_t hash_chosen(uint64_t hash, const Source* path) {
  return path->text ? hash_text(hash, path->text) : hash;
}

uint64_t run_inputs_hash(const Run* run) {
  const Model* model = &run->model;
  uint64_t hash = hash_text(hash_text(run->scenario.hash, JCBSIM_VERSION), mj_versionString());
  hash = hash_chosen(hash_chosen(hash, &run->scenario.model), &run->scenario.log);
  if (host_is_given(&run->host)) hash = hash_text(hash, run->host.conversation.command);
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    JcbsimBoard board;
    if (!jcbsim_board(&board, model->m, model->d, i)) continue;
    hash = hash_word(hash_text(hash, board.firmware), board.hash);
  }
  return hash_files(hash, run);
}

uint64_t run_identity(const Run* run) {
  const uint64_t hash = hash_word(run_inputs_hash(run), scenario_hash(&run->scenario, ""));
  return hash_word(hash_word(hash, run->model.settings_hash), run->seed);
}

uint64_t run_state_identity(const Run* run) {
  const uint64_t hash =
      scenario_hash(&run->scenario,
                    " format extends description model duration seed set variables vary record "
                    "record_every responses log logs dbc storage bus_input parameters plots "
                    "sliders ");
  return hash_files(hash_word(hash, run->model.settings_hash), run);
}
