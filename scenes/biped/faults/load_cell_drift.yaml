description: The load cell of an ankle's screw drifts. The RCU sees it while the foot is in the
  air, makes the ankle rigid, ends the walk and stands.
model: ../flat.xml
keyframe: stance
duration: $at s + 8 s
seed: 1
scatter: {"*.mass": 5%}
variables: {side: left, drive: screw_a, at: 1, speed: 0.16}
vary:
  side: choice(left,right)
  drive: choice(screw_a,screw_b)
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: drift, device: "${side}_${drive}_load", value: 2 N/s}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 5}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 7}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 8 deg}
  - {name: stands still, signal: "hypot(trunk/vx, trunk/vy)", metric: max, after: fault,
     from: 7.7 s, below: 30 mm/s}
  - {name: at its height, signal: trunk/z, metric: final, equals: 407 mm, within: 10 mm}
