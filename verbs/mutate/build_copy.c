#include "verbs/mutate/build_copy.h"

#include <gelf.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "runner/util/debug_info.h"
#include "runner/util/file.h"
#include "runner/util/json.h"
#include "runner/util/text_file.h"
#include "verbs/mutate/programs.h"

// A command as the copy runs it.
typedef struct {
  const BuildCopy* copy;
  const BuildStep* step;
  bool scans;  // it preprocesses the user's own files
  Pile words;
} Command;

static const BuildStep* maker_of(const CmakeBuild* build, const BuildStep* step, int word) {
  return step->makers[word] ? &build->steps[step->makers[word] - 1] : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): an image, its libraries, their objects
bool build_copy_affects(const CmakeBuild* build, const BuildStep* step, const Mutant* mutant) {
  FOR_EACH_KEY(path, step->files) {
    const json_t* file = json_object_get(step->files, path);
    if (strcmp(text_of(file, "real"), mutant->path) != 0) continue;
    const char* lines = text_of(file, "lines");
    const char* found = strchr(lines + strnlen(lines, (size_t)mutant->first_line), '+');
    if (found && found - lines <= mutant->last_line) return true;
  }
  for (int i = 0; i < step->word_count; i++) {
    const BuildStep* maker = maker_of(build, step, i);
    if (maker && build_copy_affects(build, maker, mutant)) return true;
  }
  return false;
}

// A joined sketch names its tabs by their paths, so each copy needs its own.
static bool is_own(const BuildCopy* copy, const BuildStep* step) {
  return !copy->mutant || step->kind == STEP_JOIN ||
         build_copy_affects(copy->build, step, copy->mutant);
}

char* build_copy_output(const BuildCopy* copy, const BuildStep* step) {
  const char* folder = is_own(copy, step) ? copy->folder : copy->base;
  return step->kind == STEP_LINK ? format_text("%s%s", folder, strrchr(step->output, '/'))
                                 : format_text("%s/root%s", folder, step->output);
}

//---------------------------------- Commands ------------------------------------------------------

#define ADD(command, ...) pile_keep(&(command)->words, format_text(__VA_ARGS__))

static void add_path(Command* command, const char* flag, const char* path) {
  AUTO_FREE char* whole = path_from(command->step->folder, path);
  if (command->scans) {
    ADD(command, "%s%s", flag, whole);
  } else {
    ADD(command, "%s%s/root%s", flag, command->copy->folder, whole);
  }
}

// The user's folder still serves what no scan shows, such as an assembler's includes.
static void add_include_folder(Command* command, const char* flag, const char* folder) {
  add_path(command, flag, folder);
  if (!command->scans) ADD(command, "-idirafter%s", folder);
}

// Of -Ipath or -I path: the path, with `at` on its word. NULL if the word is another option.
static const char* value_of(const char* flag, const BuildStep* step, int* at) {
  const char* word = step->words[*at];
  if (strncmp(word, flag, strlen(flag)) != 0) return NULL;
  return word[strlen(flag)] || *at + 1 == step->word_count ? word + strlen(flag)
                                                           : step->words[++*at];
}

// Options that would write beside the user's build are dropped, or led to nowhere.
static void add_option(Command* command, int* at) {
  const BuildStep* step = command->step;
  const char* word = step->words[*at];
  *at += word_matches("-M[FTQ]", word);
  if (word_matches("-@(MD|MMD|MP|M[FTQ]*|save-temps*|Werror*|pedantic-errors|flto*)", word)) return;
  const char* flag = strncmp(word, "-I", 2) ? "-iquote" : "-I";
  const char* folder = value_of(flag, step, at);
  if (folder) {
    add_include_folder(command, flag, folder);
  } else if (word_matches("?(-include|-imacros)/*", word) &&
             (*word == '-' || word_matches("-@(include|imacros)", step->words[*at - 1]))) {
    if (*word == '-') ADD(command, "%.*s", (int)strcspn(word, "/"), word);
    add_path(command, "", strchr(word, '/'));
  } else if (!word_matches("-Wa,-a*", word)) {
    ADD(command, "%s", word);
  }
}

static bool mentions(const BuildStep* step, const char* text) {
  for (int i = 0; i < step->word_count; i++) {
    if (strstr(step->words[i], text)) return true;
  }
  return false;
}

