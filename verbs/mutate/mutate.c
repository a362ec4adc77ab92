#include "verbs/mutate/mutate.h"

#include <unistd.h>

#include "base/hash.h"
#include "base/noise.h"
#include "runner/util/builds.h"
#include "runner/util/computer.h"
#include "runner/util/json.h"
#include "runner/util/text_file.h"
#include "verbs/mutate/build_copy.h"
#include "verbs/mutate/changed_lines.h"
#include "verbs/mutate/line_reach.h"
#include "verbs/mutate/programs.h"
#include "verbs/mutate/trial.h"

typedef struct {
  const MutationRequest* request;
  Suite* suite;
  Mutants mutants;  // all that are compiled and asked for, in the seed's order
  int tried;
  int counts[FATE_COUNT];
  json_t *files, *survivors, *kills;
} Mutation;

//---------------------------------- Choosing ------------------------------------------------------

// Both are real paths. A file counts as within itself.
static bool is_within(const char* path, const char* folder) {
  const size_t length = strlen(folder);
  return !strncmp(path, folder, length) && (!path[length] || path[length] == '/' || length == 1);
}

static const char* relative_to(const char* folder, const char* path) {
  return folder && strlen(folder) > 1 && is_within(path, folder) ? path + strlen(folder) + 1 : path;
}

static json_t* shown_path(const char* path) {
  AUTO_FREE char* here = realpath(".", NULL);
  return json_text(relative_to(here, path));
}

// The user's own: not jcbsim's HAL, and not what the build has generated or fetched.
static json_t* list_sources(const Suite* suite) {
  const CmakeBuild* build = &suite->build;
  json_t* sources = json_object();
  AUTO_FREE char* hal = NULL;
  for (const BuildStep* step = build->steps; step < build->steps + build->step_count; step++) {
    FOR_EACH_KEY(spelled, step->files) {
      const char* path = text_of(json_object_get(step->files, spelled), "real");
      json_object_set_new(sources, path, json_true());
      if (!hal && word_matches("*/hal/abi.h", path))
        hal = format_text("%.*s", (int)(strlen(path) - strlen("/abi.h")), path);
    }
  }
  const bool in_source = is_within(build->source_folder, build->folder);
  json_t* own = json_object();
  FOR_EACH_KEY(path, sources) {
    if ((hal && is_within(path, hal)) || is_within(path, suite->scratch) ||
        (!in_source && is_within(path, build->folder)))
      continue;
    json_object_set_new(own, path, json_true());
  }
  json_decref(sources);
  return own;
}

// Sets the value of each source that one of the paths leads to.
static bool mark_sources(json_t* sources, const PathList* paths, bool value, Error* error) {
  for (int i = 0; i < paths->count; i++) {
    AUTO_FREE char* real = realpath(paths->paths[i], NULL);
    bool found = false;
    FOR_EACH_KEY(path, sources) {
      if (!real || !is_within(path, real)) continue;
      json_object_set_new(sources, path, json_boolean(value));
      found = true;
    }
    if (!found) {
      return FAIL(error,
                  "%s %s: the scenarios' firmware has no source there; give a file or folder that "
                  "it is built from",
                  value ? "--only" : "--except", paths->paths[i]);
    }
  }
  return true;
}

static bool is_compiled(const Suite* suite, const Mutant* mutant) {
  for (int i = 0; i < suite->image_count; i++) {
    if (build_copy_affects(&suite->build, &suite->build.steps[suite->images[i]], mutant))
      return true;
  }
  return false;
}

// The same wherever the project is.
static uint64_t rank_of(const Mutation* mutation, const Mutant* mutant) {
  const char* path = relative_to(mutation->suite->build.source_folder, mutant->path);
  const uint64_t name = hash_text(HASH_START, *path == '/' ? strrchr(path, '/') : path);
  return noise_bits(noise_mix((uint64_t)mutation->request->seed),
                    hash_text(name, mutant->replacement),
                    (int64_t)mutant->length << 32 | mutant->offset);
}

// Fails only if git cannot tell which lines have changed.
static bool add_mutants(Mutation* mutation, const char* path, const char* text, Error* error) {
  int lines = 2;
  for (const char* at = text; *at; at++) lines += *at == '\n';
  AUTO_FREE bool* changed = allocate((size_t)lines, sizeof(bool));
  const char* since = mutation->request->since;
  if (since && !changed_lines(changed, lines, path, since, error)) return false;

  Mutants all = {0};
  mutants_add(&all, path, text);
  const int before = mutation->mutants.count;
  bool compiled = false;
  for (int i = 0; i < all.count; i++) {
    Mutant* mutant = &all.items[i];
    if (!i || mutant->first_line != mutant[-1].first_line)
      compiled = is_compiled(mutation->suite, mutant);
    if (!compiled || (since && !changed[mutant->line])) continue;
    mutant->rank = rank_of(mutation, mutant);
    APPEND(mutation->mutants.items, mutation->mutants.count, *mutant);
  }
  free(all.items);
  if (mutation->mutants.count > before) json_array_append_new(mutation->files, shown_path(path));
  return true;
}

