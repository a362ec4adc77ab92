// The panels under keys and the mouse, and the boards' lamps. None of this needs OpenGL.
#include <GLFW/glfw3.h>

#include "runner/util/discover.h"
#include "tests/viewer/rig.h"
#include "viewer/input.h"
#include "viewer/sim/save.h"
#include "viewer/ui/chart.h"
#include "viewer/ui/curves.h"
#include "viewer/ui/ui.h"

static ViewRequest request;
static App app;
static Error error;

static void open_app(const char* path) {
  lay_out_cart();
  request = request_for(path);
  require(app_open(&app, &request, &error), error.text);
}

static void draw_at(int width, int height) {
  canvas_begin(&app.canvas, width, height, 1);
  ui_draw(&app);
  assert_int_equal(cairo_status(app.canvas.pen), CAIRO_STATUS_SUCCESS);
}

// Moves the mouse to a share of the width of something that is drawn.
static void point_at(HitKind kind, int index, double share) {
  draw_at(1280, 800);
  for (const Hit* hit = app.canvas.hits; hit < app.canvas.hits + app.canvas.hit_count; hit++) {
    if (hit->kind != kind || hit->index != index) continue;
    input_move(&app, hit->box.x + share * hit->box.width, hit->box.y + hit->box.height / 2, 0);
    return;
  }
  fail_msg("nothing of kind %d has the index %d", kind, index);
}

static void click(HitKind kind, int index, double share) {
  point_at(kind, index, share);
  input_press(&app, GLFW_MOUSE_BUTTON_LEFT, 0);
  input_release(&app, GLFW_MOUSE_BUTTON_LEFT);
}

static void press(int chord) {
  input_key(&app, chord, false);
}

static void type(const char* text) {
  prompt_type(&app.prompt, app.session, text);
}

static void run_for(int64_t time_ns) {
  const int64_t end_ns = session_time(app.session) + time_ns;
  while (session_time(app.session) < end_ns) assert_true(app_step(&app));
}

static double value_of(const char* name) {
  return signal_value(signals_find(&session_run(app.session)->signals, name));
}

static double slider_shows(int index) {
  return slider_value(&app.session->sliders, index, session_run(app.session), &app.session->manual);
}

static const char* last_plot(void) {
  return app.session->plots[app.session->plot_count - 1].text;
}

TEST(sliders_reach_the_firmware_and_ctrl_and_follow_a_rewind) {
  open_app("cart.yaml");
  run_for(SECOND);
  assert_near(slider_shows(0), 2, 0);
  click(HIT_SLIDER, 0, 0.9);
  click(HIT_SLIDER, 0, 0.3);
  assert_int_equal(app.session->manual.count, 1);
  assert_near(slider_shows(0), 30, 0);
  click(HIT_SECTION, SECTION_CTRL, 0.5);
  click(HIT_SLIDER, 1, 0.25);
  run_for(3 * SECOND);
  assert_near(value_of("rail/position"), (30 - 5) / 100.0, 1e-4);

  click(HIT_TIMELINE, 0, 0.125);
  assert_true(app.paused);
  assert_near((double)session_time(app.session), 0.5e9, 1e6);
  assert_near(slider_shows(0), 2, 0);
  assert_near(slider_shows(1), 0, 0);
  click(HIT_KEY, GLFW_KEY_SPACE, 0.5);
  assert_false(app.paused);
  assert_int_equal(app.session->manual.count, 0);
  app_close(&app);
}

TEST(a_wide_slider_is_logarithmic_and_gives_round_values) {
  Slider slider = {.line = "k={} N/m", .min = 50, .max = 5000};
  const Sliders sliders = {&slider, 1, 1};
  assert_string_equal(slider_action(&sliders, 0, 0.501).text, "k=500 N/m");
  assert_string_equal(slider_action(&sliders, 0, 2).text, "k=5000 N/m");
  assert_near(slider_share(&slider, 500), 0.5, 1e-12);
}

