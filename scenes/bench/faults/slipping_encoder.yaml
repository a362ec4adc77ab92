description: An ankle screw's encoder loses a third of its counts, and the dual board stops both.
model: ../../../models/bench/ankle.xml
duration: 3.5 s
seed: 1
events:
  - {at: 0, board: bench, send: set sensor_limit=0.08}
  - {at: 0.5 s, ctrl: {screw_a: -30 deg, screw_b: 10 deg}}
  - {name: slip, at: 1.5 s, fault: slip, device: encoder_b, value: 33%, ctrl: {screw_a: 15 deg}}
checks:
  - {name: no false alarm, signal: ankle_jcb/fault, metric: max, to: 1.5 s, equals: 0}
  - {name: it sees the fault, signal: ankle_jcb/fault, metric: max, equals: 5}
  - {name: roll stays near, signal: roll/angle, target: 10 deg, metric: peak, after: slip,
     below: 8 deg}
  - {name: both screws rest, signal: "hypot(screw_a/rotor_speed, screw_b/rotor_speed)",
     metric: peak, from: 3 s, equals: 0}
