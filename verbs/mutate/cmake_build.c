#include "verbs/mutate/cmake_build.h"

#include <fnmatch.h>
#include <unistd.h>

#include "runner/util/builds.h"
#include "runner/util/text_file.h"
#include "verbs/mutate/programs.h"

enum { MOST_MIB = 64 };

char* path_from(const char* folder, const char* path) {
  return *path == '/' ? format_text("%s", path) : format_text("%s/%s", folder, path);
}

bool word_matches(const char* pattern, const char* text) {
  return !fnmatch(pattern, text, FNM_EXTMATCH);
}

bool word_is_source(const char* word) {
  return *word != '-' && word_matches("*.@(c|C|cc|cpp|CPP|cxx|c++)", word);
}

bool step_makes_image(const BuildStep* step) {
  if (step->kind != STEP_LINK) return false;
  for (int i = 0; i < step->word_count; i++) {
    if (word_matches("?(*/)libjcbsim_runtime.a", step->words[i])) return true;
  }
  return word_matches("!(*.*).elf", strrchr(step->output, '/') + 1);
}

// One spelling for a file, which need not exist: without `.` and `..`. The caller frees it.
static char* plain_path(const char* folder, const char* path) {
  AUTO_FREE char* whole = path_from(folder, path);
  char* plain = allocate(strlen(whole) + 1, 1);
  for (char* rest = whole; rest;) {
    const char* part = strsep(&rest, "/");
    if (!strcmp(part, "..") && *plain) *strrchr(plain, '/') = '\0';
    if (!word_matches("?(.|..)", part)) stpcpy(stpcpy(plain + strlen(plain), "/"), part);
  }
  return plain;
}

//---------------------------------- Commands ------------------------------------------------------

// Takes the next word off a line of the shell, and overwrites the line with it. NULL at its end.
static char* next_word(char** line) {
  char* in = *line + strspn(*line, " \t\r\n");
  if (!*in) return NULL;
  char* word = in;
  char* out = in;
  for (char quote = 0; *in && (quote || !strchr(" \t\r\n", *in)); in++) {
    if (quote ? *in == quote : *in == '"' || *in == '\'') {
      quote = quote ? '\0' : *in;
      continue;
    }
    in += *in == '\\' && in[1] && quote != '\'' && (!quote || strchr("$`\"\\", in[1]));
    *out++ = *in;
  }
  *line = in + (*in != '\0');
  *out = '\0';
  return word;
}

// NULL if it cannot be read.
static char* read_kept(CmakeBuild* build, const char* folder, const char* name) {
  AUTO_FREE char* path = path_from(folder, name);
  size_t size = 0;
  return pile_keep(&build->kept, file_read(&size, path, "a file", MOST_MIB, &(Error){""}));
}

// False if it is no step that matters here.
static bool classify(BuildStep* step) {
  step->kind = STEP_LINK;
  for (int i = 1; i + 1 < step->word_count; i++) {
    const char* word = step->words[i];
    if (!strcmp(word, "-o")) step->output_at = i + 1;
    if (!strcmp(word, "-c")) step->kind = STEP_COMPILE;
    if (!strcmp(word, "-E")) return false;
  }
  for (int i = 1; i < step->word_count; i++) step->has_sources |= word_is_source(step->words[i]);
  if (step->word_count < 4) return false;
  if (word_matches("+([cqrsDT])", step->words[1]) && word_matches("*.a", step->words[2])) {
    step->kind = STEP_ARCHIVE;
    step->output_at = 2;
  } else if (word_matches("?(*/)jcbsim_join_sketch", step->words[0])) {
    step->kind = STEP_JOIN;
    step->output_at = 1;
    step->has_sources = false;
  }
  return step->output_at > 0;
}

// CMake's list of headers to precompile makes system headers of them, which would hide them from
// the scan. So each gets an -include of its own, and nothing is precompiled.
static void include_precompiled_headers(CmakeBuild* build, BuildStep* step) {
  const BuildStep given = *step;
  step->words = NULL, step->word_count = 0;
  for (int i = 0; i < given.word_count; i++) {
    // For clang it is -Xclang -include -Xclang FILE.
    const int wraps = !strcmp(given.words[i], "-Xclang");
    const int last = i + 1 + 2 * wraps;
    if (last >= given.word_count || !word_matches("-include?(-pch)", given.words[i + wraps]) ||
        !word_matches("*/cmake_pch.h?(xx)?(.pch)", given.words[last])) {
      APPEND(step->words, step->word_count, given.words[i]);
      continue;
    }
    i = last;
    char* list = strstr(strrchr(given.words[i], '/'), ".pch")
                     ? NULL
                     : read_kept(build, step->folder, given.words[i]);
    while (list) {
      char* line = strsep(&list, "\n");
      if (!word_matches("#include [<\"]*[>\"]", line)) continue;
      line[strlen(line) - 1] = '\0';
      APPEND(step->words, step->word_count, "-include");
      APPEND(step->words, step->word_count, line + strlen("#include <"));
    }
  }
  pile_keep(&build->kept, (void*)step->words);
}

