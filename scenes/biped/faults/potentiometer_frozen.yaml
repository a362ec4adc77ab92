description: A potentiometer freezes. Nothing shows whether it or the encoder is wrong, so the RCU
  switches the motors off.
model: ../flat.xml
keyframe: stance
duration: $at s + 1.5 s
seed: 1
scatter: {"*.mass": 5%}
variables: {side: left, joint: y3, at: 2, speed: 0.16}
vary:
  side: choice(left,right)
  joint: choice(z1,x2,y3,y4,y5,x6)
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: freeze, device: "${side}_${joint}_pot"}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 1.3}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 8}
  - {name: the switch opens, signal: battery/on, metric: final, equals: 0}
