// A host image: firmware built as a shared library, whose RAM lives in MuJoCo's state.
#ifndef JCBSIM_PLUGIN_EXECUTORS_HOST_IMAGE_H_
#define JCBSIM_PLUGIN_EXECUTORS_HOST_IMAGE_H_

#include "plugin/executors/executor.h"
#include "plugin/executors/host/library_file.h"

// Less than LARGE_RAM is as quickly copied as watched.
enum { PAGE = 4096, LARGE_RAM = 8 * PAGE };

// A stretch of RAM, and how it goes into the state.
typedef enum {
  PART_POINTERS,  // word by word, with pointers into the image made relative
  PART_STACK,     // likewise, but only the end that is in use
  PART_BYTES,     // as it is: large storage, which is left out when the I/O block is moved
  PART_APART,     // by itself, as the I/O block does, or not at all. Image.parts has none.
} PartKind;

typedef struct {
  PartKind kind;
  size_t offset, size;
} Part;

// What Firmware.own points to. Offsets are in RAM.
typedef struct {
  const Firmware* firmware;
  Layout layout;
  uint64_t entry_address;
  uint64_t heap_mark_address;  // or 0
  size_t log_offset, long_log_offset, seed_offset, running_offset, heap_offset;
  bool has_long_log, has_tasks, has_heap, has_errno, has_asan;
  bool
      plain;  // a call needs only the I/O block: it has no log, seed, errno, large storage or pages
  Gauge gauges[3];
  Part storage;  // if it is large; else empty, at the end of the I/O block
  Part *parts, *pages;
  int part_count, page_count;
  int unpaged_count;  // the parts from there on are also cut into `pages`
} Image;

// Processor.notes, in an image that has errno or pages.
typedef struct {
  int64_t error_number;  // the board's errno
  uint64_t saves;        // these two: see large_ram.h
  uint64_t tags[];
} Notes;

#endif  // JCBSIM_PLUGIN_EXECUTORS_HOST_IMAGE_H_
