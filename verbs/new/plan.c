#include "verbs/new/plan.h"

#include <ctype.h>

#include "runner/util/text.h"

static const char DERIVED[] = "model/";

//---------------------------------- Files ---------------------------------------------------------

static ProjectFile* add_file(Plan* plan, const char* path) {
  ProjectFile* file = allocate(1, sizeof *file);
  file->path = format_text("%s", path);
  file->derived = !strncmp(path, DERIVED, strlen(DERIVED));
  APPEND(plan->files, plan->file_count, file);
  return file;
}

FILE* plan_file(Plan* plan, const char* path) {
  ProjectFile* file = add_file(plan, path);
  FILE* stream = open_memstream(&file->text, &file->size);
  if (!stream) abort();
  return stream;
}

void plan_add_file(Plan* plan, const char* path, char* bytes, size_t size) {
  ProjectFile* file = add_file(plan, path);
  file->text = bytes;
  file->size = size;
}

// A stream's text is there once the stream is closed.
static void mount_files(Plan* plan) {
  for (int i = 0; i < plan->file_count; i++) {
    ProjectFile* file = plan->files[i];
    if (!file->derived || file->mounted || !file->text) continue;
    mj_addBufferVFS(&plan->vfs, file->path + strlen(DERIVED), file->text, (int)file->size);
    file->mounted = true;
  }
}

void plan_release(Plan* plan) {
  for (int i = 0; i < plan->file_count; i++) {
    free(plan->files[i]->path);
    free(plan->files[i]->text);
    free(plan->files[i]);
  }
  free((void*)plan->files);
  free(plan->axes);
  free(plan->speed_limits);
  mj_deleteData(plan->d);
  mj_deleteModel(plan->m);
  if (plan->spec) mj_deleteSpec(plan->spec);
  pile_free(&plan->sources);
  pile_free(&plan->notes);
  pile_free(&plan->kept);
}

//---------------------------------- Models --------------------------------------------------------

static bool refuse(Error* error, const char* message) {
  static const char PREAMBLE[] = "Error: ";
  if (!strncmp(message, PREAMBLE, strlen(PREAMBLE))) message += strlen(PREAMBLE);
  error_set(error, "%s", message);
  for (char* at = error->text; *at; at++) {
    if (*at == '\n') *at = at[1] ? ' ' : '\0';
  }
  return false;
}

bool plan_compile(Plan* plan, Error* error) {
  mount_files(plan);
  mj_deleteData(plan->d);
  mj_deleteModel(plan->m);
  plan->d = NULL;
  plan->m = NULL;
  plan->m = mj_compile(plan->spec, &plan->vfs);
  if (!plan->m) return refuse(error, mjs_getError(plan->spec));
  plan->d = mj_makeData(plan->m);
  return true;
}

mjModel* plan_load(Plan* plan, const char* xml, Error* error) {
  mount_files(plan);
  char message[1024] = "";
  mjSpec* spec = mj_parseXMLString(xml, &plan->vfs, message, sizeof message);
  mjModel* m = spec ? mj_compile(spec, &plan->vfs) : NULL;
  if (!m) refuse(error, spec ? mjs_getError(spec) : message);
  if (spec) mj_deleteSpec(spec);
  return m;
}

void plan_pose(const Plan* plan, const double* qpos) {
  const mjModel* m = plan->m;
  mjData* d = plan->d;
  if (qpos != d->qpos) mju_copy(d->qpos, qpos, (int)m->nq);
  mju_zero(d->qvel, (int)m->nv);
  mj_fwdKinematics(m, d);
  mj_makeM(m, d);
  mj_factorM(m, d);
  mj_transmission(m, d);
}

const Axis* plan_axis_of(const Plan* plan, int actuator) {
  for (int i = 0; i < plan->axis_count; i++) {
    if (plan->axes[i].actuator == actuator) return &plan->axes[i];
  }
  return NULL;
}

double axis_position(const Axis* axis, const mjModel* m, const mjData* d) {
  return axis->joint >= 0 ? d->qpos[m->jnt_qposadr[axis->joint]] : d->ten_length[axis->tendon];
}

void axis_moment(double* row, const Axis* axis, const mjModel* m, const mjData* d) {
  if (axis->joint >= 0) {
    mju_zero(row, (int)m->nv);
    row[m->jnt_dofadr[axis->joint]] = 1;
    return;
  }
  mju_sparse2dense(row, d->ten_J, 1, (int)m->nv, m->ten_J_rownnz + axis->tendon,
                   m->ten_J_rowadr + axis->tendon, m->ten_J_colind);
}

bool body_is_below(const mjModel* m, int body, int top) {
  while (body > top) body = m->body_parentid[body];
  return body == top;
}

//---------------------------------- Words ---------------------------------------------------------

const char* plan_free_name(Plan* plan, mjtObj type, const char* wanted) {
  const char* name = PLAN_TEXT(plan, "%s", wanted);
  for (int i = 2; mjs_findElement(plan->spec, type, name); i++) {
    name = PLAN_TEXT(plan, "%s_%d", wanted, i);
  }
  return name;
}

void plan_note(Plan* plan, const char* format, ...) {
  FORMAT_TEXT();
  pile_keep(&plan->notes, format_text("%s", text));
}

// Within YAML's double quotes.
static void write_escaped(FILE* out, const char* text) {
  for (const unsigned char* at = (const unsigned char*)text; *at; at++) {
    if (*at < ' ') {
      fprintf(out, "\\x%02x", *at);
    } else {
      fprintf(out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    }
  }
}

static const char* written(Plan* plan, void (*write)(FILE*, const char*), const char* text) {
  char* result = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&result, &size);
  if (!out) abort();
  write(out, text);
  fclose(out);
  return pile_keep(&plan->kept, result);
}

// Whether it starts with a letter, and has only letters, digits and `others` after that.
static bool is_plain(const char* text, const char* others) {
  for (const char* at = text; *at; at++) {
    if (!isalnum((unsigned char)*at) && !strchr(others, *at)) return false;
  }
  return isalpha((unsigned char)*text);
}

const char* plan_yaml(Plan* plan, const char* name) {
  const bool plain = is_plain(name, "_/.-") && strcasecmp(name, "null") != 0;
  return plain ? name : PLAN_TEXT(plan, "\"%s\"", written(plan, write_escaped, name));
}

const char* plan_xml(Plan* plan, const char* name) {
  return written(plan, write_xml, name);
}

const char* plan_signal(Plan* plan, const char* name, const char* quantity) {
  if (is_plain(name, "_")) return PLAN_TEXT(plan, "%s/%s", name, quantity);
  return PLAN_TEXT(plan, "'%s/%s'", written(plan, write_escaped, name), quantity);
}
