description: >-
  With the elbow jammed, the torque shows the cascade: speed_gain on the speed's error, position_gain
  before it, each feedforward, and each limit. A set-point moves on for 10 ms at most.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 0.55 s
seed: 1
signals:
  torque: 12 * elbow/current
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0, board: bench, send: "set speed_gain=20 speed_integral=0 position_gain=10 timeout=0.04;
     set speed_limit=2 torque_limit=60 position_min=-0.3 position_max=0.4"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command}, at: 0.15 s, fields: {mode: 67, speed: 1, torque: 5}}
  - {<<: *send, at: 0.18 s, fields: {mode: 67, speed: 3}}
  - {<<: *send, at: 0.21 s, fields: {mode: 67, speed: -3}}
  - {<<: *send, at: 0.24 s, fields: {mode: 64, position: 0.1, torque: -5}}
  - {<<: *send, at: 0.27 s, fields: {mode: 64, speed: 1}}
  - {<<: *send, at: 0.3 s, fields: {mode: 68, torque: 100}}
  - {<<: *send, at: 0.33 s, fields: {mode: 68, torque: -100}}
  - {<<: *send, at: 0.36 s, fields: {mode: 0}}
  - {<<: *send, at: 0.361 s, fields: {mode: 50, position: 2 / 256}}  # position_gain=2
  - {<<: *send, at: 0.362 s, fields: {mode: 67, speed: 2}}
  - {<<: *send, at: 0.39 s, fields: {mode: 67, speed: -2}}
  - {<<: *send, at: 0.42 s, fields: {mode: 64, position: 1, speed: -0.5}}
  - {<<: *send, at: 0.45 s, fields: {mode: 70}}
checks:
  - {<<: &at {signal: torque, metric: final, within: 0.1%},
     name: speed_gain and the torque, to: 0.18 s, equals: 20 * 1 + 5}
  - {<<: *at, name: speed_limit, to: 0.21 s, equals: 20 * 2}
  - {<<: *at, name: speed_limit backwards, to: 0.24 s, equals: -20 * 2}
  - {<<: *at, name: position_gain, to: 0.27 s, equals: 20 * 10 * 0.1 - 5}
  - {<<: *at, name: the set-point moves on, to: 0.276 s, equals: 20 * (1 + 10 * 0.005),
     within: 0.5%}
  - {<<: *at, name: for 10 ms, to: 0.3 s, equals: 20 * (1 + 10 * 0.01)}
  - {<<: *at, name: torque_limit, to: 0.33 s, equals: 60}
  - {<<: *at, name: torque_limit backwards, to: 0.36 s, equals: -60}
  - {<<: *at, name: it slows for position_max, to: 0.39 s, equals: 20 * 2 * 0.4}
  - {<<: *at, name: and for position_min, to: 0.42 s, equals: -20 * 2 * 0.3}
  - {<<: *at, name: a target stays within them, to: 0.45 s, equals: 20 * (2 * 0.4 - 0.5)}
  - {name: an unknown mode stops it, signal: elbow_jcb/fault, metric: final, equals: 3}
