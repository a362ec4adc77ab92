#include "verbs/mutate/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

// Closes the file.
static char* take_text(int file) {
  const off_t size = lseek(file, 0, SEEK_END);
  char* text = allocate(size > 0 ? (size_t)size + 1 : 1, 1);
  if (size > 0 && pread(file, text, (size_t)size, 0) != size) *text = '\0';
  close(file);
  return text;
}

char* program_output(const char* folder, const char* const* words, Error* error) {
  const int out = memfd_create("out", MFD_CLOEXEC);
  const int err = memfd_create("err", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder);
  char* const* argv = NULL;
  memcpy((void*)&argv, (const void*)&words, sizeof argv);
  pid_t pid = 0;
  int status = 0;
  const int failure = posix_spawnp(&pid, words[0], &actions, NULL, argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (!failure) waitpid(pid, &status, 0);

  char* printed = take_text(out);
  AUTO_FREE char* complaint = take_text(err);
  if (!failure && !status) return printed;
  free(printed);
  if (failure) {
    error_set(error, "cannot run %s: %s", words[0], strerror(failure));
  } else {
    const int length = (int)strnlen(complaint, sizeof error->text / 2);
    error_set(error, "%s failed:\n%.*s", words[0],
              length - (length && complaint[length - 1] == '\n'), complaint);
  }
  return NULL;
}

void folders_make_for(const char* path) {
  AUTO_FREE char* own = format_text("%s", path);
  for (char* slash = strchr(own + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(own, 0777);
    *slash = '/';
  }
}

static int remove_entry(const char* path, const struct stat* status, int type, struct FTW* walk) {
  (void)status, (void)type, (void)walk;
  remove(path);
  return 0;
}

void folder_remove(const char* path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

// The command, its workers and their compilers all hold the pipe's other end, so the read returns
// once the last of them has gone.
static _Noreturn void clean_up_after(const int* ends, const char* path) {
  setsid();
  close(ends[1]);
  close(STDOUT_FILENO);
  close(STDERR_FILENO);
  char byte = 0;
  (void)!read(ends[0], &byte, 1);
  folder_remove(path);
  _exit(0);
}

bool scratch_open(Scratch* scratch, Error* error) {
  const char* variable = getenv("TMPDIR");
  const char* above = variable && *variable ? variable : "/tmp";
  AUTO_FREE char* path = format_text("%s/jcbsim-mutate-XXXXXX", above);
  int ends[2];
  *scratch = (Scratch){.path = mkdtemp(path) ? realpath(path, NULL) : NULL, .lifeline = -1};
  if (!scratch->path || pipe(ends)) {
    return FAIL(error, "%s: cannot make a folder there: %s; set TMPDIR", above, strerror(errno));
  }
  scratch->cleaner = fork();
  if (!scratch->cleaner) clean_up_after(ends, scratch->path);
  close(ends[0]);
  scratch->lifeline = ends[1];
  return true;
}

// A compiler's cache may have left a server behind, which holds the pipe.
void scratch_close(Scratch* scratch) {
  if (!scratch->path) return;
  folder_remove(scratch->path);
  if (scratch->cleaner > 0 && !kill(scratch->cleaner, SIGKILL)) waitpid(scratch->cleaner, NULL, 0);
  if (scratch->lifeline >= 0) close(scratch->lifeline);
  free(scratch->path);
  *scratch = (Scratch){0};
}
