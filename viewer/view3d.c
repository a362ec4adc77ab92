#include "viewer/view3d.h"

#include <math.h>
#include <string.h>

#include "runner/signals/status.h"

enum { SPARE_GEOMS = 5000 };

static const float GHOST_RGBA[4] = {1.0F, 0.35F, 0.75F, 0.3F};
static const float BACKDROP_RGBA[4] = {0.5F, 0.54F, 0.6F, 1};

// The heaviest body that has a free joint and carries an actuated joint; or 0.
static int roaming_robot(const mjModel* m) {
  int best = 0;
  for (ptrdiff_t i = 0; i < m->nactuator; i++) {
    if (m->actuator_trntype[i] != mjTRN_JOINT) continue;
    const int root = m->body_rootid[m->jnt_bodyid[m->actuator_trnid[2 * i]]];
    const bool roams = m->body_jntnum[root] && m->jnt_type[m->body_jntadr[root]] == mjJNT_FREE;
    if (roams && (!best || m->body_subtreemass[root] > m->body_subtreemass[best])) best = root;
  }
  return best;
}

bool view3d_open(View3d* view3d, const mjModel* m, const ViewRequest* request, Error* error) {
  const Source* camera = &request->camera;
  mjvCamera* own = &view3d->camera;
  mjv_defaultFreeCamera(m, own);
  mjtNum* const orbit[] = {&own->azimuth, &own->elevation, &own->distance};
  for (int i = 0; i < request->orbit_count; i++) *orbit[i] = request->orbit[i];
  mjv_defaultOption(&view3d->option);
  mjv_defaultPerturb(&view3d->perturb);
  mjv_defaultScene(&view3d->scene);
  mjr_defaultContext(&view3d->context);
  view3d->option.flags[mjVIS_PERTFORCE] = 1;
  view3d->option.flags[mjVIS_CONTACTFORCE] = request->contacts;
  if (camera->text && !strcmp(camera->text, "free")) return true;

  own->fixedcamid = camera->text ? mj_name2id(m, mjOBJ_CAMERA, camera->text) : -1;
  if (own->fixedcamid >= 0) {
    own->type = mjCAMERA_FIXED;
    return true;
  }
  const int body = camera->text ? model_find(m, mjOBJ_BODY, camera, error) : roaming_robot(m);
  if (body < 0) error_append(error, " (give a camera, a body to follow, or free)");
  if (body > 0) own->type = mjCAMERA_TRACKING;
  own->trackbodyid = body;
  return body >= 0;
}

// An arm's base does not move, but it carries what does.
static bool is_robot(const mjModel* m, int geom) {
  const int root = m->body_rootid[m->geom_bodyid[geom]];
  for (int i = 0; root && i < m->njnt; i++) {
    if (m->body_rootid[m->jnt_bodyid[i]] == root) return m->geom_rbound[geom] > 0;
  }
  return false;
}

void view3d_frame(View3d* view3d, const Model* model) {
  const mjModel* m = model->m;
  mjvCamera* camera = &view3d->camera;
  mjtNum low[3] = {INFINITY, INFINITY, INFINITY};
  mjtNum high[3] = {-INFINITY, -INFINITY, -INFINITY};
  view3d->carries_lights = camera->type == mjCAMERA_TRACKING;
  camera->type = mjCAMERA_FREE;
  for (ptrdiff_t i = 0; i < m->ngeom; i++) {
    if (!is_robot(m, (int)i)) continue;
    for (int j = 0; j < 3; j++) {
      low[j] = fmin(low[j], model->d->geom_xpos[3 * i + j] - m->geom_rbound[i]);
      high[j] = fmax(high[j], model->d->geom_xpos[3 * i + j] + m->geom_rbound[i]);
    }
  }
  const double diagonal = mju_dist3(low, high);
  if (!isfinite(diagonal)) return;
  for (int j = 0; j < 3; j++) camera->lookat[j] = (low[j] + high[j]) / 2;
  camera->distance = diagonal / 2 / tan(m->vis.global.fovy * M_PI / 360);
}

