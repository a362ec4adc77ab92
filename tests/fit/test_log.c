// Logs in scenarios: what they command, how they are compared, and the forms in which people save
// them.
#include "tests/support/json.h"

// A free wheel of 0.5 kg·m², whose motor gives 1 N·m an amp.
static void write_scenario(const char* more) {
  char* xml = rig_xml((Rig){.drive = "gear_ratio=10 torque_constant=0.1"});
  write_file("wheel.xml", "%s", xml);
  free(xml);
  write_file("play.yaml",
             "model: wheel.xml\nlog: \"la roue é.csv\"\ncolumns:\n  - {name: amps, ctrl: joint}\n"
             "  - {name: speed, matches: joint/speed}\n%s",
             more);
}

static const Output* play(const char* log) {
  write_file("la roue é.csv", "%s", log);
  return jcbsim("run play.yaml --json");
}

// The wheel's true speed, but for 1 rad/s too much in the last row.
static const char CLEAN[] =
    "time,amps,speed\n0,1,0\n0.25,1,0.5\n0.5,-0.5,1\n0.75,0,0.75\n1,0,1.75\n";

static void expect_clean_result(const Output* output, const char* what) {
  require(output->status == 0, output->err);
  json_t* result = parse_json(output->out);
  require(fabs(json_figure(result, "log.columns.0.rms") - sqrt(0.2)) < 1e-6 &&
              json_figure(result, "simulated") == 1 &&
              json_figure(result, "log.columns.0.samples") == 5,
          what);
  json_decref(result);
}

TEST(a_log_commands_the_run_and_is_compared_with_it) {
  write_scenario(
      "checks: [{signal: joint/speed, target: log/speed, metric: peak, to: 0.75, below: 1e-9}]\n");
  expect_clean_result(play(CLEAN), "clean");
  assert_contains(jcbsim("run play.yaml --out o")->out,
                  "speed: the run is off by 0.447 rad/s RMS, and 1 rad/s");
  assert_contains(shell("cat o/report.html")->out, "\"name\":\"log\"");
  assert_contains(shell("cat o/report.html")->out, "0.447 rad/s");
  assert_int_equal(shell("sed 's/^0.5,-0.5/0.5,-0.6/' la*.csv >other.csv; jcbsim run play.yaml "
                         "--set log=other.csv")
                       ->status,
                   1);

  assert_int_equal(jcbsim("run play.yaml --until 0.6 --save half")->status, 0);
  expect_clean_result(jcbsim("run play.yaml --resume half --json"), "resumed");
}

TEST(every_usual_way_of_saving_it_gives_the_same_result) {
  static const char* const forms[] = {
      "\xEF\xBB\xBFtime,amps,speed\r\n0,1,0\r\n0.25,1,0.5\r\n0.5,-0.5,1\r\n0.75,0,0.75\r\n1,0,1.75",
      "Time;AMPS;Speed\r0;1;0\r0,25;1;0,5\r0,5;-0,5;1\r0,75;0;0,75\r1;0;1,75\r",
      "Bench 2, run 7\n\n\"time\",\"amps\",\"speed\",\n,,,\n0,1,0,\n25e-2,+1,5E-1,\n\n.5,−0.5,1,\n"
      "time,amps,speed,\n0.75,0,0.75,\n1,0,1.75,\nEnd of log\n",
      "# t amps speed\n0   1 0\n0.25 1  0.5\n0.5 -0.5 1\n# a remark\n0.75 0 0.75\n1 0 1.75\n1.25 0",
      "time (ms)\tamps "
      "[mA]\tspeed\n0\t1,000.0\t0\n250\t1,000\t0.5\n500\t-500\t1\n750\t0\t0.75\n1,000\t0\t1.75\n",
      "time;speed;amps;temp\ns;rad/s;A;\xB0"
      "C\n7;0;1;20\n7.25;0.5;1;20\n7.5;1;-0.5;N/A\n7.75;0.75;0;21\n8;1.75;0;21\n",
      "fw;time;amps;speed\n2.1;0;1;0\nmotor "
      "on\n2.1;0,25;1;0,5\n2.1;0,5;-0,5;1\n2.1;0,75;0;0,75\n2.1;1;0;1,75\n",
      "time,amps,speed\n-,-,-\n#0,1,0\n0,1,0\n0.25,1,0.5\n0.5,-0.5,1\n0.75,0,0.75\n1,0,1.75\n",
      "timestamp,amps,speed\n2025-01-31T23:59:59.5,1,0\n2025-01-31T23:59:59.75,1,0.5\n2025-02-"
      "01T00:00:00,-0.5,1\n"
      "2025-02-01T00:00:00.25,0,0.75\n2025-02-01T00:00:00.5,0,1.75\n"};
  write_scenario("");
  for (int i = 0; i < COUNT_OF(forms); i++) expect_clean_result(play(forms[i]), forms[i]);
  write_file("clean.csv", "%s", CLEAN);
  expect_clean_result(
      shell("iconv -t UTF-16 clean.csv >wide.csv; jcbsim run play.yaml --json --set log=wide.csv"),
      "UTF-16");
}

