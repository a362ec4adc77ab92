description: >-
  A brushless servo that is turned off and on again many times at a high current does not take the
  dying current for its ADCs' offsets.
extends: servo.inc
model: ../../../models/bench/foc.xml
duration: 0.3 s
seed: 1
set: {gearmotor.sense_gain_error: 0 0 0}
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0, board: bench, send: "set timeout=1"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command, every: 4 ms, for: 0.1 s}, at: 0.15 s, fields: {mode: 0}}
  - {<<: *send, at: 0.151 s, fields: {mode: 68, torque: 12 * 12}}
checks:
  - {name: the current is right afterwards, signal: elbow/current, metric: mean, from: 0.27 s,
     equals: 12 A, within: 0.03 A}
