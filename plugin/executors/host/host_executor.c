// Runs host images. Each thread has a private copy of an image's library, so any number of boards,
// simulations and threads share one build with its globals.
//
// A board's RAM goes into the copy for its first call of a step, and comes back when another board
// needs that copy or the step ends. Only the I/O block is always up to date in the state. A board
// with large RAM gets a copy to itself, which keeps its quiet pages from step to step.
#include <mujoco/mujoco.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "plugin/executors/host/descriptor.h"
#include "plugin/executors/host/imports.h"
#include "plugin/executors/host/large_ram.h"
#include "plugin/executors/host/swap.h"
#include "plugin/executors/host/write_watch.h"

// Beyond these, a thread gives a copy with large RAM to another board rather than load one more.
enum { MOST_COPIES = 32, MOST_BYTES = 128 << 20, IDLE_STEPS = 4096 };

static _Thread_local struct {
  Copy* copies;
  uint64_t step;
  int pages;  // of the large RAM that has come in since the last save
} own;
static pthread_key_t thread_end;

// Loads a first copy, to learn the descriptor and the initial RAM.
static bool load(Firmware* firmware, Error* error) {
  Image* image = firmware->own = allocate(1, sizeof *image);
  image->firmware = firmware;
  const bool sound = layout_read(&image->layout, firmware->file, firmware->file_size, error) &&
                     imports_check(firmware->file, firmware->file_size, error);
  const Symbols imports =
      sound ? symbols_open(firmware->file, firmware->file_size, SHT_DYNSYM) : (Symbols){0};
  image->has_errno = symbols_have(&imports, "__errno_location");
  image->has_asan = symbols_have(&imports, "__asan_init");
  Copy* copy = sound ? copy_open(image, error) : NULL;
  if (!copy || !descriptor_read(firmware, copy, error)) {
    if (copy) copy_close(copy);
    free(firmware->stacks);
    free(image);
    return false;
  }
  firmware->hash = layout_hash(firmware->file);
  firmware->memory_size = image->layout.ram_size;
  firmware->regions[0] = (Region){image->layout.ram_address, 0, image->layout.ram_size};
  firmware->initial_memory = allocate(firmware->memory_size, 1);
  swap_plan(image, copy->ram);
  large_ram_plan(image);
  if (image->has_errno || image->page_count) {
    firmware->notes_size = sizeof(Notes) + (size_t)image->page_count * sizeof(uint64_t);
  }
  image->plain = !firmware->prints && !image->has_long_log && !firmware->takes_seed &&
                 !image->has_errno && !image->storage.size && !image->page_count;
  swap_out(firmware->initial_memory, copy, true);
  swap_io(firmware->initial_memory, copy->ram, image, 0);
  if (firmware->prints) {
    Printed* text = &firmware->boot_text;
    *text = copy_printed(copy);
    text->text = memcpy(allocate(text->kept, 1), text->text, text->kept);
  }
  copy_share(copy);
  return true;
}

//---------------------------------- The copies of a thread ----------------------------------------

static void share_own_copies(void* unused) {
  (void)unused;
  while (own.copies) {
    Copy* copy = own.copies;
    own.copies = copy->next;
    copy_share(copy);
  }
}

__attribute__((constructor)) static void watch_threads(void) {
  pthread_key_create(&thread_end, share_own_copies);
}

// A debugger stops here once the chosen board's symbols are loaded, before its first event.
__attribute__((noinline)) static void jcbsim_debugged(void) {
  __asm__ volatile("");
}

// Leaves the state as it is.
static void drop(Copy* copy) {
  copy->holds = false;
  large_ram_forget(copy);
}

static void restore(void) {
  own.step++;
  for (Copy* copy = own.copies; copy; copy = copy->next) {
    if (copy->holds) drop(copy);
  }
}

static void save(void) {
  const long faults = write_watch_faults(own.pages);
  own.pages = 0;
  for (Copy* copy = own.copies; copy; copy = copy->next) {
    if (!copy->holds) continue;
    copy->holds = false;
    swap_out(copy->board_ram, copy, false);
    if (copy->kept) large_ram_out(copy->board_ram, copy->board_notes, copy, faults);
  }
}

// The thread keeps it until it ends. Raises mju_error, and is NULL, if there is none to be had.
__attribute__((noinline)) static Copy* add_copy(const Image* image) {
  Error error;
  Copy* copy = copy_take(image, &error);
  if (!copy) {
    save();
    mju_error("jcbsim: firmware %s: %s", image->firmware->path, error.text);
    return NULL;
  }
  if (image->firmware->debugged) jcbsim_debugged();
  drop(copy);
  copy->code = copy_code(copy);
  copy->board_ram = NULL;
  copy->next = own.copies;
  pthread_setspecific(thread_end, copy);
  return own.copies = copy;
}

