#include "runner/result/mcap_trace.h"

#include <ctype.h>
#include <math.h>

#include "runner/result/marks.h"
#include "runner/signals/status.h"
#include "runner/util/decimal.h"
#include "runner/util/json.h"

// The levels of foxglove.Log.
enum { LEVEL_INFO = 2, LEVEL_WARNING = 3, LEVEL_ERROR = 4 };

//---------------------------------- Topics --------------------------------------------------------

// Where the name of a signal's object ends: at a board's colon, or else at the last slash. NULL for
// a scenario's own signal.
static const char* end_of_object(const char* name) {
  return strchr(name, ':') ? strchr(name, ':') : strrchr(name, '/');
}

// A reader's paths give dots and brackets a meaning, so a key is an identifier: pid.gains[2]
// becomes pid_gains_2. It gets underscores at its end until no other has it. The caller frees it.
static char* new_key(const json_t* taken, const char* name) {
  char* key = format_text("%s%s", *name && !isdigit((unsigned char)*name) ? "" : "_", name);
  char* end = key;
  for (const char* at = key; *at; at++) {
    if (*at != ']' || end == key) *end++ = isalnum((unsigned char)*at) ? *at : '_';
  }
  *end = '\0';
  while (json_object_get(taken, key)) {
    char* longer = format_text("%s_", key);
    free(key);
    key = longer;
  }
  return key;
}

static void add_field(McapTopic* topic, json_t* properties, const Signals* signals,
                      const Signal* signal, const char* name) {
  McapField* field = APPEND_ZERO(topic->fields, topic->count);
  *field = (McapField){.signal = signal, .key = new_key(properties, name)};
  json_object_set_new(properties, field->key,
                      json_pack("{ss so so}", "type", "number", "title", json_text(signal->name),
                                "description", json_text(signal->unit ? signal->unit : "")));
  if (!signal_may_have_names(signals, signal)) return;
  AUTO_FREE char* wanted = format_text("%s_name", field->key);
  field->name_key = new_key(properties, wanted);
  json_object_set_new(properties, field->name_key, json_pack("{ss}", "type", "string"));
}

bool mcap_trace_open(McapTrace* trace, Run* run, const char* path, Error* error) {
  *trace = (McapTrace){.run = run};
  json_auto_t* topics = json_object();  // for each name, its number and its schema's properties
  for (int i = 0; i < run->trace.count; i++) {
    const Signal* signal = run->trace.columns[i];
    const char* end = end_of_object(signal->name);
    AUTO_FREE char* name = end ? format_text("/%.*s", (int)(end - signal->name), signal->name)
                               : format_text("/signals");
    if (!json_object_get(topics, name)) {
      json_object_set_new_nocheck(topics, name, json_pack("[i{}]", trace->topic_count));
      APPEND(trace->topics, trace->topic_count, (McapTopic){0});
    }
    const json_t* entry = json_object_get(topics, name);
    add_field(&trace->topics[(int)number_at(entry, 0)], json_array_get(entry, 1), &run->signals,
              signal, end ? end + 1 : signal->name);
  }
  if (trace->topic_count >= MCAP_MOST_CHANNELS) {
    return FAIL(error, "%s: an MCAP file holds %d topics; record fewer objects", path,
                MCAP_MOST_CHANNELS);
  }
  if (!output_open(&trace->file, path, error)) return false;
  trace->message = open_memstream(&trace->text, &trace->length);
  mcap_begin(&trace->mcap, trace->file.stream);
  FOR_EACH_KEY(name, topics) {
    json_auto_t* schema = json_pack("{ss sO}", "type", "object", "properties",
                                    json_array_get(json_object_get(topics, name), 1));
    AUTO_FREE char* schema_name = format_text("jcbsim.%s", name + 1);
    mcap_add_channel(&trace->mcap, name, schema_name, schema);
  }
  return true;
}

void mcap_trace_free(McapTrace* trace) {
  for (int i = 0; i < trace->topic_count; i++) {
    McapTopic* topic = &trace->topics[i];
    for (int j = 0; j < topic->count; j++) {
      free(topic->fields[j].key);
      free(topic->fields[j].name_key);
      free(topic->fields[j].name);
    }
    free(topic->fields);
  }
  free(trace->topics);
  if (trace->message) fclose(trace->message);
  free(trace->text);
  mcap_free(&trace->mcap);
  output_abandon(&trace->file);
  *trace = (McapTrace){0};
}

