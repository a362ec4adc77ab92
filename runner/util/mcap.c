#include "runner/util/mcap.h"

#include "base/memory.h"
#include "runner/util/text.h"

enum { CHUNK_BYTES = 1 << 20, RECORD_HEAD = 9 };

typedef enum {
  OP_HEADER = 0x01,
  OP_FOOTER = 0x02,
  OP_SCHEMA = 0x03,
  OP_CHANNEL = 0x04,
  OP_MESSAGE = 0x05,
  OP_CHUNK = 0x06,
  OP_MESSAGE_INDEX = 0x07,
  OP_CHUNK_INDEX = 0x08,
  OP_STATISTICS = 0x0B,
  OP_SUMMARY_OFFSET = 0x0E,
  OP_DATA_END = 0x0F,
} Opcode;

enum { SCHEMAS, CHANNELS, CHUNK_INDEXES };

static const char MAGIC[] = "\x89MCAP0\r\n";

//---------------------------------- Records -------------------------------------------------------

static void bytes_free(McapBytes* bytes) {
  free(bytes->data);
}

static void put(McapBytes* bytes, const void* data, size_t size) {
  if (!size) return;
  if (!bytes->data || bytes->size + size > bytes->room) {
    bytes->room = 2 * (bytes->size + size);
    uint8_t* larger = allocate(bytes->room, 1);
    if (bytes->data) memcpy(larger, bytes->data, bytes->size);
    free(bytes->data);
    bytes->data = larger;
  }
  memcpy(bytes->data + bytes->size, data, size);
  bytes->size += size;
}

// Little-endian, as every host is.
static void put_number(McapBytes* bytes, uint64_t number, size_t size) {
  put(bytes, &number, size);
}

// A string, an array or a map, after its length in bytes.
static void put_counted(McapBytes* bytes, const void* data, size_t size) {
  put_number(bytes, size, 4);
  put(bytes, data, size);
}

static void put_string(McapBytes* bytes, const char* text) {
  AUTO_FREE char* valid = text_mended(text);
  put_counted(bytes, valid, strlen(valid));
}

// Returns where it starts, for close_record.
static size_t open_record(McapBytes* bytes, Opcode opcode) {
  put_number(bytes, opcode, 1);
  put_number(bytes, 0, 8);
  return bytes->size - RECORD_HEAD;
}

static void close_record(McapBytes* bytes, size_t start) {
  const uint64_t length = bytes->size - start - RECORD_HEAD;
  memcpy(bytes->data + start + 1, &length, sizeof length);
}

static void emit(Mcap* mcap, const void* data, size_t size) {
  if (size) fwrite(data, 1, size, mcap->out);
  mcap->written += size;
}

// Closes the record that ends the bytes, and writes it to the file.
static void emit_record(Mcap* mcap, McapBytes* bytes, size_t start) {
  close_record(bytes, start);
  emit(mcap, bytes->data + start, bytes->size - start);
}

//---------------------------------- Data ----------------------------------------------------------

void mcap_begin(Mcap* mcap, FILE* out) {
  *mcap = (Mcap){.out = out, .times = {UINT64_MAX, 0}};
  emit(mcap, MAGIC, strlen(MAGIC));
  AUTO(bytes_free) McapBytes header = {0};
  const size_t start = open_record(&header, OP_HEADER);
  put_string(&header, "");
  put_string(&header, "jcbsim " JCBSIM_VERSION);
  emit_record(mcap, &header, start);
}

// Each channel has a schema of its own, with the same id. A schema's id is never 0.
int mcap_add_channel(Mcap* mcap, const char* topic, const char* schema_name, const json_t* schema) {
  APPEND(mcap->channels, mcap->channel_count, (McapChannel){0});
  const uint64_t id = (uint64_t)mcap->channel_count;
  AUTO_FREE char* text = json_dumps(schema, JSON_COMPACT);
  McapBytes* bytes = &mcap->summary[SCHEMAS];
  size_t start = open_record(bytes, OP_SCHEMA);
  put_number(bytes, id, 2);
  put_string(bytes, schema_name);
  put_string(bytes, "jsonschema");
  put_string(bytes, text);
  emit_record(mcap, bytes, start);

  bytes = &mcap->summary[CHANNELS];
  start = open_record(bytes, OP_CHANNEL);
  put_number(bytes, id, 2);
  put_number(bytes, id, 2);
  put_string(bytes, topic);
  put_string(bytes, "json");
  put_counted(bytes, NULL, 0);
  emit_record(mcap, bytes, start);
  return mcap->channel_count - 1;
}

// Gives the map from each channel's id to where its index is in the file.
static void emit_message_indexes(McapBytes* offsets, Mcap* mcap) {
  AUTO(bytes_free) McapBytes bytes = {0};
  for (int i = 0; i < mcap->channel_count; i++) {
    McapBytes* index = &mcap->channels[i].index;
    if (!index->size) continue;
    put_number(offsets, (uint64_t)i + 1, 2);
    put_number(offsets, mcap->written, 8);
    const size_t start = open_record(&bytes, OP_MESSAGE_INDEX);
    put_number(&bytes, (uint64_t)i + 1, 2);
    put_counted(&bytes, index->data, index->size);
    emit_record(mcap, &bytes, start);
    index->size = 0;
  }
}

