description: >-
  A position board replies what it measures. It calibrates its encoder from the potentiometer, even
  while the joint moves, and again only when a sensor's scale changes.
extends: single.inc
model: ../../../models/bench/hip.xml
duration: 1.5 s
seed: 1
initial: {hip: -0.5}
set: {pot.offset: 0.3125}
events:
  - {at: 0, board: bench, send: "set pot_zero=2304 ki=0", ctrl: {hip: 0.4}}
  - {at: 0.6 s, board: bench, send: mute, push: hip, torque: 3 N·m}
  - {name: running, at: 0.61 s, bus: bus, message: Command, fields: {mode: 64, position: 0.4},
     reply: Report, every: 10 ms, for: 0.3 s}
  - {name: status, at: 0.905 s, bus: bus, message: Command, fields: {mode: 63}, reply: Frame}
  - {name: tuned, at: 0.91 s, bus: bus, message: Command, fields: {mode: 20, position: -3}}
  - {at: 0.911 s, bus: bus, message: Command, fields: {mode: 64, position: 0.4}, reply: Report,
     every: 10 ms, for: 0.25 s}
  - {name: scaled, at: 1.2 s, bus: bus, message: Command,
     fields: {mode: 3, position: 5 * 4096 / 8192}}
  - {at: 1.201 s, bus: bus, message: Command, fields: {mode: 64, position: 0.4}, reply: Report,
     every: 10 ms}
checks:
  - {name: the potentiometer, signal: bus/Report.first / 8192, target: hip/angle, metric: mean,
     after: running, from: 0.2 s, to: 0.3 s, equals: 0, within: 0.0015}
  - {name: the encoder, signal: bus/Report.second / 8192, target: hip/rotor_position, metric: peak,
     after: running, from: 0.2 s, to: 0.3 s, below: 0.0015}
  - {name: a status frame has the position, signal: bus/Frame.word / 8192, target: hip/angle,
     metric: final, after: status, to: 2 ms, equals: 0, within: 0.004}
  - {name: and its own mode, signal: bus/Frame.mode + bus/Frame.byte, metric: final, after: status,
     to: 2 ms, equals: 63}
  - {name: it stops nothing, signal: hip_jcb/mode, metric: min, after: status, to: 4 ms, equals: 64}
  - {name: tuning keeps the calibration, signal: bus/Report.second / 8192,
     target: hip/rotor_position, metric: peak, after: tuned, from: 0.2 s, to: 0.25 s, below: 0.0015}
  - {name: a new scale takes up the gear's twist, signal: bus/Report.second / 8192,
     target: hip/angle, metric: peak, after: scaled, from: 0.2 s, below: 0.002}
