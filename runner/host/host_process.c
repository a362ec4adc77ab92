// A run may end by SIGKILL, and a command may start daemons. So a keeper stands between the two, in
// a session of its own. It adopts the command's orphans, and kills them all as soon as the command
// ends or the run lets go of the lifeline.
#include "runner/host/host_process.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "plugin/jcbsim.h"

enum { LINK = 3, LIFELINE = 4 };  // descriptors in the keeper; the command inherits the first
enum { BLOCK = 1 << 16, MOST_PRINTED = 1 << 20, MOST_LINE = 16 << 20 };

//---------------------------------- The keeper ----------------------------------------------------

// Calls `visit` with each entry of a folder in /proc whose name is a number.
static void for_each_number(const char* path, void (*visit)(int number, int own_descriptor)) {
  DIR* folder = opendir(path);
  if (!folder) return;
  const int own = dirfd(folder);
  for (const struct dirent* entry; (entry = readdir(folder));) {
    const long number = strtol(entry->d_name, NULL, 10);
    if (number > 0 && own >= 0) visit((int)number, own);
  }
  closedir(folder);
}

static void close_inherited(int descriptor, int own_descriptor) {
  if (descriptor > LIFELINE && descriptor != own_descriptor) close(descriptor);
}

// In "PID (NAME) STATE PARENT ...", the name may have any character.
static void kill_if_child(int pid, int proc) {
  char text[128];
  snprintf(text, sizeof text, "%d/stat", pid);
  const int file = openat(proc, text, O_RDONLY);
  if (file < 0) return;
  const ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  const char* end = strrchr(text, ')');
  if (end && strlen(end) > 4 && strtol(end + 4, NULL, 10) == getpid()) kill(pid, SIGKILL);
}

// The child keeps its number until it is reaped, so its group cannot be anyone else's.
static void end_descendants(pid_t child) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  waitpid(child, NULL, 0);
  for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
    if (ended) continue;
    for_each_number("/proc", kill_if_child);
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  }
}

static _Noreturn void become_command(char* const* words, char* const* environment) {
  sigset_t none;
  sigemptyset(&none);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  close(LIFELINE);
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  sigprocmask(SIG_SETMASK, &none, NULL);
  execve("/bin/sh", words, environment);
  _exit(127);
}

// Gives the command's status, negated for a signal. False if the run has let go first.
static bool await_command(int* status, pid_t child) {
  sigset_t ended;
  sigemptyset(&ended);
  sigaddset(&ended, SIGCHLD);
  struct pollfd waits[] = {{LIFELINE, POLLIN, 0}, {signalfd(-1, &ended, SFD_NONBLOCK), POLLIN, 0}};
  while (!waits[0].revents) {
    siginfo_t info = {0};
    waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
    *status = info.si_code == CLD_EXITED ? info.si_status : -info.si_status;
    if (info.si_pid == child) return true;
    if (info.si_pid) {
      waitpid(info.si_pid, NULL, 0);
    } else if (poll(waits, 2, -1) > 0) {
      (void)!read(waits[1].fd, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo));
    }
  }
  return false;
}

static _Noreturn void keep(int link, int output, int lifeline, char* const* words,
                           char* const* environment) {
  int sources[] = {open("/dev/null", O_RDONLY), output, output, link, lifeline};
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  signal(SIGCHLD, SIG_DFL);
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (int i = 0; i < COUNT_OF(sources); i++) sources[i] = fcntl(sources[i], F_DUPFD, LIFELINE + 1);
  for (int i = 0; i < COUNT_OF(sources); i++) dup2(sources[i], i);
  for_each_number("/proc/self/fd", close_inherited);

  const pid_t child = fork();
  if (child == 0) become_command(words, environment);
  if (child < 0) _exit(1);
  close(LINK);
  int status = 0;
  const bool ended = await_command(&status, child);
  end_descendants(child);
  if (ended) (void)!write(LIFELINE, &status, sizeof status);
  _exit(0);
}

