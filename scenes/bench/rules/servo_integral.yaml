description: >-
  With the elbow jammed, the speed loop's integral grows at its rate. It rests while it would push a
  saturated output further, but not while it pulls back. It starts anew with the loop, and takes
  over the torque of a mode that has none.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 1.35 s
seed: 1
signals:
  torque: 12 * elbow/current
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0, board: bench, send: "set speed_gain=20 speed_integral=10 torque_limit=50 timeout=1"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command}, at: 0.15 s, fields: {mode: 67, speed: 1}}
  - {<<: *send, at: 0.4 s, fields: {mode: 67}}
  - {<<: *send, at: 0.42 s, fields: {mode: 67, speed: -1, torque: 120}}
  - {<<: *send, at: 0.52 s, fields: {mode: 67}}
  - {<<: *send, at: 0.54 s, fields: {mode: 67, speed: -1}}
  - {<<: *send, at: 0.85 s, fields: {mode: 67}}
  - {<<: *send, at: 0.87 s, fields: {mode: 0}}
  - {<<: *send, at: 0.88 s, fields: {mode: 67}}
  - {<<: *send, at: 0.9 s, fields: {mode: 68, torque: 30}}
  - {<<: *send, at: 0.92 s, fields: {mode: 67, torque: 10}}
  - {<<: *send, at: 0.94 s, fields: {mode: 67, speed: -3, torque: 200}}
  - {<<: *send, at: 1.2 s, fields: {mode: 67, torque: 60}}
  - {<<: *send, at: 1.22 s, fields: {mode: 68, torque: 30}}
  - {<<: *send, at: 1.24 s, fields: {mode: 0}}
  - {<<: *send, at: 1.25 s, fields: {mode: 67, torque: 10}}
  - {at: 1.27 s, bus: bus, message: Impedance, fields: {torque: 1024 * (15 + 4)}}
  - {<<: *send, at: 1.29 s, fields: {mode: 67}}
checks:
  - {name: it grows, signal: torque, metric: change, from: 0.16 s, to: 0.26 s,
     equals: 20 * 10 * 0.1, within: 0.1%}
  - {<<: &at {signal: torque, metric: final, within: 0.2}, name: no windup, to: 0.42 s,
     equals: 50 - 20}
  - {<<: *at, name: it unwinds in saturation, to: 0.54 s, equals: 30 - 20 * 10 * 0.1}
  - {<<: *at, name: no windup backwards, to: 0.87 s, equals: 20 - 50}
  - {<<: *at, name: it starts anew, to: 0.9 s, equals: 0, within: 0.001}
  - {name: nothing jumps after torque mode, signal: torque, target: 30, metric: peak, from: 0.91 s,
     to: 0.94 s, below: 0.01}
  - {<<: *at, name: it keeps within torque_limit, to: 1.22 s, equals: 60 - 50}
  - {<<: *at, name: a stop forgets torque mode, to: 1.27 s, equals: 10}
  - {<<: *at, name: nothing jumps after an impedance, equals: 16}