// For counting lines, these are the options of JCBSIM_FIRMWARE_COVERAGE in cmake/Firmware.cmake.
static void add_own_options(Command* command) {
  const BuildStep* step = command->step;
  ADD(command, "-w");
  if (mentions(step, "-Map")) ADD(command, "-Wl,-Map=/dev/null");
  if (mentions(step, "--dependency-file")) ADD(command, "-Wl,--dependency-file=/dev/null");
  if (!command->copy->counts_lines) {
    ADD(command, "-ffile-prefix-map=%s/root=", command->copy->folder);
    return;
  }
  ADD(command, "--coverage");
  ADD(command, "-O0");
  ADD(command, "-fprofile-update=atomic");
  ADD(command, "-DHAL_HEAP_COUNTED");
  if (step->kind == STEP_LINK) ADD(command, "-Wl,-u,__wrap_fwrite");
}

// Gives what it prints.
static char* run_step(const BuildCopy* copy, const BuildStep* step, bool scans, Error* error) {
  Command command = {copy, step, scans, {0}};
  const bool compiles = step->kind == STEP_COMPILE || step->kind == STEP_LINK;
  AUTO_FREE char* output = build_copy_output(copy, step);
  folders_make_for(output);
  for (int i = 0; i < step->word_count; i++) {
    const BuildStep* maker = maker_of(copy->build, step, i);
    if (scans && compiles && i + 1 == step->output_at) {
      ADD(&command, "-E");
    } else if (i == step->output_at) {
      ADD(&command, "%s", scans && compiles ? "-dD" : output);
    } else if (maker) {
      pile_keep(&command.words, build_copy_output(copy, maker));
    } else if (compiles ? word_is_source(step->words[i]) : step->kind == STEP_JOIN && i > 2) {
      add_path(&command, "", step->words[i]);
    } else if (compiles && i) {
      add_option(&command, &i);
    } else {
      ADD(&command, "%s", step->words[i]);
    }
  }
  if (compiles) add_own_options(&command);
  pile_keep(&command.words, NULL);
  char* printed = program_output(step->folder, (const char* const*)command.words.blocks, error);
  pile_free(&command.words);
  return printed;
}

//---------------------------------- Scanning ------------------------------------------------------

// Takes the escapes out of the name in a line such as `# 12 "pid.h" 1 3`. Returns what follows it.
static const char* unquote(char* name) {
  const char* in = name;
  for (; *in && *in != '"'; name++) {
    char digits[4] = "";
    const bool octal = sscanf(in, "\\%3[0-7]", digits) == 1;
    in += *in == '\\' && in[1];
    *name = octal ? (char)strtol(digits, NULL, 8) : *in;
    in += octal ? strlen(digits) : 1;
  }
  in += *in == '"';
  *name = '\0';
  return in;
}

// NULL for `others`: system headers, and what is no file, such as <built-in>. Only the first marker
// of a file tells, since later ones take the flags of the macro that is being expanded.
static json_t* enter_file(json_t* files, json_t* others, const BuildStep* step, char* quoted) {
  const bool is_system = strchr(unquote(quoted), '3') != NULL;
  AUTO_FREE char* path = path_from(step->folder, quoted);
  if (json_object_get(files, path) || json_object_get(others, path))
    return json_object_get(files, path);
  struct stat status;
  AUTO_FREE char* real = is_system ? NULL : realpath(path, NULL);
  if (!real || stat(real, &status) || !S_ISREG(status.st_mode)) {
    json_object_set_new_nocheck(others, path, json_true());
    return NULL;
  }
  json_t* file = json_pack("{so s[]}", "real", json_text(real), "lines");
  return json_object_set_new(files, path, file) ? NULL : file;
}

// From the numbers of the lines to a character for each.
static void mark_lines(json_t* file) {
  const json_t* numbers = json_object_get(file, "lines");
  size_t size = 0;
  FOR_EACH(number, numbers) {
    if ((size_t)json_integer_value(number) >= size) size = (size_t)json_integer_value(number) + 1;
  }
  AUTO_FREE char* marks = memset(allocate(size + 1, 1), '-', size);
  FOR_EACH(number, numbers) marks[json_integer_value(number)] = '+';
  json_object_set_new(file, "lines", json_string(marks));
}

