description: >-
  On a weak supply the voltage reaches supply/√3, with d served first, and the current comes back
  from that limit without windup. The same holds backwards.
extends: servo.inc
model: ../../../models/bench/foc.xml
duration: 0.8 s
seed: 1
set: {gearmotor.supply_voltage: 24, gearmotor.rotor_inertia: 4e-5, lever.mass: 0.1}
signals:
  volts: hypot(elbow/voltage, elbow/voltage_d)
events:
  - {at: 0, board: bench, send: "set timeout=1"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command}, at: 0.15 s, fields: {mode: 68, torque: 100}}
  - {at: 0.15 s, push: elbow, torque: -60 N·m, for: 0.25 s}
  - {<<: *send, name: back, at: 0.4 s, fields: {mode: 68, torque: -60}}
  - {<<: *send, name: forth, at: 0.7 s, fields: {mode: 68, torque: 24}}
checks:
  - {name: the whole circle is used, signal: volts, metric: mean, from: 0.3 s, to: 0.4 s,
     equals: 24 / sqrt(3), within: 0.7%}
  - {name: without distortion, signal: elbow/current, metric: peak_to_peak, from: 0.35 s, to: 0.4 s,
     below: 0.1 A}
  - {name: d comes first, signal: elbow/current_d, metric: peak, from: 0.3 s, to: 0.4 s,
     below: 0.1 A}
  - {name: no windup, signal: elbow/current, target: -5 A, metric: peak, after: back, from: 4 ms,
     to: 8 ms, below: 0.6 A}
  - {name: backwards too, signal: volts, metric: mean, from: 0.6 s, to: 0.7 s, equals: 24 / sqrt(3),
     within: 0.7%}
  - {name: no windup there, signal: elbow/current, target: 2 A, metric: peak, after: forth,
     from: 4 ms, to: 8 ms, below: 0.5 A}