static int by_rank(const void* a, const void* b) {
  const Mutant *x = a, *y = b;
  return x->rank != y->rank ? (x->rank > y->rank) - (x->rank < y->rank) : strcmp(x->path, y->path);
}

// A pull request that touches only a page or a comment has nothing to answer for. A revision from
// which nothing at all differs is more likely the wrong one.
static bool may_have_none(const Mutation* mutation) {
  const char* since = mutation->request->since;
  return since && anything_changed(mutation->suite->build.source_folder, since);
}

static bool choose_mutants(Mutation* mutation, Error* error) {
  const MutationRequest* request = mutation->request;
  Suite* suite = mutation->suite;
  json_auto_t* sources = list_sources(suite);
  FOR_EACH_KEY(path, sources)
    json_object_set_new(sources, path, json_boolean(!request->only.count));
  if (!mark_sources(sources, &request->only, true, error) ||
      !mark_sources(sources, &request->except, false, error)) {
    return false;
  }
  int known = 0;
  const char* unknown = NULL;
  FOR_EACH_KEY(path, sources) {
    if (!flag_of(sources, path)) continue;
    size_t size = 0;
    const char* text = pile_keep(&suite->kept, file_read(&size, path, "a source", 64, error));
    if (!text) return false;
    Error own;
    const bool added =
        add_mutants(mutation, pile_keep(&suite->kept, format_text("%s", path)), text, &own);
    known += added;

    // A source from elsewhere may be in no repository, which says nothing of the revision.
    if (added || (unknown && is_within(unknown, suite->build.source_folder))) continue;
    unknown = path;
    *error = own;
  }
  if (unknown && !known)
    return FAIL_IN(error, "--since %s: give a revision of the repository that holds %s",
                   request->since, unknown);
  if (unknown)
    notes_add(suite->warnings, "sources such as %s were left out, since git knows no '%s' there",
              unknown, request->since);
  if (!mutation->mutants.count && may_have_none(mutation)) return true;
  if (!mutation->mutants.count && unknown) {
    return FAIL(error,
                "--since %s: git knows no such revision for sources such as %s, and the others "
                "have not changed; drop --since, or give an earlier revision",
                request->since, unknown);
  }
  if (!mutation->mutants.count) {
    return request->since ? FAIL(error,
                                 "--since %s: no code that the scenarios' firmware compiles has "
                                 "changed; give an earlier revision",
                                 request->since)
                          : FAIL(error,
                                 "the sources that are left have nothing to change; widen --only "
                                 "or drop --except");
  }
  qsort(mutation->mutants.items, (size_t)mutation->mutants.count, sizeof(Mutant), by_rank);
  return true;
}

//---------------------------------- Trying --------------------------------------------------------

static json_t* try_mutant(const SuiteTask* task) {
  const Mutation* mutation = task->context;
  const int index = mutation->tried + task->index;
  AUTO_FREE char* folder = format_text("%s/mutant-%d", task->suite->scratch, index);
  return trial_run(task->suite, &mutation->mutants.items[index], folder);
}

static json_t* text_between(const char* start, size_t length) {
  return json_owned(format_text("%.*s", (int)length, start));
}

static json_t* describe_mutant(const Mutant* mutant) {
  const int start = mutant_line_offset(mutant);
  const char* code = mutant->text + start + strspn(mutant->text + start, " \t");
  return json_pack("{so si si so so so}", "file", shown_path(mutant->path), "line", mutant->line,
                   "column", mutant->offset - start + 1, "from",
                   text_between(mutant->text + mutant->offset, (size_t)mutant->length), "to",
                   json_text(mutant->replacement), "code",
                   text_between(code, strcspn(code, "\r\n")));
}

static int counted(const Mutation* mutation) {
  return mutation->tried - mutation->counts[FATE_DOES_NOT_COMPILE] -
         mutation->counts[FATE_SAME_CODE];
}

