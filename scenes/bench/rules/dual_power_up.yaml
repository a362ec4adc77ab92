description: >-
  Given only its scales and gains, a dual board is rigid in both axes and has no limits. The roll
  potentiometer is mounted 0.2 rad off, which that axis's own pot_zero makes up for.
extends: dual.inc
model: ../../../models/bench/ankle.xml
duration: 1 s
seed: 1
events:
  - {at: 0, board: bench, send: mute}
  - {at: 0, fault: drift, device: roll_pot, value: 20 rad/s, for: 10 ms}
  - {<<: &send {bus: bus, message: Request}, at: 0.1 s,
     fields: {mode: 2, pitch: -32768, roll: 0.2 / 5 * 65536 - 32768}}
  - {<<: *send, at: 0.101 s, fields: {mode: 3, pitch: 5 * 4096, roll: 5 * 4096}}
  - {<<: *send, at: 0.102 s, fields: {mode: 5, pitch: 500 * 16, roll: 500 * 16}}
  - {<<: *send, at: 0.103 s, fields: {mode: 6, pitch: 52800 - 65536, roll: 52800 - 65536}}
  - {<<: *send, at: 0.104 s, fields: {mode: 7, pitch: 0.045 * 65536}}
  - {<<: *send, at: 0.105 s, fields: {mode: 8, pitch: 0.03 * 65536}}
  - {<<: *send, at: 0.106 s, fields: {mode: 9, pitch: 0.16 * 65536}}
  - {<<: *send, at: 0.107 s, fields: {mode: 32, pitch: 655, roll: 655}}
  - {<<: *send, at: 0.108 s, fields: {mode: 34, pitch: 1150 * 16, roll: 1150 * 16}}
  - {<<: *send, at: 0.109 s, fields: {mode: 38, pitch: 1150 * 16, roll: 1150 * 16}}
  - {<<: *send, at: 0.11 s, fields: {mode: 64, pitch: 0.2 * 8192, roll: -0.15 * 8192}, every: 10 ms}
  - {at: 0.5 s, push: pitch, torque: 1 N·m}
  - {at: 0.5 s, push: roll, torque: 0.5 N·m}
checks:
  - {name: pitch, signal: pitch/angle, metric: final, equals: 0.2 rad, within: 1 deg}
  - {name: roll, signal: roll/angle, metric: final, equals: -0.15 rad, within: 1 deg}
