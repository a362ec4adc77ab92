description: >-
  A servo with a position limit on one side only keeps to that limit. Made soft, it gives way from
  there, however far beyond it the target is.
model: ../../../models/bench/servo.xml
duration: 1.3 s
seed: 1
events:
  - {at: 0, board: bench, send: "set position_min=-97.65625 position_max=0.05", ctrl: {elbow: 0.3}}
  - {at: 0.4 s, board: bench, send: "set position_min=-0.05 position_max=97.65625", ctrl: {elbow: -0.3}}
  - {at: 0.8 s, board: bench, send: "set ks=50 damping=20"}
  - {at: 0.85 s, push: elbow, torque: 37 N·m}
checks:
  - {name: above, signal: elbow/angle, metric: final, to: 0.4 s, equals: 0.05 rad, within: 2%}
  - {name: below, signal: elbow/angle, metric: final, to: 0.8 s, equals: -0.05 rad, within: 2%}
  - {name: it gives way, signal: elbow/angle + 0.05 rad, metric: final, equals: 37 / (50 * 37),
     within: 5%}