//---------------------------------- Starting ------------------------------------------------------

// The Python client lies in a folder next to the plugin, with the sitecustomize.py that starts it.
static char* python_path(void) {
  Dl_info plugin;
  if (!dladdr(jcbsim_type(0), &plugin)) plugin.dli_fname = "";
  AUTO_FREE char* path = realpath(plugin.dli_fname, NULL);
  const char* others = getenv("PYTHONPATH");
  return format_text("PYTHONPATH=%.*s/jcbsim/python%s%s",
                     path ? (int)(strrchr(path, '/') - path) : 0, path ? path : "",
                     others && *others ? ":" : "", others ? others : "");
}

// A list that ends in NULL. The link's inode lets a process tell whether descriptor 3 is still it.
static void make_environment(Pile* variables, int link) {
  struct stat status = {0};
  fstat(link, &status);
  pile_keep(variables, format_text("JCBSIM_HOST=%llu", (unsigned long long)status.st_ino));
  pile_keep(variables, python_path());
  pile_keep(variables, format_text("PYTHONUNBUFFERED=1"));
  if (!getenv("PYTHONHASHSEED")) pile_keep(variables, format_text("PYTHONHASHSEED=0"));
  const int own = variables->count;
  for (char** variable = environ; *variable; variable++) {
    int i = 0;
    while (i < own && strncmp(variables->blocks[i], *variable, strcspn(*variable, "=") + 1) != 0)
      i++;
    if (i == own) pile_keep(variables, format_text("%s", *variable));
  }
  pile_keep(variables, NULL);
}

bool host_process_start(HostProcess* process, const char* command, Error* error) {
  int ends[3][2] = {{-1, -1}, {-1, -1}, {-1, -1}};
  AUTO(pile_free) Pile environment = {0};
  char shell[] = "sh";
  char option[] = "-c";
  AUTO_FREE char* text = format_text("%s", command);
  pid_t keeper = -1;
  if (!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends[0]) && !pipe2(ends[1], O_CLOEXEC) &&
      !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends[2])) {
    make_environment(&environment, ends[0][1]);
    keeper = fork();
  }
  if (keeper == 0) {
    keep(ends[0][1], ends[1][1], ends[2][1], (char* const[]){shell, option, text, NULL},
         (char* const*)environment.blocks);
  }
  if (keeper < 0) error_set(error, "could not be started: %s", strerror(errno));
  for (int i = 0; i < COUNT_OF(ends); i++) {
    if (ends[i][1] >= 0) close(ends[i][1]);
    if (ends[i][0] >= 0 && keeper < 0) close(ends[i][0]);
  }
  if (keeper < 0) return false;
  *process = (HostProcess){keeper, ends[0][0], ends[1][0], ends[2][0], .printed = process->printed};
  fcntl(process->link, F_SETFL, O_NONBLOCK);
  fcntl(process->output, F_SETFL, O_NONBLOCK);
  return true;
}

//---------------------------------- Lines ---------------------------------------------------------

// Returns whether there may be more at once.
static bool take_in(HostText* text, int descriptor, bool* ended) {
  if (text->room <= text->length + BLOCK) {
    text->room = 2 * (text->length + BLOCK);
    char* larger = allocate(text->room, 1);
    if (text->text) memcpy(larger, text->text, text->length);
    free(text->text);
    text->text = larger;
  }
  const ssize_t count = *ended ? 0 : read(descriptor, text->text + text->length, BLOCK);
  *ended = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
  text->length += count > 0 ? (size_t)count : 0;
  text->text[text->length] = '\0';
  return count > 0;
}

static void drop_front(HostText* text, size_t count) {
  text->length -= count;
  memmove(text->text, text->text + count, text->length + 1);
}

// One read empties a pipe.
static void take_output(HostProcess* process) {
  take_in(&process->printed, process->output, &process->output_ended);
  if (process->printed.length > MOST_PRINTED) drop_front(&process->printed, MOST_PRINTED / 2);
}

