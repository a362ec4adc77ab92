// jcbsim new
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "runner/util/builds.h"
#include "runner/util/text.h"
#include "verbs/new/folder.h"
#include "verbs/new/project.h"
#include "verbs/new/settings.h"

// examples/starter and examples/joint, as paths and texts in turn.
extern const char* const starter_files[];
extern const char* const joint_files[];

static const char README[] =
    "# Firmware in the loop\n\n"
    "A drive, two encoders and a joint board for each actuator of a robot.\n\n"
    "```sh\n%s\n```\n\n"
    "| Path | Holds |\n|---|---|\n"
    "| `drives.yaml` | the motors' figures; after a change to it or to the robot's own model, run "
    "`jcbsim new . --update` |\n"
    "| `model/` | what follows from those two; `robot.xml` is the robot |\n"
    "| `scenarios/` | what happens, and what must hold |\n%s%s"
    "| `ci.sh`, `.github/` | the same test in CI |\n\n"
    "`own-robot.md` in jcbsim's manual has the rest.\n";

static const char BUILD_AND_TEST[] =
    "cmake -B build && cmake --build build\njcbsim test scenarios --firmware build/firmware";

//---------------------------------- Files ---------------------------------------------------------

static void add_text(Plan* plan, const char* path, const char* text) {
  plan_add_file(plan, path, format_text("%s", text), strlen(text));
}

static const char* starter_text(const char* path) {
  const char* const* file = starter_files;
  while (strcmp(file[0], path) != 0) file += 2;
  return file[1];
}

static void add_starter_file(Plan* plan, const char* path) {
  add_text(plan, path, starter_text(path));
}

// The starter's, with or without its image and the copied sources.
static void add_build(Plan* plan, bool own_image, bool sources) {
  const char* text = starter_text("CMakeLists.txt");
  const char* end = own_image ? strchr(text, '\0') : strstr(text, "jcbsim_add_firmware");
  add_text(plan, "CMakeLists.txt",
           PLAN_TEXT(plan, "%.*s%s", (int)(end - text), text,
                     sources ? "add_subdirectory(sources)\n" : ""));
}

static void add_starter(Plan* plan) {
  for (const char* const* file = starter_files; *file; file += 2) {
    if (strcmp(file[0], "CMakeLists.txt") != 0) add_text(plan, file[0], file[1]);
  }
}

static void add_robot_extras(Plan* plan, bool own_image, bool sources) {
  FILE* out = plan_file(plan, "README.md");
  fprintf(out, README, own_image || sources ? BUILD_AND_TEST : "jcbsim test scenarios",
          own_image ? "| `firmware/` | every joint's control code; put your own in its place |\n"
                      "| `sil/glue.c` | what stands in for the chip |\n"
                    : "",
          sources ? "| `sources/` | the JCB's and the supervisors' firmware |\n" : "");
  fclose(out);
  for (const char* const* file = joint_files; own_image && *file; file += 2)
    add_text(plan, file[0], file[1]);
  add_starter_file(plan, "ci.sh");
  add_starter_file(plan, ".gitignore");
  add_starter_file(plan, ".github/workflows/firmware.yml");
}

static bool add_sources(Plan* plan, Error* error) {
  char program[PATH_MAX];
  if (!realpath("/proc/self/exe", program)) return FAIL(error, "cannot find jcbsim's own folder");
  *strrchr(program, '/') = '\0';
  return folder_copy(plan, PLAN_TEXT(plan, "%s/../share/jcbsim/sources", program), "sources",
                     error);
}

//---------------------------------- What it prints ------------------------------------------------

// Whether PATH leads to this very program. CMake then finds the package beside it.
static bool is_on_path(const char* program) {
  AUTO(pile_free) Pile folders = folders_in_variable("PATH");
  for (int i = 0; i < folders.count; i++) {
    AUTO_FREE char* path = format_text("%s/jcbsim", (const char*)folders.blocks[i]);
    struct stat status;
    if (!lstat(path, &status)) return !strcmp(path, program);
  }
  return false;
}

static void print_robot(const Plan* plan, bool updates) {
  printf("Wrote drives and boards for %d actuator%s, and the scenarios", plan->axis_count,
         plan->axis_count == 1 ? "" : "s");
  const char* separator = " ";
  for (int i = 0; i < plan->file_count; i++) {
    const char* path = plan->files[i]->path;
    if (strncmp(path, "scenarios/", strlen("scenarios/")) != 0) continue;
    path += strlen("scenarios/");
    printf("%s%.*s", separator, (int)strcspn(path, "."), path);
    separator = ", ";
  }
  puts(".");
  for (int i = 0; i < plan->notes.count; i++) print_line(stdout, "- ", plan->notes.blocks[i]);
  if (!updates)
    puts("What the model does not say is guessed, and marked in " SETTINGS_FILE ". Next:\n");
}

