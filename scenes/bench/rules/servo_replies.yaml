description: >-
  A servo that wakes under load, away from zero, knows its gear's twist. It replies position, speed
  and torque through their filters, and its joint's encoder slowly takes the twist out of the position.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 1.6 s
seed: 1
initial: {elbow: -1.04}
set: {joint_encoder.offset: 90 deg, gearmotor.damping: 300}
signals:
  goal: -1.04 + 0.5 * max(time - 1.2, 0)
events:
  - {at: 0, push: elbow, torque: 37 N·m}
  - {at: 0, board: bench, send: "mute; set joint_zero=131072 speed_filter=0.002 torque_filter=0.05;
     set speed_gain=400"}
  - {name: awake, at: 0.1 s, board: bench, send: restart, ctrl: {elbow: -1.04}}
  - {at: 0.14 s, board: bench, send: mute}
  - {at: 0.142 s, bus: bus, message: Command, reply: Reply, every: 1 ms,
     fields: {mode: 64, position: goal, speed: 0.5 * (time >= 1.2)}}
  - {name: load, at: 0.5 s, push: elbow, torque: -111 N·m}
checks:
  - {name: the torque at once, signal: bus/Reply.torque, metric: final, to: 0.145 s, equals: -37,
     within: 10%}
  - {name: it stays where it is, signal: elbow/angle, target: -1.04, metric: peak, from: 0.45 s,
     to: 0.5 s, below: 0.1 mrad}
  - {name: the position, signal: bus/Reply.position, target: elbow/angle, metric: peak, from: 0.4 s,
     to: 0.5 s, below: 0.02 mrad}
  - {name: the torque, signal: bus/Reply.torque, metric: mean, from: 1 s, to: 1.2 s, equals: 74,
     within: 1%}
  - {name: through its filter, signal: bus/Reply.torque, target: 74, metric: settling_time,
     band: 10%, after: load, to: 0.7 s, equals: 2.3 * 0.05, within: 10%}
  - {name: the twist is taken out in 0.1 s, signal: elbow/angle, target: -1.04,
     metric: settling_time, band: 111 / 37000 * 0.05, after: load, to: 0.7 s, above: 3 * 0.1,
     below: 0.4 s}
  - {name: the speed, signal: bus/Reply.speed, metric: mean, from: 1.5 s, equals: 0.5, within: 0.5%}
  - {name: the mode and no fault, signal: bus/Reply.mode + bus/Reply.byte, metric: final,
     equals: 64}
