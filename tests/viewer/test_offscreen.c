// The command on a machine with no display: pictures, video and refusals.
#include "tests/viewer/rig.h"

#define HEADLESS "env -u DISPLAY -u WAYLAND_DISPLAY "
#define view(...) shell(HEADLESS "jcbsim view " __VA_ARGS__)
#define PICTURING HEADLESS "JCBSIM_NO_PICTURES= "
#define SMALL "--size 320x240 --no-panels "

// The camera is 1.5 m from the cart's centre, and sees 45 degrees in 240 pixels.
static const double PIXELS_A_METRE = 120 / (1.4 * 0.41421);

// It asks once, since each start of OpenGL takes a third of a second.
static void need_opengl(void) {
  static bool is_there;
  lay_out_cart();
  if (is_there) return;
  const Output* output = view("cart.xml --firmware a " SMALL "--to 0 --offscreen probe.png");
  is_there = !strstr(output->err, "found no OpenGL");
  if (is_there) return;
  print_message("%s", output->err);
  require(!getenv("JCBSIM_CI"), "install the packages of .ci/packages/viewer");
  skip();
}

TEST(without_a_display_view_names_the_way_out_and_run_needs_none) {
  lay_out_cart();
  const Output* output = view("cart.yaml --firmware a");
  assert_int_equal(output->status, 2);
  assert_contains(output->err, "no display");
  assert_contains(output->err, "--offscreen FILE");

  output = shell(HEADLESS "LD_DEBUG=files jcbsim test cart.yaml --firmware a");
  assert_int_equal(output->status, 0);
  assert_contains(output->err, "libmujoco");
  static const char* const libraries[] = {"libGL", "libEGL", "libglfw", "libX11", "libcairo"};
  for (int i = 0; i < COUNT_OF(libraries); i++) assert_null(strstr(output->err, libraries[i]));
}

TEST(a_picture_shows_the_cart_where_the_firmware_holds_it) {
  need_opengl();
  assert_int_equal(view("cart.yaml --firmware a " SMALL "--offscreen a.png")->status, 0);
  assert_int_equal(view("cart.yaml --firmware b " SMALL "--offscreen b.png")->status, 1);
  const Sighting a = find_cart("a.png");
  assert_int_equal(a.width, 320);
  assert_near(a.count, pow(0.2 * PIXELS_A_METRE, 2), 150);
  assert_near(a.column, 159.5 + 0.02 * PIXELS_A_METRE, 1);
  assert_near(find_cart("b.png").column, 159.5 + 0.2 * PIXELS_A_METRE, 1.5);

  // The ghost stands beside A and is not red.
  view("cart.yaml --firmware a --ghost b " SMALL "--offscreen ghost.png");
  assert_near(find_cart("ghost.png").column, a.column, 4);
  assert_int_equal(shell("cmp a.png ghost.png")->status, 1);
}

// The red box passes the grey one from left to right. The run fails before that, or diverges.
TEST(a_report_shows_the_robot_as_it_was_at_the_failure_or_says_why_not) {
  need_opengl();
  write_file("pass.xml",
             "<mujoco><option gravity='0 0 0'/><visual><global azimuth='90' elevation='0'/>"
             "<quality offsamples='0'/></visual><worldbody><body name='red'><joint name='x' "
             "type='slide' axis='1 0 0'/><geom type='box' size='.1 .1 .1' rgba='1 0 0 1'/></body>"
             "<body pos='0 0 .3'><joint/><geom size='.1'/></body></worldbody><keyframe>"
             "<key name='k' qpos='-1 0' qvel='1 0'/></keyframe></mujoco>");
  static const char* const rests[] = {
      "checks: [{signal: x/position, metric: max, below: -0.9}]",
      "events: [{at: 0.1, push: red, force: [1e30, 0, 0], for: 1}]"};
  for (int i = 0; i < COUNT_OF(rests); i++) {
    write_file("pass.yaml", "model: pass.xml\nduration: 2\nkeyframe: k\n%s", rests[i]);
    assert_int_equal(shell(PICTURING "jcbsim run pass.yaml --html page.html")->status, 1);
    shell("sed -n 's/.*png;base64,\\([^\"]*\\).*/\\1/p' page.html | base64 -d >robot.png");
    const Sighting seen = find_cart("robot.png");
    assert_true(seen.count > 500 && seen.column < 0.35 * seen.width);
    assert_int_equal(shell("grep -E 'The robot at 0.(1|098|102) s' page.html")->status, 0);
  }

  // A library that cannot be loaded stands for a machine without OpenGL.
  const Output* output = shell(
      "mkdir -p bare; for name in EGL.so.1 GL.so.1 OSMesa.so.8; do echo >bare/lib$name; done;"
      "LD_LIBRARY_PATH=bare __EGL_VENDOR_LIBRARY_FILENAMES=none " PICTURING
      "jcbsim run pass.yaml --html page.html");
  assert_int_equal(output->status, 1);
  assert_null(strstr(output->err, "GL"));
  assert_int_equal(shell("grep 'There is no picture of the robot: .*GL' page.html")->status, 0);
}

