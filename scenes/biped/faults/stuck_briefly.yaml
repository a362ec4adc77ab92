description: Each bus in turn is held low for 40 ms. The biped walks on.
model: ../flat.xml
keyframe: stance
duration: $at s + 3.3 s
seed: 1
scatter: {"*.mass": 5%}
variables: {at: 2, speed: 0.16}
vary:
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: stuck, device: left_bus, for: 40 ms}
  - {after: fault, at: 1.3 s, fault: stuck, device: right_bus, for: 40 ms}
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 5 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, below: 5 deg}
  - {name: walks on, signal: trunk/vx, metric: mean, after: fault, from: 2 s,
     equals: $speed, within: 20 mm/s}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
