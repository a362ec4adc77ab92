// MJCF on which MuJoCo would crash, or which it would read as something else.
#include "tests/support/command.h"

#define STEP "<option timestep='0.0005'/>"
#define STAIRS "<replicate count='3' offset='1 0 0'><geom size='0.1'/></replicate>"
#define BOARD                                                                           \
  "<extension><plugin plugin='jcbsim.board'><instance name='b'><config key='firmware' " \
  "value='bench'/></instance></plugin></extension><sensor><plugin name='b' "            \
  "instance='b'/></sensor>"
#define ASSET(name) "<asset><model name='" name "' file='" name ".xml'/></asset>"
#define ATTACH(name) "<attach model='" name "' prefix='" name "_'/>"
#define WORLD(bodies) "<worldbody>" bodies "</worldbody>"

static const Output* info_on(const char* sections, const char* options) {
  write_file("stairs.xml", "<mujoco>\n" WORLD(STAIRS) "</mujoco>");
  write_file("robot.xml", "<mujoco>" STEP BOARD WORLD("<body/>") "</mujoco>");
  write_file("cell.xml", "<mujoco>" ASSET("robot") WORLD(ATTACH("robot")) "</mujoco>");
  write_file("top.xml", "<mujoco>%s</mujoco>", sections);
  return jcbsim("info top.xml %s", options);
}

static void expect_loaded(const Output* output) {
  require(output->status == 0, output->err);
}

TEST(replicate_is_refused_only_in_a_model_that_has_plugins) {
  expect_refusal(info_on(STEP BOARD WORLD(STAIRS), ""), "top.xml:1: <replicate> in a model");
  expect_refusal(info_on("<include file='robot.xml'/><include file='stairs.xml'/>", ""),
                 "stairs.xml:2: <replicate> in a model");
  expect_refusal(
      info_on(STEP ASSET("cell") WORLD("<replicate count='2'>" ATTACH("cell") "</replicate>"), ""),
      "top.xml:1: <replicate> in a model");
  expect_loaded(info_on(STEP BOARD "<!-- " STAIRS " -->", ""));
  expect_loaded(info_on(STEP BOARD ASSET("stairs") WORLD(ATTACH("stairs")), ""));
  expect_loaded(
      info_on(STEP ASSET("stairs") ASSET("robot") WORLD(ATTACH("stairs") ATTACH("robot")), ""));
}

TEST(an_attached_timestep_is_never_dropped_unasked) {
  expect_refusal(info_on(ASSET("robot") WORLD(ATTACH("robot")), ""),
                 "top.xml: <attach> drops the attached model's timestep of 0.0005 s");
  expect_refusal(info_on(ASSET("cell") WORLD(ATTACH("cell")), ""), "<attach> drops");
  expect_loaded(info_on(STEP ASSET("cell") WORLD(ATTACH("cell")), ""));
  expect_loaded(info_on("<compiler conflict='merge'/>" ASSET("robot") WORLD(ATTACH("robot")), ""));
  expect_loaded(info_on(ASSET("robot") WORLD(ATTACH("robot")), "--set timestep=1ms"));
}

TEST(an_mjb_file_is_refused_by_name) {
  Sim* sim = sim_file("models/bench/two_mass.xml");
  shell("true");
  mj_saveModel(sim->m, "saved.mjb", NULL, 0);
  sim_free(sim);
  write_file("a.yaml", "model: saved.mjb\nduration: 1");
  expect_refusal(jcbsim("run a.yaml"), "saved.mjb: an .mjb file");
}

RUN_TESTS(CASE(replicate_is_refused_only_in_a_model_that_has_plugins),
          CASE(an_attached_timestep_is_never_dropped_unasked), CASE(an_mjb_file_is_refused_by_name))
