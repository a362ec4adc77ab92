#include "verbs/mutate/changed_lines.h"

#include "base/memory.h"
#include "verbs/mutate/programs.h"

// Left to itself, git would refresh the user's index.
#define GIT(error, folder, ...)                                                                    \
  PROGRAM_OUTPUT(error, folder, "git", "--literal-pathspecs", "-c", "diff.autoRefreshIndex=false", \
                 __VA_ARGS__)

static char* first_line(char* text) {
  if (text) text[strcspn(text, "\n")] = '\0';
  return text;
}

// The commit that the revision means in a folder; "" in a submodule that it lacks. NULL with an
// error if there is none.
// NOLINTNEXTLINE(misc-no-recursion): as deep as submodules nest
static char* commit_in(const char* folder, const char* revision, Error* error) {
  AUTO_FREE char* above =
      first_line(GIT(error, folder, "rev-parse", "--show-superproject-working-tree"));
  AUTO_FREE char* top =
      above ? first_line(GIT(error, folder, "rev-parse", "--show-toplevel")) : NULL;
  if (!top) return NULL;
  if (!*above) {
    AUTO_FREE char* name = format_text("%s^{commit}", revision);
    return first_line(GIT(error, folder, "rev-parse", "--verify", "--end-of-options", name));
  }
  AUTO_FREE char* outer = commit_in(above, revision, error);
  if (!outer) return NULL;
  AUTO_FREE char* name = format_text("%s:%s", outer, top + strlen(above) + 1);
  char* commit = *outer ? first_line(GIT(error, above, "rev-parse", "--verify", name)) : NULL;
  return commit ? commit : format_text("%s", "");
}

bool changed_lines(bool* changed, int count, const char* path, const char* revision, Error* error) {
  const char* name = strrchr(path, '/') + 1;
  AUTO_FREE char* folder = format_text("%.*s", (int)(name - path), path);
  AUTO_FREE char* commit = commit_in(folder, revision, error);
  if (!commit) return false;
  AUTO_FREE char* then = format_text("%s:./%s", commit, name);
  AUTO_FREE char* existed = *commit ? GIT(error, folder, "cat-file", "-e", then) : NULL;
  for (int i = 0; !existed && i < count; i++) changed[i] = true;
  if (!existed) return true;

  AUTO_FREE char* diff =
      GIT(error, folder, "diff", "--unified=0", "--inter-hunk-context=0", "--text", "--no-color",
          "--no-ext-diff", "--no-textconv", commit, "--", name);
  if (!diff) return false;
  for (char* hunk = strstr(diff, "\n@@ "); hunk; hunk = strstr(hunk, "\n@@ ")) {
    const long first = strtol(strchr(hunk, '+'), &hunk, 10);
    const long length = *hunk == ',' ? strtol(hunk + 1, NULL, 10) : 1;
    for (long line = first; line < first + length && line < count; line++) changed[line] = true;
  }
  return true;
}

bool anything_changed(const char* folder, const char* revision) {
  Error error;
  AUTO_FREE char* commit = commit_in(folder, revision, &error);
  AUTO_FREE char* sum = commit && *commit ? GIT(&error, folder, "diff", "--shortstat",
                                                "--no-ext-diff", "--no-textconv", commit, "--")
                                          : NULL;
  return commit && (!*commit || (sum && *sum));
}
