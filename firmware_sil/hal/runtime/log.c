// printf, assert and their kin, which the linker's --wrap sends here. The text goes to the host
// through jcbsim_log, and shows with its board and time.
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "hal/abi.h"
#include "hal/runtime/runtime.h"

__attribute__((visibility("default"))) HalLog jcbsim_log;
__attribute__((visibility("default"))) HalLongLog jcbsim_long_log;

typedef struct {
  const char* format;
  va_list values;
  int length;
} Print;

static bool is_console(const FILE* stream) {
  return stream == stdout || stream == stderr;
}

static inline HalLongLog room(void) {
  return jcbsim_long_log.text ? jcbsim_long_log
                              : (HalLongLog){jcbsim_log.text, sizeof jcbsim_log.text};
}

// It is not inlined and calls nothing, so the host's address stays off a main loop's stack.
__attribute__((noinline)) static void append(const char* text, size_t length) {
  const HalLongLog log = room();
  for (size_t i = 0; i < length; i++, jcbsim_log.length++) {
    if (jcbsim_log.length < log.size) log.text[jcbsim_log.length] = text[i];
  }
}

// vsnprintf ends what it writes with a NUL, so a text that fills the room counts as one too long.
static void print(void* argument) {
  Print* job = argument;
  const HalLongLog log = room();
  const uint64_t used = jcbsim_log.length < log.size ? jcbsim_log.length : log.size;
  // NOLINTNEXTLINE(clang-analyzer-security.VAList): __wrap_vprintf has copied it
  job->length = vsnprintf(log.text + used, log.size - used, job->format, job->values);
  if (job->length <= 0) return;
  jcbsim_log.length += (uint64_t)job->length;
  jcbsim_log.length += jcbsim_log.length == log.size;
}

_Noreturn void hal_stop(const char* reason) {
  if (reason) snprintf(jcbsim_log.last_words, sizeof jcbsim_log.last_words, "%s", reason);
  __builtin_trap();
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names

// gcov writes its files through this one.
size_t __real_fwrite(const void* data, size_t size, size_t count, FILE* stream);

// libc's formatter needs several KiB of stack, and leaves its addresses there.
int __wrap_vprintf(const char* format, va_list values) {
  Print job = {.format = format};
  va_copy(job.values, values);
  if (hal_outside) {
    hal_outside(print, &job);
  } else {
    print(&job);
  }
  va_end(job.values);
  return job.length;
}

int __wrap_vfprintf(FILE* stream, const char* format, va_list values) {
  return is_console(stream) ? __wrap_vprintf(format, values) : EOF;
}

int __wrap_printf(const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = __wrap_vprintf(format, values);
  va_end(values);
  return length;
}

int __wrap_fprintf(FILE* stream, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = __wrap_vfprintf(stream, format, values);
  va_end(values);
  return length;
}

size_t __wrap_fwrite(const void* data, size_t size, size_t count, FILE* stream) {
  if (!is_console(stream)) return __real_fwrite(data, size, count, stream);
  append(data, size * count);
  return count;
}

int __wrap_fputs(const char* text, FILE* stream) {
  return (int)__wrap_fwrite(text, 1, strlen(text), stream);
}

int __wrap_fputc(int letter, FILE* stream) {
  __wrap_fwrite(&(unsigned char){(unsigned char)letter}, 1, 1, stream);
  return (unsigned char)letter;
}

int __wrap_putc(int letter, FILE* stream) {
  return __wrap_fputc(letter, stream);
}

int __wrap_putchar(int letter) {
  return __wrap_fputc(letter, stdout);
}

int __wrap_puts(const char* text) {
  append(text, strlen(text));
  return __wrap_putchar('\n');
}

_Noreturn void __wrap___assert_fail(const char* condition, const char* file, unsigned line,
                                    const char* function) {
  (void)file, (void)line, (void)function;  // the report finds them, and the callers too
  snprintf(jcbsim_log.last_words, sizeof jcbsim_log.last_words, "assert(%.180s) failed", condition);
  hal_stop(NULL);
}

_Noreturn void __wrap_exit(int status) {
  snprintf(jcbsim_log.last_words, sizeof jcbsim_log.last_words, "it called exit(%d)", status);
  hal_stop(NULL);
}

// NOLINTEND(bugprone-reserved-identifier)