// The one that this board had; else one that is free, and idle or all that there may be; else NULL.
// One that has served a single step is idle too: MuJoCo takes that as it compiles a model.
static Copy* choose_large_copy(const Image* image, const uint8_t* ram) {
  Copy* oldest = NULL;
  size_t count = 0;
  for (Copy* copy = own.copies; copy; copy = copy->next) {
    if (copy->image != image) continue;
    if (copy->board_ram == ram) return copy;
    count++;
    if (!copy->holds && (!oldest || copy->last_step < oldest->last_step)) oldest = copy;
  }
  const bool full = count >= MOST_COPIES || count * image->layout.ram_size >= MOST_BYTES;
  const bool idle = oldest && (oldest->steps < 2 || own.step - oldest->last_step > IDLE_STEPS);
  return full || idle ? oldest : NULL;
}

__attribute__((noinline)) static void move_in(Copy* copy, const Processor* processor) {
  if (copy->holds) swap_out(copy->board_ram, copy, false);
  copy->holds = true;
  copy->board_ram = processor->memory;
  if (copy->image->page_count) {
    copy->board_notes = processor->notes;
    copy->last_step = own.step;
    copy->steps++;
    own.pages += copy->image->page_count;
    large_ram_in(copy, processor->memory, processor->notes);
  }
  swap_in(copy, processor->memory, false);
}

//---------------------------------- Processors ----------------------------------------------------

// Puts the board's RAM into the first copy of its image from `copy` on. NULL as for add_copy.
static inline Copy* admit(const Processor* processor, Copy* copy) {
  const Image* image = processor->firmware->own;
  while (copy && copy->image != image) copy = copy->next;
  if (!copy) copy = add_copy(image);
  if (copy && (!copy->holds || copy->board_ram != processor->memory)) move_in(copy, processor);
  return copy;
}

__attribute__((noinline)) static bool run_in_full(const Processor* processor, Call* call,
                                                  Crash* crash) {
  const Image* image = processor->firmware->own;
  Copy* copy = processor->own;
  if (copy) return copy_call(copy, &copy->error_number, call, crash);
  copy = admit(processor,
               image->page_count ? choose_large_copy(image, processor->memory) : own.copies);
  if (!copy) return true;
  swap_io(copy->ram, processor->memory, image, call->io_spare);
  const bool returned = copy_call(copy, &((Notes*)processor->notes)->error_number, call, crash);
  swap_io(processor->memory, copy->ram, image, call->io_spare);
  const Part* storage = &image->storage;
  if (call->watched)
    memcpy(processor->memory + storage->offset, copy->ram + storage->offset, storage->size);
  return returned;
}

static bool run(const Processor* processor, Call* call, Crash* crash) {
  const Image* image = processor->firmware->own;
  if (!image->plain || processor->own) return run_in_full(processor, call, crash);
  const Copy* copy = admit(processor, own.copies);
  if (!copy) return true;
  const size_t size = processor->firmware->io_size - call->io_spare;
  uint8_t* saved = processor->memory + processor->firmware->io_offset;
  uint8_t* live = copy->ram + processor->firmware->io_offset;
  memcpy(live, saved, size);
  const bool returned =
      guard_call(&copy->code, call->event, call->channel, (uint64_t)call->clock_ns, crash);
  memcpy(saved, live, size);
  if (!returned) copy_explain(crash, copy);
  return returned;
}

static void touch(const Processor* processor, size_t offset, size_t size) {
  large_ram_touch(processor->notes, processor->firmware->own, offset, size);
}

static void reset(const Processor* processor, bool fresh) {
  const Firmware* firmware = processor->firmware;
  if (fresh && !processor->own) guard_install();
  if (!fresh) save();

  // Between `start` and `end` lies the storage that outlasts it.
  size_t start = firmware->io_offset;
  size_t end = start;
  for (int i = 0; i < firmware->peripheral_count && !fresh; i++) {
    const HalPeripheral* entry = &firmware->peripherals[i];
    if (entry->kind != HAL_NVM || !entry->count) continue;
    start = firmware->io_offset + entry->offset;
    end = start + entry->parameter;
  }
  const size_t first = processor->own ? firmware->io_offset : 0;
  const size_t last = processor->own ? first + firmware->io_size : firmware->memory_size;
  memcpy(processor->memory + first, firmware->initial_memory + first, start - first);
  memcpy(processor->memory + end, firmware->initial_memory + end, last - end);
  if (processor->own) {
    swap_in(processor->own, firmware->initial_memory, true);
    ((Copy*)processor->own)->error_number = 0;
  } else {
    memset(processor->notes, 0, firmware->notes_size);
  }
}

static bool open_processor(Processor* processor, Error* error) {
  Copy* copy = processor->own = copy_take(processor->firmware->own, error);
  if (copy) processor->memory = copy->ram;
  return copy != NULL;
}

static void close_processor(const Processor* processor) {
  copy_share(processor->own);
}

const Executor host_executor = {.suffix = ".so",
                                .load = load,
                                .reset = reset,
                                .run = run,
                                .touch = touch,
                                .restore = restore,
                                .save = save,
                                .open = open_processor,
                                .close = close_processor};
