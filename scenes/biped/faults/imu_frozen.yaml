description: The IMU freezes. The biped ends its walk without it, and stands.
model: ../flat.xml
keyframe: stance
duration: $at s + 3.5 s
seed: 1
scatter: {"*.mass": 5%}
variables: {at: 2, speed: 0.16}
vary:
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: freeze, device: imu}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 0.15}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 2}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 15 deg}
  - {name: stands still, signal: "hypot(trunk/vx, trunk/vy)", metric: max, after: fault,
     from: 3.2 s, below: 30 mm/s}
  - {name: at its height, signal: trunk/z, metric: final, equals: 407 mm, within: 10 mm}