typedef struct {
  View3d* view3d;
  const mjModel* m;
} Loading;

static bool load(void* argument, Error* error) {
  const Loading* loading = argument;
  View3d* view3d = loading->view3d;
  mjvScene* scene = &view3d->scene;
  (void)error;
  mjtByte flags[mjNRNDFLAG];
  const bool again = scene->maxgeom > 0;
  memcpy(flags, scene->flags, sizeof flags);
  mjv_makeScene(loading->m, scene, 2 * (int)loading->m->ngeom + SPARE_GEOMS);
  if (again) memcpy(scene->flags, flags, sizeof flags);
  mjr_makeContext(loading->m, &view3d->context, mjFONTSCALE_100);
  return true;
}

bool view3d_load(View3d* view3d, mjModel* m, Error* error) {
  if (view3d->frugal) {
    m->vis.quality.offsamples = 0;
    m->vis.quality.shadowsize = mjMIN(m->vis.quality.shadowsize, 1024);
  }

  // A model that was edited may have lost what these name.
  mjvCamera* camera = &view3d->camera;
  if (camera->trackbodyid >= m->nbody || camera->fixedcamid >= m->ncam) {
    mjv_defaultFreeCamera(m, camera);
  }
  mjv_defaultPerturb(&view3d->perturb);
  return model_guard(load, &(Loading){view3d, m}, error) || FAIL_IN(error, "OpenGL");
}

void view3d_close(View3d* view3d) {
  mjv_freeScene(&view3d->scene);
  mjr_freeContext(&view3d->context);
}

// The ghost is a little larger, so that where the builds agree it tints A and does not flicker.
static void add_ghost(View3d* view3d, const Model* model) {
  mjvScene* scene = &view3d->scene;
  mjvOption option = view3d->option;
  mjvPerturb none;
  mjv_defaultPerturb(&none);
  memset(option.sitegroup, 0, sizeof option.sitegroup);
  option.flags[mjVIS_TENDON] = 0;
  option.label = mjLABEL_NONE;
  const int first = scene->ngeom;
  mjv_addGeoms(model->m, model->d, &option, &none, mjCAT_DYNAMIC, scene);
  for (mjvGeom* geom = scene->geoms + first; geom < scene->geoms + scene->ngeom; geom++) {
    memcpy(geom->rgba, GHOST_RGBA, sizeof GHOST_RGBA);
    geom->category = mjCAT_DECOR;
    geom->matid = geom->texid = -1;
    geom->emission = 0.4F;
    for (int i = 0; i < 3; i++) geom->size[i] += 0.0005F * (float)model->m->stat.extent;
  }
}

// A directional light casts shadows only near its position, which a walking robot leaves behind.
static void carry_lights(View3d* view3d) {
  mjvScene* scene = &view3d->scene;
  for (mjvLight* light = scene->lights; light < scene->lights + scene->nlight; light++) {
    if (light->headlight || light->type != mjLIGHT_DIRECTIONAL) continue;
    for (int i = 0; i < 2; i++) light->pos[i] += (float)view3d->camera.lookat[i];
  }
}

static bool has_sky(const mjModel* m) {
  for (int i = 0; i < m->ntex; i++) {
    if (m->tex_type[i] == mjTEXTURE_SKYBOX) return true;
  }
  return false;
}

// A robot's own file seldom has a sky, and dark parts are lost against black. So a wall that faces
// the camera stands just short of where the view ends.
static void add_backdrop(mjvScene* scene) {
  if (scene->ngeom == scene->maxgeom) return;
  const mjvGLCamera camera = mjv_averageCamera(scene->camera, scene->camera + 1);
  const mjtNum far = 0.95 * camera.frustum_far;
  mjtNum position[3];
  mjtNum back[3];
  mjtNum turn[4];
  mjtNum frame[9];
  for (int i = 0; i < 3; i++) {
    position[i] = camera.pos[i] + far * camera.forward[i];
    back[i] = -camera.forward[i];
  }
  mju_quatZ2Vec(turn, back);
  mju_quat2Mat(frame, turn);
  mjvGeom* geom = &scene->geoms[scene->ngeom++];
  mjv_initGeom(geom, mjGEOM_BOX, (mjtNum[]){20 * far, 20 * far, far / 100}, position, frame,
               BACKDROP_RGBA);
  geom->category = mjCAT_DECOR;
  geom->emission = 0.5F;
  geom->specular = 0;
}

