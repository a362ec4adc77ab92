description: A joint's board loses its supply for 0.2 s. The RCU switches the motors off, and they
  stay off when the board is back.
model: ../flat.xml
keyframe: stance
duration: $at s + 0.5 s
seed: 1
scatter: {"*.mass": 5%}
variables: {side: right, board: x2, at: 2, speed: 0.16}
vary:
  side: choice(left,right)
  board: choice(z1,x2,y3,y4,ankle)
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: brownout, device: "${side}_${board}", for: 0.2 s}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 0.11}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 1}
  - {name: the switch opens, signal: battery/on, metric: max, after: fault, from: 110 ms,
     equals: 0}
