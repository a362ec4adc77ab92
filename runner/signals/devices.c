// The channels of jcbsim's devices as signals.
#include <string.h>

#include "plugin/jcbsim.h"
#include "runner/signals/status.h"

// A drive's channel is of the last step, and knows nothing yet of a keyframe or of what a host set.
// Signal.part says whether the gear is flexible. Only the drive knows where the rotor of a rigid
// gear with a transmission error is.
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
  const bool is_uneven = is_drive && drive.resonance_hz == 0 &&
                         jcbsim_number(signals->m, signals->d, index, "transmission_error") > 0;
  for (int i = 0; i < device.type->channel_count; i++) {
    const JcbsimChannel* channel = &device.type->channels[i];
    const char* unit = device.linear && channel->linear_unit ? channel->linear_unit : channel->unit;
    Signal* signal =
        signals_add_quantity(signals, kind, device.name, channel->name, unit, device.channels + i);
    if (is_drive && !strcmp(channel->name, "rotor_position") && !is_uneven) {
      compute_with(signal, signals, device.element, read_rotor_position);
      signal->part = drive.resonance_hz > 0;
    }
    const bool is_fault = !strcmp(channel->name, "fault");
    if (!strcmp(kind, "board") && (is_fault || !strcmp(channel->name, "mode"))) {
      status_add(signals, signal, index, is_fault);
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
