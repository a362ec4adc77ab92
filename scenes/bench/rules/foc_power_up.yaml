description: A brushless servo can run 6 ms after power-up, before it has learnt its ADCs' offsets.
extends: servo.inc
model: ../../../models/bench/foc.xml
duration: 20 ms
seed: 1
variables: {word: 1 / 16777216}
events:
  - {at: 0, board: bench, send: mute}
  - {at: 0, fault: jam, device: elbow}
  - {<<: &send {bus: bus, message: Command}, at: 0.5 ms,
     fields: {mode: 1, position: 1638400 * $word}}
  - {<<: *send, at: 1 ms, fields: {mode: 10, position: 524288 * $word}}
  - {<<: *send, at: 1.5 ms, fields: {mode: 13, position: 12 * 65536 * $word}}
  - {<<: *send, at: 2 ms, fields: {mode: 15, position: 7 * $word}}
  - {<<: *send, at: 2.5 ms, fields: {mode: 16, position: 1968 * $word}}
  - {<<: *send, at: 3 ms, fields: {mode: 17, position: 50 * 65536 * $word}}
  - {<<: *send, at: 3.5 ms, fields: {mode: 23, position: 150 * 65536 * $word}}
  - {<<: *send, at: 4 ms, fields: {mode: 44, position: 0.2 * 65536 * $word}}
  - {<<: *send, at: 4.5 ms, fields: {mode: 45, position: 300000 * $word}}
  - {<<: *send, at: 5 ms, fields: {mode: 47, position: 5 * 65536 * $word}}
  - {<<: *send, at: 5.5 ms, fields: {mode: 68, torque: 48}}
checks:
  - {name: it gives the torque, signal: elbow/current, metric: mean, from: 15 ms, equals: 4 A,
     within: 4%}
