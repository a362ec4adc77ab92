#include "verbs/new/assets.h"

#include <math.h>
#include <sys/stat.h>

#include "runner/util/builds.h"
#include "runner/util/text_file.h"

typedef struct {
  Plan* plan;
  const char* model;  // the path of the main file
  Pile originals;     // of the files copied so far
  Pile copies;        // their paths from model/
} Collection;

//---------------------------------- Finding -------------------------------------------------------

static bool is_file(const char* path) {
  struct stat status;
  return !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size > 0;
}

static const char* base_name(const char* path) {
  const char* slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static bool ends_in(const char* path, const char* suffix) {
  const char* dot = strrchr(path, '.');
  return dot && !strcasecmp(dot, suffix);
}

// A package may lie under another name, so ever shorter tails of its path are tried, in the folders
// above the model and in those that ROS would search.
static const char* find_in_package(Plan* plan, const char* model, const char* tail) {
  AUTO(pile_free) Pile folders = {0};
  for (const char* end = strrchr(model, '/'); end && end > model;
       end = memrchr(model, '/', (size_t)(end - model))) {
    pile_keep(&folders, format_text("%.*s", (int)(end - model), model));
  }
  const int above = folders.count;
  AUTO(pile_free) Pile packages = folders_in_variable("ROS_PACKAGE_PATH");
  AUTO(pile_free) Pile prefixes = folders_in_variable("AMENT_PREFIX_PATH");
  for (int i = 0; i < packages.count; i++) {
    pile_keep(&folders, format_text("%s", (const char*)packages.blocks[i]));
  }
  for (int i = 0; i < prefixes.count; i++) {
    pile_keep(&folders, format_text("%s/share", (const char*)prefixes.blocks[i]));
  }
  for (int count = folders.count; tail; count = above < 3 ? above : 3) {
    for (int i = 0; i < count; i++) {
      AUTO_FREE char* path = format_text("%s/%s", (const char*)folders.blocks[i], tail);
      if (is_file(path)) return PLAN_TEXT(plan, "%s", path);
    }
    tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL;
  }
  return NULL;
}

// `folder` is the compiler's meshdir or texturedir. NULL if there is no such file.
static const char* find(const Collection* collection, mjsElement* element, const char* folder,
                        const char* name) {
  Plan* plan = collection->plan;
  const mjSpec* origin = mjs_getOriginSpec(element);
  if (!strncmp(name, "file://", strlen("file://"))) name += strlen("file://");
  const char* scheme = strstr(name, "://");
  const char* path = origin->strippath || scheme ? base_name(name) : name;
  if (*path != '/' && *folder) path = PLAN_TEXT(plan, "%s/%s", folder, path);
  if (*path != '/') path = PLAN_TEXT(plan, "%s/%s", mjs_getString(origin->modelfiledir), path);
  if (*path == '/' && (!scheme || *folder) && is_file(path)) return path;
  if (!scheme && !plan->is_urdf) return NULL;
  return find_in_package(plan, collection->model, scheme ? scheme + strlen("://") : name);
}

//---------------------------------- Copying -------------------------------------------------------

// MuJoCo reads only binary STL, and only so many faces of that.
enum { STL_HEADER = 84, STL_FACE = 50, MOST_STL_FACES = 200000 };

static bool is_text(const char* bytes, size_t size) {
  return strlen(bytes) == size && strstr(bytes, "vertex ");
}

// `size` is that of the STL, and becomes that of the OBJ, which the caller frees.
static char* obj_from_stl(size_t* size, const char* stl) {
  const bool textual = is_text(stl, *size);
  const size_t faces = textual ? 0 : (*size - STL_HEADER) / STL_FACE;
  char* text = NULL;
  FILE* out = open_memstream(&text, size);
  if (!out) abort();
  size_t count = 0;
  for (const char* at = stl; textual && (at = strstr(at, "vertex ")); count++) {
    at += strlen("vertex ");
    fprintf(out, "v %.*s\n", (int)strcspn(at, "\r\n"), at);
  }
  for (; count < 3 * faces; count++) {
    float corner[3];
    memcpy(corner, stl + STL_HEADER + count / 3 * STL_FACE + (1 + count % 3) * sizeof corner,
           sizeof corner);
    fprintf(out, "v %.7g %.7g %.7g\n", corner[0], corner[1], corner[2]);
  }
  for (size_t last = 3; last <= count; last += 3)
    fprintf(out, "f %zu %zu %zu\n", last - 2, last - 1, last);
  fclose(out);
  return text;
}

static bool is_taken(const Collection* collection, const char* name) {
  for (int i = 0; i < collection->copies.count; i++) {
    if (!strcasecmp(collection->copies.blocks[i], name)) return true;
  }
  return false;
}

// Points `file` at the copy.
static bool copy(Collection* collection, mjString* file, const char* path, Error* error) {
  for (int i = 0; i < collection->originals.count; i++) {
    if (strcmp(collection->originals.blocks[i], path) != 0) continue;
    mjs_setString(file, collection->copies.blocks[i]);
    return true;
  }
  Plan* plan = collection->plan;
  size_t size = 0;
  char* bytes = file_read(&size, path, "an asset", 1024, error);
  if (!bytes) return false;
  const char* name = base_name(path);
  if (ends_in(path, ".stl") &&
      (is_text(bytes, size) || size > STL_HEADER + STL_FACE * MOST_STL_FACES)) {
    AUTO_FREE char* stl = bytes;
    bytes = obj_from_stl(&size, stl);
    name = PLAN_TEXT(plan, "%s.obj", name);
  }
  const char* target = PLAN_TEXT(plan, "assets/%s", name);
  for (int i = 2; is_taken(collection, target); i++)
    target = PLAN_TEXT(plan, "assets/%d_%s", i, name);
  plan_add_file(plan, PLAN_TEXT(plan, "model/%s", target), bytes, size);
  pile_keep(&collection->originals, format_text("%s", path));
  mjs_setString(file, pile_keep(&collection->copies, format_text("%s", target)));
  return true;
}

//---------------------------------- Meshes --------------------------------------------------------

static const char* find_mesh(const Collection* collection, const mjsMesh* mesh) {
  const char* name = mjs_getString(mesh->file);
  const char* folder = mjs_getString(mjs_getCompiler(mesh->element)->meshdir);
  if (ends_in(name, ".stl") || ends_in(name, ".obj") || ends_in(name, ".msh") ||
      *mjs_getString(mesh->content_type)) {
    return find(collection, mesh->element, folder, name);
  }

  // A COLLADA file often has a twin beside it.
  static const char* const suffixes[] = {"stl", "STL", "obj"};
  const char* dot = strrchr(name, '.');
  const char* found = NULL;
  for (int i = 0; dot && !found && i < COUNT_OF(suffixes); i++) {
    AUTO_FREE char* twin = format_text("%.*s.%s", (int)(dot - name), name, suffixes[i]);
    found = find(collection, mesh->element, folder, twin);
  }
  return found;
}

// An asset without a name goes by that of its file, which is about to change.
static void name_by_file(mjsElement* element, const mjString* file) {
  const char* name = base_name(mjs_getString(file));
  const char* dot = strrchr(name, '.');
  AUTO_FREE char* stem =
      format_text("%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
  if (!*name_of(element)) mjs_setName(element, stem);
}

// Every name and class stays valid with a speck in the mesh's place.
static void make_speck(mjsMesh* mesh) {
  static const float corners[] = {0, 0, 0, 1e-3F, 0, 0, 0, 1e-3F, 0, 0, 0, 1e-3F};
  mjs_setString(mesh->file, "");
  mjs_setString(mesh->content_type, "");
  mjs_setFloat(mesh->uservert, corners, COUNT_OF(corners));
  mesh->scale[0] = mesh->scale[1] = mesh->scale[2] = 1;
}

static bool is_speck(const Pile* specks, const mjsGeom* geom) {
  for (int i = 0; i < specks->count; i++) {
    if (!strcmp(specks->blocks[i], mjs_getString(geom->meshname))) return true;
  }
  return false;
}

static bool has_other_mass(const Pile* specks, const mjsBody* body) {
  for (mjsElement* element = mjs_firstChild(body, mjOBJ_GEOM, 0); element;
       element = mjs_nextChild(body, element, 0)) {
    const mjsGeom* geom = mjs_asGeom(element);
    if (isnan(geom->mass) ? geom->density > 0 && !is_speck(specks, geom) : geom->mass > 0) {
      return true;
    }
  }
  return false;
}

static bool account_for_specks(Plan* plan, const Pile* specks, const char* first, Error* error) {
  int colliding = 0;
  int weighing = 0;
  FOR_ELEMENTS(element, plan->spec, mjOBJ_GEOM) {
    mjsGeom* geom = mjs_asGeom(element);
    const mjsBody* body = mjs_getParent(element);
    if (!is_speck(specks, geom)) continue;
    colliding += geom->contype || geom->conaffinity;
    geom->contype = geom->conaffinity = 0;
    if (body->explicitinertial || (isnan(geom->mass) ? geom->density : geom->mass) == 0) continue;
    weighing++;
    if (!mjs_firstChild(body, mjOBJ_JOINT, 0) || has_other_mass(specks, body)) continue;
    return FAIL(error,
                "body '%s' takes its mass from mesh '%s', which is missing or neither STL nor OBJ; "
                "supply the file, or give the body an <inertial>",
                name_of(body->element), mjs_getString(geom->meshname));
  }
  plan_note(plan,
            "Meshes that are missing, or neither STL nor OBJ, are left out: %d, such as %s. %s",
            specks->count, first,
            colliding + weighing
                ? PLAN_TEXT(plan, "So %d geoms no longer collide, and %d add no inertia.",
                            colliding, weighing)
                : "They were only for looks.");
  return true;
}

bool assets_mend(Plan* plan, const Error* error) {
  FOR_ELEMENTS(element, plan->spec, mjOBJ_MESH) {
    AUTO_FREE char* complaint = format_text("volume is too small: %s ", name_of(element));
    mjsMesh* mesh = mjs_asMesh(element);
    if (!strstr(error->text, complaint) || mesh->inertia == mjMESH_INERTIA_SHELL) continue;
    mesh->inertia = mjMESH_INERTIA_SHELL;
    return true;
  }
  return false;
}

// Older models say on the geom what MuJoCo now wants to find on the mesh.
static void move_shell_inertia(const Plan* plan) {
  FOR_ELEMENTS(element, plan->spec, mjOBJ_GEOM) {
    mjsGeom* geom = mjs_asGeom(element);
    if (geom->type != mjGEOM_MESH || geom->typeinertia != mjINERTIA_SHELL) continue;
    mjsMesh* mesh =
        mjs_asMesh(mjs_findElement(plan->spec, mjOBJ_MESH, mjs_getString(geom->meshname)));
    if (mesh) mesh->inertia = mjMESH_INERTIA_SHELL;
    geom->typeinertia = mjINERTIA_VOLUME;
  }
}

static bool collect_meshes(Collection* collection, Error* error) {
  Plan* plan = collection->plan;
  AUTO(pile_free) Pile specks = {0};
  const char* first = NULL;
  FOR_ELEMENTS(element, plan->spec, mjOBJ_MESH) {
    mjsMesh* mesh = mjs_asMesh(element);
    if (!*mjs_getString(mesh->file)) continue;
    name_by_file(element, mesh->file);
    const char* path = find_mesh(collection, mesh);
    if (path && !copy(collection, mesh->file, path, error)) return false;
    if (path) continue;
    if (!first) first = PLAN_TEXT(plan, "%s", mjs_getString(mesh->file));
    pile_keep(&specks, format_text("%s", name_of(element)));
    make_speck(mesh);
  }
  move_shell_inertia(plan);
  return !first || account_for_specks(plan, &specks, first, error);
}

//---------------------------------- The rest ------------------------------------------------------

// One whose six sides are files of their own turns plain too.
static bool collect_texture(Collection* collection, mjsTexture* texture, Error* error) {
  const char* name = mjs_getString(texture->file);
  if (texture->builtin != mjBUILTIN_NONE) return true;
  if (*name && texture->type != mjTEXTURE_SKYBOX) name_by_file(texture->element, texture->file);
  const char* folder = mjs_getString(mjs_getCompiler(texture->element)->texturedir);
  const char* path = *name ? find(collection, texture->element, folder, name) : NULL;
  if (path) return copy(collection, texture->file, path, error);
  mjs_setString(texture->file, "");
  mjs_setString(texture->content_type, "");
  for (int i = 0; i < 6; i++) mjs_setInStringVec(texture->cubefiles, i, "");
  texture->builtin = mjBUILTIN_FLAT;
  texture->width = texture->height = 4;
  return true;
}

static bool collect_needed(Collection* collection, mjsElement* element, mjString* file,
                           Error* error) {
  if (!*mjs_getString(file)) return true;
  name_by_file(element, file);
  const char* folder = mjs_getString(mjs_getCompiler(element)->meshdir);
  const char* path = find(collection, element, folder, mjs_getString(file));
  if (!path) return FAIL(error, "its asset %s is missing; supply the file", mjs_getString(file));
  return copy(collection, file, path, error);
}

static void forget_folders(mjSpec* spec, const mjsCompiler* compiler) {
  mjs_setString(spec->modelfiledir, "");
  mjs_setString(compiler->meshdir, "");
  mjs_setString(compiler->texturedir, "");
  spec->strippath = false;
}

bool assets_collect(Plan* plan, const char* path, Error* error) {
  Collection collection = {.plan = plan, .model = path};
  bool ok = collect_meshes(&collection, error);
  FOR_ELEMENTS(element, plan->spec, mjOBJ_TEXTURE) {
    ok = ok && collect_texture(&collection, mjs_asTexture(element), error);
  }
  FOR_ELEMENTS(element, plan->spec, mjOBJ_HFIELD) {
    ok = ok && collect_needed(&collection, element, mjs_asHField(element)->file, error);
  }
  FOR_ELEMENTS(element, plan->spec, mjOBJ_SKIN) {
    ok = ok && collect_needed(&collection, element, mjs_asSkin(element)->file, error);
  }
  pile_free(&collection.originals);
  pile_free(&collection.copies);

  // Each attached model has folders of its own.
  static const mjtObj types[] = {mjOBJ_MESH, mjOBJ_TEXTURE, mjOBJ_HFIELD, mjOBJ_SKIN};
  for (int i = 0; i < COUNT_OF(types); i++) {
    FOR_ELEMENTS(element, plan->spec, types[i]) {
      forget_folders(mjs_getOriginSpec(element), mjs_getCompiler(element));
    }
  }
  forget_folders(plan->spec, &plan->spec->compiler);
  return ok;
}
