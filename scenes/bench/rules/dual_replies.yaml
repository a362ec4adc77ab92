description: >-
  A dual board that wakes in a tilted pose holds it. It replies both angles and torques, takes a
  parameter on both axes or on neither, and stops both screws after its timeout.
extends: dual.inc
model: ../../../models/bench/ankle.xml
duration: 1.3 s
seed: 1
initial: {pitch: 0.1, roll: -0.06}
signals:
  off: hypot(pitch/angle - 0.1, roll/angle + 0.06)
  volts: hypot(screw_a/voltage, screw_b/voltage)
events:
  - {at: 0, board: bench, send: "set timeout=0.05 ramp_time=0.06",
     ctrl: {screw_a: 0.1, screw_b: -0.06}}
  - {at: 0.2 s, board: bench, send: mute}
  - {at: 0.21 s, bus: bus, message: Request, fields: {mode: 64, pitch: 819, roll: -492},
     reply: Report, every: 5 ms, for: 0.6 s}
  - {name: load, at: 0.3 s, push: pitch, torque: 2 N·m, for: 0.5 s}
  - {at: 0.3 s, push: roll, torque: -1 N·m, for: 0.5 s}
  - {name: last, at: 1 s, bus: bus, message: Request, fields: {mode: 64, pitch: -4000}}
  - {at: 0.83 s, bus: bus, message: Request, fields: {mode: 63}, reply: Frame}
  - {name: refused, at: 0.84 s, bus: bus, message: Request, fields: {mode: 22, pitch: 0, roll: -1},
     reply: Frame}
  - {at: 0.9 s, bus: bus, message: Request, fields: {mode: 0}}
checks:
  - {name: it holds its pose, signal: off, metric: max, to: 0.3 s, below: 0.3 deg}
  - {name: without a jerk, signal: volts, metric: max, to: 0.3 s, below: 2.5 V}
  - {<<: &loaded {metric: mean, after: load, from: 0.3 s, to: 0.5 s},
     name: pitch, signal: bus/Report.pitch / 8192 - pitch/angle, equals: 0, within: 0.0015}
  - {<<: *loaded, name: roll, signal: bus/Report.roll / 8192 - roll/angle, equals: 0,
     within: 0.0015}
  - {<<: *loaded, name: pitch torque, signal: bus/Report.pitch_torque / 1024, equals: -2,
     within: 4%}
  - {<<: *loaded, name: roll torque, signal: bus/Report.roll_torque / 1024, equals: 1, within: 4%}
  - {name: a status frame has both angles, signal: (bus/Frame.pitch - bus/Frame.roll) / 8192,
     metric: final, to: 0.835 s, equals: 0.16, within: 0.025}
  - {name: one bad word refuses the frame, signal: bus/Frame.mode, metric: final, equals: 63}
  - {name: and sets no axis, signal: screw_a/voltage, metric: max, after: last, above: 11 V}
  - {name: it times out, signal: ankle_jcb/fault, target: 2, metric: settling_time, after: last,
     equals: 51.5 ms, within: 0.6 ms}
  - {name: both screws stop, signal: volts, metric: max, after: last, from: 53 ms, below: 1 mV}
