#include "plugin/loader/copy.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <mujoco/mujoco.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "plugin/base/memory.h"

// Where every image lies in the saved form. No host has memory here.
static const uint64_t SAVED_BASE = UINT64_C(0x5A17C0DE00000000);

static _Thread_local Copy* own_copies;
static Copy* spare_copies;
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t thread_end;

static bool write_all(int file, const uint8_t* bytes, size_t size) {
  while (size > 0) {
    const ssize_t written = write(file, bytes, size);
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) {
      bytes += written;
      size -= (size_t)written;
    }
  }
  return true;
}

Copy* copy_open(const Image* image, Error* error) {
  Copy* copy = allocate(1, sizeof *copy);
  copy->image = image;
  copy->file = memfd_create(strrchr(image->path, '/') + 1, MFD_CLOEXEC);
  if (copy->file < 0 || !write_all(copy->file, image->file, image->file_size)) {
    error_set(error, "cannot copy it into memory: %s; raise the limit on open files or memory",
              strerror(errno));
    copy_close(copy);
    return NULL;
  }

  // By process id and not /proc/self, so that a debugger finds the symbols.
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), copy->file);
  struct link_map* map = NULL;
  copy->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!copy->library || dlinfo(copy->library, RTLD_DI_LINKMAP, (void*)&map)) {
    error_set(error, "it does not load: %s; build it again for this machine", dlerror());
    copy_close(copy);
    return NULL;
  }
  copy->base = (uint8_t*)map->l_addr;  // NOLINT(performance-no-int-to-ptr): the loader's form
  return copy;
}

void copy_close(Copy* copy) {
  bool loaded = false;
  if (copy->library) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), copy->file);
    dlclose(copy->library);
    loaded = dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL;
  }

  // A library that will not unload keeps its number, or it would come back for another image.
  if (copy->file >= 0 && !loaded) close(copy->file);
  free(copy);
}

void copy_share(Copy* copy) {
  pthread_mutex_lock(&spare_lock);
  copy->next = spare_copies;
  spare_copies = copy;
  pthread_mutex_unlock(&spare_lock);
}

static void share_own_copies(void* unused) {
  (void)unused;
  while (own_copies) {
    Copy* copy = own_copies;
    own_copies = copy->next;
    copy_share(copy);
  }
}

__attribute__((constructor)) static void watch_threads(void) {
  pthread_key_create(&thread_end, share_own_copies);
}

static Copy* take_spare(const Image* image) {
  pthread_mutex_lock(&spare_lock);
  Copy** link = &spare_copies;
  while (*link && (*link)->image != image) link = &(*link)->next;
  Copy* copy = *link;
  if (copy) *link = copy->next;
  pthread_mutex_unlock(&spare_lock);
  return copy;
}

// The first call of an image on a thread.
__attribute__((noinline)) static Copy* adopt_copy(const Image* image) {
  Error error;
  Copy* copy = take_spare(image);
  if (!copy) copy = copy_open(image, &error);
  if (!copy) {
    mju_error("jcbsim: firmware %s: %s", image->path, error.text);
    return NULL;
  }
  copy->next = own_copies;
  own_copies = copy;
  pthread_setspecific(thread_end, copy);
  return copy;
}

// Copies words, exchanging addresses in the live image with those in the saved one. Being its own
// inverse, the exchange also returns data that merely looks like a pointer unchanged.
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
static void exchange(uint64_t* restrict to, const uint64_t* restrict from, size_t count,
                     uint64_t live_base, uint64_t span) {
  const uint64_t shift = SAVED_BASE - live_base;
  for (size_t i = 0; i < count; i++) {
    const uint64_t word = from[i];
    to[i] = word + (word - live_base <= span ? shift : 0) - (word - SAVED_BASE <= span ? shift : 0);
  }
}

// The I/O block holds no pointers, and the plugin works on it in the saved form: it goes as it is.
static void swap(uint8_t* to, const uint8_t* from, const Copy* copy) {
  const Image* image = copy->image;
  const uint64_t base = (uintptr_t)copy->base;
  const size_t io_end = image->io_offset + image->io_size;
  exchange((uint64_t*)to, (const uint64_t*)from, image->io_offset / 8, base, image->layout.span);
  memcpy(to + image->io_offset, from + image->io_offset, image->io_size);
  exchange((uint64_t*)(to + io_end), (const uint64_t*)(from + io_end),
           (image->layout.ram_size - io_end) / 8, base, image->layout.span);
}

void copy_save(uint8_t* ram, const Copy* copy) {
  swap(ram, copy->base + copy->image->layout.ram_address, copy);
}

bool image_call(const Image* image, uint8_t* ram, uint32_t kind, uint32_t channel, uint64_t time_ns,
                Crash* crash) {
  const Copy* copy = own_copies;
  while (copy && copy->image != image) copy = copy->next;
  if (!copy) copy = adopt_copy(image);
  if (!copy) return true;

  Guarded code = {copy->base, image->layout.span, NULL};
  const uint8_t* address = copy->base + image->entry_address;
  memcpy((void*)&code.entry, (const void*)&address, sizeof code.entry);
  swap(copy->base + image->layout.ram_address, ram, copy);
  const bool returned = guard_call(&code, kind, channel, time_ns, crash);
  copy_save(ram, copy);
  return returned;
}