// Holds the arm's tip with 20 N, as the mouse would.
static double deflection_under_a_pull(void) {
  const int tip = mj_name2id(session_run(app.session)->model.m, mjOBJ_BODY, "tool_tip");
  for (int i = 0; i < 75; i++) {
    session_act(app.session, (Action){.target = tip, .slider = -1, .values = {20}});
    run_for(PUSH_NS);
  }
  return value_of("deflection");
}

TEST(a_slider_makes_the_arm_ten_times_as_stiff_under_a_pull) {
  open_app("scenes/ur5e/pull.yaml");
  run_for(5 * SECOND / 2);
  assert_near(deflection_under_a_pull(), 20.0 / 500, 0.002);
  click(HIT_SLIDER, 0, 0.845);
  assert_near(deflection_under_a_pull(), 20.0 / 5000, 0.0002);
  assert_near(slider_shows(0), 5000, 0);
  app_close(&app);
}

TEST(the_console_edits_sends_and_recalls_lines) {
  open_app("cart.yaml");
  press(GLFW_KEY_ENTER);
  type("amps 1é");
  press(GLFW_KEY_SPACE);
  press(GLFW_KEY_BACKSPACE);
  press(GLFW_KEY_LEFT);
  type("2");
  assert_false(app.paused);
  press(GLFW_KEY_ENTER);
  run_for(SECOND / 100);
  assert_near(value_of("brain:amps"), 21, 0);
  press(GLFW_KEY_ENTER);
  press(GLFW_KEY_UP);
  press(GLFW_KEY_UP);
  assert_string_equal(app.prompt.text, "amps 21");
  for (int i = 0; i < 300; i++) type("\xff");
  draw_at(1280, 800);
  press(GLFW_KEY_ESCAPE);
  assert_int_equal(app.session->manual.count, 1);
  app_close(&app);
}

TEST(any_signal_can_be_plotted_with_its_past) {
  open_app("cart.yaml");
  run_for(SECOND);
  press(CHORD(GLFW_KEY_F, GLFW_MOD_CONTROL));
  type("TICKS brain:");
  click(HIT_MATCH, 0, 0.5);
  assert_string_equal(last_plot(), "brain:ticks");
  assert_near(app.session->plots[2].curves[0].samples[BUILD_A][400], 400, 1);

  press(CHORD(GLFW_KEY_F, GLFW_MOD_CONTROL));
  type("2 * rail/positon");
  press(GLFW_KEY_ENTER);
  assert_contains(app.prompt.error.text, "did you mean 'rail/position'");
  press(GLFW_KEY_ESCAPE);
  click(HIT_DEVICE, app.prompt.board, 0.5);
  assert_contains(last_plot(), "motor/current");
  click(HIT_CLOSE_PLOT, 0, 0.5);
  click(HIT_CHECK, 0, 0.5);
  assert_string_equal(last_plot(), "rail/position");
  point_at(HIT_PLOT, 0, 0.5);
  input_scroll(&app, 2);
  assert_int_equal(app.session->span_ns, 5 * SECOND / 2);
  app_close(&app);
}

static void add_plot(const char* text) {
  require(session_add_plot(app.session, &(Source){.text = text}, &error), error.text);
}

static Box place_of(HitKind kind, int index) {
  draw_at(1280, 800);
  return canvas_find(&app.canvas, kind, index);
}

static void drag(HitKind kind, int index, double dx, double dy) {
  point_at(kind, index, 0.5);
  input_press(&app, GLFW_MOUSE_BUTTON_LEFT, 0);
  input_move(&app, app.canvas.mouse_x + dx, app.canvas.mouse_y + dy, 0);
  input_release(&app, GLFW_MOUSE_BUTTON_LEFT);
}

