// Models with the probe image of tests/images/probe.h.
#ifndef JCBSIM_TESTS_SUPPORT_PROBE_H_
#define JCBSIM_TESTS_SUPPORT_PROBE_H_

#include <stdio.h>

#include "tests/images/probe.h"
#include "tests/support/sim.h"

#define ANCHOR(name) "<sensor><plugin name='" name "' instance='" name "'/></sensor>"
#define SENSOR(name, type, object)                                                          \
  "<sensor><plugin name='" name "' instance='" name "' objtype='" type "' objname='" object \
  "'/></sensor>"
#define TUPLE(name, elements) "<custom><tuple name='" name "'>" elements "</tuple></custom>"
#define WITH_DRIVE "<element objtype='actuator' objname='joint'/>"
#define WITH(name) "<element objtype='sensor' objname='" name "'/>"

// Where a board keeps its Probe.
static inline Probe* probe_of(const Sim* sim, const char* board) {
  static const uint64_t mark = PROBE_MARK;
  JcbsimBoard info;
  require(jcbsim_board(&info, sim->m, sim->d, sim_device(sim, board)), board);
  Probe* probe = memmem(info.ram, info.ram_size, &mark, sizeof mark);
  require(probe, "the image is no probe");
  return probe;
}

// A rig whose XML has more sections, from a format.
__attribute__((format(printf, 2, 3))) static inline Sim* sim_rig_with(Rig rig, const char* format,
                                                                      ...) {
  static char xml[8192];
  va_list args;
  va_start(args, format);
  vsnprintf(xml, sizeof xml, format, args);
  va_end(args);
  rig.xml = xml;
  return sim_rig(rig);
}

#endif  // JCBSIM_TESTS_SUPPORT_PROBE_H_
