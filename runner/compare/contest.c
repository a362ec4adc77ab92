#include "runner/compare/contest.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugin/base/memory.h"
#include "runner/base/builds.h"
#include "runner/base/json.h"
#include "runner/result/result.h"

static Contest* contest_named(Contests* contests, const char* name) {
  for (int i = 0; i < contests->count; i++) {
    if (!strcmp(contests->items[i].name, name)) return &contests->items[i];
  }
  contests->items = grow(contests->items, contests->count, sizeof(Contest));
  Contest* contest = &contests->items[contests->count++];
  *contest = (Contest){
      .name = format_text("%s", name), .results = {json_array(), json_array()}, .recording = -1};
  return contest;
}

static bool find_in_tree(Contests* contests, int side, const char* tree, const char* path,
                         Error* error) {
  char* whole = format_text("%s%s%s", tree ? tree : "", tree ? "/" : "", path);
  PathList list = {0};
  const bool found = discover_scenarios(&list, whole, error);
  for (int i = 0; found && i < list.count; i++) {
    Contest* contest = contest_named(contests, list.paths[i] + (tree ? strlen(tree) + 1 : 0));
    if (!contest->paths[side]) contest->paths[side] = format_text("%s", list.paths[i]);
  }
  path_list_free(&list);
  free(whole);
  return found;
}

// A path that only one tree has is a scenario that was added or removed.
static bool find_scenarios(Contests* contests, const CompareRequest* request, Error* error) {
  const Side* sides = request->sides;
  for (int i = 0; i < request->path_count; i++) {
    const char* path = request->paths[i];
    if (*path == '/' && (sides[0].tree || sides[1].tree)) {
      return FAIL(error, "%s: with a tree, give scenarios by their paths within it", path);
    }
    const bool in_a = find_in_tree(contests, 0, sides[0].tree, path, error);
    if (!find_in_tree(contests, 1, sides[1].tree, path, error) && !in_a) return false;
  }
  for (int i = 0; i < contests->count; i++) {
    Contest* contest = &contests->items[i];
    contest->settled = !contest->paths[0] || !contest->paths[1];
  }
  return true;
}

static void load_all(Contests* contests, const CompareRequest* request) {
  Job* jobs = allocate((size_t)contests->count, SIDES * sizeof(Job));
  int count = 0;
  for (Contest* contest = contests->items; contest < contests->items + contests->count; contest++) {
    for (int side = 0; side < SIDES && !contest->settled; side++) {
      jobs[count++] = (Job){.scenario = contest->paths[side],
                            .options = &request->sides[side].options,
                            .has_until = true};
    }
  }
  if (count) batch_run(&(Batch){.workers = request->workers}, jobs, count);
  const Job* job = jobs;
  for (Contest* contest = contests->items; contest < contests->items + contests->count; contest++) {
    for (int side = 0; side < SIDES && !contest->settled; side++)
      contest->loaded[side] = job++->result;
  }
  free(jobs);
}

// Counts in `own` the images that come from the side's build.
static bool check_images(int* own, const Contest* contest, int side, const RunOptions* options,
                         Error* error) {
  const char* name = NULL;
  const json_t* image = NULL;
  json_object_foreach(json_object_get(contest->loaded[side], "images"), name, image) {
    int folder = 0;
    while (folder < options->firmware_dir_count && !build_has(options->firmware_dirs[folder], name))
      folder++;
    *own += folder == 0;
    if (folder < options->firmware_dir_count) continue;
    const char* path = text_of(image, "path");
    return FAIL(error,
                "%s: it needs %s.so, which build %c (%s) lacks; build it there, or let both sides "
                "use one with --firmware %.*s",
                contest->name, name, 'A' + side, options->firmware_dirs[0],
                (int)(strrchr(path, '/') - path), path);
  }
  return true;
}

static bool has_own_input(const CompareRequest* request) {
  const SourceMap* a = &request->sides[0].options.overrides;
  const SourceMap* b = &request->sides[1].options.overrides;
  return request->sides[0].tree || request->sides[1].tree || a->count != b->count ||
         (a->count && memcmp(a->items, b->items, (size_t)a->count * sizeof(SourcePair)) != 0);
}

bool contests_open(Contests* contests, const CompareRequest* request, Error* error) {
  *contests = (Contests){0};
  for (int side = 0; side < SIDES; side++) {
    if (!build_check(request->sides[side].options.firmware_dirs[0], error)) return false;
  }
  if (!find_scenarios(contests, request, error)) return false;
  load_all(contests, request);

  int own = 0;
  int shared = 0;
  for (const Contest* contest = contests->items; contest < contests->items + contests->count;
       contest++) {
    shared += !contest->settled;
    for (int side = 0; side < SIDES && !contest->settled; side++) {
      const json_t* loaded = contest->loaded[side];
      if (result_outcome(loaded) == OUTCOME_ERROR && !json_object_get(loaded, "images")) {
        return FAIL(error, "side %c: %s", 'A' + side, text_of(loaded, "problem"));
      }
      own += !json_object_get(loaded, "images");  // it died while it loaded
      if (!check_images(&own, contest, side, &request->sides[side].options, error)) return false;
    }
  }
  if (!shared)
    return FAIL(error, "nothing to compare: no scenario is in both trees; check the paths");
  return own || has_own_input(request) ||
         FAIL(error, "nothing to compare: no scenario runs an image of either build; give others");
}

void contests_free(Contests* contests) {
  for (Contest* contest = contests->items; contest && contest < contests->items + contests->count;
       contest++) {
    for (int side = 0; side < SIDES; side++) {
      free(contest->paths[side]);
      json_decref(contest->loaded[side]);
      json_decref(contest->results[side]);
      json_decref(contest->figures[side]);
    }
    if (contest->recording >= 0) close(contest->recording);
    json_decref(contest->replay);
    json_decref(contest->judged);
    free(contest->name);
  }
  free(contests->items);
  *contests = (Contests){0};
}

bool contest_images_differ(const Contest* contest) {
  const char* name = NULL;
  const json_t* image = NULL;
  json_object_foreach(json_object_get(contest->loaded[0], "images"), name, image) {
    const json_t* other = json_object_get(json_object_get(contest->loaded[1], "images"), name);
    if (strcmp(text_of(image, "hash"), text_of(other, "hash")) != 0) return true;
  }
  return false;
}
