#include "runner/run/firmware_use.h"

#include <string.h>

#include "base/memory.h"
#include "runner/util/builds.h"
#include "runner/util/json.h"

json_t* firmware_in_use(const Model* model) {
  json_t* images = json_object();
  for (int i = 0; i < jcbsim_device_count(model->m, model->d); i++) {
    const JcbsimLibrary* library = jcbsim_library_of(jcbsim_device(model->m, model->d, i).type);
    if (library) json_object_set_new(images, library->name, json_true());
    JcbsimBoard board;
    if (jcbsim_board(&board, model->m, model->d, i)) {
      json_object_set_new(images, board.firmware, json_true());
    }
  }
  return images;
}

int firmware_dirs_find(const RunOptions* options, const char* name) {
  return builds_find(options->firmware_dirs, options->firmware_dir_count, name);
}

static bool is_repeated(const RunOptions* options, int index) {
  for (int i = 0; i < index; i++) {
    if (is_same_place(options->firmware_dirs[i], options->firmware_dirs[index])) return true;
  }
  return false;
}

// The usual slip is to name the build's root.
static void suggest_folder(Error* error, const char* folder, const char* name) {
  static const char* const below[] = {"firmware", "lib/jcbsim/firmware"};
  for (int i = 0; i < COUNT_OF(below); i++) {
    AUTO_FREE char* inner = format_text("%s/%s", folder, below[i]);
    if (build_has(inner, name) && !strstr(error->text, "did you mean")) {
      error_append(error, "; did you mean %s?", inner);
    }
  }
}

static bool check_folder(const RunOptions* options, int index, json_t* images, Error* error) {
  const char* folder = options->firmware_dirs[index];
  const char* hidden = NULL;
  FOR_EACH_KEY(name, images) {
    if (firmware_dirs_find(options, name) == index) return true;
    if (build_has(folder, name)) hidden = name;
  }
  if (hidden) {
    return is_repeated(options, index) ||
           FAIL(error,
                "%s: none of its images would run, as %s comes first and has %s%s too; "
                "drop one of the two, or swap them",
                folder, options->firmware_dirs[firmware_dirs_find(options, hidden)], hidden,
                image_suffix(hidden));
  }
  error_set(error, "%s: none of its images would run; name the folder that holds one of:", folder);
  FOR_EACH_KEY(name, images) error_append(error, " %s%s", name, image_suffix(name));
  FOR_EACH_KEY(name, images) suggest_folder(error, folder, name);
  return json_object_size(images)
             ? false
             : FAIL(error, "%s: the model has no board; drop --firmware", folder);
}

bool firmware_dirs_check(const RunOptions* options, json_t* images, Error* error) {
  for (int i = 0; i < options->firmware_dir_count; i++) {
    if (!check_folder(options, i, images, error)) return false;
  }
  return true;
}
