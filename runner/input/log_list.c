#include "runner/input/log_list.h"

#include <glob.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/suggest.h"

// As in every other pattern, only a * is special, and only one that the user wrote.
static char* pattern_of(const Source* file) {
  AUTO_FREE char* path = scenario_path(file);
  const char* own = path + strlen(path) - strlen(file->text);
  char* pattern = allocate(2 * strlen(path) + 1, 1);
  char* out = pattern;
  for (const char* at = path; *at; at++) {
    if (strchr(at < own ? "\\[?*" : "\\[?", *at)) *out++ = '\\';
    *out++ = *at;
  }
  return pattern;
}

static ListedLog* find(const Scenario* scenario, const struct stat* status) {
  for (int i = 0; i < scenario->listed_log_count; i++) {
    ListedLog* log = &scenario->listed_logs[i];
    if (log->device == status->st_dev && log->inode == status->st_ino) return log;
  }
  return NULL;
}

const ListedLog* log_list_find(const Scenario* scenario, const char* path) {
  struct stat status;
  return stat(path, &status) ? NULL : find(scenario, &status);
}

// A file that several entries name has the settings of all, the later ones last.
static bool add_file(Scenario* scenario, const LogSpec* spec, const char* path, Error* error) {
  struct stat status;
  if (stat(path, &status))
    return FAIL_AT(error, &spec->file, "cannot read %s; mend the link", path);
  ListedLog* log = find(scenario, &status);
  if (!log) {
    log = APPEND_ZERO(scenario->listed_logs, scenario->listed_log_count);
    *log = (ListedLog){.path = pile_keep(&scenario->kept, format_text("%s", path)),
                       .device = status.st_dev,
                       .inode = status.st_ino};
  }
  source_map_append(&log->set, &spec->set);
  if (spec->holdout.text) log->held_out = !strcasecmp(spec->holdout.text, "true");
  return true;
}

static SourcePair* find_variable(const Scenario* scenario, const Source* name, Error* error) {
  Suggestion suggestion = {.typed = name->text};
  for (int i = 0; i < scenario->variables.count; i++) {
    SourcePair* variable = &scenario->variables.items[i];
    if (!strcmp(variable->key.text, name->text)) return variable;
    suggestion_offer(&suggestion, variable->key.text);
  }
  error_set(error, "'%s' is neither a variable nor INSTANCE.ATTRIBUTE", name->text);
  suggestion_append(error, &suggestion, "list it under variables");
  error_locate(error, name);
  return NULL;
}

static bool check_entry(const Scenario* scenario, const LogSpec* spec, Error* error) {
  const char* holdout = spec->holdout.text;
  if (!spec->file.text) return FAIL_AT(error, &spec->where, "the log has no file; give it one");
  for (int i = 0; i < spec->set.count; i++) {
    const Source* key = &spec->set.items[i].key;
    if (!strchr(key->text, '.') && !find_variable(scenario, key, error)) return false;
  }
  return !holdout || !strcasecmp(holdout, "true") || !strcasecmp(holdout, "false") ||
         FAIL_AT(error, &spec->holdout, "write true or false");
}

bool log_list_expand(Scenario* scenario, Error* error) {
  const LogSpec* specs = scenario->logs.items;
  bool ok = true;
  for (int i = 0; ok && i < scenario->logs.count; i++) {
    const LogSpec* spec = &specs[i];
    if (!check_entry(scenario, spec, error)) return false;
    AUTO_FREE char* pattern = pattern_of(&spec->file);
    glob_t found = {0};
    ok = !glob(pattern, 0, NULL, &found) ||
         FAIL_AT(error, &spec->file, "no file is named '%s'; give its path from this file's folder",
                 spec->file.text);
    for (size_t j = 0; ok && j < found.gl_pathc; j++) {
      ok = add_file(scenario, spec, found.gl_pathv[j], error);
    }
    globfree(&found);
  }
  return ok;
}

void log_list_apply(Scenario* scenario) {
  if (!scenario->listed_log_count) return;
  if (!scenario->log.text) {
    scenario->log = (Source){.text = scenario->listed_logs[0].path, .file = scenario->where.file};
  }
  AUTO_FREE char* path = scenario_path(&scenario->log);
  const ListedLog* log = scenario->listed_log = log_list_find(scenario, path);
  SourceMap set = {0};
  source_map_append(&set, &scenario->set);
  for (int i = 0; log && i < log->set.count; i++) {
    const SourcePair* pair = &log->set.items[i];
    if (strchr(pair->key.text, '.')) {
      APPEND(set.items, set.count, *pair);
    } else {
      find_variable(scenario, &pair->key, &(Error){""})->value = pair->value;
    }
  }
  if (set.count) scenario->set = (SourceMap){pile_keep(&scenario->kept, set.items), set.count};
}
