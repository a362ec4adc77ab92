description: The battery falls to 10 V, and the biped ends its walk and stands. At 8 V the RCU
  switches the motors off.
model: ../flat.xml
keyframe: stance
duration: 6.7 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
  - {name: fault, at: 2 s, fault: brownout, device: battery, value: 10 V}
  - {name: flat, at: 6 s, fault: brownout, device: battery, value: 8 V}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: 1.99 s, equals: 0}
  - {name: names the fault, signal: rcu/fault, target: 3, metric: peak, after: fault, from: 0.6 s,
     equals: 0}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, to: 6 s, below: 5 deg}
  - {name: stands still, signal: "hypot(trunk/vx, trunk/vy)", metric: max, from: 5.7 s, to: 6 s,
     below: 30 mm/s}
  - {name: the switch opens, signal: battery/on, metric: max, after: flat, from: 0.6 s, equals: 0}
