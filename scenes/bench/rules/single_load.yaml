description: >-
  A torque board's gain rises with the load, either way. Its spring yields to the load less the
  feedforward, and a joint that is made rigid or restarted gives up its deflection.
extends: single.inc
model: ../../../models/bench/knee.xml
duration: 3.6 s
seed: 1
set: {gearmotor.diode_drop: 0}  # so that the voltage is the duty times 12 V
events:
  - {at: 0, fault: jam, device: knee, for: 0.5 s}
  - {at: 0, board: bench, send: "set kpp=0.00390625 kpf=0.00390625 ki=0 kpd=0", ctrl: {knee: 0.2}}
  - {at: 0.1 s, push: knee, torque: 2 N·m, for: 0.2 s}
  - {at: 0.3 s, push: knee, torque: -3 N·m, for: 0.2 s}
  - {at: 0.5 s, board: bench, send: "set kpp=0.7 kpd=0.012 ki=2.8 ks=40 damping=32",
     ctrl: {knee: 0}}
  - {at: 0.6 s, board: bench, send: mute}
  - {name: fed, at: 0.61 s, bus: bus, message: Command, fields: {mode: 64, byte: 64}, every: 10 ms,
     for: 0.9 s}
  - {name: fed back, at: 1.51 s, bus: bus, message: Command, fields: {mode: 64, byte: -97},
     every: 10 ms, for: 0.9 s}
  - {name: rigid, at: 2.41 s, bus: bus, message: Command, fields: {mode: 65, byte: -1},
     every: 10 ms, for: 0.5 s}
  - {name: soft, at: 2.91 s, bus: bus, message: Command, fields: {mode: 65, byte: 48}, every: 10 ms,
     for: 0.5 s}
  - {at: 3.41 s, bus: bus, message: Command, fields: {mode: 0}}
  - {name: restarted, at: 3.5 s, bus: bus, message: Command, fields: {mode: 64, position: -0.25},
     every: 10 ms}
checks:
  - {name: the gain under load, signal: knee/voltage / 12, metric: mean, from: 0.25 s, to: 0.3 s,
     equals: 255 / 256 * (1 + 2) * 0.2, within: 3%}
  - {name: and under the opposite load, signal: knee/voltage / 12, metric: mean, from: 0.45 s,
     to: 0.5 s, equals: 255 / 256 * (1 + 3) * 0.2, within: 3%}
  - {name: 2 N·m of feedforward, signal: knee/angle, metric: final, after: fed, to: 0.9 s,
     equals: 2 / 10, within: 3%}
  - {name: and a negative one, signal: knee/angle, metric: final, after: fed back, to: 0.9 s,
     equals: -97 / 32 / 10, within: 3%}
  - {name: made rigid it returns, signal: knee/angle, metric: peak, after: rigid, from: 0.25 s,
     to: 0.5 s, below: 0.8 deg}
  - {name: restarted it has no deflection, signal: knee/angle, target: -0.25, metric: peak,
     after: restarted, below: 0.015}
