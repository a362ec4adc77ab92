description: Two boards' microsecond clocks and two encoders' counters wrap during a walk.
model: ../flat.xml
keyframe: stance
duration: 5 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0, fault: wrap, device: rcu, value: 2 s}
  - {at: 0, fault: wrap, device: left_y4, value: 1.5 s}
  - {at: 0, fault: wrap, device: left_y4_encoder, value: 100}
  - {at: 0, fault: wrap, device: right_screw_a_encoder, value: 50}
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 5 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, below: 5 deg}
  - {name: walks on, signal: trunk/vx, metric: mean, from: 3.7 s, above: 0.14 m/s}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
