description: A knee's encoder freezes, so its loop runs away. The RCU switches the motors off.
model: ../flat.xml
keyframe: stance
duration: 3 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
  - {name: fault, at: 2 s, fault: freeze, device: left_y4_encoder}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: 1.99 s, equals: 0}
  - {name: names the fault, signal: rcu/fault, target: 8, metric: peak, after: fault, from: 0.65 s,
     equals: 0}
  - {name: the switch opens, signal: battery/on, metric: max, after: fault, from: 0.65 s, equals: 0}