TEST(plots_wrap_into_rows_and_can_be_resized_and_enlarged) {
  open_app("cart.yaml");
  const Box first = place_of(HIT_PLOT, 0);
  drag(HIT_PLOT_EDGE, 0, -100, 0);
  assert_near(place_of(HIT_PLOT, 0).width, first.width - 100, 2);
  drag(HIT_PLOTS_TOP, 0, 0, -60);
  assert_near(place_of(HIT_PLOT, 0).height, first.height + 60, 2);
  static const char* const more[] = {"1", "2", "3", "4"};
  for (int i = 0; i < COUNT_OF(more); i++) add_plot(more[i]);
  assert_true(place_of(HIT_PLOT, 5).y > place_of(HIT_PLOT, 0).y);
  for (int i = 0; i < 2; i++) click(HIT_PLOT, 5, 0.5);
  assert_near(place_of(HIT_PLOT, 5).width, 2 * first.width, 2);
  assert_near(place_of(HIT_PLOT, 0).width, 0, 0);
  app_close(&app);
}

TEST(a_plot_can_be_against_a_signal_or_a_spectrum) {
  open_app("cart.yaml");
  run_for(SECOND);
  press(CHORD(GLFW_KEY_F, GLFW_MOD_CONTROL));
  type("5 + 3 * sin(2 * pi * 37 * time) vs no such");
  assert_int_equal(app.prompt.match_count, 0);
  for (int i = 0; i < 7; i++) press(GLFW_KEY_BACKSPACE);
  type("rail pos");
  press(GLFW_KEY_ENTER);
  const Plot* plot = &app.session->plots[2];
  assert_int_equal(plot->kind, PLOT_XY);
  point_at(HIT_PLOT, 2, 0.5);
  click(HIT_PLOT_KIND, 2 * PLOT_KINDS + PLOT_SPECTRUM, 0.5);
  assert_string_equal(plot->text, "spectrum of 5 + 3 * sin(2 * pi * 37 * time); rail/position");
  Readings readings;
  input_move(&app, -1, -1, 0);
  curves_draw(&readings, &app, plot, (Box){0, 0, 400, 200});
  assert_near(readings.frequencies[0][BUILD_A], 37, 0.25);
  assert_near(readings.values[0][BUILD_A], 3, 0.12);
  app_close(&app);
}

static int pixels_of(Colour colour) {
  cairo_surface_flush(app.canvas.surface);
  const uint32_t* pixels = (const uint32_t*)cairo_image_surface_get_data(app.canvas.surface);
  int count = 0;
  for (int i = 0; i < 400 * 200; i++) count += pixels[i] == (colour >> 8 | 0xff000000U);
  return count;
}

TEST(each_of_the_ghosts_curves_has_a_colour_and_a_reading_of_its_own) {
  lay_out_cart();
  request = request_for("cart.yaml");
  request.ghost = "b";
  require(app_open(&app, &request, &error), error.text);
  add_plot("brain:amps; -brain:amps");
  run_for(SECOND);
  Readings readings;
  for (int hidden = 0; hidden < 2; hidden++) {
    canvas_begin(&app.canvas, 400, 200, 1);
    curves_draw(&readings, &app, &app.session->plots[2], (Box){0, 0, 400, 200});
    for (int i = 0; i < 2; i++) assert_int_equal(pixels_of(curve_colour(BUILD_B, i)) > 50, !hidden);
    assert_near(readings.values[1][BUILD_B], -20, 0);
    press(CHORD(GLFW_KEY_G, GLFW_MOD_CONTROL));
  }
  assert_int_not_equal(curve_colour(BUILD_B, 0), curve_colour(BUILD_B, 1));
  app_close(&app);
}

static const char* offered(void) {
  error.text[0] = '\0';
  for (int i = 0; i < app.prompt.completion.count; i++) {
    error_append(&error, " %s ", app.prompt.completion.words[i]);
  }
  return error.text;
}

