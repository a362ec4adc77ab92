// A geom, or all geoms of a body, whose contacts have a stiffness in N/m and a damping in N·s/m,
// and whose friction is that of bristles.h.
//
// MuJoCo's contact pushes with D·(aref − a), where aref = −K·I·distance − B·speed and D is a mass
// that depends on both bodies. After MuJoCo has found the contacts, and before it works out aref,
// this rewrites K and B of each so that D·K·I is the stiffness and D·B the damping.
#include "plugin/contact/bristles.h"
#include "plugin/contact/contact_points.h"
#include "plugin/core/system.h"

typedef struct {
  JcbsimPart device;
  double stiffness, damping;
  int contacts;    // how many bristles the state has room for
  int geom, body;  // one is NONE
} Surface;

typedef struct {
  double force, depth;  // channels
  double count;
  Bristle bristles[];
} SurfaceState;

static const JcbsimAttribute attributes[] = {
    {"stiffness", JCBSIM_NUMBER, offsetof(Surface, stiffness), "N/m", 1e-3, 1e12, JCBSIM_REQUIRED,
     NULL},
    {"damping", JCBSIM_NUMBER, offsetof(Surface, damping), "N·s/m", 0, 1e9, 100, NULL},
    {"contacts", JCBSIM_INTEGER, offsetof(Surface, contacts), "", 1, 10000, 256, NULL},
};

static const JcbsimChannel channels[] = {{"normal_force", "N", NULL}, {"depth", "m", NULL}};

// The greatest (ω·h)² of a body on its springs. A faster one would bounce from step to step for
// ever, so it gets more damping, up to four times stiffness·h, with which it cannot overshoot.
static const double RESOLVED = 0.25;

static bool covers(const Surface* surface, const mjModel* m, int geom) {
  return geom >= 0 && (geom == surface->geom || m->geom_bodyid[geom] == surface->body);
}

static bool touches(const Surface* surface, const mjModel* m, const mjContact* contact) {
  return contact->efc_address >= 0 &&
         (covers(surface, m, contact->geom[0]) || covers(surface, m, contact->geom[1]));
}

static bool check_options(const mjModel* m, Error* error) {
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

static bool prepare(JcbsimPart* device, size_t* extra, Error* error) {
  (void)error;
  *extra = (size_t)((const Surface*)device)->contacts * sizeof(Bristle);
  return true;
}

static bool configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m, Error* error) {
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
  if (surface->body != NONE && !m->body_geomnum[id]) {
    return FAIL(error,
                "its body has no geom of its own, and a surface does not cover a body's children: "
                "name the body that holds the geoms, or a geom");
  }
  return check_options(m, error);
}

