// A crash of the host's own reaches its handler once and ends the process, however that handler and
// the plugin's have taken turns.
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner/model/model.h"
#include "tests/support/boards.h"

// The ways in which crash reporters hand a signal on.
typedef enum { CALLS, RAISES, RETURNS, RESETS, WAYS } Way;

static Way way;
static struct sigaction before;
static volatile int* calls;  // shared with the parent

static void report_crash(int signal, siginfo_t* info, void* context) {
  if (++*calls > 5) _exit(1);
  if (way == CALLS) before.sa_sigaction(signal, info, context);
  if (way == RAISES || way == RETURNS) sigaction(signal, &before, NULL);
  if (way == RAISES) raise(signal);
}

static void enable(void) {
  const int flags = SA_SIGINFO | SA_NODEFER | (way == RESETS ? (int)SA_RESETHAND : 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = report_crash, .sa_flags = flags}, &before);
}

static bool crash_firmware(void* sim, Error* error) {
  (void)error;
  sim_send(sim, "b", "segfault");
  sim_run(sim, 0.005);
  return true;
}

// The host Enables or Disables its handler, Resets the data, or has the Firmware crash.
static void play(const char* script, int repeats) {
  Error error;
  signal(SIGSEGV, SIG_DFL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  alarm(20);
  Sim* sim = sim_xml("<mujoco><option timestep='0.0005'/>%s" ANCHOR("b") "</mujoco>",
                     instance_xml("board", "b", "firmware=crashing"));
  for (int i = 0; i < repeats; i++) {
    for (const char* action = script; *action; action++) {
      if (*action == 'E') enable();
      if (*action == 'D') sigaction(SIGSEGV, &before, NULL);
      if (*action == 'R') mj_resetData(sim->m, sim->d);
      if (*action == 'F' && (model_guard(crash_firmware, sim, &error) || *calls)) _exit(2);
    }
  }
  *(volatile char*)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
  _exit(3);
}

TEST(handlers_never_call_each_other_in_a_loop) {
  static const struct {
    const char* script;
    int repeats, calls;
  } cases[] = {{"ERF", 1, 1},  {"ERD", 1, 0}, {"ERDR", 1, 0}, {"ERDER", 1, 1},
               {"ERFR", 2, 1}, {"ER", 40, 1}, {"ERD", 40, 0}};
  calls = mmap(NULL, sizeof *calls, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (way = 0; way < WAYS; way++) {
    for (int i = 0; i < COUNT_OF(cases); i++) {
      int status = 0;
      *calls = 0;
      const pid_t child = fork();
      if (!child) play(cases[i].script, cases[i].repeats);
      waitpid(child, &status, 0);
      require(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV, cases[i].script);
      assert_int_equal(*calls, cases[i].calls);
    }
  }
}

RUN_TESTS(CASE(handlers_never_call_each_other_in_a_loop))
