description: >-
  A sudden over-current opens the bridge within a PWM period of its first sample, and does not wait for
  the next tick. Started again with no torque, the current loop has forgotten what it gave before.
extends: servo.inc
model: ../../../models/bench/foc.xml
timestep: 0.05 ms
duration: 0.11 s
seed: 1
signals:
  amps: hypot(elbow/current, elbow/current_d)
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0, board: bench, send: "control mode=torque; set timeout=1 trip_current=5"}
  - {at: 0.07 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command}, at: 0.075 s, fields: {mode: 68, torque: 12 * 4}}
  - {<<: *send, at: 0.085 s, fields: {mode: 0}}
  - {<<: *send, name: again, at: 0.09 s, fields: {mode: 68}}
  - {<<: *send, name: step, at: 0.1 s, fields: {mode: 68, torque: 12 * 12}}
checks:
  - {name: it gave 4 A, signal: amps, metric: final, to: 0.085 s, equals: 4 A, within: 3%}
  - {name: no kick, signal: amps, metric: max, after: again, to: 10 ms, below: 0.15 A}
  - {name: it trips, signal: elbow_jcb/fault, metric: final, equals: 7}
  - {name: at once, signal: amps > 5 A, metric: integral, after: step, below: 0.2 ms}