TEST(the_console_asks_the_board_what_it_takes_and_leaves_the_run_alone) {
  open_app("scenes/bench/step.yaml");
  run_for(SECOND / 10);
  json_auto_t* before = playback_judge(app.session->playbacks, &app.session->manual);
  press(GLFW_KEY_ENTER);
  assert_contains(offered(), " restart ");
  type("rest");
  press(GLFW_KEY_TAB);
  assert_string_equal(app.prompt.text, "restart ");
  assert_string_equal(app.prompt.completion.help.text, "this command takes none");
  json_auto_t* after = playback_judge(app.session->playbacks, &app.session->manual);
  assert_true(json_equal(before, after));
  app_close(&app);

  open_app("scenes/ur5e/pull.yaml");
  run_for(SECOND / 5);
  press(GLFW_KEY_ENTER);
  type("protect ");
  assert_contains(offered(), "= ");
  type("; impedance mass=");
  assert_contains(app.prompt.completion.help.text, "mass takes 1 number, in kg");
  app_close(&app);

  // Other firmware answers `help` with a line for each command.
  open_app("cart.yaml");
  press(GLFW_KEY_ENTER);
  assert_string_equal(offered(), " amps  alarm ");
  type("am");
  press(GLFW_KEY_TAB);
  assert_string_equal(app.prompt.text, "amps ");
  assert_string_equal(app.prompt.completion.help.text, " amps N  push");
  app_close(&app);
}

static void assert_checks(int passed, int failed) {
  int counts[2] = {0};
  ui_count_checks(&app.session->playbacks[BUILD_A], &counts[0], &counts[1]);
  assert_int_equal(counts[0], passed);
  assert_int_equal(counts[1], failed);
}

TEST(a_check_is_marked_once_it_is_decided) {
  open_app("cart.yaml");
  run_for(SECOND / 20);
  assert_checks(0, 0);
  run_for(SECOND);
  assert_checks(1, 0);
  run_for(SECOND);
  assert_checks(2, 0);
  press(GLFW_KEY_BACKSPACE);
  click(HIT_SLIDER, 0, 0.5);
  run_for(3 * SECOND);
  assert_checks(1, 1);
  app_close(&app);
}

TEST(odd_text_and_odd_values_are_drawn_at_any_size) {
  open_app("cart.yaml");
  static const char* const plots[] = {"1 / 0; 0 / 0",
                                      "1e38 * time; -1e38",
                                      "1e-30 * time",
                                      "7",
                                      "1 / 0 vs 7",
                                      "1e38 * time vs 1e-30 * time",
                                      "spectrum of 0 / 0; 7; 1e38 * sin(999 * time)"};
  for (int i = 0; i < COUNT_OF(plots); i++) {
    assert_true(session_add_plot(app.session, &(Source){.text = plots[i]}, &error));
  }
  run_for(SECOND / 10);
  error_set(&app.trouble, "\xc3 %%s\n\n%01400d", 1);
  app_notify(&app, "%s", app.trouble.text);
  press(GLFW_KEY_F1);
  press(CHORD(GLFW_KEY_F, GLFW_MOD_CONTROL));
  for (int size = 20; size < 2000; size *= 2) draw_at(size, 3 * size / 4);
  app_close(&app);
}

// Every shipped scenario's plots and sliders, which no other command reads.
TEST(every_scenario_opens_and_draws) {
  PathList list = {0};
  assert_true(discover_scenarios(&list, SOURCE_DIR "/scenes", &error));
  for (int i = 0; i < list.count; i++) {
    char* text = read_file(list.paths[i]);
    if (strstr(text, "\nplots:") || strstr(text, "\nsliders:")) {
      open_app(list.paths[i]);
      run_for(SECOND / 100);
      draw_at(1280, 800);
      app_close(&app);
    }
    free(text);
  }
  path_list_free(&list);
}

TEST(each_key_in_the_manual_is_one_of_the_viewers) {
  AUTO_FREE char* manual = read_file(SOURCE_DIR "/docs/viewer.md");
  const char* row = strstr(manual, "|---|---|\n");
  require(row, "the manual has no table");
  while (*(row = strchr(row, '\n') + 1) == '|') {
    AUTO_FREE char* keys = format_text("%.*s", (int)strcspn(row + 2, "|") - 1, row + 2);
    bool is_bound = false;
    for (const Binding* binding = bindings; binding->chord || binding->keys; binding++) {
      is_bound |= binding->keys && !strcmp(binding->keys, keys);
    }
    require(is_bound, keys);
  }
}

