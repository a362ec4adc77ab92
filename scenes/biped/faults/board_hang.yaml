description: An ankle's board hangs, and its watchdog resets it. The RCU uploads its parameters
  again, ends the walk and stands.
model: ../flat.xml
keyframe: stance
duration: 5.5 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
  - {name: fault, at: 2 s, fault: hang, device: right_ankle}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: 1.99 s, equals: 0}
  - {name: names the fault, signal: rcu/fault, target: 9, metric: peak, after: fault, from: 50 ms,
     equals: 0}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 8 deg}
  - {name: stands still, signal: "hypot(trunk/vx, trunk/vy)", metric: max, from: 5.2 s,
     below: 30 mm/s}
  - {name: at its height, signal: trunk/z, metric: final, equals: 407 mm, within: 10 mm}
  - {name: the loop runs again, signal: right_ankle/mode, metric: min, after: fault, from: 150 ms,
     above: 63}
