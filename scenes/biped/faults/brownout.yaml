description: The battery falls to 10 V, and the biped ends its walk and stands. At 8 V the RCU
  switches the motors off.
model: ../flat.xml
keyframe: stance
duration: $at s + 4.7 s
seed: 1
scatter: {"*.mass": 5%}
variables: {at: 2, speed: 0.16}
vary:
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: brownout, device: battery, value: 10 V}
  - {name: flat, after: fault, at: 4 s, fault: brownout, device: battery, value: 8 V}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 0.6}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 3}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, to: $at s + 4 s, below: 5 deg}
  - {name: stands still, signal: "hypot(trunk/vx, trunk/vy)", metric: max, after: fault,
     from: 3.7 s, to: 4 s, below: 30 mm/s}
  - {name: the switch opens, signal: battery/on, metric: max, after: flat, from: 0.6 s, equals: 0}
