description: >-
  At speed, a step of the q current rises as the designed loop does, and hardly disturbs d. The
  feedforward of the back-EMF lets the current start right, and hold while the speed changes.
extends: servo.inc
model: ../../../models/bench/foc.xml
timestep: 50 us
duration: 0.52 s
seed: 1
set: {gearmotor.rotor_inertia: 8e-5, gearmotor.brake_torque: 0, lever.mass: 0.1}
events:
  - {at: 0, board: bench, send: "set timeout=1 speed_gain=80 current_bandwidth=500"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command}, at: 0.15 s, fields: {mode: 67, speed: 2.4}}
  - {<<: *send, name: cruising, at: 0.4 s, fields: {mode: 68, torque: 15.2}}
  - {<<: *send, name: step, at: 0.42 s, fields: {mode: 68, torque: -60}}
  - {<<: *send, at: 0.43 s, fields: {mode: 0}}
  - {<<: *send, name: flying, at: 0.432 s, fields: {mode: 68, torque: 12}}
checks:
  # The frame and the tick take about 0.8 ms of this.
  - {name: it rises in time, signal: elbow/current, target: -5 A, metric: settling_time, band: 10%,
     after: step, to: 3 ms, equals: 1.5 ms, within: 0.12 ms}
  - {name: d is hardly disturbed, signal: elbow/current_d, metric: peak, after: step, to: 10 ms,
     below: 0.35 A}
  - {name: q holds while the speed falls, signal: elbow/current, metric: mean, after: step,
     from: 4 ms, to: 10 ms, equals: -5 A, within: 2.5%}
  - {name: a flying start gives no kick, signal: elbow/current, target: 0.5 A, metric: peak,
     after: flying, to: 10 ms, below: 0.6 A}
  - {name: nor along d, signal: elbow/current_d, metric: peak, after: flying, to: 10 ms,
     below: 0.08 A}