// The headlight alone is dim.
static void brighten(mjvScene* scene) {
  for (int i = 0; i < 3 && scene->nlight; i++) {
    scene->lights->ambient[i] = fmaxf(scene->lights->ambient[i], 0.4F);
    scene->lights->diffuse[i] = fmaxf(scene->lights->diffuse[i], 0.55F);
  }
}

// MuJoCo's fonts have no other characters.
static bool is_ascii(const char* text) {
  while (*text && (unsigned char)*text < 0x7f) text++;
  return !*text;
}

// The plugin labels a lamp with a number, since only the runner reads debug information.
static void name_lamps(mjvScene* scene, Signals* signals) {
  for (mjvGeom* geom = scene->geoms; geom < scene->geoms + scene->ngeom; geom++) {
    for (int i = 0; geom->objtype == mjOBJ_SENSOR && *geom->label && i < signals->status_count;
         i++) {
      const Status* status = &signals->statuses[i];
      const JcbsimDevice board = jcbsim_device(signals->m, signals->d, status->device);
      const double value = signal_value(status->signal);
      if (board.element != geom->objid || (status->is_fault && value == 0)) continue;
      if (!status->is_fault && signal_value(status_of(signals, status->device, true)->signal) != 0)
        continue;
      const Enumeration names = signal_names(signals, status->signal);
      AUTO_FREE char* name = enumeration_text(&names, value, false);
      if (name && is_ascii(name))
        snprintf(geom->label, sizeof geom->label, "%s: %s", board.name, name);
    }
  }
}

// Where a label starts and ends, in pixels from the middle of the view.
typedef struct {
  double left, right, y;
} LabelPlace;

static LabelPlace place_of_label(const mjvGeom* geom, const mjvGLCamera* camera,
                                 const mjrContext* context, int height) {
  mjtNum offset[3];
  mjtNum forward[3];
  mjtNum up[3];
  mjtNum right[3];
  for (int i = 0; i < 3; i++) offset[i] = geom->pos[i] - camera->pos[i];
  mju_f2n(forward, camera->forward, 3);
  mju_f2n(up, camera->up, 3);
  mju_cross(right, forward, up);
  const double nearness =
      camera->orthographic ? 1 : camera->frustum_near / mju_dot3(offset, forward);
  const double scale = nearness * height / (camera->frustum_top - camera->frustum_bottom);
  const double x = scale * mju_dot3(offset, right);
  LabelPlace place = {x, x, scale * mju_dot3(offset, up)};
  for (const char* at = geom->label; *at; at++) {
    place.right += context->charWidth[(unsigned char)*at % COUNT_OF(context->charWidth)];
  }
  return place;
}

void view3d_thin_labels(mjvScene* scene, const mjrContext* context, int height) {
  const mjvGLCamera camera = mjv_averageCamera(&scene->camera[0], &scene->camera[1]);
  AUTO_FREE LabelPlace* taken = NULL;
  int count = 0;
  for (mjvGeom* geom = scene->geoms; geom < scene->geoms + scene->ngeom; geom++) {
    if (geom->objtype != mjOBJ_SENSOR || !*geom->label) continue;
    const LabelPlace own = place_of_label(geom, &camera, context, height);
    for (int i = 0; i < count; i++) {
      const bool is_level = fabs(own.y - taken[i].y) < context->charHeight;
      if (is_level && own.left < taken[i].right && taken[i].left < own.right) *geom->label = '\0';
    }
    if (*geom->label) APPEND(taken, count, own);
  }
}

