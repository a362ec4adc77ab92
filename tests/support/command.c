#include "tests/support/command.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch[] = "/tmp/jcbsim-test-XXXXXX";
static Output last;

static int remove_entry(const char* path, const struct stat* status, int type, struct FTW* place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

static void leave_scratch(void) {
  nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void enter_scratch(void) {
  static bool entered;
  if (entered) return;
  entered = true;
  require(mkdtemp(scratch) && !chdir(scratch), "cannot make a scratch folder");
  atexit(leave_scratch);
  require(!symlink(SOURCE_DIR "/models", "models") && !symlink(SOURCE_DIR "/scenes", "scenes"),
          "symlink");
  char* path = format_text("%s:%s", JCBSIM_BIN_DIR, getenv("PATH"));
  setenv("PATH", path, 1);
  setenv("JCBSIM_NO_PICTURES", "1", 1);  // each takes OpenGL half a second
  free(path);
}

char* read_file(const char* path) {
  enter_scratch();
  FILE* file = fopen(path, "rb");
  require(file, path);
  fseek(file, 0, SEEK_END);
  const size_t size = (size_t)ftell(file);
  char* text = allocate(size + 1, 1);
  fseek(file, 0, SEEK_SET);
  const size_t got = fread(text, 1, size, file);
  fclose(file);
  assert_int_equal(got, size);
  return text;
}

void write_file(const char* path, const char* format, ...) {
  enter_scratch();
  FILE* file = fopen(path, "wb");
  require(file, path);
  va_list args;
  va_start(args, format);
  vfprintf(file, format, args);
  va_end(args);
  fclose(file);
}

const Output* shell(const char* format, ...) {
  char command[4096];
  va_list args;
  va_start(args, format);
  vsnprintf(command, sizeof command, format, args);
  va_end(args);
  enter_scratch();
  char* redirected = format_text("{ %s\n} >.out 2>.err", command);
  const int status = system(redirected);  // NOLINT(bugprone-command-processor)
  free(redirected);
  free(last.out);
  free(last.err);
  last =
      (Output){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(".out"), read_file(".err")};
  return &last;
}

json_t* parse_json(const char* text) {
  json_error_t error;
  json_t* json = json_loads(text, 0, &error);
  require(json, error.text);
  return json;
}
