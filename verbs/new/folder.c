#include "verbs/new/folder.h"

#include <dirent.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/model/stamps.h"
#include "runner/util/file.h"
#include "runner/util/text_file.h"

static const char CHECKSUMS[] = "model/checksums";

bool folder_copy(Plan* plan, const char* path, const char* target, Error* error) {
  struct dirent** entries = NULL;
  const int count = scandir(path, &entries, NULL, alphasort);
  if (count < 0) {
    size_t size = 0;
    char* bytes = file_read(&size, path, "a whole installation of jcbsim", 64, error);
    if (bytes) plan_add_file(plan, target, bytes, size);
    return bytes;
  }
  bool ok = true;
  for (int i = 0; i < count; i++) {
    const char* name = entries[i]->d_name;
    const bool skipped = *name == '.' || (!strcmp(name, "CMakeLists.txt") && strchr(target, '/'));
    ok = ok && (skipped || folder_copy(plan, PLAN_TEXT(plan, "%s/%s", path, name),
                                       PLAN_TEXT(plan, "%s/%s", target, name), error));
    free(entries[i]);
  }
  free((void*)entries);
  return ok;
}

//---------------------------------- Saving --------------------------------------------------------

typedef enum { MISSING, DELETED, UNCHANGED, EDITED, FOREIGN } Standing;

typedef struct {
  Plan* plan;
  const char* folder;
  const char* checksums;  // a line "HASH PATH" for each file; empty for a new project
} Folder;

static bool is_scenario(const char* path) {
  return !strncmp(path, "scenarios/", strlen("scenarios/"));
}

static const char* path_in(const Folder* folder, const char* path) {
  return PLAN_TEXT(folder->plan, "%s/%s", folder->folder, path);
}

// The path of a line of checksums, which may end in a carriage return.
static const char* path_of_line(const Folder* folder, const char* line) {
  const char* path = line + strcspn(line, " \n");
  return *path == ' ' ? PLAN_TEXT(folder->plan, "%.*s", (int)strcspn(path + 1, "\r\n"), path + 1)
                      : "";
}

static const char* next_line(const char* line) {
  line += strcspn(line, "\n");
  return line + (*line == '\n');
}

static const char* line_of(const Folder* folder, const char* path) {
  AUTO_FREE char* wanted = format_text(" %s", path);
  for (const char* at = strstr(folder->checksums, wanted); at; at = strstr(at + 1, wanted)) {
    if (at - folder->checksums >= 16 && strchr("\r\n", at[strlen(wanted)])) return at - 16;
  }
  return NULL;
}

static Standing standing_of(const Folder* folder, const char* path) {
  struct stat status;
  const char* line = line_of(folder, path);
  if (lstat(path_in(folder, path), &status)) return line ? DELETED : MISSING;
  if (!line) return FOREIGN;
  size_t size = 0;
  AUTO_FREE char* bytes = file_read(&size, path_in(folder, path), "", 1024, &(Error){0});
  return bytes && stamp_hash(bytes, size) == strtoull(line, NULL, 16) ? UNCHANGED : EDITED;
}

static bool write_file(const char* path, const char* text, size_t size, Error* error) {
  OutputFile file;
  struct stat status;
  if (!output_open(&file, path, error)) return false;
  fwrite(text, 1, size, file.stream);
  if (size > 2 && !strncmp(text, "#!", 2) && !fstat(fileno(file.stream), &status)) {
    fchmod(fileno(file.stream), status.st_mode | (status.st_mode & 0444) >> 2);
  }
  return output_commit(&file, error);
}

static bool check_room(const Folder* folder, bool updates, Error* error) {
  for (int i = 0; i < folder->plan->file_count; i++) {
    const ProjectFile* file = folder->plan->files[i];
    const Standing standing = standing_of(folder, file->path);
    if (standing < EDITED || (updates && is_scenario(file->path))) continue;
    if (standing == FOREIGN) {
      return FAIL(error, "%s is there already, so nothing was written; %s",
                  path_in(folder, file->path), updates ? "move it away" : "choose another folder");
    }
    return FAIL(error,
                "%s has been edited, so nothing was written; move the change into drives.yaml, the "
                "original model or a file of your own that includes this one, and delete it",
                path_in(folder, file->path));
  }
  return true;
}

static bool is_planned(const Plan* plan, const char* path) {
  for (int i = 0; i < plan->file_count; i++) {
    if (!strcmp(plan->files[i]->path, path)) return true;
  }
  return false;
}

static void remove_leftovers(const Folder* folder) {
  for (const char* line = folder->checksums; *line; line = next_line(line)) {
    const char* path = path_of_line(folder, line);
    const bool ours = is_scenario(path) || !strncmp(path, "model/", strlen("model/"));
    if (ours && !strstr(path, "../") && !is_planned(folder->plan, path) &&
        standing_of(folder, path) == UNCHANGED) {
      unlink(path_in(folder, path));
    }
  }
}

static bool write_files(FILE* checksums, const Folder* folder, Error* error) {
  Plan* plan = folder->plan;
  for (int i = 0; i < plan->file_count; i++) {
    const ProjectFile* file = plan->files[i];
    const Standing standing = is_scenario(file->path) ? standing_of(folder, file->path) : MISSING;
    uint64_t hash = stamp_hash(file->text, file->size);
    if (standing == MISSING || standing == UNCHANGED) {
      if (!write_file(path_in(folder, file->path), file->text, file->size, error)) return false;
    } else if (standing != FOREIGN) {
      hash = strtoull(line_of(folder, file->path), NULL, 16);
    }
    if (standing == EDITED) plan_note(plan, "%s stays as you edited it.", file->path);
    if (file->derived || is_scenario(file->path)) {
      fprintf(checksums, "%016" PRIx64 " %s\n", hash, file->path);
    }
  }
  return true;
}

bool folder_save(Plan* plan, const char* path, bool updates, Error* error) {
  Folder folder = {plan, path, ""};
  size_t size = 0;
  AUTO_FREE char* old =
      updates ? file_read(&size, path_in(&folder, CHECKSUMS), "", 64, &(Error){0}) : NULL;
  if (old) folder.checksums = old;
  if (!check_room(&folder, updates, error)) return false;

  AUTO_FREE char* text = NULL;
  FILE* checksums = open_memstream(&text, &size);
  if (!checksums) abort();
  const bool ok = write_files(checksums, &folder, error);
  fclose(checksums);
  if (!ok || !plan->axis_count) return ok;
  remove_leftovers(&folder);
  return write_file(path_in(&folder, CHECKSUMS), text, size, error);
}