void view3d_render(View3d* view3d, Signals* signals, const Model* ghost, int width, int height) {
  const mjModel* m = signals->m;
  mjrContext* context = &view3d->context;
  mjv_updateScene(m, signals->d, &view3d->option, &view3d->perturb, &view3d->camera, mjCAT_ALL,
                  &view3d->scene);
  for (int i = 0; view3d->hides_labels && i < view3d->scene.ngeom; i++) {
    view3d->scene.geoms[i].label[0] = '\0';
  }
  name_lamps(&view3d->scene, signals);
  view3d_thin_labels(&view3d->scene, context, height);
  if (!has_sky(m)) add_backdrop(&view3d->scene);
  if (!m->nlight) brighten(&view3d->scene);
  if (view3d->camera.type == mjCAMERA_TRACKING || view3d->carries_lights) carry_lights(view3d);
  if (ghost && !view3d->hides_ghost) add_ghost(view3d, ghost);
  if (context->offWidth != width || context->offHeight != height) {
    mjr_resizeOffscreen(width, height, context);
  }
  mjr_setBuffer(mjFB_OFFSCREEN, context);
  mjr_render((mjrRect){0, 0, width, height}, &view3d->scene, context);
}

void view3d_read(View3d* view3d, cairo_surface_t* picture, int top) {
  mjrContext* context = &view3d->context;
  const mjrRect view = {0, 0, context->offWidth, context->offHeight};
  const int width = cairo_image_surface_get_width(picture);
  const int height = cairo_image_surface_get_height(picture);
  AUTO_FREE uint8_t* rgb = allocate((size_t)view.width * (size_t)view.height, 3);
  mjr_setBuffer(mjFB_OFFSCREEN, context);
  mjr_readPixels(rgb, NULL, view, context);
  uint32_t* pixels = (uint32_t*)cairo_image_surface_get_data(picture);
  for (ptrdiff_t y = 0; pixels && y < view.height && top + y < height; y++) {
    const uint8_t* from = rgb + 3 * (view.height - 1 - y) * view.width;
    uint32_t* to = pixels + (top + y) * width;
    for (int x = 0; x < view.width && x < width; x++, from += 3) {
      to[x] = (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
    }
  }
  cairo_surface_mark_dirty(picture);
}

int view3d_pick(const View3d* view3d, const Model* model, double aspect, double x, double y,
                mjtNum point[3]) {
  int geom = -1;
  int flex = -1;
  int skin = -1;
  return mjv_select(model->m, model->d, &view3d->option, aspect, x, y, &view3d->scene, point, &geom,
                    &flex, &skin);
}

void view3d_select(View3d* view3d, const Model* model, int body, const mjtNum point[3]) {
  mjvPerturb* perturb = &view3d->perturb;
  const ptrdiff_t id = body > 0 ? body : 0;
  mjtNum offset[3] = {0};
  if (id) mju_sub3(offset, point, model->d->xpos + 3 * id);
  mju_mulMatTVec3(perturb->localpos, model->d->xmat + 9 * id, offset);
  perturb->select = (int)id;
  perturb->active = 0;
}

bool view3d_push(Action* push, const View3d* view3d, const Model* model) {
  const mjModel* m = model->m;
  const ptrdiff_t held = view3d->perturb.select;
  int body = (int)held;
  while (body && !mj_id2name(m, mjOBJ_BODY, body) && !m->body_jntnum[body]) {
    body = m->body_parentid[body];
  }
  if (!view3d->perturb.active || !body || !mj_id2name(m, mjOBJ_BODY, body)) return false;

  // MuJoCo leaves the spring's wrench in the data, which the next step clears.
  mjtNum* wrench = model->d->xfrc_applied + 6 * held;
  mjtNum arm[3];
  mjtNum moment[3];
  mju_zero(wrench, 6);
  mjv_applyPerturbForce(m, model->d, &view3d->perturb);
  mju_sub3(arm, model->d->xipos + 3 * held, model->d->xipos + 3 * (ptrdiff_t)body);
  mju_cross(moment, arm, wrench);
  *push = (Action){.kind = ACTION_PUSH, .target = body, .slider = -1};
  for (int i = 0; i < 6; i++)
    push->values[i] = manual_round(wrench[i] + (i < 3 ? 0 : moment[i - 3]));
  return true;
}
