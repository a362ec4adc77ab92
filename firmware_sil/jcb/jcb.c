// Modes, parameters, faults and replies: what all variants share.
#include "jcb/jcb.h"

#include <string.h>

#include "jcb/loop.h"
#include "jcb/port.h"

typedef struct {
  uint8_t mode;   // of the last frame that was obeyed
  uint8_t fault;  // holds until an idle frame
  bool configured, calibrated, running;
  uint16_t silent_ticks;  // since the last command
  uint16_t bad_frames;    // wraps
} State;

static State state;
static JcbConfig config[JCB_AXES];
static Command command[JCB_AXES];
static Measured measured[JCB_AXES];
static Monitor monitor[JCB_AXES];

// The last good frame, with its mode changed to JCB_MODE_STATUS if it was refused.
static JcbFrame last_frame;

void jcb_init(void) {
  memset(&state, 0, sizeof state);
  memset(command, 0, sizeof command);
  memset(measured, 0, sizeof measured);
  memset(&last_frame, 0, sizeof last_frame);
  for (uint8_t axis = 0; axis < JCB_AXES; axis++) {
    jcb_config_init(&config[axis]);
    command[axis].ks = JCB_RIGID;
    command[axis].damping = UINT8_MAX;
  }
  loop_init();
  state.configured = loop_configure(config);
  loop_stop();
  port_kick_watchdog();
}

static void stop(void) {
  state.running = false;
  loop_stop();
}

static void trip(uint8_t fault) {
  if (state.fault == JCB_FAULT_NONE) state.fault = fault;
  stop();
}

static bool active(void) {
  return state.mode >= JCB_MODE_POSITION && state.fault == JCB_FAULT_NONE;
}

static void control(void) {
  if (!state.calibrated) loop_calibrate(measured, config);
  if (!state.running) {
    loop_start(measured);
    memset(monitor, 0, sizeof monitor);
  }
  state.calibrated = state.running = true;
  uint8_t fault = loop_run(state.mode, command, measured, config);
  for (uint8_t axis = 0; axis < JCB_AXES && fault == JCB_FAULT_NONE; axis++) {
    const Health health = loop_health(axis, measured, config);
    fault = monitor_check(&monitor[axis], &health, &config[axis]);
  }
  if (fault != JCB_FAULT_NONE) trip(fault);
}

void jcb_tick(void) {
  loop_sense(measured, config);
  if (active() && ++state.silent_ticks > config[0].timeout * (JCB_RATE_HZ / 1000)) {
    trip(JCB_FAULT_TIMEOUT);
  }
  if (active()) control();
  port_show_status(state.mode, state.fault);
  port_kick_watchdog();
}

// Sets a parameter on every axis, or on none.
static bool set_parameter(const JcbFrame* frame) {
  uint8_t index = 0;
  while (index < JCB_PARAMETER_COUNT && jcb_parameters[index].mode != frame->mode) index++;
  if (index == JCB_PARAMETER_COUNT) return false;

  const JcbParameter* parameter = &jcb_parameters[index];
  int32_t words[JCB_AXES];
  for (uint8_t axis = 0; axis < JCB_AXES; axis++) {
    words[axis] = jcb_parameter_word(parameter, &frame->slot[axis], JCB_VARIANT);
    if (!jcb_parameter_accepts(parameter, words[axis], JCB_BUILD)) return false;
  }
  for (uint8_t axis = 0; axis < JCB_AXES; axis++) jcb_config_set(&config[axis], index, words[axis]);
  if (frame->mode < JCB_FIRST_TUNING) state.calibrated = false;
  state.configured = loop_configure(config);
  return true;
}