static void add_step(CmakeBuild* build, BuildStep step) {
  include_precompiled_headers(build, &step);
  if (!classify(&step)) return;
  step.output = pile_keep(&build->kept, plain_path(step.folder, step.words[step.output_at]));

  // A large library is filled by several commands.
  const BuildStep* last = build->step_count ? &build->steps[build->step_count - 1] : NULL;
  if (step.kind == STEP_ARCHIVE && last && !strcmp(last->output, step.output)) {
    const BuildStep more = step;
    step.words = NULL, step.word_count = 0;
    for (int i = 0; i < last->word_count; i++) APPEND(step.words, step.word_count, last->words[i]);
    for (int i = 3; i < more.word_count; i++) APPEND(step.words, step.word_count, more.words[i]);
    pile_keep(&build->kept, (void*)step.words);
  }
  json_object_set_new_nocheck(build->by_output, step.output, json_integer(build->step_count));
  APPEND(build->steps, build->step_count, step);
}

// The words up to the next &&, with those of response files in place.
static BuildStep next_command(CmakeBuild* build, const char* folder, char** line) {
  BuildStep step = {.folder = folder};
  for (char* word = next_word(line); word && strcmp(word, "&&") != 0; word = next_word(line)) {
    char* listed = *word == '@' ? read_kept(build, folder, word + 1) : NULL;
    if (!listed) APPEND(step.words, step.word_count, word);
    while (listed && (word = next_word(&listed))) APPEND(step.words, step.word_count, word);

    // What comes before is CMake's, which runs clang-tidy or the like beside the compiler.
    if (word && !strcmp(word, "--") && step.word_count > 3 &&
        !strcmp(step.words[2], "__run_co_compile")) {
      free((void*)step.words);
      step = (BuildStep){.folder = folder};
    }
  }
  pile_keep(&build->kept, (void*)step.words);
  return step;
}

// NOLINTNEXTLINE(misc-no-recursion): a link script is read as the lines that call it are
static void read_lines(CmakeBuild* build, const char* start, char* text) {
  while (text) {
    const char* folder = start;
    for (char* line = strsep(&text, "\n"); line[strspn(line, " \t\r")];) {
      const BuildStep step = next_command(build, folder, &line);
      if (step.word_count == 2 && !strcmp(step.words[0], "cd")) {
        folder = pile_keep(&build->kept, path_from(folder, step.words[1]));
      } else if (step.word_count > 3 && !strcmp(step.words[2], "cmake_link_script")) {
        read_lines(build, folder, read_kept(build, folder, step.words[3]));
      } else {
        add_step(build, step);
      }
    }
  }
}

//---------------------------------- The build -----------------------------------------------------

static const char* cached(CmakeBuild* build, const char* cache, const char* key) {
  AUTO_FREE char* start = format_text("\n%s:", key);
  const char* entry = strstr(cache, start);
  const char* value = entry && strchr(entry, '=') ? strchr(entry, '=') + 1 : "";
  return pile_keep(&build->kept, format_text("%.*s", (int)strcspn(value, "\n"), value));
}

bool cmake_build_open(CmakeBuild* build, const char* folder, Error* error) {
  *build = (CmakeBuild){.by_output = json_object()};
  build->folder = pile_keep(&build->kept, realpath(folder, NULL));
  const char* cache = build->folder ? read_kept(build, folder, "CMakeCache.txt") : NULL;
  if (!cache) {
    return FAIL(error, "%s: it has no CMakeCache.txt; give the folder that you gave `cmake -B`",
                folder);
  }
  const char* home = cached(build, cache, "CMAKE_CACHEFILE_DIR");
  build->source_folder =
      pile_keep(&build->kept, realpath(cached(build, cache, "CMAKE_HOME_DIRECTORY"), NULL));
  if (!is_same_place(home, folder) || !build->source_folder) {
    return FAIL(error, "%s: it or its sources have moved since it was made as %s; make a new build",
                folder, home);
  }

  // A make that runs jcbsim must not pass its own options on. Its errors are those of targets whose
  // libraries have not been built, which need not be firmware.
  unsetenv("MAKEFLAGS");
  const char* tool = cached(build, cache, "CMAKE_MAKE_PROGRAM");
  char* commands =
      strstr(cached(build, cache, "CMAKE_GENERATOR"), "Ninja")
          ? PROGRAM_OUTPUT(error, home, tool, "-t", "commands")
          : PROGRAM_OUTPUT(error, home, tool, "--dry-run", "--always-make", "--ignore-errors");
  if (!commands)
    return FAIL_IN(error, "%s: cannot list its commands; build it, and try again", folder);
  read_lines(build, home, pile_keep(&build->kept, commands));
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as libraries are made of libraries
void cmake_build_select(CmakeBuild* build, BuildStep* step) {
  if (step->makers) return;
  step->makers = pile_keep(&build->kept, allocate((size_t)step->word_count, sizeof(int)));
  for (int i = 1; i < step->word_count && step->kind != STEP_JOIN; i++) {
    AUTO_FREE char* path = plain_path(step->folder, step->words[i]);
    const json_t* number = json_object_get(build->by_output, path);
    if (!number || i == step->output_at || word_matches("-M[TQ]", step->words[i - 1])) continue;
    if (word_matches("*/libjcbsim_@(runtime|arduino).a", path) && !access(path, R_OK)) continue;
    BuildStep* maker = &build->steps[json_integer_value(number)];
    if (maker->kind == STEP_LINK || (maker->kind == STEP_COMPILE && !maker->has_sources)) continue;
    step->makers[i] = 1 + (int)json_integer_value(number);
    cmake_build_select(build, maker);
  }
}

void cmake_build_close(CmakeBuild* build) {
  for (int i = 0; i < build->step_count; i++) json_decref(build->steps[i].files);
  free(build->steps);
  json_decref(build->by_output);
  pile_free(&build->kept);
  *build = (CmakeBuild){0};
}