//---------------------------------- Messages ------------------------------------------------------

// A value that has no name is named by its number.
static const char* name_of(McapField* field, Signals* signals, double value) {
  if (field->name && field->named == value) return field->name;
  const Enumeration names = signal_names(signals, field->signal);
  char* text = enumeration_text(&names, value, false);
  json_auto_t* name = json_owned(text ? text : decimal_exact(value));
  free(field->name);
  field->name = json_dumps(name, JSON_ENCODE_ANY);
  field->named = value;
  return field->name;
}

// JSON has no NaN, so a field that is not finite is left out.
static void write_topic(McapTrace* trace, int channel) {
  const McapTopic* topic = &trace->topics[channel];
  FILE* out = trace->message;
  fseek(out, 0, SEEK_SET);
  char before = '{';
  for (McapField* field = topic->fields; field < topic->fields + topic->count; field++) {
    const double value = signal_value(field->signal);
    if (!isfinite(value)) continue;
    char number[DECIMAL_SIZE + 1];
    *decimal_write(number, value, 17) = '\0';
    fprintf(out, "%c\"%s\":%s", before, field->key, number);
    before = ',';
    if (field->name_key) {
      fprintf(out, ",\"%s\":%s", field->name_key, name_of(field, &trace->run->signals, value));
    }
  }
  fputs(before == ',' ? "}" : "{}", out);
  fflush(out);
  mcap_add_message(&trace->mcap, channel, trace->run->time_ns, trace->text, trace->length);
}

void mcap_trace_sample(McapTrace* trace) {
  const Run* run = trace->run;
  if (!trace->file.stream || !trace_is_due(&run->trace, &trace->next_ns, run->time_ns)) return;
  for (int i = 0; i < trace->topic_count; i++) write_topic(trace, i);
}

//---------------------------------- The log -------------------------------------------------------

static json_t* log_schema(void) {
  return json_pack("{ss s{s{ss ss s{s{ss} s{ss}}} s{ss} s{ss} s{ss} s{ss} s{ss}}}", "type",
                   "object", "properties", "timestamp", "type", "object", "title", "time",
                   "properties", "sec", "type", "integer", "nsec", "type", "integer", "level",
                   "type", "integer", "message", "type", "string", "name", "type", "string", "file",
                   "type", "string", "line", "type", "integer");
}

static void write_line(Mcap* mcap, int channel, double time, const char* name, const char* text) {
  const int64_t time_ns = llround(time * 1e9);
  int level = LEVEL_INFO;
  if (!strcmp(name, "fault")) level = LEVEL_WARNING;
  if (!strcmp(name, "failure")) level = LEVEL_ERROR;
  json_auto_t* line =
      json_pack("{s{sI sI} si ss ss ss si}", "timestamp", "sec", (json_int_t)(time_ns / 1000000000),
                "nsec", (json_int_t)(time_ns % 1000000000), "level", level, "message", text, "name",
                name, "file", "", "line", 0);
  AUTO_FREE char* json = json_dumps(line, JSON_COMPACT);
  mcap_add_message(mcap, channel, time_ns, json, strlen(json));
}

bool mcap_trace_commit(McapTrace* trace, const json_t* result, Error* error) {
  json_auto_t* schema = log_schema();
  json_auto_t* marks = marks_of_run(trace->run, result);
  const int channel = mcap_add_channel(&trace->mcap, "/log", "foxglove.Log", schema);
  const json_t* console = json_object_get(result, "console");
  for (size_t i = 0, j = 0; i < json_array_size(marks) || j < json_array_size(console);) {
    const json_t* mark = json_array_get(marks, i);
    const json_t* line = json_array_get(console, j);
    if (!line || number_of(mark, "at") <= number_of(line, "time")) {
      write_line(&trace->mcap, channel, number_of(mark, "at"), text_of(mark, "kind"),
                 text_of(mark, "text"));
      i++;
    } else {
      write_line(&trace->mcap, channel, number_of(line, "time"), text_of(line, "board"),
                 text_of(line, "text"));
      j++;
    }
  }
  mcap_end(&trace->mcap);
  return output_commit(&trace->file, error);
}
