#include "tests/viewer/desk.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE = 1200, PAUSE_US = 50000 };

static pid_t server, viewer;
static char window[32];

// Takes over `command`. The process ends with the test, at the latest.
static pid_t start(char* command) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl("/bin/sh", "sh", "-c", command, (char*)NULL);
    _exit(127);
  }
  free(command);
  require(child > 0, "cannot fork");
  return child;
}

// The first line that a command prints, once it succeeds.
static char* await_command(const char* command) {
  for (int i = 0; i < PATIENCE; i++, usleep(PAUSE_US)) {
    const Output* output = shell("%s", command);
    output->out[strcspn(output->out, "\n")] = '\0';
    if (output->status == 0) return output->out;
    if (viewer && waitpid(viewer, NULL, WNOHANG)) {
      viewer = 0;
      break;
    }
  }
  print_error("%s\n", shell("cat viewer.err; xdotool getwindowname %s", window)->out);
  require(false, command);
  return NULL;
}

void desk_open(const char* arguments) {
  need_program("Xvfb");
  need_program("xdotool");
  shell("rm -f display");
  server = start(format_text(
      "exec Xvfb -displayfd 1 -screen 0 1000x600x24 -noreset -nolisten tcp >display 2>/dev/null"));
  char* display = format_text(":%s", await_command("grep '[0-9]' display"));
  setenv("DISPLAY", display, 1);
  free(display);
  viewer = start(format_text("exec jcbsim view %s --json >viewer.json 2>viewer.err", arguments));
  snprintf(window, sizeof window, "%s", await_command("xdotool search --name ' - jcbsim$'"));
  xdo("windowmove %s 0 0 windowfocus --sync %s", window, window);
}

double await_title(const char* text) {
  char command[256];
  snprintf(command, sizeof command, "xdotool getwindowname %s | grep -F '%s'", window, text);
  const char* time = strstr(await_command(command), " at ");
  return time ? strtod(time + 4, NULL) : NAN;
}

void await_file(const char* path) {
  char command[256];
  snprintf(command, sizeof command, "test -f '%s'", path);
  await_command(command);
}

json_t* desk_quit(void) {
  int status = -1;
  xdo("key ctrl+q");
  for (int i = 0; i < PATIENCE && !waitpid(viewer, &status, WNOHANG); i++) usleep(PAUSE_US);
  if (status != -1) viewer = 0;
  assert_int_equal(status, 0);
  return parse_json(shell("cat viewer.json")->out);
}

static void end_process(pid_t* process) {
  if (*process && !kill(*process, SIGTERM)) waitpid(*process, NULL, 0);
  *process = 0;
}

int desk_close(void** unused) {
  (void)unused;
  end_process(&viewer);
  end_process(&server);
  return 0;
}
