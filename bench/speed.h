// The parts of the speed benchmark. Each prints its rows of one table.
#ifndef JCBSIM_BENCH_SPEED_H_
#define JCBSIM_BENCH_SPEED_H_

void print_row(const char* what, const char* target, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

void bench_steps(void);
void bench_quadruped(void);  // writes in the working folder too
void bench_scaling(void);
void bench_ram(void);

// These run the jcbsim command, and write files in the working folder.
void new_project(const char* folder, const char* model);
void bench_recording(void);
void bench_replay(void);
void bench_start(void);
void bench_jobs(void);
void bench_memory(void);
void bench_foc(void);
void bench_binaries(void);
void bench_host(void);

// This runs $PYTHON, or else that of .env-ci or the PATH.
void bench_python(void);

#endif  // JCBSIM_BENCH_SPEED_H_