// The next in the order take the places of those that do not count.
static bool try_mutants(Mutation* mutation, Error* error) {
  for (;;) {
    const int wanted = mutation->request->count - counted(mutation);
    const int left = mutation->mutants.count - mutation->tried;
    if (!wanted || !left) break;
    json_auto_t* results =
        suite_for_each(mutation->suite, wanted < left ? wanted : left, try_mutant, mutation);
    FOR_EACH(result, results) {
      const Mutant* mutant = &mutation->mutants.items[mutation->tried++];
      int fate = 0;
      while (fate < FATE_COUNT && strcmp(fate_names[fate], text_of(result, "outcome")) != 0) fate++;
      if (fate == FATE_COUNT) {
        return FAIL(error, "%s:%d: cannot try its mutant: %s", mutant->path, mutant->line,
                    text_of(result, "problem"));
      }
      mutation->counts[fate]++;
      if (fate >= FATE_DOES_NOT_COMPILE) continue;
      json_t* entry = describe_mutant(mutant);
      json_object_update(entry, result);
      json_array_append_new(fate == FATE_KILLED ? mutation->kills : mutation->survivors, entry);
    }
  }
  return counted(mutation) || may_have_none(mutation) ||
         FAIL(error, "none of the %d mutants compiles to other code; give more sources or lines",
              mutation->tried);
}

static int by_place(const void* a, const void* b) {
  const json_t *x = *(json_t* const*)a, *y = *(json_t* const*)b;
  int order = strcmp(text_of(x, "file"), text_of(y, "file"));
  if (!order) order = (int)(number_of(x, "line") - number_of(y, "line"));
  if (!order) order = (int)(number_of(x, "column") - number_of(y, "column"));
  return order ? order : strcmp(text_of(x, "to"), text_of(y, "to"));
}

static json_t* sorted(const json_t* list) {
  AUTO_FREE json_t** items = (json_t**)allocate(json_array_size(list), sizeof(json_t*));
  FOR_EACH(item, list) items[item_at] = item;
  qsort((void*)items, json_array_size(list), sizeof(json_t*), by_place);
  json_t* copy = json_array();
  for (size_t i = 0; i < json_array_size(list); i++) json_array_append(copy, items[i]);
  return copy;
}

static json_t* describe(const Mutation* mutation) {
  const Suite* suite = mutation->suite;
  json_t* outcomes = json_object();
  for (int i = 0; i < FATE_COUNT; i++)
    json_object_set_new(outcomes, fate_names[i], json_integer(mutation->counts[i]));
  json_t* scenarios = json_array();
  for (int i = 0; i < suite->count; i++)
    json_array_append_new(scenarios, json_text(suite->scenarios[i].path));
  return json_pack(
      "{si si si so si sI so so sO so so so sO so}", "format", MUTATION_FORMAT, "killed",
      mutation->counts[FATE_KILLED], "total", counted(mutation), "outcomes", outcomes, "possible",
      mutation->mutants.count, "seed", (json_int_t)mutation->request->seed, "build",
      json_text(mutation->request->build), "since", json_text(mutation->request->since), "files",
      mutation->files, "scenarios", scenarios, "survivors", sorted(mutation->survivors), "kills",
      sorted(mutation->kills), "warnings", suite->warnings, "versions", computer_versions());
}

static Outcome carry_out(Mutation* mutation, Error* error) {
  Suite* suite = mutation->suite;
  if (!choose_mutants(mutation, error)) return OUTCOME_ERROR;
  if (!mutation->mutants.count) return OUTCOME_PASSED;
  if (!suite_build(suite, suite->base, false, error)) return OUTCOME_ERROR;
  const Outcome outcome = suite_record(suite, error);
  if (outcome != OUTCOME_PASSED) return outcome;
  line_reach_measure(suite);
  return try_mutants(mutation, error) ? OUTCOME_PASSED : OUTCOME_ERROR;
}

Outcome mutation_run(json_t** result, const MutationRequest* request, Error* error) {
  AUTO(scratch_close) Scratch scratch;
  if (!scratch_open(&scratch, error)) return OUTCOME_ERROR;
  AUTO(suite_close) Suite suite;
  if (!suite_open(&suite, request->build, &request->scenarios, &request->batch, scratch.path,
                  error))
    return OUTCOME_ERROR;
  json_auto_t* files = json_array();
  json_auto_t* survivors = json_array();
  json_auto_t* kills = json_array();
  Mutation mutation = {request, &suite, .files = files, .survivors = survivors, .kills = kills};
  const Outcome outcome = carry_out(&mutation, error);
  if (outcome == OUTCOME_PASSED) *result = describe(&mutation);
  free(mutation.mutants.items);
  return outcome;
}
