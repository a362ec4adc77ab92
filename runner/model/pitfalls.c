#include "runner/model/pitfalls.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runner/model/tags.h"
#include "runner/util/discover.h"

// MuJoCo reads a document's includes first, and then its <model> assets, each with all of its own.
// NULL for a file that belongs to none, such as a mesh.
static MjcfDocument* document_of_next_file(Pitfalls* pitfalls, bool* is_include) {
  MjcfDocument* last = pitfalls->depth ? &pitfalls->open[pitfalls->depth - 1] : NULL;
  *is_include = last && last->includes;
  if (*is_include) {
    last->includes--;
    return last;
  }
  while (last && last > pitfalls->open && !last->models) {
    free(last->replicate);
    last--;
    pitfalls->depth--;
  }
  if (last && !last->models) return NULL;
  if (last) last->models--;
  return APPEND_ZERO(pitfalls->open, pitfalls->depth);
}

static void note_timestep(Pitfalls* pitfalls, const char* value) {
  const double timestep = strtod(value, NULL);
  if (pitfalls->depth == 1) {
    pitfalls->sets_timestep = true;
  } else if (pitfalls->attached_timestep == 0 || timestep < pitfalls->attached_timestep) {
    pitfalls->attached_timestep = timestep;
  }
}

// A document gets the plugins of those that it attaches.
static bool check_replicate(const Pitfalls* pitfalls, Error* error) {
  for (int i = 0; pitfalls->open[pitfalls->depth - 1].has_plugin && i < pitfalls->depth; i++) {
    if (!pitfalls->open[i].replicate) continue;
    return FAIL(error,
                "%s: <replicate> in a model that has plugins can crash MuJoCo; move it into a "
                "model without any and <attach> that, or write one <attach> for each robot",
                pitfalls->open[i].replicate);
  }
  return true;
}

static bool check_tags(Pitfalls* pitfalls, MjcfDocument* document, const char* path,
                       const char* text, Error* error) {
  for (const char* tag = tag_next(text); tag; tag = tag_next(tag + 1)) {
    document->includes += tag_is(tag, "include");
    document->models += tag_is(tag, "model");
    if (tag_is(tag, "replicate") && !document->replicate) {
      document->replicate = format_text("%s:%d", path, tag_line(tag, text));
    }
    const char* timestep = tag_is(tag, "option") ? tag_attribute(tag, "timestep") : NULL;
    if (timestep) note_timestep(pitfalls, timestep);
    if (!tag_is(tag, "plugin")) continue;

    // The instance in a fitted.xml has no element, which is what MuJoCo stumbles on.
    const char* type = tag_attribute(tag, "plugin");
    document->has_plugin |= !type || strncmp(type, "jcbsim.fitted", strlen("jcbsim.fitted")) != 0;
    const char* child =
        tag_attribute(tag, "instance") && tag_has_children(tag) ? tag_next(tag + 1) : NULL;
    if (!child || !tag_is(child, "config")) continue;
    return FAIL(error,
                "%s:%d: MuJoCo ignores a <config> beside instance=; move it into the <instance>, "
                "or give this element an instance of its own",
                path, tag_line(child, text));
  }
  return check_replicate(pitfalls, error);
}

bool pitfalls_check_file(Pitfalls* pitfalls, const char* path, const char* text, size_t size,
                         Error* error) {
  bool is_include = false;
  MjcfDocument* document = document_of_next_file(pitfalls, &is_include);
  if (!document) return true;
  const char* suffix = strrchr(path, '.');
  if (suffix && !strcmp(suffix, ".mjb")) {
    return FAIL(error,
                "%s: an .mjb file knows its plugins only by their places in the program that "
                "wrote it; give the MJCF that it was made from",
                path);
  }
  if (pitfalls->depth > 1 && !is_include && !path_is_model(path)) return true;
  if (strlen(text) < 4 && size > 4) {
    return FAIL(error,
                "%s: its encoding is UTF-16 or UTF-32, which MuJoCo cannot read; save it as "
                "UTF-8",
                path);
  }
  return check_tags(pitfalls, document, path, text, error);
}

bool pitfalls_check_timestep(const Pitfalls* pitfalls, double timestep, Error* error) {
  const double attached = pitfalls->attached_timestep;
  return pitfalls->sets_timestep || attached == 0 || timestep <= attached ||
         FAIL(error,
              "<attach> drops the attached model's timestep of %g s, and leaves MuJoCo's %g s; "
              "write <option timestep=\"%g\"/> in this file too",
              attached, timestep, attached);
}

void pitfalls_free(Pitfalls* pitfalls) {
  for (int i = 0; i < pitfalls->depth; i++) free(pitfalls->open[i].replicate);
  free(pitfalls->open);
}
