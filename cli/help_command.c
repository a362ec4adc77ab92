// jcbsim help: the reference tables. `make docs` puts their Markdown into the manual.
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/cli.h"
#include "plugin/jcbsim.h"
#include "runner/run/metric.h"
#include "runner/signals/filter.h"
#include "runner/util/text.h"

enum { NAME_COLUMNS = 34, LINE_COLUMNS = 100 };

// In Markdown, entries with a meaning become rows, and the others a list below them.
typedef struct {
  const char* heading;
  bool markdown;
  int rows;
  char* others;
} Table;

static void add_plain(Table* table, const char* name, const char* note, const char* help) {
  AUTO_FREE char* entry = format_text(*note ? "%s (%s)" : "%s%s", name, note);
  if (!table->rows++) printf("%ss:\n", table->heading);
  print_terminal(stdout, "  %s", entry);
  if (help) {
    AUTO_FREE char* meaning = format_text("%s", help);
    for (char* at = meaning; (at = strchr(at, '`'));) *at = '\'';
    const int gap = NAME_COLUMNS - text_width(entry);
    if (gap < 1) putchar('\n');
    print_terminal(stdout, "%*s%s", gap < 1 ? 2 + NAME_COLUMNS : gap, "", meaning);
  }
  putchar('\n');
}

// `note` is the default or the like, and may be empty.
static void add(Table* table, const char* name, const char* note, const char* help) {
  if (!table->markdown) {
    add_plain(table, name, note, help);
    return;
  }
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
static char* default_of(const JcbsimAttribute* attribute, bool markdown) {
  const double value = attribute->fallback;
  const char* unit = strcmp(attribute->unit, "1") ? attribute->unit : "";
  if (attribute->type == JCBSIM_CHOICE) {
    const char* word = unit;
    for (int i = 0; i < value; i++) word = strstr(word, " or ") + strlen(" or ");
    if (!(value >= 0)) return format_text("%s", unit);
    const int length = (int)strcspn(word, " ");
    if (!markdown) return format_text("%s; by default %.*s", unit, length, word);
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

static void print_type(const JcbsimType* type, bool markdown) {
  Table attributes = {.heading = "Attribute", .markdown = markdown};
  for (int i = 0; i < type->attribute_count; i++) {
    AUTO_FREE char* note = default_of(&type->attributes[i], markdown);
    add(&attributes, type->attributes[i].name, note, type->attributes[i].help);
  }
  finish(&attributes);
  if (attributes.rows && !attributes.others) putchar('\n');
  Table channels = {.heading = "Channel", .markdown = markdown};
  for (int i = 0; i < type->channel_count; i++) add(&channels, type->channels[i].name, "", NULL);
  finish(&channels);
}

static void print_keys(const Schema* schema, bool markdown) {
  Table table = {.heading = "Key", .markdown = markdown};
  for (int i = 0; i < schema->field_count; i++) {
    add(&table, schema->fields[i].key, "", schema->fields[i].help);
  }
  finish(&table);
}

static void print_metrics(bool markdown) {
  Table table = {.heading = "Metric", .markdown = markdown};
  for (const Metric* metric = metrics; metric->name; metric++)
    add(&table, metric->name, "", metric->help);
  finish(&table);
}

static void print_filters(bool markdown) {
  Table table = {.heading = "Filter", .markdown = markdown};
  for (const Filter* filter = filters; filter->name; filter++)
    add(&table, filter->name, "", filter->help);
  finish(&table);
}

static void print_faults(bool markdown) {
  Table table = {.heading = markdown ? "Fault (devices)" : "Fault", .markdown = markdown};
  for (int i = 0; jcbsim_fault_type(i); i++) {
    const JcbsimFaultType* fault = jcbsim_fault_type(i);
    add(&table, fault->name, fault->devices, fault->help);
  }
  finish(&table);
}

// A walk through the topics, which prints the one that was typed. Without that it collects them.
typedef struct {
  Suggestion topic;
  bool markdown;
  char* names;
} Search;

static bool is_topic(Search* search, const char* name) {
  if (search->topic.typed) {
    suggestion_offer(&search->topic, name);
    return !strcmp(search->topic.typed, name);
  }
  AUTO_FREE char* before = search->names;
  search->names = format_text("%s%s%s", before ? before : "", before ? " " : "", name);
  return false;
}

// NOLINTNEXTLINE(misc-no-recursion): records nest twice
static bool try_keys(Search* search, const char* name, const Schema* schema) {
  if (is_topic(search, name)) {
    print_keys(schema, search->markdown);
    return true;
  }
  for (const Field* field = schema->fields; field < schema->fields + schema->field_count; field++) {
    if (field->records && try_keys(search, field->key, field->records)) return true;
  }
  return false;
}

static bool try_topics(Search* search) {
  static const struct {
    const char* name;
    void (*print)(bool markdown);
  } lists[] = {{"metrics", print_metrics}, {"filters", print_filters}, {"faults", print_faults}};
  if (try_keys(search, "scenario", &scenario_schema)) return true;
  for (int i = 0; i < COUNT_OF(lists); i++) {
    if (!is_topic(search, lists[i].name)) continue;
    lists[i].print(search->markdown);
    return true;
  }
  for (int i = 0; jcbsim_type(i); i++) {
    if (!is_topic(search, jcbsim_type(i)->name + strlen("jcbsim."))) continue;
    print_type(jcbsim_type(i), search->markdown);
    return true;
  }
  return false;
}

char* help_topics(void) {
  Search search = {0};
  try_topics(&search);
  return search.names;
}

static void print_topics(void) {
  AUTO_FREE char* names = help_topics();
  int column = LINE_COLUMNS;
  fputs("\nTopics:", stdout);
  for (char* rest = names; rest;) {
    const char* name = strsep(&rest, " ");
    if (column + (int)strlen(name) >= LINE_COLUMNS) column = printf("\n ") - 1;
    column += printf(" %s", name);
  }
  putchar('\n');
}

static Outcome execute(const Arguments* arguments) {
  if (!arguments->operand_count) {
    print_help(stdout);
    print_topics();
    return OUTCOME_PASSED;
  }
  const char* typed = arguments->operands[0];
  if (!strncmp(typed, "jcbsim.", strlen("jcbsim."))) typed += strlen("jcbsim.");
  Search search = {.topic.typed = typed, .markdown = arguments_value(arguments, "--table")};
  for (int i = 0; verbs[i]; i++) {
    if (!is_topic(&search, verbs[i]->name)) continue;
    print_verb_help(stdout, verbs[i]);
    return OUTCOME_PASSED;
  }
  if (try_topics(&search)) return OUTCOME_PASSED;
  Error error;
  error_set(&error, "there is no help on '%s'", typed);
  suggestion_append(&error, &search.topic, "jcbsim help lists the topics");
  return complain(error.text);
}

static const Option own[] = {
    {0, "--table", NULL, "print attributes or keys as in the manual, in Markdown"}, {0}};

const Verb help_verb = {
    .name = "help",
    .operand = "[TOPIC]",
    .summary = "show a command's options, a device's attributes or a scenario's keys",
    .details =
        "Without a topic, it lists them all. An attribute's default and unit are in brackets.\n"
        "With a unit alone, the default is zero or no limit.",
    .execute = execute,
    .own = own};
