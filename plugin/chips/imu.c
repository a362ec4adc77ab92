// An accelerometer and gyroscope on an I2C bus. Registers 0 to 11 hold the six channels as signed
// words, of which 32768 is the range.
#include "plugin/node.h"
#include "plugin/sensor.h"

static const JcbsimAttribute attributes[] = {
    JCBSIM_VECTOR_ATTRIBUTES("accel", 0, "m/s²", 1e6),
    JCBSIM_VECTOR_ATTRIBUTES("gyro", 1, "rad/s", 1e6),
    JCBSIM_SIX_AXIS_ATTRIBUTES(16),
    {"address", JCBSIM_INTEGER, offsetof(JcbsimPart, address), "", 0, 127, -1, NULL},
};

static const JcbsimChannel channels[] = {{"accel_x", "m/s²", NULL}, {"accel_y", "m/s²", NULL},
                                         {"accel_z", "m/s²", NULL}, {"gyro_x", "rad/s", NULL},
                                         {"gyro_y", "rad/s", NULL}, {"gyro_z", "rad/s", NULL}};

static void i2c_write(const JcbsimNode* node, const uint8_t* data, int length) {
  JcbsimSixAxisState* state = jcbsim_state_of(node->device, node->step);
  if (length > 0) state->pointer = data[0];
}

static void i2c_read(uint8_t* data, int length, const JcbsimNode* node) {
  const JcbsimSixAxis* imu = (const JcbsimSixAxis*)node->device;
  JcbsimSixAxisState* state = jcbsim_state_of(node->device, node->step);
  uint8_t registers[6][2];
  for (int axis = 0; axis < 6; axis++) {
    jcbsim_put_word(registers[axis], state->reading[axis] / imu->range[axis / 3] * 32768, INT16_MIN,
                    INT16_MAX);
  }
  jcbsim_read_registers(data, length, &state->pointer, (const uint8_t*)registers, sizeof registers);
}

static const JcbsimFaultKind faults[] = {
    {JCBSIM_FAULT_FREEZE, "freeze", JCBSIM_LASTS, JCBSIM_NO_VALUE, NULL}, {0}};

static const JcbsimNodeType node = {.i2c_write = i2c_write, .i2c_read = i2c_read};

static const JcbsimDeviceType imu_type = {
    .info = JCBSIM_TYPE("imu", attributes, channels),
    .phase = JCBSIM_PHASE_SENSOR,
    .size = sizeof(JcbsimSixAxis),
    .state_size = sizeof(JcbsimSixAxisState),
    .faults = faults,
    .configure = jcbsim_imu_configure,
    .plug = jcbsim_plug_chip,
    .advance = jcbsim_imu_advance,
    .keeps_awake = jcbsim_imu_keeps_awake,
    .node = &node,
};
JCBSIM_REGISTER(imu_type)
