description: The bus with the IMU sticks. The RCU switches the motors off.
model: ../flat.xml
keyframe: stance
duration: $at s + 0.5 s
seed: 1
scatter: {"*.mass": 5%}
variables: {at: 2, speed: 0.16}
vary:
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: stuck, device: left_bus}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 0.13}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 5}
  - {name: the switch opens, signal: battery/on, metric: max, after: fault, from: 130 ms,
     equals: 0}
