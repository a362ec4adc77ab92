description: >-
  An ankle that has given way under a load starts again from where it is, and does not give way by as
  much once more. The screws are jammed by then, so any voltage is a pull to somewhere else.
extends: dual.inc
model: ../../../models/bench/ankle.xml
duration: 0.75 s
seed: 1
set: {screw.backlash: 0}
events:
  - {at: 0, board: bench, send: "set ks=40 damping=255 timeout=1"}
  - {at: 0.2 s, board: bench, send: mute}
  - {at: 0.2 s, push: pitch, torque: 2 N·m, for: 0.4 s}
  - {at: 0.2 s, push: roll, torque: -2 N·m, for: 0.4 s}
  - {name: stop, at: 0.6 s, bus: bus, message: Request, fields: {mode: 0}}
  - {at: 0.6 s, fault: jam, device: screw_a}
  - {at: 0.6 s, fault: jam, device: screw_b}
  - {name: start, at: 0.7 s, bus: bus, message: Request,
     fields: {mode: 64, pitch: 8192 * pitch/angle, roll: 8192 * roll/angle}}
checks:
  - {name: both have given way, signal: "min(pitch/angle, -roll/angle)", metric: min, after: start,
     above: 0.04 rad}
  - {name: it runs, signal: ankle_jcb/mode, metric: final, equals: 64}
  - {name: it stays there, signal: "hypot(screw_a/voltage, screw_b/voltage)", metric: max,
     after: start, below: 2.5 V}
