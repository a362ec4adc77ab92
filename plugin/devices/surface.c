// A geom, or all geoms of a body, whose contacts have a stiffness in N/m and a damping in N·s/m.
//
// MuJoCo's contact pushes with D·(aref − a), where aref = −K·I·distance − B·speed and D is a mass
// that depends on both bodies. After MuJoCo has found the contacts, and before it works out aref,
// this rewrites K and B of each so that D·K·I is the stiffness and D·B the damping.
#include "plugin/device.h"

typedef struct {
  Device device;
  double stiffness, damping;
  int geom, body;  // one is NONE
} Surface;

typedef struct {
  double force, depth;  // channels
} SurfaceState;

static const JcbsimAttribute attributes[] = {
    {"stiffness", JCBSIM_NUMBER, offsetof(Surface, stiffness), "N/m", 1e-3, 1e12, REQUIRED},
    {"damping", JCBSIM_NUMBER, offsetof(Surface, damping), "N·s/m", 0, 1e9, 100},
};

static const JcbsimChannel channels[] = {{"normal_force", "N", NULL}, {"depth", "m", NULL}};

// With this impedance D is the bodies' own effective mass. MuJoCo's default makes it 9 to 19 times
// that, which would hide the spring behind inertia in an impact.
static const double IMPEDANCE = 0.5;

static bool covers(const Surface* surface, const mjModel* m, int geom) {
  return geom >= 0 && (geom == surface->geom || m->geom_bodyid[geom] == surface->body);
}

static bool touches(const Surface* surface, const mjModel* m, const mjContact* contact) {
  return contact->efc_address >= 0 &&
         (covers(surface, m, contact->geom[0]) || covers(surface, m, contact->geom[1]));
}

static bool configure(Device* device, System* system, const mjModel* m, Error* error) {
  Surface* surface = (Surface*)device;
  const int type = m->sensor_objtype[device->element];
  const int id = m->sensor_objid[device->element];
  (void)system;
  surface->geom = type == mjOBJ_GEOM ? id : NONE;
  surface->body = type == mjOBJ_BODY || type == mjOBJ_XBODY ? id : NONE;
  if (surface->geom == NONE && surface->body == NONE) {
    return FAIL(error,
                "it covers nothing: give the sensor element objtype=\"geom\" or \"body\", and an "
                "objname");
  }
  if (m->opt.cone != mjCONE_ELLIPTIC || mj_isDual(m)) {
    return FAIL(error,
                "its stiffness needs a contact's normal apart from its friction: set <option "
                "cone=\"elliptic\"/>, with the Newton or CG solver and no noslip_iterations");
  }
  if (m->opt.disableflags & mjDSBL_SPRING && m->opt.disableflags & mjDSBL_DAMPER) {
    return FAIL(error, "it acts with the passive forces: enable the spring or the damper flag");
  }
  return true;
}

static bool verify(const Device* device, const System* system, Error* error) {
  const Surface* surface = (const Surface*)device;
  for (int i = 0; i < device->index; i++) {
    const Surface* other = (const Surface*)system->devices[i];
    if (system->devices[i]->type == device->type && other->geom == surface->geom &&
        other->body == surface->body) {
      return FAIL(error, "surface '%s' covers the same object: remove one", other->device.name);
    }
  }
  return true;
}

// A geom's own surface goes before its body's. NULL if it has none.
static const Surface* surface_of(const Step* step, int geom) {
  const Surface* found = NULL;
  for (int i = step->system->first[PHASE_SENSOR]; i < step->system->first[PHASE_BUS]; i++) {
    const Surface* surface = (const Surface*)step->system->devices[i];
    if (step->system->devices[i]->type != &surface_type || !covers(surface, step->m, geom))
      continue;
    if (!found || surface->geom == geom) found = surface;
  }
  return found;
}

static double in_series(double a, double b) {
  return a + b > 0 ? a * b / (a + b) : 0;
}

static void shape_contact(const Step* step, const mjContact* contact) {
  mjData* d = step->d;
  const int normal = contact->efc_address;
  for (int row = normal; row < normal + contact->dim; row++) {
    d->efc_KBIP[4 * row + 2] = IMPEDANCE;
    d->efc_R[row] = d->efc_diagA[row] * (1 - IMPEDANCE) / IMPEDANCE;
    d->efc_D[row] = 1 / d->efc_R[row];
    if (!d->nisland) continue;
    d->iefc_R[d->map_efc2iefc[row]] = d->efc_R[row];
    d->iefc_D[d->map_efc2iefc[row]] = d->efc_D[row];
  }

  const Surface* a = surface_of(step, contact->geom[0]);
  const Surface* b = surface_of(step, contact->geom[1]);
  const Surface* only = a ? a : b;
  if (!only) return;
  mjtNum* terms = d->efc_KBIP + 4 * (ptrdiff_t)normal;
  const double stiffness = a && b ? in_series(a->stiffness, b->stiffness) : only->stiffness;
  terms[0] = stiffness * d->efc_R[normal] / IMPEDANCE;
  terms[1] = (a && b ? in_series(a->damping, b->damping) : only->damping) * d->efc_R[normal];
}

static void shape(const Device* device, const Step* step) {
  for (const mjContact* contact = step->d->contact; contact < step->d->contact + step->d->ncon;
       contact++) {
    if (touches((const Surface*)device, step->m, contact)) shape_contact(step, contact);
  }
}

static void advance(const Device* device, const Step* step) {
  const mjData* d = step->d;
  SurfaceState* state = device_state(device, step);
  *state = (SurfaceState){0};
  for (const mjContact* contact = d->contact; contact < d->contact + d->ncon; contact++) {
    if (!touches((const Surface*)device, step->m, contact)) continue;
    state->force += d->efc_force[contact->efc_address];
    state->depth = fmax(state->depth, -contact->dist);
  }
}

const DeviceType surface_type = {
    .info = TYPE_INFO("surface", attributes, channels),
    .phase = PHASE_SENSOR,
    .size = sizeof(Surface),
    .state_size = sizeof(SurfaceState),
    .configure = configure,
    .verify = verify,
    .passive = shape,
    .advance = advance,
};
