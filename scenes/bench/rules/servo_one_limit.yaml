description: A servo with a position limit on one side only keeps to that limit.
model: ../../../models/bench/servo.xml
duration: 0.8 s
seed: 1
events:
  - {at: 0, board: bench, send: "set position_min=-97.65625 position_max=0.05", ctrl: {elbow: 0.3}}
  - {at: 0.4 s, board: bench, send: "set position_min=-0.05 position_max=97.65625", ctrl: {elbow: -0.3}}
checks:
  - {name: above, signal: elbow/angle, metric: final, to: 0.4 s, equals: 0.05 rad, within: 2%}
  - {name: below, signal: elbow/angle, metric: final, equals: -0.05 rad, within: 2%}
