description: The load cell of an ankle's screw drifts. The RCU sees it while the foot is in the
  air, makes the ankle rigid, ends the walk and stands.
model: ../flat.xml
keyframe: stance
duration: 9 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
  - {name: fault, at: 1 s, fault: drift, device: left_screw_a_load, value: 2 N/s}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: 0.99 s, equals: 0}
  - {name: names the fault, signal: rcu/fault, target: 7, metric: peak, after: fault, from: 6 s,
     equals: 0}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 8 deg}
  - {name: stands still, signal: "hypot(trunk/vx, trunk/vy)", metric: max, from: 8.7 s,
     below: 30 mm/s}
  - {name: at its height, signal: trunk/z, metric: final, equals: 407 mm, within: 10 mm}
