#include "runner/util/builds.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

static bool is_image(const char* file) {
  const char* suffix = strrchr(file, '.');
  return suffix &&
         (!strcmp(suffix, ".so") || (!strcmp(suffix, ".elf") && suffix == strchr(file, '.')));
}

const char* image_suffix(const char* firmware) {
  return is_image(firmware) ? "" : ".so";
}

bool build_has(const char* folder, const char* firmware) {
  AUTO_FREE char* path = format_text("%s/%s%s", folder, firmware, image_suffix(firmware));
  return access(path, F_OK) == 0;
}

int builds_find(const char* const* folders, int count, const char* firmware) {
  int i = 0;
  while (i < count && !build_has(folders[i], firmware)) i++;
  return i;
}

Pile folders_in_variable(const char* name) {
  const char* variable = getenv(name);
  AUTO_FREE char* list = format_text("%s", variable ? variable : "");
  Pile folders = {0};
  for (char* rest = list; rest;) {
    const char* folder = strsep(&rest, ":");
    if (*folder) pile_keep(&folders, format_text("%s", folder));
  }
  return folders;
}

bool build_check(const char* folder, Error* error) {
  DIR* listing = opendir(folder);
  if (!listing) {
    return FAIL(error, "%s: %s; give the folder that holds a build's NAME.so images", folder,
                strerror(errno));
  }
  bool found = false;
  for (const struct dirent* entry = readdir(listing); entry; entry = readdir(listing)) {
    found |= is_image(entry->d_name);
  }
  closedir(listing);
  if (found) return true;
  AUTO_FREE char* inner = format_text("%s/lib/jcbsim/firmware", folder);
  error_set(error, "%s: it holds no NAME.so image or NAME.elf; ", folder);
  if (access(inner, F_OK) == 0) {
    error_append(error, "did you mean %s?", inner);
  } else {
    error_append(error, "give the folder that the images are built into");
  }
  return false;
}

// The variable may serve other projects too, so its folders need only hold some image.
bool builds_check_environment(Error* error) {
  AUTO(pile_free) Pile folders = folders_in_variable("JCBSIM_FIRMWARE_PATH");
  for (int i = 0; i < folders.count; i++) {
    if (!build_check(folders.blocks[i], error)) return FAIL_IN(error, "JCBSIM_FIRMWARE_PATH");
  }
  return true;
}

bool builds_differ_in(const char* a, const char* b, const char* firmware) {
  AUTO_FREE char* in_a = format_text("%s/%s%s", a, firmware, image_suffix(firmware));
  AUTO_FREE char* in_b = format_text("%s/%s%s", b, firmware, image_suffix(firmware));
  return files_differ(in_a, in_b);
}

char* builds_first_difference(const char* a, const char* b) {
  DIR* listing = opendir(b);
  if (!listing) return NULL;
  char* name = NULL;
  for (const struct dirent* entry = readdir(listing); entry && !name; entry = readdir(listing)) {
    if (!is_image(entry->d_name)) continue;
    name = format_text("%s", entry->d_name);
    if (!strcmp(strrchr(name, '.'), ".so")) *strrchr(name, '.') = '\0';
    if (builds_differ_in(a, b, name)) continue;
    free(name);
    name = NULL;
  }
  closedir(listing);
  return name;
}

bool files_differ(const char* a, const char* b) {
  FILE* files[] = {fopen(a, "re"), fopen(b, "re")};
  bool differ = !files[0] || !files[1];
  for (int byte = 0; !differ && byte != EOF;) {
    byte = getc_unlocked(files[0]);
    differ = byte != getc_unlocked(files[1]);
  }
  for (int i = 0; i < COUNT_OF(files); i++) {
    if (files[i]) fclose(files[i]);
  }
  return differ;
}

bool is_same_place(const char* a, const char* b) {
  AUTO_FREE char* real_a = realpath(a, NULL);
  AUTO_FREE char* real_b = realpath(b, NULL);
  return real_a && real_b && !strcmp(real_a, real_b);
}

bool lies_within(const char* path, const char* folder) {
  AUTO_FREE char* inner = realpath(path, NULL);
  AUTO_FREE char* outer = realpath(folder, NULL);
  return inner && outer && !strncmp(inner, outer, strlen(outer)) && inner[strlen(outer)] == '/';
}
