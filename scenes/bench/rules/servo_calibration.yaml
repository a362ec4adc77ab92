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
  - {at: 0, board: bench, send: "control mode=torque; set speed_integral=0 timeout=1;
     set gear_stiffness=12500 torque_filter=0"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command, reply: Reply}, at: 0.15 s, fields: {mode: 11}}
  - {<<: *send, name: one way, at: 0.16 s, fields: {mode: 64, position: 0.7 + 370 / 12500},
     every: 2 ms, for: 30 ms}
  - {at: 0.2 s, push: elbow, torque: -370 N·m}
  - {<<: *send, at: 0.2 s, fields: {mode: 11}}
  - {<<: *send, name: other way, at: 0.4 s, fields: {mode: 64, position: 0.7 - 370 / 12500},
     every: 2 ms}
checks:
  - {name: one way, signal: 12 * elbow/current, metric: peak, after: one way, to: 20 ms, below: 0.6}
  - {name: the other, signal: 12 * elbow/current, metric: peak, after: other way, below: 0.6}
  - {name: it reports the load, signal: bus/Reply.torque, metric: final, to: 0.19 s, equals: -370,
     within: 1%}
  - {name: either way, signal: bus/Reply.torque, metric: final, equals: 370, within: 1%}
