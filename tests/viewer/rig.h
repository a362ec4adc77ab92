// The cart of cart.xml, with a scenario and two builds of its firmware, in the scratch folder.
#ifndef JCBSIM_TESTS_VIEWER_RIG_H_
#define JCBSIM_TESTS_VIEWER_RIG_H_

#include "tests/support/command.h"
#include "viewer/viewer.h"

#define SECOND INT64_C(1000000000)

// Writes afresh cart.xml, cart.yaml, and the folders a/ (2 A at first) and b/ (20 A).
// The scenario lasts 2 s, pushes the cart with 1 N from 0.2 s to 0.6 s, and passes with a/ only.
void lay_out_cart(void);

// For a file in the scratch folder, on a/.
ViewRequest request_for(const char* path);

// Skips the test if the program is missing, or fails it if JCBSIM_CI is set.
void need_program(const char* name);

// Fails unless `jcbsim run ARGUMENTS` ends in the state of this result, by the same way.
void assert_same_as_run(const json_t* result, const char* arguments);

// Where the cart's red is in a picture: the mean column, and how many pixels there are.
typedef struct {
  int width, height;
  double column;
  int count;
  uint32_t corner;  // the top left pixel, as 0xRRGGBB
} Sighting;

Sighting find_cart(const char* png);

#endif  // JCBSIM_TESTS_VIEWER_RIG_H_
