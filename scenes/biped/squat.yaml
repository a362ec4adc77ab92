description: The biped squats 100 mm twice and keeps its trunk upright.
model: flat.xml
duration: 9.5 s
seed: 1
signals:
  depth: 407 mm - trunk/z
events:
  - {name: squat, at: 2 s, board: rcu, send: "squat depth=100mm period=3 count=2"}
record: [depth, trunk/*, left_y3/angle, left_y4/*, left_y5/angle, left_screw_a/*, battery/*]
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 3 deg}
  - {name: first squat, signal: depth, metric: max, after: squat, to: 3 s, equals: 100 mm,
     within: 3 mm}
  - {name: up in between, signal: depth, metric: min, after: squat, from: 2.5 s, to: 3.5 s,
     below: 3 mm}
  - {name: second squat, signal: depth, metric: max, after: squat, from: 3 s, to: 6 s,
     equals: 100 mm, within: 3 mm}
  - {name: ends in stance, signal: depth, metric: peak, after: squat, from: 6.5 s, below: 3 mm}
  - {name: both feet stay down, signal: "min(left_foot/force_z, right_foot/force_z)", metric: min,
     after: squat, above: 15 N}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
