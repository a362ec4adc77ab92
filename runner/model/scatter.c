#include "runner/model/scatter.h"

#include <string.h>

#include "plugin/base/hash.h"
#include "plugin/base/memory.h"
#include "plugin/base/noise.h"
#include "runner/signals/quantity.h"
#include "runner/signals/signals.h"

typedef struct {
  const char* suffix;
  int type;
  void (*scale)(mjModel* m, ptrdiff_t id, double factor);
} Property;

static void scale_mass(mjModel* m, ptrdiff_t id, double factor) {
  m->body_mass[id] *= factor;
  mju_scl3(m->body_inertia + 3 * id, m->body_inertia + 3 * id, factor);
}

static void scale_friction(mjModel* m, ptrdiff_t id, double factor) {
  m->geom_friction[3 * id] *= factor;
}

static const Property properties[] = {{".mass", mjOBJ_BODY, scale_mass},
                                      {".friction", mjOBJ_GEOM, scale_friction}};

// From −1 to 1.
static double draw(uint64_t seed, const char* name, const Property* property) {
  const uint64_t stream = hash_text(hash_text(HASH_START, name), property->suffix);
  return 2 * noise_uniform(noise_mix(noise_mix(seed) ^ stream)) - 1;
}

static bool scatter_one(mjModel* m, const SourcePair* pair, uint64_t seed, Error* error) {
  const char* dot = strrchr(pair->key.text, '.');
  const Property* property = NULL;
  for (int i = 0; dot && i < COUNT_OF(properties); i++) {
    if (!strcmp(dot, properties[i].suffix)) property = &properties[i];
  }
  if (!property) {
    return FAIL_AT(error, &pair->key, "cannot scatter '%s'; write BODY.mass or GEOM.friction",
                   pair->key.text);
  }

  const Unit percent = unit_named("%");
  double share = 0;
  if (!read_quantity(&share, NULL, &pair->value, &percent, error)) return false;
  if (share < 0 || share >= 1) {
    return FAIL_AT(error, &pair->value, "'%s' is out of range; give a share under 100%%, as in 5%%",
                   pair->value.text);
  }

  int found = 0;
  for (int id = 0; id < (property->type == mjOBJ_BODY ? m->nbody : m->ngeom); id++) {
    const char* name = mj_id2name(m, property->type, id);
    if (!name || !pattern_matches(pair->key.text, (size_t)(dot - pair->key.text), name)) continue;
    property->scale(m, id, 1 + share * draw(seed, name, property));
    found++;
  }
  return found || FAIL_AT(error, &pair->key, "no %s has a name that matches; * stands for any text",
                          mju_type2Str(property->type));
}

bool scatter_apply(mjModel* m, mjData* d, const SourceMap* scatter, uint64_t seed, Error* error) {
  for (int i = 0; i < scatter->count; i++) {
    if (!scatter_one(m, &scatter->items[i], seed, error)) return false;
  }
  if (!scatter->count) return true;

  // The statistics frame the view, and the model may have set them.
  const mjStatistic stat = m->stat;
  mj_setConst(m, d);
  m->stat = stat;
  mj_resetData(m, d);
  return true;
}
