description: The bus with the power switch sticks. Its boards time out and brake, the RCU idles
  the others, and the switch opens when the bus comes free.
model: ../flat.xml
keyframe: stance
duration: 3 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
  - {name: fault, at: 2 s, fault: stuck, device: right_bus, for: 0.8 s}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: 1.99 s, equals: 0}
  - {name: names the fault, signal: rcu/fault, target: 5, metric: peak, after: fault, from: 130 ms,
     equals: 0}
  - {name: a cut-off board times out, signal: right_y4/fault, metric: min, after: fault,
     from: 110 ms, to: 0.8 s, equals: 2}
  - {name: no motor draws current, signal: battery/current, metric: max, after: fault, from: 130 ms,
     below: 1 mA}
  - {name: the switch opens, signal: battery/on, metric: final, equals: 0}
