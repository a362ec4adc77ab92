#include "controllers/common/link.h"

#include <string.h>

#include "controllers/common/maths.h"

enum {
  STARTING_MISSES = 200,  // a board may boot late
  RUNNING_MISSES = 5,
  REFRESH_FRAMES = 16,  // Ks and damping are not acknowledged, so they go again this often
};

static const struct {
  char name[24];
  double scale;
} parameters[JCB_PARAMETER_COUNT] = {
#define NAME_AND_SCALE(mode, name, variants, scale, ...) {#name, scale},
    JCB_PARAMETERS(NAME_AND_SCALE)
#undef NAME_AND_SCALE
};

static int axis_count(const Link* link) {
  return JCB_AXIS_COUNT(link->variant);
}

static void mark_pending(Link* link, uint8_t variants) {
  for (int i = 0; i < JCB_PARAMETER_COUNT; i++) {
    if (jcb_parameters[i].variants & variants) link->pending |= UINT64_C(1) << i;
  }
}

void link_restart(Link* link) {
  link->state = LINK_CLEARING;
  link->enabled = false;
  link->fault = JCB_FAULT_NONE;
  link->misses = 0;
  link->pending = 0;
  mark_pending(link, link->variant | (link->brushless ? JCB_FOC : 0));
  for (int i = 0; i < JCB_MAX_AXES; i++) link->axis[i].sent_ks = link->axis[i].sent_damping = -1;
}

void link_init(Link* link, uint8_t variant, uint8_t address) {
  memset(link, 0, sizeof *link);
  link->variant = variant;
  link->address = address;
  for (int i = 0; i < JCB_MAX_AXES; i++) {
    jcb_config_init(&link->axis[i].config);
    link->axis[i].ks = JCB_RIGID;
    link->axis[i].damping = UINT8_MAX;
  }
  link_restart(link);
}

//---------------------------------- Parameters ----------------------------------------------------

// Rounded, and saturated at ±`most`.
static int32_t to_word(double value, double scale, double most) {
  return (int32_t)lround(limit(value * scale, -most, most));
}

int link_find_parameter(const char* name) {
  for (int i = 0; i < JCB_PARAMETER_COUNT; i++) {
    if (!strcmp(parameters[i].name, name)) return i;
  }
  return -1;
}

bool link_accepts(const Link* link, int parameter, double value) {
  return parameter >= 0 &&
         jcb_parameter_accepts(&jcb_parameters[parameter],
                               to_word(value, parameters[parameter].scale, INT32_MAX),
                               link->variant | (link->variant == JCB_SERVO ? JCB_FOC : 0));
}

void link_set(Link* link, int axis, int parameter, double value) {
  if (!link_accepts(link, parameter, value)) return;
  jcb_config_set(&link->axis[axis].config, (uint8_t)parameter,
                 to_word(value, parameters[parameter].scale, INT32_MAX));
  link->pending |= UINT64_C(1) << parameter;
  if (jcb_parameters[parameter].variants == JCB_FOC) link->brushless = true;
  if (link->state == LINK_LOCATING || link->state == LINK_READY) link->state = LINK_UPLOADING;
}

void link_apply(Link* link, int axis, const Setting* settings) {
  for (; settings->name; settings++) {
    link_set(link, axis, link_find_parameter(settings->name), settings->value);
  }
}

// The frame for the first pending parameter, which is also its echo.
static void pack_parameter(uint8_t* bytes, const Link* link) {
  const uint8_t index = (uint8_t)__builtin_ctzll(link->pending);
  JcbFrame frame = {.mode = jcb_parameters[index].mode};
  for (int i = 0; i < axis_count(link); i++) {
    frame.slot[i].word[0] = jcb_config_get(&link->axis[i].config, index);
  }
  jcb_pack_frame(bytes, &frame, link->variant);
}

//---------------------------------- Requests ------------------------------------------------------

