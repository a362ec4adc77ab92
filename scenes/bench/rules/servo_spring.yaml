description: >-
  A compliant servo yields to its load less the feedforward, with the time constant C / K. Made rigid
  it returns in 32 ms, and after a stop it starts without a deflection.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 1.8 s
seed: 1
events:
  - {at: 0, board: bench, send: "set timeout=1 position_gain=100 stiffness_unit=20 damping_unit=2"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command}, name: soft, at: 0.15 s,
     fields: {mode: 65, byte: 100, torque: 40}}
  - {<<: *send, name: rigid, at: 1 s, fields: {mode: 65, byte: 255}}
  - {<<: *send, at: 1.25 s, fields: {mode: 66, byte: 0}}
  - {<<: *send, at: 1.251 s, fields: {mode: 66, byte: 50}}
  - {<<: *send, name: quick, at: 1.252 s, fields: {mode: 65, byte: 100, torque: -40}}
  - {<<: *send, at: 1.6 s, fields: {mode: 0}}
  - {<<: *send, name: again, at: 1.65 s, fields: {mode: 65, byte: 100, position: -0.02}}
checks:
  - {name: the damping is 255 at power-up, signal: elbow/angle, metric: final, after: soft,
     to: 0.51 s, equals: 40 / 2000 * (1 - exp(-2)), within: 2%}
  - {name: rigid it returns, signal: elbow/angle, target: 0, metric: settling_time, band: 5%,
     after: rigid, to: 0.25 s, equals: 3 * 0.032 + 0.01, within: 10%}
  - {name: less damping is quicker, signal: elbow/angle, target: -40 / 2000, metric: settling_time,
     band: 5%, after: quick, to: 0.34 s, equals: 3 * 0.05 + 0.01, within: 15%}
  - {name: no deflection is left, signal: elbow/angle, target: -0.02, metric: peak, after: again,
     below: 0.3 mrad}
