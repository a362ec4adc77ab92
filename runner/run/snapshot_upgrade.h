// Reads the devices' state from snapshots of formats 1 and 2, which hold MuJoCo's plugin_state as
// one block, laid out by the sizes that the devices had then.
#ifndef JCBSIM_RUNNER_RUN_SNAPSHOT_UPGRADE_H_
#define JCBSIM_RUNNER_RUN_SNAPSHOT_UPGRADE_H_

#include "runner/model/model.h"

// Moves such a block of `count` numbers, at any alignment, into the model's data. False if it was
// made with other devices or images, and then the data is of no more use.
bool snapshot_upgrade(const Model* model, const uint8_t* block, int64_t count);

// How those formats name a board's image: by all of its file.
uint64_t snapshot_upgrade_hash(const JcbsimBoard* board);

#endif  // JCBSIM_RUNNER_RUN_SNAPSHOT_UPGRADE_H_