// The plugin draws them into a plain MuJoCo scene.
TEST(a_lamp_at_each_end_of_the_joint_shows_the_boards_state) {
  open_app("cart.xml");
  const Model* model = &session_run(app.session)->model;
  mjvScene* scene = &app.view3d.scene;
  mjv_makeScene(model->m, scene, 100);
  for (int faulty = 0; faulty < 2; faulty++) {
    run_for(2 * SECOND);
    mjv_updateScene(model->m, model->d, &app.view3d.option, NULL, &app.view3d.camera, mjCAT_ALL,
                    scene);
    int lamps = 0;
    for (const mjvGeom* geom = scene->geoms; geom < scene->geoms + scene->ngeom; geom++) {
      if (geom->objtype != mjOBJ_SENSOR) continue;
      assert_near(geom->pos[0], 0.02 + (lamps ? -0.1 : 0.1), 1e-4);
      assert_int_equal(geom->rgba[0] > geom->rgba[1], faulty);
      assert_string_equal(geom->label, faulty && !lamps ? "brain: fault 7" : "");
      lamps++;
    }
    assert_int_equal(lamps, 2);
    jcbsim_console_send(model->m, model->d, app.prompt.board, "fault");
  }
  mjv_freeScene(scene);
  app_close(&app);
}

static void type_line(const char* text) {
  press(GLFW_KEY_ENTER);
  type(text);
  press(GLFW_KEY_ENTER);
}

// The board echoes what it gets. The last line is still on the wire when the session is saved.
TEST(the_console_types_on_a_uart_and_that_rewinds_and_is_saved) {
  setenv("JCBSIM_FIRMWARE_PATH", TEST_IMAGE_DIR, 1);
  shell("cp " SOURCE_DIR "/tests/network/rig.xml " SOURCE_DIR "/tests/fuzz/inputs/drive.dbc .");
  write_file("talk.yaml",
             "model: rig.xml\nduration: 50 ms\ndbc: {can: drive.dbc}\n"
             "messages: [{name: M, bus: serial, fields: [{bytes: 1B 00}, {name: x, type: u8}]}]\n"
             "events: [{at: 0, bus: can, message: Command, fields: {gain: time}, every: 3 ms}]\n"
             "checks:\n"
             "  - {printed: \"T1.5\\r\\n\\rm\\r\", equals: 1}\n"
             "  - {signal: serial/M.x, metric: final, equals: 0x5C}\n");
  open_app("talk.yaml");
  run_for(SECOND / 100);
  type_line("T1.5");
  press(GLFW_KEY_ENTER);
  press(CHORD(GLFW_KEY_TAB, GLFW_MOD_SHIFT));
  press(GLFW_KEY_ENTER);
  run_for(SECOND / 100);
  type_line("m");
  type_line("\\e\\x00\\\\");
  run_for(SECOND / 10);
  session_seek(app.session, SECOND / 200);
  session_seek(app.session, SECOND / 10);
  draw_at(1280, 800);
  assert_near(value_of("printed \"T1.5\\r\\n\\rm\\r\""), 1, 0);
  assert_near(value_of("can/Reply/count"), 34, 0);

  type_line("a line that takes several steps");
  require(session_save(app.session, "out/typed.yaml", &error), error.text);
  const Output* output = shell("jcbsim run out/typed.yaml && cat out/typed.yaml");
  require(output->status == 0, output->err);
  assert_contains(output->out, "bus: serial, text: \"T1.5\\r\\n\"");
  assert_contains(output->out, "bytes: 1B 00 5C 0D");
  app_close(&app);
}

static int frames_on(int bus) {
  int count = 0;
  while (bus_history_frame(&app.session->traffic, bus, count)) count++;
  return count;
}

