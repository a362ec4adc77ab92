// A step takes no heap, does no string work and makes no system call.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/sim.h"

enum { QUIET, USED_HEAP, USED_STRINGS, NO_FILTER };

static volatile int noise;

// These stand in for the C library's, in MuJoCo and the plugin too.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* old, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

void* malloc(size_t size) {
  noise = USED_HEAP;
  return __libc_malloc(size);
}

void* calloc(size_t count, size_t size) {
  noise = USED_HEAP;
  return __libc_calloc(count, size);
}

void* realloc(void* old, size_t size) {
  noise = USED_HEAP;
  return __libc_realloc(old, size);
}

void* aligned_alloc(size_t alignment, size_t size) {
  noise = USED_HEAP;
  return __libc_memalign(alignment, size);
}

size_t strlen(const char* text) {
  noise = USED_STRINGS;
  return strnlen(text, INT32_MAX);
}

int strncmp(const char* a, const char* b, size_t most) {
  noise = USED_STRINGS;
  for (; most && *a && *a == *b; most--) a++, b++;
  return most ? (unsigned char)*a - (unsigned char)*b : 0;
}

int strcmp(const char* a, const char* b) {
  return strncmp(a, b, INT32_MAX);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)

// All but leaving, and returning from the timer that watches for endless loops.
static bool forbid_system_calls(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_exit_group, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_rt_sigreturn, 1, 0),
      BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  const struct sock_fprog program = {sizeof rules / sizeof rules[0], rules};
  return !prctl(PR_SET_DUMPABLE, 0) && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
         !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

// The wait status of a child that takes 2,000 steps, each followed by `also`.
static int watch_steps(const char* model, void (*also)(const mjModel* m)) {
  Sim* sim = sim_file(model);
  sim_run(sim, 3);
  const pid_t child = fork();
  if (!child) {
    sim_run(sim, 0.02);  // a new process sets up its guards at the first call of a firmware
    if (!forbid_system_calls()) _exit(NO_FILTER);
    noise = QUIET;
    for (int i = 0; i < 2000; i++) {
      mj_step(sim->m, sim->d);
      if (also) also(sim->m);
    }
    _exit(noise);
  }
  int status = 0;
  waitpid(child, &status, 0);
  sim_free(sim);
  if (WIFEXITED(status) && WEXITSTATUS(status) == NO_FILTER) skip();
  return status;
}

TEST(walking_and_wiping_are_quiet) {
  assert_int_equal(watch_steps("scenes/biped/walk.xml", NULL), 0);
  assert_int_equal(watch_steps("scenes/ur5e/wipe.xml", NULL), 0);
}

static void take_heap(const mjModel* m) {
  free(allocate((size_t)m->nq, 1));
}

static void look_up_a_name(const mjModel* m) {
  mj_name2id(m, mjOBJ_BODY, "world");
}

static void call_the_system(const mjModel* m) {
  (void)m;
  getppid();
}

TEST(the_watch_sees_each_of_the_three) {
  static const char RIG[] = "models/bench/knee.xml";
  assert_int_equal(WEXITSTATUS(watch_steps(RIG, take_heap)), USED_HEAP);
  assert_int_equal(WEXITSTATUS(watch_steps(RIG, look_up_a_name)), USED_STRINGS);
  assert_int_equal(WTERMSIG(watch_steps(RIG, call_the_system)), SIGSYS);
}

RUN_TESTS(CASE(walking_and_wiping_are_quiet), CASE(the_watch_sees_each_of_the_three))
