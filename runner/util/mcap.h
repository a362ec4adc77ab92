// Writes MCAP, as https://mcap.dev/spec describes it, with JSON messages.
//
// The file is indexed, so a reader can seek in it. Its chunks are not compressed, so a reader needs
// no codec, and it has no CRCs, which the format allows. The stream may be a pipe.
#ifndef JCBSIM_RUNNER_UTIL_MCAP_H_
#define JCBSIM_RUNNER_UTIL_MCAP_H_

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

enum { MCAP_MOST_CHANNELS = UINT16_MAX };

typedef struct {
  uint8_t* data;
  size_t size, room;
} McapBytes;

typedef struct {
  uint64_t count;
  McapBytes index;  // of its messages in the open chunk
} McapChannel;

typedef struct {
  FILE* out;
  uint64_t written;
  McapChannel* channels;
  int channel_count;
  McapBytes chunk;
  uint64_t chunk_times[2], times[2];  // the first and last, in the open chunk and in all
  uint32_t chunk_count;
  McapBytes summary[3];  // the records of the schemas, the channels and the chunks' indexes
} Mcap;

void mcap_begin(Mcap* mcap, FILE* out);

// Returns its number. The schema is a JSON Schema.
int mcap_add_channel(Mcap* mcap, const char* topic, const char* schema_name, const json_t* schema);

void mcap_add_message(Mcap* mcap, int channel, int64_t time_ns, const char* json, size_t length);

// Completes the file, but leaves the stream open.
void mcap_end(Mcap* mcap);
void mcap_free(Mcap* mcap);

#endif  // JCBSIM_RUNNER_UTIL_MCAP_H_