TEST(what_could_be_misread_is_refused_with_its_cause) {
  static const char* const cases[][2] = {
      {"", "no table of numbers"},
      {"time,amps,speed\n#DIV/0!,1,0\n0.5,1,0\n1,1,0\n", "csv:2: '#DIV/0!' in column 1"},
      {"time,amps,speed\n,1,\n0.5,1,0\n1,1,0\n", "csv:2: the row has no time"},
      {"time,amps,speed\n,1,0\n12:00:01,1,0\n12:00:02,1,0\n", "csv:2: the row has no time"},
      {"time,amps,speed\n0,1,0\n0.1,1,0\ntime,speed,amps\n0.2,0,1\n", "csv:4: these headings"},
      {"time,amps,speed\ns,A,rpm\n0,1,0\n0.1,1,0\ns,mA,rpm\n0.2,0,1\n", "csv:5: these headings"},
      {"# t amps speed\n0 1 0\n0.1 1 0\n# t speed amps\n0.2 0 1\n", "csv:4: these headings"},
      {"time [ms];fw;amps;speed\n0;2.1;1;1,500\n9;2.1;1;1,500\n", "or a thousands separator"},
      {"time [ms]\tv\tamps\tspeed\n0\t2,1\t1\t1.500\n9\t2,1\t1\t0\n", "or a thousands separator"},
      {"time,amps,sped\n0,1,0\n0.5,1,0\n", "did you mean 'sped'"},
      {"time,amps,speed,speed\n0,1,0,0\n0.5,1,0,0\n", "2 columns 'speed'"},
      {"time,amps,speed\n0,1,0\n0.5,1,0\n0.25,1,0\n", "csv:4: the time goes back"},
      {"time,amps,speed\n0,1,0\n0,5,1,0\n1,1,0\n", "csv:3: the row has 4 cells"},
      {"time;amps;speed\n0;1;0\n1,250;1;1,234\n", "or a thousands separator"},
      {"time;amps;speed\n0;1;0\n0,25;1;0.5\n", "csv:3: '0.5' in column 3 is no number"},
      {"time,amps,speed\n0,1,0\n0.5,1,2 rpm\n", "keep units in the heading"},
      {"time,amps,speed\n0,1,0\n0.5,1,1e999\n", "is no number"},
      {"time,amps,speed\n0,1,0\n12,1,0\n25,1,0\n", "can hardly be seconds"},
      {"time,amps,speed [deg]\n0,1,0\n0.5,1,0\n", "is in rad/s, and the column in deg"},
      {"time,amps,speed [ticks]\n0,1,0\n0.5,1,0\n", "no known unit"},
      {"time,amps,speed\n0,1,\n0.5,1,\n", "has no numbers"},
      {"time,amps,speed\n0,1,0\n0.5,\"1,0\n", "csv:3: a quote opens"},
      {"time [h],amps,speed\n0,1,0\n500,1,0\n", "check the unit of its time"}};
  write_scenario("");
  for (int i = 0; i < COUNT_OF(cases); i++) expect_refusal(play(cases[i][0]), cases[i][1]);
  expect_refusal(jcbsim("run play.yaml --set log=missing.csv"), "missing.csv: cannot read it");
  expect_refusal(shell("head -c 99 /dev/zero >z.csv; jcbsim run play.yaml --set log=z.csv"),
                 "not text");
  expect_refusal(shell("truncate -s 300M z.csv; jcbsim run play.yaml --set log=z.csv"), "256 MiB");
  write_scenario("events: [{at: 0, ctrl: {joint: 1}}]\n");
  expect_refusal(play(CLEAN), "a column sets this ctrl too");
  write_scenario("  - {name: again, column: speed, unit: deg/s}\n");
  expect_refusal(play("time,amps,speed [rpm]\n0,1,0\n0.5,1,0\n"), "correct one of them");
}

