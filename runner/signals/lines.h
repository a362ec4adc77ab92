// Finds the source line of a place in an image, from its debug information.
#ifndef JCBSIM_RUNNER_SIGNALS_LINES_H_
#define JCBSIM_RUNNER_SIGNALS_LINES_H_

// From now on, the report of a firmware crash names functions, files and lines.
void lines_explain_crashes(void);

#endif  // JCBSIM_RUNNER_SIGNALS_LINES_H_
