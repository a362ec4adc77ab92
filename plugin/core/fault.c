#include "plugin/core/fault.h"

#include "base/hash.h"
#include "base/noise.h"
#include "plugin/core/step.h"

static Faults* faults_of(const JcbsimSystem* system, mjData* d) {
  return &((SystemState*)(d->plugin_state + system->clock))->faults;
}

//---------------------------------- For hosts -----------------------------------------------------

bool jcbsim_inject(const mjModel* m, mjData* d, int slot, const JcbsimFault* fault) {
  if (slot < 0 || slot >= JCBSIM_MAX_FAULTS || !jcbsim_device(m, d, fault->device).type)
    return false;
  const JcbsimSystem* system = step_system(m, d, system_leader(m));
  const JcbsimPart* device = system->devices[fault->device];
  const int64_t now = ((const SystemState*)(d->plugin_state + system->clock))->time_ns;
  const JcbsimFaultKind* type = registry_fault(device->type, fault->type);
  if (!type || (type->timing == JCBSIM_AT_START && now > 0) ||
      (type->unit && !(fault->value >= type->min && fault->value <= type->max))) {
    return false;
  }
  const bool ends = fault->duration_ns > 0 && fault->duration_ns < FAULT_ENDLESS - now;
  Faults* faults = faults_of(system, d);
  faults->slots[slot] =
      (JcbsimActiveFault){.kind = type->kind,
                          .device = fault->device,
                          .start_ns = now,
                          .end_ns = ends ? now + fault->duration_ns : FAULT_ENDLESS,
                          .value = fault->value,
                          .rate = 1 - fault->spared,
                          .address = fault->has_address ? (int64_t)fault->address : NONE,
                          .most_hits = fault->count > 0 ? fault->count : NEVER};
  if (slot >= faults->count) faults->count = slot + 1;
  if (device->type->alert) device->type->alert(d->plugin_state + device->state, now);
  return true;
}

int64_t jcbsim_fault_hits(const mjModel* m, mjData* d, int slot) {
  if (slot < 0 || slot >= JCBSIM_MAX_FAULTS || system_leader(m) == NONE) return 0;
  return faults_of(step_system(m, d, system_leader(m)), d)->slots[slot].hits;
}

//---------------------------------- For devices ---------------------------------------------------

static bool is_on(const JcbsimActiveFault* fault, const JcbsimPart* device, int kind,
                  int64_t time_ns) {
  return fault->kind == kind && fault->device == device->index && time_ns >= fault->start_ns &&
         time_ns < fault->end_ns;
}

JcbsimActiveFault* jcbsim_fault_find(const JcbsimPart* device, const JcbsimStep* step, int kind,
                                     int64_t time_ns) {
  Faults* faults = faults_of(step->system, step->d);
  JcbsimActiveFault* found = NULL;
  for (JcbsimActiveFault* fault = faults->slots; fault < faults->slots + faults->count; fault++) {
    if (is_on(fault, device, kind, time_ns) && (!found || fault->start_ns >= found->start_ns)) {
      found = fault;
    }
  }
  return found;
}

const JcbsimActiveFault* jcbsim_fault_hit(const JcbsimPart* device, const JcbsimStep* step,
                                          int kind) {
  JcbsimActiveFault* fault = jcbsim_fault_find(device, step, kind, step->start_ns);
  if (fault) fault->hits++;
  return fault;
}

JcbsimActiveFault* jcbsim_fault_pending(const JcbsimPart* device, const JcbsimStep* step,
                                        int kind) {
  Faults* faults = faults_of(step->system, step->d);
  for (JcbsimActiveFault* fault = faults->slots; fault < faults->slots + faults->count; fault++) {
    if (!fault->hits && is_on(fault, device, kind, step->start_ns)) return fault;
  }
  return NULL;
}

double jcbsim_noise(const JcbsimPart* device, const JcbsimStep* step, int source, int64_t time_ns) {
  const uint64_t stream = hash_bytes(hash_text(HASH_START, device->name), &source, sizeof source);
  return noise_normal(step->key, stream, time_ns);
}

static uint64_t draw(const JcbsimPart* bus, const JcbsimStep* step, uint64_t purpose,
                     int64_t time_ns) {
  const uint64_t stream = hash_text(HASH_START, bus->name) + purpose;
  return noise_bits(step->key, stream, time_ns);
}

bool fault_takes_frame(const JcbsimPart* bus, const JcbsimStep* step, int kind, int64_t address,
                       int64_t time_ns) {
  Faults* faults = faults_of(step->system, step->d);
  for (int i = 0; i < faults->count; i++) {
    JcbsimActiveFault* fault = &faults->slots[i];
    if (is_on(fault, bus, kind, time_ns) && fault->hits < fault->most_hits &&
        (fault->address == NONE || fault->address == address) &&
        noise_uniform(draw(bus, step, (uint64_t)i + 1, time_ns)) < fault->rate) {
      fault->hits++;
      return true;
    }
  }
  return false;
}

void fault_corrupt(uint8_t* data, int length, const JcbsimPart* bus, const JcbsimStep* step,
                   int64_t address, int64_t time_ns) {
  if (length <= 0 || !fault_takes_frame(bus, step, JCBSIM_FAULT_CORRUPT, address, time_ns)) return;
  const uint64_t bit = draw(bus, step, 0, time_ns) % (8 * (uint64_t)length);
  data[bit / 8] ^= (uint8_t)(1U << bit % 8);
}

bool fault_holds_bus(int64_t* due_ns, const JcbsimPart* bus, const JcbsimStep* step,
                     int64_t time_ns) {
  JcbsimActiveFault* fault = jcbsim_fault_find(bus, step, JCBSIM_FAULT_STUCK, time_ns);
  if (!fault) return false;
  fault->hits++;
  *due_ns = fault->end_ns;
  return true;
}