// The speed is 2·t, so every row matches only if it is compared at its own time.
TEST(uneven_rows_gaps_and_an_offset_are_handled_and_said) {
  write_scenario("log_start: 100 s\n");
  shell("sed -i 's/ctrl: joint/&, between: hold/' play.yaml");
  json_t* result =
      json_of(play("time,amps,speed\n100.0101,1,0.0202\n100.0213,1,0.0426\n100.03,1,\n100.04,1,9\n"
                   "100.04,1,0.08\n100.0507,1,0.1014\n100.5,1,1\n"));
  assert_near(json_figure(result, "log.columns.0.samples"), 5, 0);
  assert_near(json_figure(result, "log.columns.0.peak"), 0, 1e-9);
  json_decref(result);
  static const char* const notes[] = {"ms apart",        "1 gap, of up to 0.449 s",
                                      "1 row repeats",   "empty in 1 row",
                                      "the log's 100 s", "before the first row"};
  const char* text = jcbsim("run play.yaml")->out;
  for (int i = 0; i < COUNT_OF(notes); i++) assert_contains(text, notes[i]);
}

// A row every 10 ms from 1 s to 2 s, of which `awk` chooses some.
static const Output* play_rows(const char* more, const char* chosen, const char* with_speed) {
  write_scenario(more);
  return shell(
      "seq 100 200 | awk 'BEGIN { print \"time,amps,speed\" } %s { print $1 / 100 \",0,\" (%s ? 0 "
      ": "
      "\"\") }' >'la roue é.csv'; jcbsim run play.yaml",
      chosen, with_speed);
}

#define CHECK(more)                                                                               \
  "signals: {miss: joint/speed - log/speed}\nchecks: [{signal: miss, metric: peak, below: 1" more \
  "}]\n"

TEST(nothing_is_judged_or_commanded_where_the_log_has_no_rows) {
  expect_refusal(play_rows("duration: 1.5 s\n", "1", "1"), "write 'duration: 1 s'");
  expect_refusal(play_rows("log_start: 0.5 s\n", "1", "1"), "write 'log_start: 1 s'");
  expect_refusal(play_rows("", "$1 < 120 || $1 > 160", "1"), "no rows from 0.19 s to 0.61 s");
  expect_refusal(play_rows(CHECK(""), "1", "$1 <= 150"), "end the check's window by then");
  expect_refusal(play_rows(CHECK(""), "1", "$1 >= 150"), "starts only at 0.5 s");
  expect_refusal(play_rows(CHECK(""), "1", "$1 < 120 || $1 > 160"), "'between: hold'");
  expect_refusal(play_rows(CHECK(""), "1", "$1 % 100 == 0"), "no rows from 0 s to 1 s");
  expect_refusal(play_rows("events: [{when: log/speed > 1, name: fast}]\n", "1", "$1 <= 150"),
                 "this event reads the log");
  expect_refusal(play_rows("signals: {way: integral(log/speed)}\n"
                           "checks: [{signal: way, metric: final, from: 0.9, below: 1}]\n",
                           "1", "$1 < 120 || $1 > 160"),
                 "this check reads the log at 0.19");
  expect_refusal(play_rows("duration: 0.3\n", "1", "$1 >= 150"), "no row of this column");

  // A window within the rows, a few lost frames, and a column at a lower rate.
  assert_int_equal(play_rows(CHECK(", to: 0.5"), "1", "$1 <= 150")->status, 0);
  assert_int_equal(play_rows(CHECK(""), "$1 < 120 || $1 > 124", "1")->status, 0);
  assert_int_equal(play_rows(CHECK(""), "1", "$1 % 20 == 0")->status, 0);
}

