description: A knee's board stops answering. The RCU switches the motors off.
model: ../flat.xml
keyframe: stance
duration: 2.5 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
  - {name: fault, at: 2 s, fault: nack, device: left_bus, address: 0x13}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: 1.99 s, equals: 0}
  - {name: names the fault, signal: rcu/fault, target: 1, metric: peak, after: fault, from: 110 ms,
     equals: 0}
  - {name: the switch opens, signal: battery/on, metric: max, after: fault, from: 110 ms,
     equals: 0}
  - {name: the board times out, signal: left_y4/fault, metric: min, after: fault, from: 110 ms,
     equals: 2}
