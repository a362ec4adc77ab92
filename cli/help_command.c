// jcbsim help: the reference tables, in Markdown. `make docs` puts them into the manual.
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/cli.h"
#include "plugin/jcbsim.h"
#include "runner/run/metric.h"
#include "runner/signals/filter.h"
#include "runner/util/text.h"

// Entries with a meaning become rows, and the others a list below them.
typedef struct {
  const char* heading;
  int rows;
  char* others;
} Table;

// `note` is the default or the like, and may be empty.
static void add(Table* table, const char* name, const char* note, const char* help) {
  AUTO_FREE char* entry = format_text(*note ? "`%s` (%s)" : "`%s`%s", name, note);
  if (help) {
    if (!table->rows++) printf("| %s | Meaning |\n|---|---|\n", table->heading);
    print_terminal(stdout, "| %s | %s |\n", entry, help);
    return;
  }
  AUTO_FREE char* before = table->others;
  table->others = format_text("%s%s%s", before ? before : "", before ? ", " : "", entry);
}

static void finish(Table* table) {
  if (table->others && table->rows) print_terminal(stdout, "\nAlso: %s.\n", table->others);
  if (table->others && !table->rows)
    print_terminal(stdout, "%ss: %s.\n", table->heading, table->others);
  free(table->others);
}

// Units are those of a hinge, which come first.
static char* default_of(const JcbsimAttribute* attribute) {
  const double value = attribute->fallback;
  const char* unit = strcmp(attribute->unit, "1") ? attribute->unit : "";
  if (attribute->type == JCBSIM_CHOICE) {
    const char* word = unit;
    for (int i = 0; i < value; i++) word = strstr(word, " or ") + strlen(" or ");
    if (!(value >= 0)) return format_text("%s", unit);
    const int length = (int)strcspn(word, " ");
    return format_text("%.*s**%.*s**%s", (int)(word - unit), unit, length, word, word + length);
  }
  const int length = *unit == '1' ? 0 : (int)strcspn(unit, " ");
  const char* three = attribute->type == JCBSIM_VECTOR ? "3 × " : "";
  if (isnan(value)) return format_text("required%s%.*s", length ? ", " : "", length, unit);
  if (attribute->type == JCBSIM_TEXT) return format_text("%s", "");
  const bool unset = isinf(value) || (value < attribute->min && value != 0);
  if (unset || (value == 0 && length)) return format_text("%s%.*s", three, length, unit);
  return format_text("%s%.10g%s%.*s", three, value, length ? " " : "", length, unit);
}

static void print_type(const JcbsimType* type) {
  Table attributes = {.heading = "Attribute"};
  for (int i = 0; i < type->attribute_count; i++) {
    AUTO_FREE char* note = default_of(&type->attributes[i]);
    add(&attributes, type->attributes[i].name, note, type->attributes[i].help);
  }
  finish(&attributes);
  if (attributes.rows && !attributes.others) putchar('\n');
  Table channels = {.heading = "Channel"};
  for (int i = 0; i < type->channel_count; i++) add(&channels, type->channels[i].name, "", NULL);
  finish(&channels);
}

static void print_keys(const Schema* schema) {
  Table table = {.heading = "Key"};
  for (int i = 0; i < schema->field_count; i++) {
    add(&table, schema->fields[i].key, "", schema->fields[i].help);
  }
  finish(&table);
}

static void print_metrics(void) {
  Table table = {.heading = "Metric"};
  for (const Metric* metric = metrics; metric->name; metric++)
    add(&table, metric->name, "", metric->help);
  finish(&table);
}

static void print_filters(void) {
  Table table = {.heading = "Filter"};
  for (const Filter* filter = filters; filter->name; filter++)
    add(&table, filter->name, "", filter->help);
  finish(&table);
}

static void print_faults(void) {
  Table table = {.heading = "Fault (devices)"};
  for (int i = 0; jcbsim_fault_type(i); i++) {
    const JcbsimFaultType* fault = jcbsim_fault_type(i);
    add(&table, fault->name, fault->devices, fault->help);
  }
  finish(&table);
}

// Each of these offers its names to `topic`, and prints the one that was typed.
static bool is_topic(Suggestion* topic, const char* name) {
  if (!topic->typed) printf(" %s", name);
  if (topic->typed) suggestion_offer(topic, name);
  return topic->typed && !strcmp(topic->typed, name);
}

// NOLINTNEXTLINE(misc-no-recursion): records nest twice
static bool try_keys(Suggestion* topic, const char* name, const Schema* schema) {
  if (is_topic(topic, name)) {
    print_keys(schema);
    return true;
  }
  for (const Field* field = schema->fields; field < schema->fields + schema->field_count; field++) {
    if (field->records && try_keys(topic, field->key, field->records)) return true;
  }
  return false;
}

static bool try_topics(Suggestion* topic) {
  static const struct {
    const char* name;
    void (*print)(void);
  } lists[] = {{"metrics", print_metrics}, {"filters", print_filters}, {"faults", print_faults}};
  if (try_keys(topic, "scenario", &scenario_schema)) return true;
  for (int i = 0; i < COUNT_OF(lists); i++) {
    if (!is_topic(topic, lists[i].name)) continue;
    lists[i].print();
    return true;
  }
  for (int i = 0; jcbsim_type(i); i++) {
    if (!is_topic(topic, jcbsim_type(i)->name + strlen("jcbsim."))) continue;
    print_type(jcbsim_type(i));
    return true;
  }
  return false;
}

static Outcome execute(const Arguments* arguments) {
  Suggestion topic = {.typed = arguments->operand_count ? arguments->operands[0] : NULL};
  if (!topic.typed) {
    print_help(stdout);
    fputs("\nTopics:", stdout);
    try_topics(&topic);
    putchar('\n');
    return OUTCOME_PASSED;
  }
  if (!strncmp(topic.typed, "jcbsim.", strlen("jcbsim."))) topic.typed += strlen("jcbsim.");
  for (int i = 0; verbs[i]; i++) {
    if (!is_topic(&topic, verbs[i]->name)) continue;
    print_verb_help(stdout, verbs[i]);
    return OUTCOME_PASSED;
  }
  if (try_topics(&topic)) return OUTCOME_PASSED;
  Error error;
  error_set(&error, "there is no help on '%s'", topic.typed);
  suggestion_append(&error, &topic, "jcbsim help lists the topics");
  return complain(error.text);
}

const Verb help_verb = {
    .name = "help",
    .operand = "[TOPIC]",
    .summary = "show a command's options, a device's attributes or a scenario's keys",
    .details =
        "Without a topic, it lists them all. An attribute's default and unit are in brackets; with "
        "a\n"
        "unit alone, the default is zero or no limit.",
    .execute = execute};
