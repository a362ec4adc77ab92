#include "runner/result/traffic.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "hal/abi.h"
#include "runner/util/text.h"

enum { BYTES_A_LINE = 64 };  // of a stream

void traffic_add(Traffic* traffic, const JcbsimFrame* frame) {
  traffic->frames = grow(traffic->frames, traffic->count, sizeof(KeptFrame));
  KeptFrame* kept = &traffic->frames[traffic->count];
  *kept = (KeptFrame){*frame, allocate((size_t)frame->length, 1), traffic->count++};
  if (frame->length) memcpy(kept->bytes, frame->data, (size_t)frame->length);
  kept->frame.data = kept->bytes;
}

static void draw_level(JcbsimPen* pen, const JcbsimFrame* frame) {
  pen->set(pen, 0, 0, *frame->data);
}

static const JcbsimBusType line_type = {.name = "line",
                                        .wires = {"level"},
                                        .idle = {JCBSIM_FLOATING},
                                        .width = 1,
                                        .finest = 1,
                                        .draw = draw_level};

void traffic_add_level(Traffic* traffic, int line, bool level, int64_t time_ns) {
  traffic_add(traffic, &(JcbsimFrame){.device = line,
                                      .bitrate = 1,
                                      .start_ns = time_ns,
                                      .end_ns = time_ns,
                                      .data = &(uint8_t){level},
                                      .length = 1});
}

const JcbsimBusType* traffic_type(const Model* model, int device) {
  const JcbsimBusType* bus = jcbsim_bus_type(model->m, model->d, device);
  if (bus) return bus;
  return jcbsim_traits(jcbsim_device(model->m, model->d, device).type->name) & JCBSIM_IS_LINE
             ? &line_type
             : NULL;
}

void traffic_free(Traffic* traffic) {
  for (int i = 0; i < traffic->count; i++) free(traffic->frames[i].bytes);
  free(traffic->frames);
  *traffic = (Traffic){0};
}

static int by_start(const void* left, const void* right) {
  const KeptFrame* a = left;
  const KeptFrame* b = right;
  if (a->frame.start_ns == b->frame.start_ns) return a->number - b->number;
  return a->frame.start_ns < b->frame.start_ns ? -1 : 1;
}

void traffic_sort(Traffic* traffic) {
  if (traffic->count) qsort(traffic->frames, (size_t)traffic->count, sizeof(KeptFrame), by_start);
}

const char* traffic_party(const JcbsimFrame* frame, const Model* model) {
  const char* slave = jcbsim_bus_slave(model->m, model->d, frame->device, frame->address);
  if (slave || frame->sender == -1) return slave ? slave : "-";
  const bool mastered = jcbsim_bus_type(model->m, model->d, frame->device)->has_slaves;
  if (mastered && frame->direction == JCBSIM_WRITE) return "-";
  return frame->sender == JCBSIM_HOST ? "host"
                                      : jcbsim_device(model->m, model->d, frame->sender).name;
}

static void print_frame(FILE* out, const JcbsimFrame* frame, const Model* model) {
  const JcbsimBusType* type = jcbsim_bus_type(model->m, model->d, frame->device);
  fprintf(out, "%.9f ", (double)frame->start_ns / 1e9);
  write_word(out, jcbsim_device(model->m, model->d, frame->device).name);
  fputs(frame->direction == JCBSIM_READ ? " read  " : " write ", out);
  if (frame->address < 0) {
    fputs("- ", out);
  } else {
    fprintf(out, "0x%02" PRIX64 " ", (uint64_t)frame->address);
  }
  write_word(out, traffic_party(frame, model));
  fputs(frame->answered ? " ack" : " nack", out);
  for (int i = 0; i < frame->length; i++) fprintf(out, " %02X", frame->data[i]);
  for (int i = 0; i < COUNT_OF(type->flag_names); i++) {
    if (frame->can_flags >> i & 1 && type->flag_names[i]) fprintf(out, " %s", type->flag_names[i]);
  }
  if (frame->error) fprintf(out, " %s-error", frame->error);
  fputc('\n', out);
}

