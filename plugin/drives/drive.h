// A drive: power stage, motor, rotor and gear, on a joint, a tendon or a slider-crank.
//
// A flexible drive integrates its own rotor, and MuJoCo gets the spring's torque. A rigid one
// leaves the rotor's inertia to MuJoCo as armature. Either way `act` holds a twist and the rotor's
// speed, at the joint; a rigid gear's twist is the tiny deflection with which its static friction
// holds.
#ifndef JCBSIM_PLUGIN_DRIVES_DRIVE_H_
#define JCBSIM_PLUGIN_DRIVES_DRIVE_H_

#include "hal/abi.h"
#include "plugin/core/system.h"
#include "plugin/drives/gear.h"
#include "plugin/drives/inverter.h"
#include "plugin/drives/winding.h"

enum { STAGE_CURRENT, STAGE_BRIDGE, STAGE_THREE_PHASE };
enum { DECAY_COAST, DECAY_BRAKE };
enum { TENDON_ROD, TENDON_CABLE };
enum { ACT_TWIST, ACT_SPEED, ACT_SIZE };  // one more may follow, which belongs to its axis

// A change of state between two steps that is no larger than this is taken for a perturbation by
// mjd_transitionFD, which must move the link and the rotor apart.
#define NUDGE 2e-4

struct Drive {
  JcbsimPart device;

  // Attributes: see docs/mjcf.md.
  int stage, decay, tendon;
  double gear_ratio, rotor_inertia, torque_constant;
  double resistance, inductance, current_limit, current_bandwidth;
  double supply_voltage, diode_drop, undervoltage;
  double thermal_resistance, thermal_capacitance, ambient_temperature;
  Gear gear;
  Friction friction;
  Ripple transmission_error, cogging;
  double torque_offset;
  double brake_torque, brake_time;
  double rated_torque, rated_peak_torque, rated_speed, rated_temperature;  // only hosts read these
  Inverter inverter;

  // Derived.
  double constant;      // N·m/A and V·s/rad, at the joint
  double inertia;       // the rotor's, at the joint
  Lag lag;              // of the current
  int qpos, dof;        // of its joint, or NONE
  int transmission;     // where its TransmissionState is, in bytes from the start of its state
  bool branched;        // its tendon is between branches, and one of the two has an armature
  double link_inertia;  // or 0 where MuJoCo has the figure
  bool biased;          // it has cogging or an offset
  int act, output, ctrl;
  bool keeps_activation;      // its axis has claimed one more act
  int board, supply, safety;  // or NONE
};

// What the drive's input asks for.
typedef struct {
  double level;  // duty from 0 to 1 on a bridge's pins, else amps or volts
  bool in_a, in_b, enable, release_brake;
} Command;

typedef struct {
  // Channels. Electrical values are means over the last step.
  double current, voltage, power, temperature, rotor_position, brake;
  double current_d, voltage_d, phase_current[PHASES];  // three-phase only

  double injected, commanded;  // see JcbsimDrive
  double end_current;
  double supply_current;
  double conductance;  // an upper bound of how fast supply_current grows with the supply's voltage
  double position;     // of the joint, or the tendon's length less its length in qpos0
  double speed;        // of the rotor, at the joint
  double load;         // what the gear puts on the joint
  Command command;     // from its board
  bool sliding;        // rigid gears: static friction has let go
  bool jammed;
  JcbsimPower imposed;
  double outside;  // rigid gears with a transmission error: the acceleration that other forces gave
} DriveState;

// JcbsimDeviceType.all_forces, which may set act_dot, and JcbsimDeviceType.all_finish.
void drives_push(const JcbsimStep* step);
void drives_finish(const JcbsimStep* step);

extern const JcbsimConnector drive_connectors[];

// JcbsimDeviceType.advance.
void drive_advance(const JcbsimPart* device, const JcbsimStep* step);

// The clamped ctrl, and 0 for a NaN.
double drive_ctrl(const Drive* drive, const JcbsimStep* step);

// The voltage that its power stage has.
double drive_supply(const Drive* drive, const JcbsimStep* step);

// Warms the winding for one step.
void drive_heat(const Drive* drive, const JcbsimStep* step, double watts);

#endif  // JCBSIM_PLUGIN_DRIVES_DRIVE_H_
