// Scenarios for the images of this folder, and the builds of them as folders of the scratch folder.
#ifndef JCBSIM_TESTS_COMPARE_RIGS_H_
#define JCBSIM_TESTS_COMPARE_RIGS_H_

#include "tests/support/command.h"
#include "tests/support/probe.h"

// The gain is 0.1 A a code and 4096 codes a radian, so under 8 N·m the joint gives way by 19.5
// mrad.
#define SAG(more) "{name: sag, signal: joint/angle, metric: mean, from: 0.4 s, " more "}"

static inline void write_pd_scenario(const char* path, const char* checks) {
  write_file(path,
             "model: pd.xml\nduration: 0.5\nseed: 1\n"
             "events: [{at: 0.05, push: joint, torque: 8}]\nchecks: [%s]\n",
             checks);
}

static inline void write_rig(const char* path, char* sections) {
  char* xml = rig_xml((Rig){.inertia = 0.2, .xml = sections});
  write_file(path, "%s", xml);
  free(xml);
  free(sections);
}

// pd.yaml and chatter.yaml.
static inline void write_rigs(void) {
  assert_int_equal(shell("cp -R " TEST_IMAGE_DIR "/builds/* .")->status, 0);
  write_rig("pd.xml",
            format_text("%s%s" ANCHOR("b") SENSOR("pot", "joint", "joint")
                            TUPLE("b", WITH_DRIVE WITH("pot")),
                        instance_xml("board", "b", "firmware=pd"),
                        instance_xml("potentiometer", "pot", "min=-0.5 max=0.5 noise=0.0005")));
  write_pd_scenario("pd.yaml", SAG("below: 30 mrad"));
  write_rig("chatter.xml",
            format_text("%s%s%s%s%s" ANCHOR("a") ANCHOR("b") ANCHOR("can") ANCHOR("spi")
                            SENSOR("chip", "joint", "joint") TUPLE("a", WITH("can") WITH("spi"))
                                TUPLE("b", WITH("can")) TUPLE("chip", WITH("spi")),
                        instance_xml("board", "a", "firmware=chatter address=1"),
                        instance_xml("board", "b", "firmware=chatter address=2"),
                        instance_xml("can", "can", ""), instance_xml("spi", "spi", ""),
                        instance_xml("magnetic_encoder", "chip", "address=2")));
  write_file("chatter.yaml", "model: chatter.xml\nduration: 40.9 ms\ninitial: {joint: 1}\n");
}

static inline void expect_at(const Output* output, int status, const char* text, const char* file,
                             int line) {
  if (output->status != status || (!strstr(output->out, text) && !strstr(output->err, text))) {
    STOP("expected status %d and \"%s\", and got %d:\n%s%s", status, text, output->status,
         output->out, output->err);
  }
}

// The text may be on either stream.
#define expect(output, status, text) expect_at(output, status, text, __FILE__, __LINE__)

#endif  // JCBSIM_TESTS_COMPARE_RIGS_H_
