description: >-
  From power-up a torque board brakes its motor and has its watchdog running. Given only its scales
  and gains it is rigid, and has no feedforward.
extends: single.inc
model: ../../../models/bench/knee.xml
timestep: 0.25 ms  # to hang it before its first tick
duration: 0.9 s
seed: 1
events:
  - {at: 0, board: bench, send: mute}
  - {at: 0, push: knee, torque: 1 N·m, for: 0.5 s}
  - {at: 0.25 ms, fault: hang, device: knee_jcb}
  - {<<: &send {bus: bus, message: Frame}, at: 0.1 s, fields: {mode: 1, word: 8960}}
  - {<<: *send, at: 0.101 s, fields: {mode: 3, word: 5 * 4096}}
  - {<<: *send, at: 0.102 s, fields: {mode: 5, word: 20 * 16}}
  - {<<: *send, at: 0.103 s, fields: {mode: 30, word: 0.7 * 4096}}
  - {<<: *send, at: 0.104 s, fields: {mode: 32, word: 0.012 * 65536}}
  - {<<: *send, at: 0.105 s, fields: {mode: 34, word: 35 * 16}}
  - {<<: *send, at: 0.11 s, fields: {mode: 66, byte: 32}, every: 10 ms, for: 0.39 s}
  - {<<: *send, name: soft, at: 0.505 s, fields: {mode: 65, byte: 40}, every: 10 ms}
checks:
  - {name: the watchdog ends an early hang, signal: knee_jcb/resets, metric: final, to: 11 ms,
     equals: 1}
  - {name: the motor brakes, signal: knee/current, metric: mean, from: 80 ms, to: 0.1 s,
     below: -0.02 A}
  - {name: it is rigid, signal: knee/angle, metric: peak, from: 0.3 s, to: 0.5 s, below: 1 deg}
  - {name: made soft it stays, signal: knee/angle, metric: peak, after: soft, below: 1 deg}
