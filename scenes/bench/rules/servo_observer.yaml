description: >-
  The friction observer takes whatever holds the rotor for friction. On a jam it adds the set-point
  once in each friction_filter, and after a stop it starts from nothing.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 0.3 s
seed: 1
signals:
  torque: 12 * elbow/current
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0, board: bench, send: "set rotor_inertia=1.7 timeout=1"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command}, name: first, at: 0.15 s,
     fields: {mode: 68, torque: 10}}
  - {<<: *send, at: 0.2 s, fields: {mode: 58, position: 20000 / 16777216}}
  - {<<: *send, name: again, at: 0.21 s, fields: {mode: 68, torque: -10}}
checks:
  - {name: 5 ms at power-up, signal: torque, metric: change, after: first, from: 5 ms, to: 27 ms,
     equals: 10 * 22 / 5.5, within: 1%}
  - {name: it starts from nothing, signal: torque, metric: final, after: again, to: 1.5 ms,
     equals: -10, within: 4%}
  - {name: 20 ms, signal: torque, metric: change, after: again, from: 5 ms, to: 46 ms,
     equals: -10 * 41 / 20.5, within: 1%}