// A fork of ours may hold the lifeline too, so closing would not be enough.
void host_process_stop(HostProcess* process) {
  if (!process->keeper) return;
  shutdown(process->lifeline, SHUT_RDWR);
  while (waitpid(process->keeper, NULL, 0) < 0 && errno == EINTR) continue;
  take_output(process);
  close(process->link);
  close(process->output);
  close(process->lifeline);
  free(process->received.text);
  *process = (HostProcess){.printed = process->printed};
}

// What it printed before it answered is in the pipe by now, and so belongs to the same instant.
static char* take_line(HostProcess* process) {
  HostText* received = &process->received;
  const char* end = received->length ? memchr(received->text, '\n', received->length) : NULL;
  if (!end) return NULL;
  char* line = format_text("%.*s", (int)(end - received->text), received->text);
  drop_front(received, (size_t)(end + 1 - received->text));
  take_output(process);
  return line;
}

// After the run's end no line is an answer, and only the last one is kept.
static bool take_answer(char** answer, HostProcess* process, bool has_ended) {
  for (char* line; (line = take_line(process));) {
    free(*answer);
    *answer = line;
    if (!has_ended) return true;
  }
  return false;
}

// A shell gives 126 and 127 for a command that it cannot run, and 128 more than a fatal signal.
static HostReply describe_exit(const HostProcess* process, Error* error) {
  int status = -SIGKILL;
  (void)!read(process->lifeline, &status, sizeof status);
  if (status > 128 && status < 128 + 32) status = 128 - status;
  if (status < 0) error_set(error, "was killed (%s)", strsignal(-status));
  if (status > 0) error_set(error, "exited with status %d", status);
  if (status == 126 || status == 127) return HOST_UNUSABLE;
  return status ? HOST_FAILED : HOST_FINISHED;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// If the host has closed its end, the rest is dropped, and its exit tells why.
static void send_some(const HostProcess* process, const char** rest) {
  const size_t length = strlen(*rest);
  const ssize_t sent = length ? send(process->link, *rest, length, MSG_NOSIGNAL) : 0;
  *rest += sent >= 0 ? (size_t)sent : errno == EAGAIN || errno == EINTR ? 0 : length;
}

// Time is counted in short waits, so that a run which was suspended does not blame its host.
static HostReply await_reply(char** answer, HostProcess* process, const char* line, double timeout,
                             Error* error) {
  const char* unsent = line ? line : "";
  for (double left = timeout; left > 0;) {
    send_some(process, &unsent);
    if (!*unsent && take_answer(answer, process, !line)) return HOST_ANSWERED;
    if (process->received.length > MOST_LINE) {
      error_set(error, "sent a line of over 16 MiB");
      return HOST_UNUSABLE;
    }
    struct pollfd waits[] = {
        {process->lifeline, POLLIN, 0},
        {process->link_ended ? -1 : process->link, *unsent ? POLLIN | POLLOUT : POLLIN, 0},
        {process->output_ended ? -1 : process->output, POLLIN, 0}};
    const double began = now();
    poll(waits, COUNT_OF(waits), 100);
    if (waits[2].revents) take_output(process);
    const bool more =
        waits[1].revents && take_in(&process->received, process->link, &process->link_ended);
    if (waits[0].revents && !more) return describe_exit(process, error);
    const double waited = now() - began;
    left -= waited < 0.2 ? waited : 0.2;
  }
  error_set(error, "hung: it %s within %g s, which --host-timeout sets",
            line ? "gave no answer" : "did not exit", timeout);
  return HOST_FAILED;
}

HostReply host_process_exchange(char** answer, HostProcess* process, const char* line,
                                double timeout, Error* error) {
  *answer = NULL;
  process->printed.length = 0;
  if (!line) shutdown(process->link, SHUT_WR);
  const HostReply reply = await_reply(answer, process, line, timeout, error);
  if (reply != HOST_ANSWERED) host_process_stop(process);
  return reply;
}