TEST(the_bus_panel_decodes_the_past_and_follows_a_rewind) {
  setenv("JCBSIM_FIRMWARE_PATH", TEST_IMAGE_DIR, 1);
  shell("cp " SOURCE_DIR "/tests/network/rig.xml .");
  write_file("own.dbc",
             "BO_ 291 Order: 2 Host\n SG_ speed : 0|8@1- (0.5,0) [0|0] \"rpm\" Drive\n"
             " SG_ state : 8|8@1+ (1,0) [0|0] \"\" Drive\nVAL_ 291 state 0 \"Off\" 3 \"Run\";\n");
  write_file("talk.yaml",
             "model: rig.xml\nduration: 1 s\ndbc: {can: own.dbc}\n"
             "events: [{at: 0, bus: can, frame: {id: 0x123, data: F6 03}, every: 10 ms}]\n");
  open_app("talk.yaml");
  run_for(SECOND / 10);
  press(CHORD(GLFW_KEY_B, GLFW_MOD_CONTROL));
  const Network* network = &session_run(app.session)->network;
  const NetworkBus* can = network_find_bus(network, &(Source){.text = "can"}, &error);
  const int bus = (int)(can - network->buses);
  click(HIT_BUS, bus, 0.5);
  click(HIT_TRAFFIC_ORDER, true, 0.5);
  draw_at(1280, 800);
  const int count = frames_on(bus);
  const PastFrame* first = bus_history_frame(&app.session->traffic, bus, count - 1);
  for (int age = 0; first->frame.address != 0x123; age++) {
    first = bus_history_frame(&app.session->traffic, bus, age);
  }
  AUTO_FREE char* fields = frame_fields(frame_message(can, first), first);
  assert_string_equal(fields, "speed=-5 rpm  state=Run");
  run_for(SECOND / 2);
  assert_int_equal(frames_on(bus), 6 * count);
  session_seek(app.session, 3 * SECOND / 10);
  assert_int_equal(frames_on(bus), 3 * count);
  app_close(&app);
}

TEST(a_packet_on_a_uart_is_decoded_as_the_variant_that_it_is) {
  setenv("JCBSIM_FIRMWARE_PATH", TEST_IMAGE_DIR, 1);
  shell("cp " SOURCE_DIR "/tests/network/rig.xml .");
  write_file("talk.yaml",
             "model: rig.xml\nduration: 1 s\n"
             "messages: [{name: Ping, bus: serial, fields: [{bytes: A5}, "
             "{name: id, type: u8, each: [1, 2]}]}]\n"
             "events: [{at: 0, bus: serial, bytes: A5 02}]\n");
  open_app("talk.yaml");
  run_for(SECOND / 10);
  press(CHORD(GLFW_KEY_B, GLFW_MOD_CONTROL));
  const Network* network = &session_run(app.session)->network;
  const NetworkBus* uart = network_find_bus(network, &(Source){.text = "serial"}, &error);
  const int bus = (int)(uart - network->buses);
  click(HIT_BUS, bus, 0.5);
  draw_at(1280, 800);
  int age = 0;
  while (bus_history_frame(&app.session->traffic, bus, age)->frame.sender != JCBSIM_HOST) age++;
  const Heard* heard = frame_message(uart, bus_history_frame(&app.session->traffic, bus, age));
  require(heard, "the packet is not decoded");
  assert_string_equal(heard->message->name.text, "Ping.2");
  app_close(&app);
}

TEST(the_console_does_not_cover_the_latest_frames) {
  open_app("scenes/bench/step.yaml");
  run_for(SECOND / 5);
  press(CHORD(GLFW_KEY_B, GLFW_MOD_CONTROL));
  click(HIT_TRAFFIC_ORDER, true, 0.5);
  press(GLFW_KEY_ENTER);
  for (int i = 0; i < 6; i++) {
    type("help");
    press(GLFW_KEY_ENTER);
    run_for(SECOND / 50);
  }
  draw_at(1280, 800);
  const Box frames = canvas_find(&app.canvas, HIT_TRAFFIC, 0);
  assert_between(frames.y + frames.height, 150,
                 canvas_find(&app.canvas, HIT_KEY, GLFW_KEY_ENTER).y);
  app_close(&app);
}

