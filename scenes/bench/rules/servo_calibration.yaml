description: >-
  A servo measures the gear's twist as it calibrates, up to nearly half a motor turn either way. So
  with the rotor jammed, a target where the joint is asks for no torque from the first tick.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 0.42 s
seed: 1
initial: {elbow: 0.7}
set: {gearmotor.stiffness: 12500, gearmotor.damping: 160}
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0, push: elbow, torque: 370 N·m, for: 0.2 s}
  - {at: 0, board: bench, send: "control mode=torque; set speed_integral=0 timeout=1"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command}, at: 0.15 s, fields: {mode: 11}}
  - {<<: *send, name: one way, at: 0.16 s, fields: {mode: 64, position: 0.7 + 370 / 12500}}
  - {at: 0.2 s, push: elbow, torque: -370 N·m}
  - {<<: *send, at: 0.2 s, fields: {mode: 11}}
  - {<<: *send, name: other way, at: 0.4 s, fields: {mode: 64, position: 0.7 - 370 / 12500}}
checks:
  - {name: one way, signal: 12 * elbow/current, metric: peak, after: one way, to: 20 ms, below: 0.6}
  - {name: the other, signal: 12 * elbow/current, metric: peak, after: other way, below: 0.6}