static void take_slot(Command* to, const JcbSlot* slot, uint8_t mode) {
#if JCB_VARIANT == JCB_SERVO
  to->position = slot->word[0];
  if (mode == JCB_MODE_IMPEDANCE) {
    to->speed = fixed_from_half((uint16_t)slot->word[1]);
    to->kd = (uint16_t)(slot->word[1] >> 16);
    to->torque = fixed_from_half((uint16_t)slot->word[2]);
    to->kp = (uint16_t)(slot->word[2] >> 16);
  } else {
    to->speed = slot->word[1];
    to->torque = slot->word[2];
  }
#else
  to->position = fixed_scale(jcb_signed(slot->word[0]), 24 - JCB_POSITION_BITS);
  if (mode == JCB_MODE_POSITION) {
    const int32_t feedforward = (slot->byte & 0x7F) - (slot->byte & 0x80);
    to->torque = fixed_scale(feedforward, 16 - JCB_FEEDFORWARD_BITS);
  }
#endif
  if (mode == JCB_MODE_STIFFNESS) to->ks = slot->byte;
  if (mode == JCB_MODE_DAMPING) to->damping = slot->byte;
}

static void take_command(const JcbFrame* frame) {
  const uint8_t last_mode = JCB_VARIANT == JCB_SERVO ? JCB_MODE_IMPEDANCE : JCB_MODE_DAMPING;
  if (frame->mode > last_mode) trip(JCB_FAULT_MODE);
  if (!state.configured) trip(JCB_FAULT_UNCONFIGURED);
  if (state.fault != JCB_FAULT_NONE) return;
  for (uint8_t axis = 0; axis < JCB_AXES; axis++) {
    take_slot(&command[axis], &frame->slot[axis], frame->mode);
  }
  state.mode = frame->mode;
  state.silent_ticks = 0;
  loop_command(command, config);
}

void jcb_receive(const uint8_t* bytes, uint16_t length) {
  JcbFrame frame;
  if (length != JCB_FRAME || !jcb_unpack_frame(&frame, bytes, JCB_VARIANT)) {
    state.bad_frames++;
    return;
  }
  memcpy(&last_frame, &frame, sizeof frame);
  if (frame.mode > JCB_MODE_STATUS) {
    take_command(&frame);
  } else if (frame.mode < JCB_MODE_STATUS) {
    state.mode = frame.mode;
    stop();
    if (frame.mode == JCB_MODE_IDLE) {
      state.fault = JCB_FAULT_NONE;
    } else if (!set_parameter(&frame)) {
      last_frame.mode = JCB_MODE_STATUS;
    }
  }
}

#if JCB_VARIANT == JCB_SERVO

static void reply_with_measurements(uint8_t* bytes) {
  const JcbFrame frame = {
      last_frame.mode,
      {{{measured[0].position, measured[0].speed, measured[0].torque}, state.fault}}};
  jcb_pack_frame(bytes, &frame, JCB_VARIANT);
}

#else

// Never JCB_NOT_RUNNING.
static int16_t to_word(int32_t value, uint8_t shift) {
  return (int16_t)fixed_clamp(fixed_round(value, shift), -INT16_MAX, INT16_MAX);
}

static void reply_with_measurements(uint8_t* bytes) {
  JcbFrame status = {JCB_MODE_STATUS, {{{0}, 0}}};
  JcbReport report = {{{0}}};
  for (uint8_t axis = 0; axis < JCB_AXES; axis++) {
    const Measured* joint = &measured[axis];
    int16_t* words = report.word[axis];
    words[0] = to_word(joint->position, 24 - JCB_POSITION_BITS);
#if JCB_VARIANT == JCB_POSITION
    words[1] = to_word(state.calibrated ? joint->encoder : joint->position, 24 - JCB_POSITION_BITS);
#else
    words[1] = to_word(joint->torque, 16 - JCB_TORQUE_BITS);
#endif
    status.slot[axis].word[0] = words[0];
    status.slot[axis].byte = state.fault;
    if (state.fault != JCB_FAULT_NONE) {
      words[0] = JCB_NOT_RUNNING;
      words[1] = state.fault;
    }
  }
  if (last_frame.mode == JCB_MODE_STATUS) {
    jcb_pack_frame(bytes, &status, JCB_VARIANT);
  } else {
    jcb_pack_report(bytes, &report, JCB_VARIANT);
  }
}

#endif

void jcb_reply(uint8_t* bytes) {
  if (last_frame.mode < JCB_MODE_STATUS) {
    jcb_pack_frame(bytes, &last_frame, JCB_VARIANT);
  } else {
    reply_with_measurements(bytes);
  }
}