// Joins the bytes that a sender sent without a gap, and that fared alike. Marks them as `printed`.
static void print_stream(FILE* out, bool* printed, const Traffic* traffic, int first,
                         const Model* model) {
  uint8_t bytes[BYTES_A_LINE];
  JcbsimFrame line = traffic->frames[first].frame;
  bytes[0] = *line.data;
  line.data = bytes;
  line.length = 1;
  for (int i = first + 1; i < traffic->count && line.length < BYTES_A_LINE; i++) {
    const JcbsimFrame* next = &traffic->frames[i].frame;
    if (next->start_ns > line.end_ns + 1) break;
    if (next->device != line.device || next->sender != line.sender ||
        next->direction != line.direction)
      continue;
    if (next->error != line.error || next->answered != line.answered) break;
    bytes[line.length++] = *next->data;
    line.end_ns = next->end_ns;
    printed[i] = true;
  }
  print_frame(out, &line, model);
}

// A frame of records has a line for each, and one for any bytes that make no whole record.
void traffic_print_text(FILE* out, const Traffic* traffic, const Model* model) {
  bool* printed = allocate((size_t)traffic->count, sizeof(bool));
  fprintf(out, "# jcbsim bus log, format %d\n# time bus direction address device answer bytes\n",
          TRAFFIC_FORMAT);
  for (int i = 0; i < traffic->count; i++) {
    JcbsimFrame rest = traffic->frames[i].frame;
    const JcbsimBusType* type = traffic_type(model, rest.device);
    if (type == &line_type) {
      fprintf(out, "%.9f ", (double)rest.start_ns / 1e9);
      write_word(out, jcbsim_device(model->m, model->d, rest.device).name);
      fprintf(out, " level - - - %02X\n", *rest.data);
      continue;
    }
    if (type->stream) {
      if (rest.direction == JCBSIM_WRITE && !printed[i])
        print_stream(out, printed, traffic, i, model);
      continue;
    }
    for (JcbsimFrame record; type->split && type->split(&record, &rest);) {
      print_frame(out, &record, model);
    }
    if (!type->split || rest.length) print_frame(out, &rest, model);
  }
  free(printed);
}

bool traffic_is_can(const Model* model, int device) {
  const JcbsimBusType* type = jcbsim_bus_type(model->m, model->d, device);
  return type && !strcmp(type->name, "can");
}

// As `candump -l` writes it: the frames that arrived, each with the time of its end.
void traffic_print_candump(FILE* out, const Traffic* traffic, const Model* model) {
  for (int i = 0; i < traffic->count; i++) {
    const JcbsimFrame* frame = &traffic->frames[i].frame;
    const uint8_t flags = frame->can_flags;
    if (!frame->answered || frame->dropped || !traffic_is_can(model, frame->device)) continue;
    const int64_t time_us = (frame->end_ns + 500) / 1000;
    fprintf(out, "(%010" PRId64 ".%06" PRId64 ") ", time_us / 1000000, time_us % 1000000);
    write_word(out, jcbsim_device(model->m, model->d, frame->device).name);
    fprintf(out, " %0*" PRIX64 "#", flags & HAL_CAN_EXTENDED ? 8 : 3, (uint64_t)frame->address);
    if (flags & HAL_CANFD_FORMAT)
      fprintf(out, "#%d", !!(flags & HAL_CANFD_SWITCH) + 2 * !!(flags & HAL_CANFD_ESI));
    if (flags & HAL_CAN_REMOTE)
      fprintf(out, "R%.0d", frame->can_length < 8 ? frame->can_length : 8);
    for (int j = 0; j < frame->length; j++) fprintf(out, "%02X", frame->data[j]);
    fputc('\n', out);
  }
}