TEST(a_column_can_be_in_counts_and_late) {
  write_scenario(
      "  - {name: time, column: 1, scale: 12.5, unit: ms}\n"
      "  - {name: tacho, column: 4, zero: 512, scale: -0.25, unit: rad/s, delay: -0.25 s, matches: "
      "joint/speed}\n");
  json_t* result =
      json_of(play("tick,amps,speed,adc\n0,1,0,0\n20,1,0.5,512\n40,1,1,510\n60,1,1.5,508\n"));
  assert_near(json_figure(result, "log.columns.1.samples"), 3, 0);
  assert_near(json_figure(result, "log.columns.1.peak"), 0, 1e-9);
  json_decref(result);
}

TEST(kelvin_and_g_are_not_taken_for_celsius_and_grams) {
  write_scenario("  - {name: other}\n");
  expect_refusal(play("time,amps,speed,other [g]\n0,1,0,1\n0.5,1,1,1\n"),
                 "in [g], which is no known unit");
  expect_refusal(play("time,amps,speed,other [K]\n0,1,0,300\n0.5,1,1,300\n"),
                 "in [K], which is no known unit");
  assert_int_equal(play("time,amps,speed,other [kg]\n0,1,0,1\n0.5,1,1,1\n")->status, 0);
  write_scenario("  - {name: other, column: 4}\n");
  expect_refusal(play("time,amps,speed,gyro_dps\n0,1,0,1\n0.5,1,1,1\n"), "seems to end in a unit");
  expect_refusal(play("time,amps,speed,tiltDeg\n0,1,0,1\n0.5,1,1,1\n"), "seems to end in a unit");
  assert_int_equal(play("time,amps,speed,i_rms\n0,1,0,1\n0.5,1,1,1\n")->status, 0);
}

// A bridge of 2 Ω at full duty on a wheel that cannot turn, so that the current shows the voltage.
static const Output* play_powered(bool with_battery, const char* columns, const char* log) {
  AUTO_FREE char* battery = format_text(
      "%s<sensor><plugin name='battery' instance='battery'/></sensor><custom><tuple "
      "name='battery'><element objtype='actuator' objname='joint'/></tuple></custom>",
      instance_xml("supply", "battery", "voltage=1"));
  AUTO_FREE char* xml =
      rig_xml((Rig){.drive = "resistance=2", .inertia = 1e9, .xml = with_battery ? battery : NULL});
  write_file("wheel.xml", "%s", xml);
  write_file("play.yaml",
             "model: wheel.xml\nlog: \"la roue é.csv\"\nevents: [{at: 0, ctrl: {joint: 99}}]\n"
             "columns: [{name: amps, matches: joint/current}, %s]\n",
             columns);
  return play(log);
}

