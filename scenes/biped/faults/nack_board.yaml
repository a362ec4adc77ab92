description: A joint's board stops answering. The RCU switches the motors off.
model: ../flat.xml
keyframe: stance
duration: $at s + 0.5 s
seed: 1
scatter: {"*.mass": 5%}
variables: {side: left, address: 0x13, at: 2, speed: 0.16}
vary:
  side: choice(left,right)
  address: choice(0x10,0x11,0x12,0x13,0x14)
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
signals:
  board_faults: ${side}_z1/fault + ${side}_x2/fault + ${side}_y3/fault + ${side}_y4/fault +
    ${side}_ankle/fault
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: nack, device: "${side}_bus", address: $address}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 0.11}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 1}
  - {name: the switch opens, signal: battery/on, metric: max, after: fault, from: 110 ms,
     equals: 0}
  - {name: the board times out, signal: board_faults, metric: min, after: fault, from: 110 ms,
     equals: 2}
