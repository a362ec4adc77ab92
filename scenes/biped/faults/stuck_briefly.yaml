description: Each bus in turn is held low for 40 ms. The biped walks on.
model: ../flat.xml
keyframe: stance
duration: 5 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
  - {at: 1.7 s, fault: stuck, device: left_bus, for: 40 ms}
  - {at: 3 s, fault: stuck, device: right_bus, for: 40 ms}
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 5 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, below: 5 deg}
  - {name: walks on, signal: trunk/vx, metric: mean, from: 3.7 s, above: 0.14 m/s}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