TEST(a_video_has_every_frame_and_leaves_the_run_as_it_is) {
  need_opengl();
  need_program("ffprobe");
  for (int gif = 0; gif < 2; gif++) {
    const char* name = gif ? "'./-a b;.gif'" : "film.mp4";
    json_t* result = parse_json(
        view("cart.yaml --firmware b --size 321x240 --no-panels --from 0.1 --to 1.1 --fps 5 "
             "--speed 0.5 --json --offscreen %s",
             name)
            ->out);
    assert_same_as_run(result, "cart.yaml --firmware b --set duration=1.1");
    json_decref(result);
    assert_string_equal(
        shell("ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 %s",
              name)
            ->out,
        "11\n");
    shell("ffmpeg -v error -y -i %s -update 1 last.png", name);
    assert_near(find_cart("last.png").column, 160 + 0.2 * PIXELS_A_METRE, 3);
  }
}

TEST(without_ffmpeg_a_video_is_refused_and_the_old_one_kept) {
  need_opengl();
  write_file("old.mp4", "freejcbsim view");
  const Output* output =
      shell("PATH='%s' jcbsim view cart.yaml --firmware a --offscreen old.mp4", JCBSIM_BIN_DIR);
  assert_int_equal(output->status, 2);
  assert_contains(output->err, "video needs ffmpeg");
  assert_string_equal(shell("cat old.mp4*")->out, "freejcbsim view");
}

TEST(a_full_disk_is_an_error_for_a_picture_and_a_video) {
  need_opengl();
  need_program("ffmpeg");
  shell("ln -s /dev/full full.png; ln -s /dev/full full.mp4");
  for (int video = 0; video < 2; video++) {
    const Output* output =
        view("cart.yaml --firmware a " SMALL "--to 0.1 --offscreen full.%s", video ? "mp4" : "png");
    assert_contains(output->err, "cannot write it");
    assert_int_equal(output->status, 2);
  }
}

TEST(bad_input_is_refused_before_any_window) {
  static const char* const cases[][2] = {
      {"cart.yaml --offscreen a.jpg", "end the name with .png"},
      {"cart.yaml --size 100", "write WxH"},
      {"cart.yaml --speed nan", "--speed nan: give a number"},
      {"cart.yaml --orbit 1,2,-3", "up to three numbers"},
      {"cart.yaml --from '3 kg'", "--from:"},
      {"cart.yaml --to 1", "--to goes with --offscreen"},
      {"cart.yaml --from 3 --offscreen a.mp4", "--from is after the end"},
      {"cart.yaml --camera kart", "did you mean 'cart'"},
      {"cart.yaml --plot rail/sped", "did you mean 'rail/speed'"},
      {"cart.yaml --plot '1;2;3;4;5;6;7'", "holds 6 curves"},
      {"cart.yaml --plot '1 vs 2; 3'", "one signal follows 'vs'"},
      {"cart.yaml --bus can", "no bus"},
      {"cart.yaml --ghost nowhere", "no such folder"},
      {"cart.yaml --ghost .", "none of the model's images"},
      {"missing.xml", "cannot open the model missing.xml"},
      {"board.yaml", "board.yaml:9:25: the model has no board 'bran'"},
      {"line.yaml", "with {} for the value"},
      {"range.yaml", "max is not above min"},
      {"short.yaml", "give the slider a name, board, send, min and max"}};
  lay_out_cart();
  shell(
      "sed 's/board: brain/board: bran/' cart.yaml >board.yaml; sed 's/{}//' cart.yaml >line.yaml;"
      "sed 's/max: 100/max: 0/' cart.yaml >range.yaml; sed 's/min: 0,//' cart.yaml >short.yaml");
  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Output* output = view("%s --firmware a", cases[i][0]);
    assert_contains(output->err, cases[i][1]);
    assert_int_equal(output->status, 2);
  }
}

TEST(a_fractional_frame_rate_is_refused) {
  lay_out_cart();
  expect_refusal(jcbsim("view cart.yaml --offscreen a.gif --fps 29.97"), "give a whole number");
}

RUN_TESTS(CASE(without_a_display_view_names_the_way_out_and_run_needs_none),
          CASE(a_picture_shows_the_cart_where_the_firmware_holds_it),
          CASE(a_report_shows_the_robot_as_it_was_at_the_failure_or_says_why_not),
          CASE(a_video_has_every_frame_and_leaves_the_run_as_it_is),
          CASE(without_ffmpeg_a_video_is_refused_and_the_old_one_kept),
          CASE(a_full_disk_is_an_error_for_a_picture_and_a_video),
          CASE(bad_input_is_refused_before_any_window), CASE(a_fractional_frame_rate_is_refused))
