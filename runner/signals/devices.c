// The channels of jcbsim's devices, and the variables of their firmware, as signals.
#include <math.h>
#include <string.h>

#include "plugin/base/memory.h"
#include "plugin/jcbsim.h"
#include "runner/signals/dwarf.h"
#include "runner/signals/signals.h"

// A drive's channel is of the last step, and knows nothing yet of a keyframe or of what a host set.
// Signal.part says whether the gear is flexible.
static double read_rotor_position(const Signal* signal) {
  const Signals* signals = signal->source;
  const mjModel* m = signals->m;
  const int output = m->actuator_outadr[signal->id];
  const int type = m->actuator_trntype[signal->id];
  const bool joint = type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT;
  return signals->d->actuator_length[output] - (joint ? 0 : m->actuator_length0[output]) +
         (signal->part ? signals->d->act[m->actuator_actadr[signal->id]] : 0);
}

// act_dot holds the change that a rotor has yet to take over from its joint.
static double read_rotor_speed(const Signal* signal) {
  const Signals* signals = signal->source;
  const int place = signals->m->actuator_actadr[signal->id] + 1;
  return signals->d->act[place] + signals->m->opt.timestep * signals->d->act_dot[place];
}

static void compute_with(Signal* signal, const Signals* signals, int actuator,
                         double (*read)(const Signal*)) {
  signal->source = signals;
  signal->id = actuator;
  signal->read = read;
}

static void add_device(Signals* signals, int index) {
  const JcbsimDevice device = jcbsim_device(signals->m, signals->d, index);
  const char* kind = strchr(device.type->name, '.') + 1;
  JcbsimDrive drive;
  const bool is_drive = jcbsim_drive(&drive, signals->m, signals->d, index);
  for (int i = 0; i < device.type->channel_count; i++) {
    const JcbsimChannel* channel = &device.type->channels[i];
    const char* unit = device.linear && channel->linear_unit ? channel->linear_unit : channel->unit;
    Signal* signal =
        signals_add_quantity(signals, kind, device.name, channel->name, unit, device.channels + i);
    if (is_drive && !strcmp(channel->name, "rotor_position")) {
      compute_with(signal, signals, device.element, read_rotor_position);
      signal->part = drive.resonance_hz > 0;
    }
  }
  if (is_drive) {
    const mjtNum* act = signals->d->act + signals->m->actuator_actadr[device.element];
    signals_add_quantity(signals, kind, device.name, "twist", device.linear ? "m" : "rad", act);
    compute_with(signals_add_quantity(signals, kind, device.name, "rotor_speed",
                                      device.linear ? "m/s" : "rad/s", NULL),
                 signals, device.element, read_rotor_speed);
  }
}

void signals_add_devices(Signals* signals) {
  const int count = jcbsim_device_count(signals->m, signals->d);
  for (int i = 0; i < count; i++) add_device(signals, i);
}

// For these readers, Signal.id is the variable's width in bits and Signal.part its first bit.
static uint64_t read_bits(const Signal* signal) {
  uint64_t bits = 0;
  memcpy(&bits, signal->source, (size_t)(signal->part + signal->id + 7) / 8);
  return bits >> signal->part & UINT64_MAX >> (64 - signal->id);
}

static double read_unsigned(const Signal* signal) {
  return (double)read_bits(signal);
}

static double read_signed(const Signal* signal) {
  const uint64_t sign = UINT64_C(1) << (signal->id - 1);
  return (double)(int64_t)((read_bits(signal) ^ sign) - sign);
}

static double read_floating(const Signal* signal) {
  float narrow = 0;
  double wide = 0;
  if (signal->id == 32) {
    memcpy(&narrow, signal->source, sizeof narrow);
    return narrow;
  }
  memcpy(&wide, signal->source, sizeof wide);
  return wide;
}

bool signal_is_variable(const Signal* signal) {
  return signal->read == read_unsigned || signal->read == read_signed ||
         signal->read == read_floating;
}

void signal_store(const Signals* signals, const Signal* variable, double value) {
  char* state = (char*)signals->d->plugin_state;
  char* place = state + ((const char*)variable->source - state);
  const size_t size = (size_t)(variable->part + variable->id + 7) / 8;
  if (variable->read == read_floating) {
    const float narrow = (float)value;
    memcpy(place, variable->id == 32 ? (const void*)&narrow : &value, size);
    return;
  }
  const bool has_sign = variable->read == read_signed;
  const double beyond = fmin(ldexp(1, variable->id - has_sign), 0x1p53);
  const int64_t whole = llround(fmin(fmax(value, has_sign ? -beyond : 0), beyond - 1));
  const uint64_t mask = UINT64_MAX >> (64 - variable->id) << variable->part;
  uint64_t bits = 0;
  memcpy(&bits, place, size);
  bits = (bits & ~mask) | ((uint64_t)whole << variable->part & mask);
  memcpy(place, &bits, size);
}

void signals_add_firmware(Signals* signals, int board) {
  static double (*const readers[])(const Signal*) = {[SCALAR_UNSIGNED] = read_unsigned,
                                                     [SCALAR_SIGNED] = read_signed,
                                                     [SCALAR_FLOAT] = read_floating};
  JcbsimBoard info;
  if (!jcbsim_board(&info, signals->m, signals->d, board)) return;
  const char* name = jcbsim_device(signals->m, signals->d, board).name;
  Scalars scalars = dwarf_scalars(info.file, info.file_size, info.ram_address, info.ram_size);
  for (int i = 0; i < scalars.count; i++) {
    const Scalar* scalar = &scalars.items[i];
    Signal* signal = signals_add(signals, format_text("%s:%s", name, scalar->name), NULL,
                                 (const char*)info.ram + scalar->offset);
    signal->read = readers[scalar->kind];
    signal->id = scalar->bits;
    signal->part = scalar->first_bit;
  }
  scalars_free(&scalars);
}
