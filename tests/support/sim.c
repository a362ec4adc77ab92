#include "tests/support/sim.h"

#include <stdio.h>

__attribute__((constructor)) static void find_test_images(void) {
  setenv("JCBSIM_FIRMWARE_PATH", TEST_IMAGE_DIR, 1);
}

mjModel* try_xml(const char* xml, Error* error) {
  mjSpec* spec = mj_parseXMLString(xml, NULL, error->text, sizeof error->text);
  if (!spec) return NULL;
  mjModel* m = mj_compile(spec, NULL);
  if (!m) error_set(error, "%s", mjs_getError(spec));
  mj_deleteSpec(spec);
  return m;
}

Sim* sim_of(mjModel* m) {
  Sim* sim = allocate(1, sizeof *sim);
  sim->m = m;
  sim->d = mj_makeData(m);
  signals_open(&sim->signals, sim->m, sim->d);
  return sim;
}

Sim* sim_xml(const char* format, ...) {
  static char xml[16384];
  Error error;
  va_list args;
  va_start(args, format);
  vsnprintf(xml, sizeof xml, format, args);
  va_end(args);
  mjModel* m = try_xml(xml, &error);
  require(m, error.text);
  return sim_of(m);
}

Sim* sim_file(const char* path) {
  Error error;
  char* whole = format_text("%s/%s", SOURCE_DIR, path);
  mjModel* m = mj_loadXML(whole, NULL, error.text, sizeof error.text);
  free(whole);
  require(m, error.text);
  return sim_of(m);
}

void sim_free(Sim* sim) {
  signals_close(&sim->signals);
  mj_deleteData(sim->d);
  mj_deleteModel(sim->m);
  free(sim);
}

void sim_run(Sim* sim, double seconds) {
  for (long i = lround(seconds / sim->m->opt.timestep); i > 0; i--) mj_step(sim->m, sim->d);
  mj_forward(sim->m, sim->d);
  sim->signals.time = sim->d->time;
  for (int i = 0; i < mjNWARNING; i++) assert_int_equal(sim->d->warning[i].number, 0);
}

size_t state_bytes(const mjModel* m) {
  return (size_t)mj_stateSize(m, mjSTATE_INTEGRATION) * sizeof(mjtNum);
}

mjtNum* state_of(const mjModel* m, const mjData* d) {
  mjtNum* state = allocate(state_bytes(m), 1);
  mj_getState(m, d, state, mjSTATE_INTEGRATION);
  return state;
}

double sim_get(Sim* sim, const char* signal) {
  Error error;
  const Signal* found = signals_require(&sim->signals, signal, &error);
  require(found, error.text);
  return signal_value(found);
}

// A board may share its name with a drive, and boards come last.
int sim_device(const Sim* sim, const char* name) {
  int device = jcbsim_device_count(sim->m, sim->d) - 1;
  while (device >= 0 && strcmp(jcbsim_device(sim->m, sim->d, device).name, name) != 0) device--;
  require(device >= 0, name);
  return device;
}

void sim_send(const Sim* sim, const char* board, const char* text) {
  assert_true(jcbsim_console_send(sim->m, sim->d, sim_device(sim, board), text) > 0);
}

void sim_inject(const Sim* sim, const char* name, const char* device, JcbsimFault fault) {
  int slot = 0;
  while (jcbsim_fault_hits(sim->m, sim->d, slot)) slot++;
  fault.device = sim_device(sim, device);
  for (fault.type = 0; jcbsim_fault_type(fault.type); fault.type++) {
    if (!strcmp(jcbsim_fault_type(fault.type)->name, name) &&
        jcbsim_inject(sim->m, sim->d, slot, &fault)) {
      return;
    }
  }
  fail_msg("no fault %s fits %s", name, device);
}

const char* instance_xml(const char* type, const char* name, const char* config) {
  static Error texts[16];
  static size_t turn;
  Error* out = &texts[turn++ % 16];
  error_set(out, "<extension><plugin plugin='jcbsim.%s'><instance name='%s'>", type, name);
  char key[64];
  char value[64];
  for (int used = 0; sscanf(config, " %63[^=]=%63s%n", key, value, &used) == 2; config += used) {
    for (char* comma = strchr(value, ','); comma; comma = strchr(comma, ',')) *comma = ' ';
    error_append(out, "<config key='%s' value='%s'/>", key, value);
  }
  error_append(out, "</instance></plugin></extension>");
  return out->text;
}

char* rig_xml(Rig rig) {
  const double inertia = rig.inertia > 0 ? rig.inertia : 0.5;
  return format_text(
      "<mujoco><compiler angle='radian'/><option timestep='%g' gravity='0 0 0'/>%s%s"
      "<worldbody><body name='link'><inertial pos='0 0 0' mass='1' diaginertia='%g %g %g'/>"
      "<joint name='joint' %s/><site name='site'/></body></worldbody><actuator>"
      "<plugin name='joint' joint='joint' instance='drive' armature='%.17g' "
      "%s/></actuator></mujoco>",
      rig.timestep > 0 ? rig.timestep : 0.0005,
      instance_xml("drive", "drive", rig.drive ? rig.drive : ""), rig.xml ? rig.xml : "", inertia,
      inertia, inertia, rig.joint ? rig.joint : "", rig.armature,
      rig.actuator ? rig.actuator : "actdim='2'");
}

Sim* sim_rig(Rig rig) {
  char* xml = rig_xml(rig);
  Sim* sim = sim_xml("%s", xml);
  free(xml);
  return sim;
}

void report(const char* what, double error, double limit) {
  print_message("measured: %s: %.2g (limit %g)\n", what, error, limit);
  assert_between(error, 0, limit);
}
