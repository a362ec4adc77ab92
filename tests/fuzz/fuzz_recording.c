// A recording, read and then replayed. Its hash is put right first, or no change would get past it.
#include <endian.h>

#include "runner/replay/recording.h"
#include "runner/replay/replay.h"
#include "tests/fuzz/harness.h"

static const char* sealed_file(const uint8_t* data, size_t size) {
  uint8_t* bytes = memcpy(allocate(size, 1), data, size);
  if (size >= sizeof(uint64_t)) {
    const uint64_t hash = htole64(container_hash(bytes, size - sizeof hash));
    memcpy(bytes + size - sizeof hash, &hash, sizeof hash);
  }
  const char* path = file_of_input(bytes, size);
  free(bytes);
  return path;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const char* path = sealed_file(data, size);
  Recording recording;
  RecordedCall call;
  Error error = {""};
  const bool opened = recording_open(&recording, path, &error);
  while (opened && recording_next(&recording, &call)) {
    insist(call.board < recording.board_count, "a call of no board");
    recording_finish(&recording, &call);
  }
  recording_close(&recording);
  json_t* result = opened ? replay_run(&(ReplayRequest){.path = path}, &error) : NULL;
  note_outcome(result, &error);
  json_decref(result);
  return 0;
}
