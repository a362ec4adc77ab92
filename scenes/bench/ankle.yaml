description: A dual board moves pitch and roll with two screws, and makes only the roll compliant.
model: ../../models/bench/ankle.xml
duration: 7 s
seed: 1
events:
  - {name: far, at: 0.5 s, ctrl: {screw_a: -40 deg, screw_b: 15 deg}}
  - {name: back, at: 2 s, ctrl: {screw_a: 0, screw_b: 0}}
  - {name: soft, at: 3.5 s, board: bench, send: "set joint=second ks=20 damping=32"}
  - {after: soft, push: roll, torque: 0.5 N·m}
  - {after: soft, push: pitch, torque: 0.5 N·m}
checks:
  - {name: pitch arrives, signal: pitch/angle, target: -40 deg, metric: peak, after: far, from: 1 s,
     to: 1.5 s, below: 1 deg}
  - {name: roll arrives, signal: roll/angle, target: 15 deg, metric: peak, after: far, from: 1 s,
     to: 1.5 s, below: 1 deg}
  - {name: roll gives way, signal: roll/angle, metric: mean, after: soft, from: 2.5 s,
     equals: 0.5 / 5, within: 10%}
  - {name: pitch does not, signal: pitch/angle, metric: peak, after: soft, from: 2.5 s,
     below: 0.5 deg}