static void emit_chunk(Mcap* mcap) {
  const size_t size = mcap->chunk.size;
  if (!size) return;
  const uint64_t chunk_at = mcap->written;
  AUTO(bytes_free) McapBytes chunk = {0};
  size_t start = open_record(&chunk, OP_CHUNK);
  put(&chunk, mcap->chunk_times, sizeof mcap->chunk_times);
  put_number(&chunk, size, 8);
  put_number(&chunk, 0, 4);  // CRC
  put_string(&chunk, "");    // compression
  put_number(&chunk, size, 8);
  put(&chunk, mcap->chunk.data, size);
  emit_record(mcap, &chunk, start);
  AUTO(bytes_free) McapBytes offsets = {0};
  emit_message_indexes(&offsets, mcap);

  McapBytes* index = &mcap->summary[CHUNK_INDEXES];
  start = open_record(index, OP_CHUNK_INDEX);
  put(index, mcap->chunk_times, sizeof mcap->chunk_times);
  put_number(index, chunk_at, 8);
  put_number(index, chunk.size, 8);
  put_counted(index, offsets.data, offsets.size);
  put_number(index, mcap->written - chunk_at - chunk.size, 8);
  put_string(index, "");
  put_number(index, size, 8);  // compressed, and not
  put_number(index, size, 8);
  close_record(index, start);
  mcap->chunk.size = 0;
  mcap->chunk_count++;
}

static void widen(uint64_t times[2], uint64_t time) {
  if (time < times[0]) times[0] = time;
  if (time > times[1]) times[1] = time;
}

// Within a chunk, time never goes back.
void mcap_add_message(Mcap* mcap, int channel, int64_t time_ns, const char* json, size_t length) {
  const uint64_t time = (uint64_t)time_ns;
  McapChannel* own = &mcap->channels[channel];
  McapBytes* chunk = &mcap->chunk;
  if (chunk->size >= CHUNK_BYTES || time < mcap->chunk_times[1]) emit_chunk(mcap);
  if (!chunk->size) mcap->chunk_times[0] = mcap->chunk_times[1] = time;
  widen(mcap->chunk_times, time);
  widen(mcap->times, time);
  const size_t start = open_record(chunk, OP_MESSAGE);
  put_number(chunk, (uint64_t)channel + 1, 2);
  put_number(chunk, own->count++, 4);
  put_number(chunk, time, 8);  // logged, and published
  put_number(chunk, time, 8);
  put(chunk, json, length);
  close_record(chunk, start);
  put_number(&own->index, time, 8);
  put_number(&own->index, start, 8);
}

//---------------------------------- Summary -------------------------------------------------------

static void put_statistics(McapBytes* bytes, const Mcap* mcap) {
  AUTO(bytes_free) McapBytes counts = {0};
  uint64_t messages = 0;
  for (int i = 0; i < mcap->channel_count; i++) {
    put_number(&counts, (uint64_t)i + 1, 2);
    put_number(&counts, mcap->channels[i].count, 8);
    messages += mcap->channels[i].count;
  }
  const size_t start = open_record(bytes, OP_STATISTICS);
  put_number(bytes, messages, 8);
  put_number(bytes, (uint64_t)mcap->channel_count, 2);  // schemas
  put_number(bytes, (uint64_t)mcap->channel_count, 4);
  put_number(bytes, 0, 8);  // attachments and metadata, four bytes each
  put_number(bytes, mcap->chunk_count, 4);
  put_number(bytes, messages ? mcap->times[0] : 0, 8);
  put_number(bytes, mcap->times[1], 8);
  put_counted(bytes, counts.data, counts.size);
  close_record(bytes, start);
}

// Writes records of one kind, and adds the record that says where they are.
static void emit_group(Mcap* mcap, McapBytes* offsets, const McapBytes* group) {
  if (!group->size) return;
  const size_t start = open_record(offsets, OP_SUMMARY_OFFSET);
  put(offsets, group->data, 1);
  put_number(offsets, mcap->written, 8);
  put_number(offsets, group->size, 8);
  close_record(offsets, start);
  emit(mcap, group->data, group->size);
}

void mcap_end(Mcap* mcap) {
  emit_chunk(mcap);
  AUTO(bytes_free) McapBytes ends = {0};
  size_t start = open_record(&ends, OP_DATA_END);
  put_number(&ends, 0, 4);
  emit_record(mcap, &ends, start);

  const uint64_t summary_at = mcap->written;
  AUTO(bytes_free) McapBytes statistics = {0};
  AUTO(bytes_free) McapBytes offsets = {0};
  put_statistics(&statistics, mcap);
  for (int i = 0; i < COUNT_OF(mcap->summary); i++) emit_group(mcap, &offsets, &mcap->summary[i]);
  emit_group(mcap, &offsets, &statistics);
  start = open_record(&ends, OP_FOOTER);
  put_number(&ends, summary_at, 8);
  put_number(&ends, mcap->written, 8);
  put_number(&ends, 0, 4);
  emit(mcap, offsets.data, offsets.size);
  emit_record(mcap, &ends, start);
  emit(mcap, MAGIC, strlen(MAGIC));
}

void mcap_free(Mcap* mcap) {
  for (int i = 0; i < mcap->channel_count; i++) bytes_free(&mcap->channels[i].index);
  for (int i = 0; i < COUNT_OF(mcap->summary); i++) bytes_free(&mcap->summary[i]);
  bytes_free(&mcap->chunk);
  free(mcap->channels);
  *mcap = (Mcap){0};
}
