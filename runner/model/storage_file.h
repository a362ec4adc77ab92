// The non-volatile memory of a model's boards, as a file.
//
// It is a binary file as in docs/results.md, of version 2, that starts with "JCBSNVM\n". Its header
// has each board's `name` and `size` under `boards`, and its body their bytes. Flash is followed by
// a byte for each KiB: 1 if the firmware wrote there.
#ifndef JCBSIM_RUNNER_MODEL_STORAGE_FILE_H_
#define JCBSIM_RUNNER_MODEL_STORAGE_FILE_H_

#include "runner/model/model.h"

// Whether any board has some.
bool storage_file_possible(const Model* model);

bool storage_file_write(const Model* model, const char* path, Error* error);

// Gives each board in the file its bytes, and `hash` that of all of them. Fails on a board that the
// model lacks, or that has too little room.
bool storage_file_read(const Model* model, uint64_t* hash, const char* path, Error* error);

#endif  // JCBSIM_RUNNER_MODEL_STORAGE_FILE_H_
