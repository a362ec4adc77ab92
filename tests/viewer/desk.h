// A private X server with the viewer on it, worked through xdotool. Every wait is for something
// that the window shows in its title or writes, so a slow machine only takes longer.
#ifndef JCBSIM_TESTS_VIEWER_DESK_H_
#define JCBSIM_TESTS_VIEWER_DESK_H_

#include "tests/viewer/rig.h"

// Starts `jcbsim view ARGUMENTS --json` at the top left of the screen, with the keyboard.
void desk_open(const char* arguments);

#define xdo(...) assert_int_equal(shell("xdotool " __VA_ARGS__)->status, 0)

// Waits until the title holds the text, and returns the time in it, if any.
double await_title(const char* text);
void await_file(const char* path);

// Quits the viewer, and returns the result that it printed. The caller releases it.
json_t* desk_quit(void);

// cmocka's teardown: ends whatever is still running.
int desk_close(void** unused);

#endif  // JCBSIM_TESTS_VIEWER_DESK_H_
