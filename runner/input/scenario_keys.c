// The keys of a scenario. The reader, `jcbsim help` and the manual all use these tables.
#include "base/memory.h"
#include "runner/input/scenario.h"

#define VALUE(Type, member, help) {#member, FIELD_VALUE, offsetof(Type, member), NULL, help}
#define LIST(Type, member, help) {#member, FIELD_LIST, offsetof(Type, member), NULL, help}
#define MAP(Type, member, help) {#member, FIELD_MAP, offsetof(Type, member), NULL, help}
#define RECORDS(Type, member, schema) \
  {#member, FIELD_RECORDS, offsetof(Type, member), &(schema), NULL}

static const Field event_fields[] = {
    VALUE(EventSpec, name, "for `after` in checks and later events"),
    VALUE(EventSpec, at, "time from the start, or from `after`"),
    VALUE(EventSpec, after, "an earlier event's name"),
    VALUE(EventSpec, when, "a condition: `tool/force_z > 1 N`"),
    VALUE(EventSpec, board, NULL),
    VALUE(EventSpec, send, "console lines for `board`, separated by semicolons"),
    VALUE(EventSpec, push, "a joint, or a body at its centre of mass in world axes"),
    LIST(EventSpec, force, "`[x, y, z]` for a body, one number for a joint; likewise `torque`"),
    LIST(EventSpec, torque, NULL),
    {"for", FIELD_VALUE, offsetof(EventSpec, duration), NULL,
     "how long a push, a fault or repeats last; by default to the end"},
    MAP(EventSpec, ctrl, "expressions that set `ctrl` from then on: `{knee: 0.3 * sin(time)}`"),
    VALUE(EventSpec, fault, "its kind; `device` has it, and `value` is its size"),
    VALUE(EventSpec, device, NULL),
    VALUE(EventSpec, value, NULL),
    VALUE(EventSpec, rate, "the share of frames that a fault takes"),
    VALUE(EventSpec, count, "the most frames that it takes, or how often a send goes"),
    VALUE(EventSpec, address, "the only slave or CAN identifier that is meant"),
    VALUE(EventSpec, bus, "where to send a `frame`, `bytes`, `text` or `message`"),
    MAP(EventSpec, frame, NULL),
    VALUE(EventSpec, bytes, NULL),
    VALUE(EventSpec, text, NULL),
    VALUE(EventSpec, message, NULL),
    MAP(EventSpec, fields, NULL),
    VALUE(EventSpec, every, "the time between repeats"),
    LIST(EventSpec, stop, "earlier events whose repeats end"),
    VALUE(EventSpec, read, NULL),
    VALUE(EventSpec, reply, "the message that answers a send"),
    VALUE(EventSpec, slave, NULL),
    VALUE(EventSpec, heard, "`false` if no node may take a send"),
};

static const Field check_fields[] = {
    VALUE(CheckSpec, name, NULL),
    VALUE(CheckSpec, signal, "an expression, or the name of a response"),
    VALUE(CheckSpec, target, "an expression to subtract"),
    VALUE(CheckSpec, metric, NULL),
    VALUE(CheckSpec, band,
          "for `settling_time`: a size, or a share of the first sample; 2% by default"),
    VALUE(CheckSpec, after, "the event from which `from` and `to` count"),
    VALUE(CheckSpec, from, "the window's start; by default 0"),
    VALUE(CheckSpec, to, "the window's end; by default the run's"),
    VALUE(CheckSpec, below, NULL),
    VALUE(CheckSpec, above, NULL),
    VALUE(CheckSpec, equals, NULL),
    VALUE(CheckSpec, within, "the margin of `equals`: a size, or a share of it"),
    VALUE(CheckSpec, tolerance, "the change that `compare` ignores"),
    VALUE(CheckSpec, printed,
          "in place of a signal, a text to count; `by` names the board or UART"),
    VALUE(CheckSpec, by, NULL),
};

static const Field field_fields[] = {
    VALUE(FieldSpec, name, NULL),
    VALUE(FieldSpec, type, "`u1` to `u64`, `i1` to `i64`, `f32` or `f64`"),
    VALUE(FieldSpec, order, NULL),
    VALUE(FieldSpec, scale, "the value is the number on the wire × `scale` + `offset`"),
    VALUE(FieldSpec, offset, NULL),
    LIST(FieldSpec, range, "in their place, the values of the lowest and the highest number"),
    MAP(FieldSpec, names, "for numbers on the wire: `{idle: 0, running: 1}`"),
    LIST(FieldSpec, each, "`[1, 2]` gives the messages `Status.1` and `Status.2` beside `Status`"),
    VALUE(FieldSpec, value, "makes it a constant"),
    VALUE(FieldSpec, bytes, "constant bytes, in place of a type"),
    VALUE(FieldSpec, checksum,
          "`sum`, `inverted_sum`, `negated_sum`, `xor`, `crc8_smbus`, `crc8_maxim`, `crc8_j1850`, "
          "`crc16_umts`, `crc16_modbus`, `crc16_xmodem`, `crc16_ccitt_false`, `crc16_kermit` or "
          "`crc32`"),
    VALUE(FieldSpec, from, "the first byte that the checksum covers, from 0"),
};

static const Schema field_schema = {"a field", sizeof(FieldSpec), field_fields,
                                    COUNT_OF(field_fields)};

static const Field message_fields[] = {
    VALUE(MessageSpec, name, NULL),
    VALUE(MessageSpec, bus, NULL),
    VALUE(MessageSpec, id, "the CAN identifier"),
    VALUE(MessageSpec, extended, NULL),
    VALUE(MessageSpec, fd, NULL),
    VALUE(MessageSpec, brs, NULL),
    VALUE(MessageSpec, address, "the only slave that it goes to or comes from"),
    VALUE(MessageSpec, order, "`big` if a field's highest bit goes first, or `little`"),
    RECORDS(MessageSpec, fields, field_schema),
};

static const Schema message_schema = {"a message", sizeof(MessageSpec), message_fields,
                                      COUNT_OF(message_fields)};

static const Field slider_fields[] = {
    VALUE(SliderSpec, name, NULL),
    VALUE(SliderSpec, board, NULL),
    VALUE(SliderSpec, send, "a line for `board`, in which `{}` becomes the value in SI"),
    VALUE(SliderSpec, min, NULL),
    VALUE(SliderSpec, max, NULL),
    VALUE(SliderSpec, value, "where it starts, or a signal that shows the setting"),
};

static const Field column_fields[] = {
    VALUE(ColumnSpec, name, "required; `time` marks the time column"),
    VALUE(ColumnSpec, column, "its heading, or its number from 1; by default `name`"),
    VALUE(ColumnSpec, unit, "by default the heading's, as in `angle [deg]`, or else SI"),
    VALUE(ColumnSpec, scale, "for counts and codes: `360 / 4096`, or `-1` to reverse"),
    VALUE(ColumnSpec, zero, NULL),
    VALUE(ColumnSpec, delay, "the run sees it this much later"),
    VALUE(ColumnSpec, between,
          "`linear` or `hold`, also across holes; a `ctrl` or `enable` holds by default"),
    VALUE(ColumnSpec, ctrl, "the actuator that it commands"),
    VALUE(ColumnSpec, matches, "the expression that it measures, from the time `from` on"),
    VALUE(ColumnSpec, from, NULL),
    VALUE(ColumnSpec, supply, "the supply or drive whose voltage it is"),
    VALUE(ColumnSpec, enable, "the drive or supply that is off while it is 0"),
};

static const Field log_fields[] = {
    VALUE(LogSpec, file, "a CSV file, with `*` for any text"),
    MAP(LogSpec, set, "its variables, and anything that `set` takes"),
    VALUE(LogSpec, holdout, "`true` to score the fit on it, and not fit it")};
static const Schema log_schema = {"a log", sizeof(LogSpec), log_fields, COUNT_OF(log_fields)};

static const Field parameter_fields[] = {
    VALUE(ParameterSpec, name, "any number that `set` takes, or `log/NAME.delay`"),
    VALUE(ParameterSpec, start, "by default the model's value"),
    VALUE(ParameterSpec, min, "by default a tenth of the start"),
    VALUE(ParameterSpec, max, "by default ten times the start; required if that is 0")};

static const Schema column_schema = {"a column", sizeof(ColumnSpec), column_fields,
                                     COUNT_OF(column_fields)};
static const Schema parameter_schema = {"a parameter", sizeof(ParameterSpec), parameter_fields,
                                        COUNT_OF(parameter_fields)};
static const Field response_fields[] = {
    VALUE(ResponseSpec, name, NULL),
    VALUE(ResponseSpec, inject,
          "where the sine is added: `ACTUATOR/ctrl`, `DRIVE/command`, `JOINT/push` or "
          "`BOARD:variable`"),
    VALUE(ResponseSpec, amplitude, NULL),
    VALUE(ResponseSpec, output, "an expression; without it, the loop through `inject` is measured"),
    VALUE(ResponseSpec, input, "an expression to divide `output` by, in place of the sine"),
    VALUE(ResponseSpec, returned,
          "in a loop, the signal that the sine is added to; a drive's command needs none"),
    VALUE(ResponseSpec, from, "the lowest frequency; by default a 2000th of the step rate"),
    VALUE(ResponseSpec, to, "the highest; by default a quarter of the step rate"),
    VALUE(ResponseSpec, points, "by default 12 a decade; more are added at peaks and crossings"),
};

static const Schema response_schema = {"a response", sizeof(ResponseSpec), response_fields,
                                       COUNT_OF(response_fields)};
static const Schema slider_schema = {"a slider", sizeof(SliderSpec), slider_fields,
                                     COUNT_OF(slider_fields)};
const Schema event_schema = {"an event", sizeof(EventSpec), event_fields, COUNT_OF(event_fields)};
static const Schema check_schema = {"a check", sizeof(CheckSpec), check_fields,
                                    COUNT_OF(check_fields)};

static const Field fields[] = {
    VALUE(Scenario, format, "1; may be left out"),
    LIST(Scenario, extends,
         "files to build on: later single values replace earlier ones, and lists and maps add up"),
    VALUE(Scenario, description, NULL),
    MAP(Scenario, variables,
        "texts that `$NAME` or `${NAME}` stands for in other values, and that `--set NAME=…` "
        "replaces; `$$` is then a `$`"),
    MAP(Scenario, vary, "what `sweep` varies: `{load: \"uniform(0,5)\"}`"),
    VALUE(Scenario, model, "the MJCF file, from this file's folder; required"),
    VALUE(Scenario, duration, "required, unless there is a log"),
    VALUE(Scenario, timestep, "in place of the model's"),
    VALUE(Scenario, seed, "for all noise and scatter"),
    VALUE(Scenario, keyframe, "the model's keyframe to start from"),
    VALUE(Scenario, warm_start, "how long the boards boot before time 0; 0 for not at all"),
    VALUE(Scenario, storage, "a file from `run --save-storage`"),
    VALUE(Scenario, host, "says in words what host program it needs; `false` for none"),
    VALUE(Scenario, bus_input, "a file of what came in through ports, to send again"),
    MAP(Scenario, initial, "joint positions at the start: `{knee: 20 deg}`"),
    MAP(Scenario, set, "changes to the model: `{\"*_jcb.clock_drift\": 50 ppm}`"),
    MAP(Scenario, scatter,
        "a different robot for each seed: `{\"*.mass\": 5%, floor.friction: 20%}`"),
    MAP(Scenario, dbc, "a DBC file for each CAN bus: `{can: motor.dbc}`"),
    RECORDS(Scenario, messages, message_schema),
    MAP(Scenario, signals, "named expressions; each may use those before it"),
    RECORDS(Scenario, events, event_schema),
    LIST(Scenario, record,
         "the trace's columns, with `*` for any text; by default what the checks read"),
    VALUE(Scenario, record_every, "the time between the trace's rows; by default a step"),
    RECORDS(Scenario, checks, check_schema),
    RECORDS(Scenario, responses, response_schema),
    VALUE(Scenario, log, "a CSV file from a robot"),
    RECORDS(Scenario, logs, log_schema),
    VALUE(Scenario, log_start, "the log's time at which the run starts"),
    RECORDS(Scenario, columns, column_schema),
    RECORDS(Scenario, parameters, parameter_schema),
    LIST(Scenario, plots, "the viewer's plots: `Y; Y2` against time, `Y vs X` or `spectrum of Y`"),
    RECORDS(Scenario, sliders, slider_schema),
};

const Schema scenario_schema = {"a scenario", sizeof(Scenario), fields, COUNT_OF(fields)};
