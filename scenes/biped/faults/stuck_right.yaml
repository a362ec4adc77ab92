description: The bus with the power switch sticks. Its boards time out and brake, the RCU idles
  the others, and the switch opens when the bus comes free.
model: ../flat.xml
keyframe: stance
duration: $at s + 1 s
seed: 1
scatter: {"*.mass": 5%}
variables: {at: 2, speed: 0.16}
vary:
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: stuck, device: right_bus, for: 0.8 s}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 0.13}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 5}
  - {name: a cut-off board times out, signal: right_y4/fault, metric: min, after: fault,
     from: 110 ms, to: 0.8 s, equals: 2}
  - {name: no motor draws current, signal: battery/current, metric: max, after: fault, from: 130 ms,
     below: 1 mA}
  - {name: the switch opens, signal: battery/on, metric: final, equals: 0}