static bool verify(const JcbsimPart* device, const JcbsimSystem* system, Error* error) {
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
static const Surface* surface_of(const JcbsimStep* step, int geom) {
  const Surface* found = NULL;
  for (int i = 0; i < step->system->plan.passive_count; i++) {
    const JcbsimPart* device = step->system->plan.passives[i];
    const Surface* surface = (const Surface*)device;
    if (device->type->info.channels != channels || !covers(surface, step->m, geom)) continue;
    if (!found || surface->geom == geom) found = surface;
  }
  return found;
}

static const JcbsimPart* device_of(const JcbsimStep* step, int geom) {
  return (const JcbsimPart*)surface_of(step, geom);
}

// Gives the geoms that touch a surface steady contact points. It makes the constraints anew, so it
// comes before all else that changes their rows.
static void find_points(const JcbsimStep* step) {
  contact_points_replace(step, device_of);
}

// Of the surfaces that a contact touches, one shapes it and keeps its bristle.
static bool owns(const Surface* surface, const JcbsimStep* step, const mjContact* contact) {
  if (!touches(surface, step->m, contact)) return false;
  const Surface* first = surface_of(step, contact->geom[0]);
  return surface == (first ? first : surface_of(step, contact->geom[1]));
}

static double in_series(double a, double b) {
  return a + b > 0 ? a * b / (a + b) : 0;
}

// Whether the body on one side of a contact has less than a mass at that point.
static bool is_lighter(const JcbsimStep* step, const mjContact* contact, int side, double mass) {
  if (contact->geom[side] < 0) return false;
  const ptrdiff_t body = step->m->geom_bodyid[contact->geom[side]];
  const double* inverse = step->m->body_invweight0 + 2 * body;
  const double arm = mju_dist3(contact->pos, step->d->xipos + 3 * body);
  return (inverse[0] + inverse[1] * arm * arm) * mass > 1;
}

// A body's contacts share its effective mass as their D. MuJoCo's default gives each 9 to 19 times
// that mass, which hides the spring behind inertia in an impact, and keeps a sliding block rocking.
static void shape_normal(const Surface* owner, const JcbsimStep* step, const mjContact* contact,
                         int sharing) {
  mjData* d = step->d;
  double stiffness = owner->stiffness;
  double damping = owner->damping;
  const Surface* other =
      covers(owner, step->m, contact->geom[0]) ? surface_of(step, contact->geom[1]) : NULL;
  if (other) {
    stiffness = in_series(stiffness, other->stiffness);
    damping = in_series(damping, other->damping);
  }
  const double share = contact_points_share(step->m, d, contact);
  stiffness *= share;
  damping *= share;

  const double h = step->m->opt.timestep;
  const int row = contact->efc_address;
  const double mass = 1 / (d->efc_diagA[row] * sharing);
  const double unresolved = 2 * (stiffness * h * h / mass - RESOLVED);
  if (unresolved > 0) damping = fmax(damping, stiffness * h * fmin(unresolved, 4));
  double stable_mass = (stiffness * h / 2 + damping) * h;  // twice what the step needs

  // On a damped joint the added mass weighs more than it should, and the body bounces. It can be
  // made smaller unless the other body needs it too, and else the damping must be greater.
  if (unresolved > 0 && stable_mass > 2 * mass) {
    int light_bodies = 0;
    double left = 1;
    for (int side = 0; side < 2; side++) {
      if (!is_lighter(step, contact, side, stable_mass * sharing)) continue;
      light_bodies++;
      left = fmin(left, implicit_damping_share(step->m, d, row, contact->geom[side]));
    }
    if (light_bodies == 1) {
      stable_mass = fmax(2 * mass, stable_mass * left);
    } else {
      damping = fmax(damping, stiffness * h * fmin(unresolved, 4) / left);
      stable_mass = (stiffness * h / 2 + damping) * h;
    }
  }
  set_regulariser(d, row, 1 / (mass > stable_mass ? mass : stable_mass));

  mjtNum* terms = d->efc_KBIP + 4 * (ptrdiff_t)row;
  terms[0] = stiffness * d->efc_R[row] / terms[2];
  terms[1] = damping * d->efc_R[row];
}

static void shape(const JcbsimPart* device, const JcbsimStep* step) {
  const Surface* surface = (const Surface*)device;
  const SurfaceState* state = jcbsim_state_of(device, step);
  const mjModel* m = step->m;
  mjData* d = step->d;
  if (!d->ncon) return;

  mj_markStack(d);
  int* counts = mj_stackAllocInt(d, (size_t)(m->nbody + d->ncon));
  count_contacts(counts, m, d);
  int* rubbing = counts + m->nbody;  // its contacts that have friction
  int count = 0;
  for (int i = 0; i < d->ncon; i++) {
    if (!owns(surface, step, &d->contact[i])) continue;
    shape_normal(surface, step, &d->contact[i], contacts_sharing(counts, m, &d->contact[i]));
    if (d->contact[i].dim > 1) rubbing[count++] = i;
  }
  if (count) mj_referenceConstraint(m, d);
  for (int i = 0; i < count; i++) {
    mjContact* contact = &d->contact[rubbing[i]];
    bristle_apply(m, d, contact, state->bristles, (int)state->count,
                  contacts_sharing(counts, m, contact));
  }
  mj_freeStack(d);
}

static void advance(const JcbsimPart* device, const JcbsimStep* step) {
  const Surface* surface = (const Surface*)device;
  const mjData* d = step->d;
  SurfaceState* state = jcbsim_state_of(device, step);
  Error error;
  if (!check_options(step->m, &error)) {  // a host may change them at any time
    mju_error("jcbsim: surface '%s': %s", device->name, error.text);
    return;
  }

  int count = 0;
  state->force = state->depth = 0;
  for (mjContact* contact = d->contact; contact < d->contact + d->ncon; contact++) {
    if (!touches(surface, step->m, contact)) continue;
    state->force += d->efc_force[contact->efc_address] - contact->adhesion;
    if (-contact->dist > state->depth) state->depth = -contact->dist;
    if (contact->dim == 1 || !owns(surface, step, contact)) continue;
    if (count < surface->contacts) state->bristles[count] = bristle_finish(step->m, d, contact);
    count++;
  }
  state->count = count < surface->contacts ? count : surface->contacts;
  if (count > surface->contacts) {
    mju_error(
        "jcbsim: surface '%s' has %d contacts with friction, and room for %d: give its instance "
        "<config key=\"contacts\" value=\"%d\"/>",
        device->name, count, surface->contacts, 2 * count);
  }
}

// Any body can come to rest on it.
static bool keeps_awake(const JcbsimPart* device, const mjModel* m, int tree) {
  (void)device, (void)m, (void)tree;
  return true;
}

static const JcbsimDeviceType surface_type = {
    .info = JCBSIM_TYPE("surface", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(Surface),
    .state_size = sizeof(SurfaceState),
    .prepare = prepare,
    .configure = configure,
    .verify = verify,
    .passive = shape,
    .keeps_awake = keeps_awake,
    .all_passive = find_points,
    .advance = advance,
};
JCBSIM_REGISTER(surface_type)