static void print_next_steps(const char* folder, bool builds) {
  char program[PATH_MAX];
  if (realpath("/proc/self/exe", program) && !is_on_path(program)) {
    *strrchr(program, '/') = '\0';
    print_with(write_shell, stdout, "  export PATH=%s:\"$PATH\"\n", program);
  }
  if (strcmp(folder, ".") != 0) {
    print_with(write_shell, stdout, *folder == '-' ? "  cd -- %s\n" : "  cd %s\n", folder);
  }
  write_indented(stdout, "  ", builds ? BUILD_AND_TEST : "jcbsim test scenarios");
}

//---------------------------------- The verb ------------------------------------------------------

static bool read_request(Plan* plan, const Arguments* arguments, Error* error) {
  Settings* settings = plan->settings;
  const char* folder = arguments->operands[0];
  settings->model = (Source){.text = arguments_value(arguments, "--from"), .file = "--from"};
  const bool own_firmware = arguments_value(arguments, "--own-firmware");
  if (!*folder) return FAIL(error, "the folder's name is empty; write . for this one");
  if (arguments_value(arguments, "--update")) {
    if (settings->model.text || arguments_value(arguments, "--ideal") || own_firmware) {
      return FAIL(error,
                  "--update reads the other options from " SETTINGS_FILE "; change them there");
    }
    return settings_read(settings, PLAN_TEXT(plan, "%s/" SETTINGS_FILE, folder), error);
  }
  if (own_firmware) {
    settings->firmware.text = "joint";
    settings->supervisor.text = "none";
  }
  settings->ideal.items =
      pile_keep(&plan->kept, allocate((size_t)arguments->given_count + 1, sizeof(Source)));
  for (int i = 0; i < arguments->given_count; i++) {
    const Given* given = &arguments->given[i];
    if (strcmp(given->option->name, "--ideal") != 0) continue;
    settings->ideal.items[settings->ideal.count++] =
        (Source){.text = given->value, .file = "--ideal"};
  }
  return settings->model.text || !settings->ideal.count ||
         FAIL(error, "--ideal names an actuator of your robot; give that with --from");
}

static Outcome execute(const Arguments* arguments) {
  const char* folder = arguments->operands[0];
  const bool updates = arguments_value(arguments, "--update");
  const bool sources = arguments_value(arguments, "--sources");
  AUTO(settings_free) Settings settings = {0};
  AUTO(plan_release) Plan plan = {.settings = &settings};
  Error error;
  if (!read_request(&plan, arguments, &error)) return complain(error.text);
  const bool of_robot = settings.model.text;
  if (of_robot && !project_plan(&plan, folder, &error)) return complain(error.text);
  const bool own_image = !updates && (!of_robot || settings_unsupervised(&settings));
  if (!of_robot) add_starter(&plan);
  if (of_robot && !updates) add_robot_extras(&plan, own_image, sources);
  if (own_image || sources) add_build(&plan, own_image, sources);
  if ((sources && !add_sources(&plan, &error)) || !folder_save(&plan, folder, updates, &error)) {
    return complain(error.text);
  }
  if (of_robot) {
    print_robot(&plan, updates);
  } else {
    puts("Wrote a firmware, a robot, two scenarios and a CI job. Next:\n");
  }
  if (!updates) print_next_steps(folder, own_image || sources);
  return OUTCOME_PASSED;
}

static const Option own[] = {
    {0, "--from", "ROBOT", "an MJCF or URDF file, whose actuators get drives, sensors and boards"},
    {0, "--ideal", "NAME", "leave this actuator as MuJoCo has it; takes *, and may be repeated"},
    {0, "--own-firmware", NULL,
     "each board runs a small loop for you to replace, with no JCB or bus"},
    {0, "--update", NULL, "write the model again, after a change to drives.yaml or to ROBOT"},
    {0, "--sources", NULL, "copy the JCB's and the supervisors' sources, ready to build"},
    {0}};

const Verb new_verb = {
    .name = "new",
    .operand = "DIR",
    .summary = "write a project to start from, for your robot or a small one",
    .details =
        "With --from, writes your robot with firmware in the loop, scenarios and a CI job into "
        "DIR:\n"
        "see docs/own-robot.md. Without, writes a small firmware with its glue and one joint: see\n"
        "docs/firmware.md. It replaces no file of yours.",
    .execute = execute,
    .own = own};
