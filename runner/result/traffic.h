// What passed over the buses of a run, as decoded text and as a waveform.
#ifndef JCBSIM_RUNNER_RESULT_TRAFFIC_H_
#define JCBSIM_RUNNER_RESULT_TRAFFIC_H_

#include <stdio.h>

#include "plugin/tap.h"
#include "runner/model/model.h"

enum { TRAFFIC_FORMAT = 1 };

// Frames are reported as they end and written as they start, so all are kept until the run is over.
typedef struct {
  JcbsimFrame frame;
  uint8_t* bytes;  // the frame's data
  int number;      // in the order of arrival
} KeptFrame;

typedef struct {
  KeptFrame* frames;
  int count;
} Traffic;

void traffic_add(Traffic* traffic, const JcbsimFrame* frame);
void traffic_add_level(Traffic* traffic, int line, bool level, int64_t time_ns);
void traffic_free(Traffic* traffic);

// The others want the frames in the order that traffic_sort gives them.
void traffic_sort(Traffic* traffic);
void traffic_print_text(FILE* out, const Traffic* traffic, const Model* model);
void traffic_print_candump(FILE* out, const Traffic* traffic, const Model* model);
void traffic_print_vcd(FILE* out, const Traffic* traffic, const Model* model);

// The slave on a bus that has a master, and else the sender; "-" for none.
const char* traffic_party(const JcbsimFrame* frame, const Model* model);

// Of a bus or a digital line, and else NULL.
const JcbsimBusType* traffic_type(const Model* model, int device);
bool traffic_is_can(const Model* model, int device);

#endif  // JCBSIM_RUNNER_RESULT_TRAFFIC_H_