json_t* build_copy_scan(const BuildCopy* copy, const BuildStep* step, Error* error) {
  for (int i = 0; i < step->word_count; i++) {
    const BuildStep* maker = maker_of(copy->build, step, i);
    if (!maker || maker->kind != STEP_JOIN) continue;
    AUTO_FREE char* printed = run_step(copy, maker, true, error);
    if (!printed) return NULL;
  }
  AUTO_FREE char* text = run_step(copy, step, true, error);
  if (!text) return NULL;
  json_t* files = json_object();
  json_auto_t* others = json_object();
  json_t* file = NULL;
  long number = 0;
  for (char* rest = text; rest; number++) {
    char* line = strsep(&rest, "\n");
    if (!strncmp(line, "# ", 2) && strchr(line, '"')) {
      number = strtol(line + 2, NULL, 10) - 1;
      file = enter_file(files, others, step, strchr(line, '"') + 1);
    } else if (line[strspn(line, " \t")] && number > 0 && file) {
      json_array_append_new(json_object_get(file, "lines"), json_integer(number));
    }
  }
  FOR_EACH_KEY(path, files) mark_lines(json_object_get(files, path));
  return files;
}

//---------------------------------- Building ------------------------------------------------------

// Unity builds and precompiled headers include by absolute paths, which must lead into the copy.
static bool save_source(const BuildCopy* copy, const char* path, const char* text, Error* error) {
  static const char ABSOLUTE[] = "#include \"/";
  OutputFile file;
  if (!output_open(&file, path, error)) return false;
  for (const char* found = strstr(text, ABSOLUTE); found; found = strstr(text, ABSOLUTE)) {
    fprintf(file.stream, "%.*s#include \"%s/root/", (int)(found - text), text, copy->folder);
    text = found + strlen(ABSOLUTE);
  }
  fputs(text, file.stream);
  return output_commit(&file, error);
}

static bool place_source(const BuildCopy* copy, const char* spelled, const json_t* file,
                         Error* error) {
  AUTO_FREE char* path = format_text("%s/root%s", copy->folder, spelled);
  const char* real = text_of(file, "real");
  folders_make_for(path);
  if (!access(path, F_OK)) return true;
  size_t size = 0;
  const bool mutated = copy->mutant && !strcmp(real, copy->mutant->path);
  AUTO_FREE char* text =
      mutated ? mutant_apply(copy->mutant) : file_read(&size, real, "a source", 64, error);
  if (!text) return false;
  if (mutated || strstr(text, "#include \"/")) return save_source(copy, path, text, error);
  return !symlink(real, path) || !access(path, F_OK) || FAIL(error, "%s: cannot write it", path);
}

// NOLINTNEXTLINE(misc-no-recursion): an image, its libraries, their objects
bool build_copy_make(const BuildCopy* copy, const BuildStep* step, Error* error) {
  AUTO_FREE char* output = build_copy_output(copy, step);
  if (!access(output, F_OK)) return true;
  FOR_EACH_KEY(path, step->files) {
    if (!place_source(copy, path, json_object_get(step->files, path), error)) return false;
  }
  for (int i = 0; i < step->word_count; i++) {
    const BuildStep* maker = maker_of(copy->build, step, i);
    if (maker && !build_copy_make(copy, maker, error)) return false;
  }
  AUTO_FREE char* printed = run_step(copy, step, false, error);
  return printed != NULL;
}

// A note holds the build's identifier, which depends on the debug information too.
uint64_t build_copy_code_hash(const BuildCopy* copy, const BuildStep* step) {
  AUTO_FREE char* path = build_copy_output(copy, step);
  size_t size = 0;
  AUTO_FREE char* bytes = file_read(&size, path, "an image", 1024, &(Error){""});
  if (!bytes) return 0;
  AUTO(debug_info_close) DebugInfo info = debug_info_open(bytes, size);
  uint64_t hash = HASH_START;
  for (Elf_Scn* part = elf_nextscn(info.elf, NULL); part; part = elf_nextscn(info.elf, part)) {
    GElf_Shdr header;
    if (!gelf_getshdr(part, &header) || !(header.sh_flags & SHF_ALLOC) ||
        header.sh_type == SHT_NOTE)
      continue;
    hash = hash_bytes(hash, &header.sh_size, sizeof header.sh_size);
    if (header.sh_type != SHT_NOBITS)
      hash = hash_bytes(hash, bytes + header.sh_offset, header.sh_size);
  }
  return hash;
}
