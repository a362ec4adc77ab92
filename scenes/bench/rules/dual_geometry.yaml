description: >-
  The screws' lengths are right to 40 µm at any pitch and roll up to a right angle, which is the most
  that the board takes. With both screws jammed, their voltages show the lengths that it wants.
model: ../../../models/bench/ankle.xml
duration: 0.6 s
seed: 1
set: {screw.diode_drop: 0, screw.backlash: 0}
signals:
  pose: (time >= 0.2) + (time >= 0.3) + (time >= 0.4) + (time >= 0.5)
  asked_pitch: 1.5 * (pose == 0) - 1.5 * (pose == 1) + 0.3 * (pose == 2) + 2 * (pose == 3) - 2 * (pose == 4)
  asked_roll: 0.7 * (pose == 1) - 1.5 * (pose == 2) + 2 * (pose == 4)
  p: max(-pi / 2, min(asked_pitch, pi / 2))
  r: min(asked_roll, pi / 2)
  x: 0.045 - 0.045 * cos(p)
  y: 0.03 * cos(r) - 0.03
  z: 0.045 * sin(p) - 0.16
  lift: 0.03 * sin(r)
  a: hypot(y, hypot(x + lift * sin(p), z + lift * cos(p))) - 0.16
  b: hypot(y, hypot(x - lift * sin(p), z - lift * cos(p))) - 0.16
  error: max(abs(screw_a/voltage / 120 - a), abs(screw_b/voltage / 120 - b))
events:
  - {at: 0, fault: jam, device: screw_a}
  - {at: 0, fault: jam, device: screw_b}
  - {at: 0, board: bench, send: "set kp_max=10", ctrl: {screw_a: asked_pitch, screw_b: asked_roll}}
checks:
  - {<<: &right {signal: error, metric: final, below: 4e-5}, name: toes down, to: 0.19 s}
  - {<<: *right, name: toes up and rolled, to: 0.29 s}
  - {<<: *right, name: on its edge, to: 0.39 s}
  - {<<: *right, name: past a right angle, to: 0.49 s}
  - {<<: *right, name: past it in both}
