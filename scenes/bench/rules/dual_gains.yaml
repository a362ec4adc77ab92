description: >-
  With both screws jammed, their voltages show the law: P = min(mkpp + Ks·bkpp, kp_max) for the
  larger Ks, on the lengths that the ankle's geometry gives.
model: ../../../models/bench/ankle.xml
duration: 0.8 s
seed: 1
set: {screw.diode_drop: 0, screw.backlash: 0}  # so that a voltage is the duty times 12 V
signals:
  # How much longer each screw must get for a pitch of 0.6 rad and a roll of −0.5 rad.
  x: 0.045 - 0.045 * cos(0.6)
  y: 0.03 * cos(0.5) - 0.03
  z: 0.045 * sin(0.6) - 0.16
  lift: -0.03 * sin(0.5)
  a: hypot(y, hypot(x + lift * sin(0.6), z + lift * cos(0.6))) - 0.16
  b: hypot(y, hypot(x - lift * sin(0.6), z - lift * cos(0.6))) - 0.16
  gain_a: screw_a/voltage / 12 / a
  gain_b: screw_b/voltage / 12 / b
events:
  - {at: 0, fault: jam, device: screw_a}
  - {at: 0, fault: jam, device: screw_b}
  - {at: 0, board: bench, ctrl: {screw_a: 0.6, screw_b: -0.5},
     send: "set mkpp=8 bkpp=0.0625 stiffness_unit=100; set joint=first ks=64; set joint=second ks=128"}
  - {name: first, at: 0.2 s, board: bench, send: "set joint=first ks=192"}
  - {name: capped, at: 0.4 s, board: bench, send: "set kp_max=12"}
  - {name: limited, at: 0.6 s, board: bench, send: "set joint=second duty_limit=0.25"}
checks:
  - {name: screw a, signal: gain_a, metric: final, to: 0.2 s, equals: 8 + 128 / 16, within: 0.5%}
  - {name: screw b, signal: gain_b, metric: final, to: 0.2 s, equals: 8 + 128 / 16, within: 0.2%}
  - {name: the other Ks, signal: gain_b, metric: final, to: 0.4 s, equals: 8 + 192 / 16,
     within: 0.2%}
  - {name: kp_max, signal: gain_b, metric: final, to: 0.6 s, equals: 12, within: 0.2%}
  - {name: each has its own duty limit, signal: screw_b/voltage, metric: final, equals: -3 V,
     within: 1%}
