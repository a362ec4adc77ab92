// The physics that our sensors are built from, for a device type that measures the same: a chip
// need only add its registers. See docs/devices.md.
#ifndef JCBSIM_PLUGIN_SENSOR_H_
#define JCBSIM_PLUGIN_SENSOR_H_

#include "device.h"

//---------------------------------- What it sits on -----------------------------------------------

// The joint or drive that a sensor element names. What does not apply is -1.
typedef struct {
  int drive;
  int qpos, dof;
} JcbsimMount;

enum { JCBSIM_ON_JOINT = 1, JCBSIM_ON_DRIVE = 2 };

// Also sets JcbsimPart.linear. Fails unless the object is one of the `allowed` kinds.
JCBSIM_API bool jcbsim_mount(JcbsimMount* mount, JcbsimPart* device, int allowed,
                             const JcbsimSystem* system, const mjModel* m, JcbsimError* error);

//---------------------------------- An analog signal ----------------------------------------------

// Gain error, offset, low-pass filter, noise, saturation and quantisation, in that order.
typedef struct {
  double gain, offset;
  double keep;   // the share of the filter's value that outlasts a step
  double noise;  // standard deviation of each sample
  double low;    // the value of code 0
  double step;   // the value of one code
  double scale;  // its inverse
  double top;    // the highest code
  uint64_t stream;
} JcbsimAdc;

typedef struct {
  double gain_error, noise;
  double bandwidth;  // Hz, or 0 for no filter
  double low, high;  // the converter's range, of which the upper end is just out of reach
  int bits;
} JcbsimAdcSpec;

// `source` tells the noise of one device's converters apart.
JCBSIM_API void jcbsim_adc_init(JcbsimAdc* adc, const JcbsimAdcSpec* spec, double offset,
                                const JcbsimPart* device, int source, double timestep);

// Takes this step's sample, and returns the value that its code stands for.
JCBSIM_API double jcbsim_adc_sample(double* filtered, const JcbsimAdc* adc, double truth,
                                    const JcbsimStep* step);

JCBSIM_API uint32_t jcbsim_adc_code(const JcbsimAdc* adc, double value);

//---------------------------------- An angle ------------------------------------------------------

// An incremental or absolute encoder, on a motor's shaft or on a joint. A type that is built on it
// starts its description and its state with these two.
typedef struct {
  JcbsimPart device;
  double counts, offset, eccentricity, noise;
  int absolute, bits;
  JcbsimMount mount;
  double ratio;  // of its shaft to the joint
  double scale;  // counts a radian or metre of its shaft
  uint64_t stream;
} JcbsimEncoder;

typedef struct {
  double count;            // channel: the counter at the end of the step
  double position, speed;  // of its disc
  double shaft;            // where its shaft is
  double slipped;          // how far the disc has fallen behind for good
  double zero;             // the count at which the counter read 0
  bool frozen;
} JcbsimEncoderState;

// Rows for the type's tables.
// clang-format off
#define JCBSIM_ANGLE_ATTRIBUTES                                                              \
    {"offset", JCBSIM_NUMBER, offsetof(JcbsimEncoder, offset), "rad", -1e6, 1e6, 0, NULL},         \
    {"eccentricity", JCBSIM_NUMBER, offsetof(JcbsimEncoder, eccentricity), "rad", -1, 1, 0, NULL}, \
    {"noise", JCBSIM_NUMBER, offsetof(JcbsimEncoder, noise), "rad", 0, 1e6, 0, NULL}

#define JCBSIM_ENCODER_FAULTS                                       \
    {JCBSIM_FAULT_FREEZE, "freeze", JCBSIM_LASTS, JCBSIM_NO_VALUE, "The reading stands still. An incremental encoder loses those counts."}, \
    {JCBSIM_FAULT_SLIP, "slip", JCBSIM_LASTS, "1", 0, 1, JCBSIM_REQUIRED, "The share `value` of the motion is lost."}

#define JCBSIM_MAGNET_FAULTS \
    JCBSIM_ENCODER_FAULTS, {JCBSIM_FAULT_MAGNET_LOST, "magnet_lost", JCBSIM_LASTS, JCBSIM_NO_VALUE, "The angle is random, and the field reads weak."}
// clang-format on

// For `configure`: an absolute encoder of that many bits a turn, which refuses a slide joint.
JCBSIM_API bool jcbsim_angle_configure(JcbsimPart* device, int bits, JcbsimSystem* system,
                                       const mjModel* m, JcbsimError* error);

// As `advance`, or first in it.
JCBSIM_API void jcbsim_encoder_advance(const JcbsimPart* device, const JcbsimStep* step);

// The counter at any time within the step.
JCBSIM_API uint32_t jcbsim_encoder_count(const JcbsimPart* device, const JcbsimStep* step,
                                         int64_t time_ns);

// The same for a magnetic sensor, which gives a random count while its magnet is lost.
JCBSIM_API uint32_t jcbsim_magnet_count(const JcbsimPart* device, const JcbsimStep* step,
                                        int64_t time_ns);

//---------------------------------- Two vectors ---------------------------------------------------

// A sensor at a site that measures in the site's frame, such as an IMU: acceleration, then rate.
typedef struct {
  JcbsimPart device;
  double range[2], noise[2], offset[2][3];
  double gain_error, bandwidth;
  int bits;
  int site;
  int mocap;               // of the body that an IMU rides on, or -1
  bool has_outside_loads;  // of a force sensor
  JcbsimAdc axes[6];
} JcbsimSixAxis;

typedef struct {
  double reading[6];  // channels
  double filtered[6];
  uint8_t pointer;      // into the registers, on an I2C chip
  uint32_t mocap_pose;  // a hash of it, or 0 before the first step
} JcbsimSixAxisState;

// clang-format off
#define JCBSIM_VECTOR_ATTRIBUTES(name, which, unit, max)                                          \
    {name "_range", JCBSIM_NUMBER, offsetof(JcbsimSixAxis, range[which]), unit, 1e-9, max, NAN, NULL},  \
    {name "_noise", JCBSIM_NUMBER, offsetof(JcbsimSixAxis, noise[which]), unit, 0, max, 0, NULL},       \
    {name "_offset", JCBSIM_VECTOR, offsetof(JcbsimSixAxis, offset[which]), unit, -(max), max, 0, NULL}

#define JCBSIM_SIX_AXIS_ATTRIBUTES(max_bits)                                                     \
    {"bits", JCBSIM_INTEGER, offsetof(JcbsimSixAxis, bits), "", 1, max_bits, 16, NULL},                \
    {"bandwidth", JCBSIM_NUMBER, offsetof(JcbsimSixAxis, bandwidth), "Hz", 1e-3, 1e9, INFINITY, NULL}, \
    {"gain_error", JCBSIM_NUMBER, offsetof(JcbsimSixAxis, gain_error), "1", -1, 1, 0, NULL}
// clang-format on

// The hooks of an IMU, which takes the fault `freeze`.
JCBSIM_API bool jcbsim_imu_configure(JcbsimPart* device, JcbsimSystem* system, const mjModel* m,
                                     JcbsimError* error);
JCBSIM_API void jcbsim_imu_advance(const JcbsimPart* device, const JcbsimStep* step);
JCBSIM_API bool jcbsim_imu_keeps_awake(const JcbsimPart* device, const mjModel* m, int tree);

#endif  // JCBSIM_PLUGIN_SENSOR_H_
