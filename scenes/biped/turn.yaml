description: The biped turns 90° on the spot.
model: flat.xml
keyframe: stance
duration: 11 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {name: turn, at: 0.5 s, board: rcu, send: "turn angle=90deg"}
record: [trunk/*, "*_foot/yaw", "*_z1/angle", "rcu:attitude.yaw"]
record_every: 2.5 ms
checks:
  - {name: turns 90°, signal: trunk/yaw, metric: final, equals: 90 deg, within: 5 deg}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 5 deg}
  - {name: stays on the spot, signal: "hypot(trunk/x, trunk/y)", metric: final, below: 100 mm}
  - {name: ends at rest, signal: "hypot(trunk/vx, trunk/vy)", metric: max, from: 10.5 s,
     below: 20 mm/s}