TEST(a_long_name_on_an_axis_leaves_room_for_the_curves) {
  const NamedValue value = {"ENCODER_LOST_WHILE_THE_BRIDGE_WAS_ENABLED_AND_THE_ROTOR_TURNED", 1};
  Chart chart = {.x = {.high = 1}, .y = {.high = 2, .names = {.values = &value, .count = 1}}};
  Canvas canvas = {0};
  canvas_begin(&canvas, 225, 120, 1);
  assert_true(chart_begin(&chart, &canvas, (Box){0, 0, 225, 120}));
  assert_between(chart.area.width, 100, 180);
  canvas_close(&canvas);
}

// The camera sees 2 m across 200 pixels, and each label is 40 pixels by 10.
TEST(no_lamps_label_is_printed_over_another) {
  static const float places[][2] = {{0, 0}, {0.3F, 0.05F}, {0.5F, 0}, {0, 0.15F}, {-0.3F, 0}};
  mjvGeom geoms[COUNT_OF(places)];
  for (int i = 0; i < COUNT_OF(places); i++) {
    geoms[i] =
        (mjvGeom){.objtype = mjOBJ_SENSOR, .pos = {places[i][0], 1, places[i][1]}, .label = "aaaa"};
  }
  const mjvGLCamera camera = {.forward = {0, 1, 0},
                              .up = {0, 0, 1},
                              .frustum_bottom = -0.1F,
                              .frustum_top = 0.1F,
                              .frustum_near = 0.1F};
  mjvScene scene = {.ngeom = COUNT_OF(geoms), .geoms = geoms, .camera = {camera, camera}};
  view3d_thin_labels(&scene, &(mjrContext){.charWidth['a'] = 10, .charHeight = 10}, 200);
  for (int i = 0; i < COUNT_OF(geoms); i++) assert_int_equal(!*geoms[i].label, i == 1 || i == 4);
}

TEST(a_board_that_only_prints_gets_no_console) {
  write_file("mute.xml",
             "<mujoco><option timestep='0.0005'/>%s<sensor><plugin name='b' "
             "instance='b'/></sensor></mujoco>",
             instance_xml("board", "b", "firmware=looping"));
  open_app("mute.xml");
  assert_int_equal(session_run(app.session)->transcript.reader_count, 1);
  assert_int_equal(app.prompt.board, -1);
  app_close(&app);
}

RUN_TESTS(CASE(sliders_reach_the_firmware_and_ctrl_and_follow_a_rewind),
          CASE(a_wide_slider_is_logarithmic_and_gives_round_values),
          CASE(a_slider_makes_the_arm_ten_times_as_stiff_under_a_pull),
          CASE(the_console_edits_sends_and_recalls_lines),
          CASE(any_signal_can_be_plotted_with_its_past), CASE(a_check_is_marked_once_it_is_decided),
          CASE(odd_text_and_odd_values_are_drawn_at_any_size), CASE(every_scenario_opens_and_draws),
          CASE(each_key_in_the_manual_is_one_of_the_viewers),
          CASE(a_lamp_at_each_end_of_the_joint_shows_the_boards_state),
          CASE(the_console_types_on_a_uart_and_that_rewinds_and_is_saved),
          CASE(plots_wrap_into_rows_and_can_be_resized_and_enlarged),
          CASE(a_plot_can_be_against_a_signal_or_a_spectrum),
          CASE(each_of_the_ghosts_curves_has_a_colour_and_a_reading_of_its_own),
          CASE(the_console_asks_the_board_what_it_takes_and_leaves_the_run_alone),
          CASE(the_bus_panel_decodes_the_past_and_follows_a_rewind),
          CASE(a_packet_on_a_uart_is_decoded_as_the_variant_that_it_is),
          CASE(the_console_does_not_cover_the_latest_frames),
          CASE(a_long_name_on_an_axis_leaves_room_for_the_curves),
          CASE(no_lamps_label_is_printed_over_another),
          CASE(a_board_that_only_prints_gets_no_console))