static uint8_t next_mode(const Link* link) {
  if (link->servo_mode) return link->servo_mode;
  for (int i = 0; i < axis_count(link); i++) {
    if (link->axis[i].ks != link->axis[i].sent_ks) {
      // A joint gets its damper before it is let go.
      const bool damped = link->axis[i].damping == link->axis[i].sent_damping;
      return damped ? JCB_MODE_STIFFNESS : JCB_MODE_DAMPING;
    }
  }
  for (int i = 0; i < axis_count(link); i++) {
    if (link->axis[i].damping != link->axis[i].sent_damping) return JCB_MODE_DAMPING;
  }
  if (link->frames % REFRESH_FRAMES == 0) return JCB_MODE_STIFFNESS;
  return link->frames % REFRESH_FRAMES == REFRESH_FRAMES / 2 ? JCB_MODE_DAMPING : JCB_MODE_POSITION;
}

// In half precision, as protocol.h has it: rounded, and saturated at `most`. A NaN gives 0.
static uint32_t to_half(double size, uint32_t most) {
  if (!(size >= 0x1p-14)) return size > 0 ? (uint32_t)(size * 0x1p24 + 0.5) : 0;
  uint64_t bits = 0;
  memcpy(&bits, &size, sizeof bits);
  const uint64_t half = ((bits + (UINT64_C(1) << 41)) >> 42) - ((1023 - 15) << 10);
  return half < most ? (uint32_t)half : most;
}

static int32_t with_gain(double value, double gain) {
  return (int32_t)(to_half(gain, 0xFFFF) << 16 | (value < 0 ? 0x8000U : 0U) |
                   to_half(fabs(value), 0x7FFF));
}

// An endless joint takes the short way to a word that wraps, so a far target is brought nearer.
static int32_t servo_position(const LinkAxis* axis) {
  if (!jcb_is_endless(&axis->config)) return to_word(axis->command.position, 0x1p24, INT32_MAX);
  const double here = axis->measured.position;
  const double target = limit(axis->command.position, here - LINK_NO_LIMIT, here + LINK_NO_LIMIT);
  return (int32_t)(uint32_t)llround(target * 0x1p24);
}

static void fill_slot(JcbSlot* slot, LinkAxis* axis, uint8_t mode, uint8_t variant) {
  const LinkMotion* command = &axis->command;
  if (mode == JCB_MODE_IMPEDANCE) {
    slot->word[0] = servo_position(axis);
    slot->word[1] = with_gain(command->speed, axis->kd);
    slot->word[2] = with_gain(command->torque, axis->kp);
  } else if (variant == JCB_SERVO) {
    slot->word[0] = servo_position(axis);
    slot->word[1] = to_word(command->speed, 0x1p16, INT32_MAX);
    slot->word[2] = to_word(command->torque, 0x1p16, INT32_MAX);
  } else {
    slot->word[0] = to_word(command->position, 1 << JCB_POSITION_BITS, INT16_MAX);
    slot->byte = (uint8_t)to_word(command->torque, 1 << JCB_FEEDFORWARD_BITS, INT8_MAX);
  }
  if (mode == JCB_MODE_STIFFNESS) axis->sent_ks = slot->byte = axis->ks;
  if (mode == JCB_MODE_DAMPING) axis->sent_damping = slot->byte = axis->damping;
}

void link_request(Link* link, uint8_t* bytes) {
  JcbFrame frame = {.mode = JCB_MODE_IDLE};
  if (link->state == LINK_READY && link->enabled) {
    frame.mode = next_mode(link);
    link->frames++;
    for (int i = 0; i < axis_count(link); i++) {
      fill_slot(&frame.slot[i], &link->axis[i], frame.mode, link->variant);
    }
  } else if (link->state == LINK_LOCATING || link->state == LINK_READY) {
    frame.mode = JCB_MODE_STATUS;
  }
  if (link->state == LINK_UPLOADING) {
    pack_parameter(bytes, link);
  } else {
    jcb_pack_frame(bytes, &frame, link->variant);
  }
  link->sent_mode = bytes[0];
}

//---------------------------------- Replies -------------------------------------------------------

static void fail(Link* link, uint8_t fault) {
  link->state = LINK_FAILED;
  link->fault = fault;
}

