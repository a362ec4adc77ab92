description: >-
  With the elbow jammed, the torque shows each half-precision number of an impedance frame, from the
  subnormal ones to the largest gains.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 0.27 s
seed: 1
signals:
  torque: 12 * elbow/current
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Impedance}, at: 0.15 s,
     fields: {torque: 32768 + 1024 * (15 + 5) + 1023}}
  - {<<: *send, at: 0.165 s, fields: {position: 100, kp: 1000}}
  - {<<: *send, at: 0.18 s, fields: {position: 1 / 16384, kp: 1024 * (15 + 19) + 512}}
  - {<<: *send, at: 0.195 s, fields: {speed: 1024 * (15 - 8), kd: 1024 * (15 + 13) + 256}}
  - {<<: *send, at: 0.21 s, fields: {speed: 32768 + 1024 * (15 - 5), kd: 1024 * (15 + 10)}}
  - {<<: *send, at: 0.225 s, fields: {position: -1, kp: 65535}}
  - {<<: *send, at: 0.24 s, fields: {speed: 1024 * (15 + 14), kd: 1024 * (15 - 9)}}
  - {<<: *send, at: 0.255 s, fields: {speed: 1024 * 15, kd: 65535}}
checks:
  - {<<: &at {signal: torque, metric: final, within: 0.1%},
     name: a negative torque, to: 0.165 s, equals: -32 * (1 + 1023 / 1024)}
  - {<<: *at, name: a subnormal kp, to: 0.18 s, equals: 100 * 1000 / 16777216, within: 1%}
  - {<<: *at, name: a kp beyond the sign bit, to: 0.195 s, equals: 1.5 * 524288 / 16384}
  - {<<: *at, name: a large kd, to: 0.21 s, equals: 1.25 * 8192 / 256}
  - {<<: *at, name: a negative speed, to: 0.225 s, equals: -1024 / 32}
  - {<<: *at, name: the largest kp saturates, to: 0.24 s, equals: -150}
  - {<<: *at, name: a large speed, to: 0.255 s, equals: 16384 / 512}
  - {<<: *at, name: the largest kd saturates, equals: 150}