TEST(columns_set_the_supplys_voltage_and_an_enable) {
  static const char LOG[] =
      "time,volts [mV],on,amps\n0,8000,True,\n0.1,8000,True,4\n0.2,6000,true,\n0.3,6000,False,3\n"
      "0.4,6000,1,0\n0.5,6000,1,3\n";
  static const char* const columns[] = {
      "{name: volts, supply: joint}, {name: on, enable: joint, delay: 10 ms}",
      "{name: volts, supply: battery}, {name: on, enable: joint, delay: 10 ms}",
      "{name: volts, supply: battery}, {name: on, enable: battery, delay: 10 ms}"};
  for (int i = 0; i < COUNT_OF(columns); i++) {
    json_t* result = json_of(play_powered(i > 0, columns[i], LOG));
    assert_near(json_figure(result, "log.columns.0.samples"), 4, 0);
    assert_near(json_figure(result, "log.columns.0.peak"), 0, 1e-6);
    json_decref(result);
  }
  static const char* const refused[][2] = {
      {"{name: volts, supply: joint}", "write 'supply: battery'"},
      {"{name: on, enable: batery}", "did you mean 'battery'"},
      {"{name: volts, supply: battery, scale: -1}", "check its scale"},
      {"{name: on, supply: battery, unit: A}", "give one in V"},
      {"{name: on, enable: joint}, {name: volts, enable: joint}", "two columns set this enable"}};
  for (int i = 0; i < COUNT_OF(refused); i++) {
    expect_refusal(play_powered(true, refused[i][0], LOG), refused[i][1]);
  }
}

static double speed_reached(const char* options) {
  json_t* result = json_of(jcbsim("run 'a[1]/many.yaml' --json %s", options));
  const double speed = json_figure(result, "checks.0.value");
  json_decref(result);
  return speed;
}

static void write_many(const char* logs) {
  write_file("a[1]/many.yaml",
             "model: ../wheel.xml\nvariables: {gain: 1}\nlogs: [%s]\ninitial: {joint: log/start}\n"
             "columns: [{name: amps, ctrl: joint, scale: $gain}, {name: start}]\nchecks:\n"
             "  - {signal: joint/speed, metric: final, above: 0}\n"
             "  - {signal: joint/angle, metric: min, equals: 0.25}\n",
             logs);
}

TEST(a_listed_log_brings_its_settings) {
  write_scenario("");
  shell(
      "mkdir 'a[1]'; for f in low_1 high_1 high_2 other; do "
      "printf 'time,amps,start\\n0,1,0.25\\n0.5,1,9\\n' >\"a[1]/$f.csv\"; done");
  write_many(
      "{file: low_1.csv, set: {gain: 2}}, {file: high_*.csv, set: {gain: 3}},"
      "{file: '*_2.csv', set: {drive.torque_constant: 0.2}}");
  assert_near(speed_reached(""), 2, 1e-9);
  assert_near(speed_reached("--set 'log=./a[1]/high_1.csv'"), 3, 1e-9);
  assert_near(speed_reached("--set 'log=a[1]/high_2.csv'"), 6, 1e-9);
  assert_near(speed_reached("--set gain=5 --set 'log=a[1]/high_2.csv'"), 10, 1e-9);
  assert_contains(jcbsim("run 'a[1]/many.yaml' --set 'log=a[1]/other.csv'")->out, "not listed");
  static const char* const refused[][2] = {
      {"{file: lo_*.csv}", "many.yaml:3:15: no file is named 'lo_*.csv'"},
      {"{set: {gain: 2}}", "has no file"},
      {"{file: low_1.csv}, {file: other.csv, set: {gian: 2}}", "did you mean 'gain'"},
      {"{file: low_1.csv, holdout: maybe}", "true or false"}};
  for (int i = 0; i < COUNT_OF(refused); i++) {
    write_many(refused[i][0]);
    expect_refusal(jcbsim("run 'a[1]/many.yaml'"), refused[i][1]);
  }
}

RUN_TESTS(CASE(columns_set_the_supplys_voltage_and_an_enable),
          CASE(a_listed_log_brings_its_settings),
          CASE(a_log_commands_the_run_and_is_compared_with_it),
          CASE(every_usual_way_of_saving_it_gives_the_same_result),
          CASE(what_could_be_misread_is_refused_with_its_cause),
          CASE(uneven_rows_gaps_and_an_offset_are_handled_and_said),
          CASE(nothing_is_judged_or_commanded_where_the_log_has_no_rows),
          CASE(a_column_can_be_in_counts_and_late),
          CASE(kelvin_and_g_are_not_taken_for_celsius_and_grams))