static bool take_echo(Link* link, const uint8_t* bytes) {
  uint8_t expected[JCB_MAX_FRAME] = {0};
  if (link->state == LINK_UPLOADING) pack_parameter(expected, link);
  if (memcmp(bytes, expected, JCB_FRAME_SIZE(link->variant)) != 0) return false;
  if (link->state == LINK_UPLOADING) link->pending &= link->pending - 1;
  if (link->pending) {
    link->state = LINK_UPLOADING;
  } else {
    link->state = link->enabled ? LINK_READY : LINK_LOCATING;
  }
  return true;
}

// Any reply of a servo, and the status reply of an I2C board.
static bool take_frame(Link* link, const uint8_t* bytes) {
  JcbFrame frame;
  if (!jcb_unpack_frame(&frame, bytes, link->variant) || frame.mode < JCB_MODE_STATUS) return false;
  link->state = LINK_READY;
  for (int i = 0; i < axis_count(link); i++) {
    const int32_t* word = frame.slot[i].word;
    LinkMotion* measured = &link->axis[i].measured;
    if (link->variant == JCB_SERVO) {
      double position = word[0] * 0x1p-24;
      if (jcb_is_endless(&link->axis[i].config)) {
        position += 256 * round((measured->position - position) / 256);
      }
      *measured = (LinkMotion){position, word[1] * 0x1p-16, word[2] * 0x1p-16};
    } else {
      measured->position = ldexp(jcb_signed(word[0]), -JCB_POSITION_BITS);
    }
    if (frame.slot[i].byte != JCB_FAULT_NONE) fail(link, frame.slot[i].byte);
  }
  return true;
}

static bool take_report(Link* link, const uint8_t* bytes) {
  JcbReport report;
  if (!jcb_unpack_report(&report, bytes, link->variant)) return false;
  for (int i = 0; i < axis_count(link); i++) {
    const int16_t* word = report.word[i];
    LinkAxis* axis = &link->axis[i];
    if (word[0] == JCB_NOT_RUNNING) {
      fail(link, (uint8_t)word[1]);
      continue;
    }
    axis->measured.position = ldexp(word[0], -JCB_POSITION_BITS);
    if (link->variant == JCB_POSITION) {
      axis->encoder = ldexp(word[1], -JCB_POSITION_BITS);
    } else {
      axis->measured.torque = ldexp(word[1], -JCB_TORQUE_BITS);
    }
  }
  return true;
}

// The state may have changed since the request, so the mode that was sent decides.
static bool take(Link* link, const uint8_t* bytes) {
  const bool starting = link->state == LINK_CLEARING || link->state == LINK_UPLOADING;
  if (starting != (link->sent_mode < JCB_MODE_STATUS)) return false;
  if (starting) return take_echo(link, bytes);
  const bool framed = link->variant == JCB_SERVO || link->sent_mode == JCB_MODE_STATUS;
  return framed ? take_frame(link, bytes) : take_report(link, bytes);
}

bool link_reply(Link* link, const uint8_t* bytes) {
  if (link->state == LINK_FAILED) return false;
  if (bytes && take(link, bytes)) {
    link->misses = 0;
    return true;
  }
  if (++link->misses >= (link->enabled ? RUNNING_MISSES : STARTING_MISSES)) {
    fail(link, bytes && link->state == LINK_UPLOADING ? LINK_FAULT_ECHO : LINK_FAULT_SILENT);
  }
  return false;
}

const char* link_fault_text(const Link* link) {
  static const char* const texts[UINT8_MAX + 1] = {
      [JCB_FAULT_UNCONFIGURED] = "lacks its scaling parameters",
      [JCB_FAULT_TIMEOUT] = "timed out",
      [JCB_FAULT_MODE] = "does not know the mode",
      [JCB_FAULT_LIMIT] = "passed a limit",
      [JCB_FAULT_SENSOR] = "has sensors that disagree",
      [JCB_FAULT_STALL] = "has stalled",
      [JCB_FAULT_OVER_CURRENT] = "tripped on over-current",
      [JCB_FAULT_OVERLOAD] = "tripped on overload",
      [JCB_FAULT_ALIGNMENT] = "could not align its encoder",
      [LINK_FAULT_SILENT] = "does not answer",
      [LINK_FAULT_ECHO] = "does not echo a parameter",
      [LINK_FAULT_NAMEPLATE] = "has a drive that its board cannot serve"};
  return texts[link->fault] ? texts[link->fault] : "reports a fault";
}
