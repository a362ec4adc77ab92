description: The biped is steered from the console, and holds its heading against a twist.
model: flat.xml
keyframe: stance
duration: 22 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {name: forward, at: 0.2 s, board: rcu, send: "walk speed=0.1"}
  - {name: twist, at: 2.1 s, push: trunk, torque: [0, 0, 3 N·m], for: 200 ms}
  - {name: sideways, at: 6 s, board: rcu, send: "walk speed=0 side=0.03"}
  - {name: back, at: 10.5 s, board: rcu, send: "walk speed=-0.1 side=0"}
  - {name: curve, at: 14.5 s, board: rcu, send: "walk speed=0.1 turn=-0.15"}
  - {name: stop, at: 18.5 s, board: rcu, send: "stop"}
record: [trunk/*, "*_foot/x", "*_foot/y", "*_foot/yaw"]
record_every: 2.5 ms
checks:  # each window is a whole number of strides
  - {name: twisted, signal: trunk/yaw, metric: max, after: twist, to: 1 s, above: 5 deg}
  - {name: back on its heading, signal: trunk/yaw, metric: mean, from: 5.2 s, to: 6.5 s, equals: 0,
     within: 2 deg}
  - {name: forward, signal: trunk/vx, metric: mean, from: 3.4 s, to: 6 s, equals: 0.1 m/s,
     within: 15%}
  - {name: sideways, signal: trunk/vy, metric: mean, after: sideways, from: 1.5 s, to: 4.1 s,
     equals: 0.03 m/s, within: 30%}
  - {name: backwards, signal: trunk/vx, metric: mean, after: back, from: 1.4 s, to: 4 s,
     equals: -0.1 m/s, within: 15%}
  - {name: curves, signal: trunk/wz, metric: mean, after: curve, from: 1.6 s, to: 4.2 s,
     equals: -0.15 rad/s, within: 15%}
  - {name: stops, signal: "hypot(trunk/vx, trunk/vy)", metric: max, after: stop, from: 3 s,
     below: 20 mm/s}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 6 deg}
