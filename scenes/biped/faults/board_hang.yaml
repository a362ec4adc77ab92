description: A joint's board hangs, and its watchdog resets it. The RCU uploads its parameters
  again, ends the walk and stands.
model: ../flat.xml
keyframe: stance
duration: $at s + 3.5 s
seed: 1
scatter: {"*.mass": 5%}
variables: {side: right, board: ankle, at: 2, speed: 0.16}
vary:
  side: choice(left,right)
  board: choice(z1,x2,y3,y4,ankle)
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: hang, device: "${side}_${board}"}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: seconds unnoticed, signal: rcu/fault == 0, metric: integral, after: fault, below: 0.05}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 9}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 8 deg}
  - {name: stands still, signal: "hypot(trunk/vx, trunk/vy)", metric: max, after: fault,
     from: 3.2 s, below: 30 mm/s}
  - {name: at its height, signal: trunk/z, metric: final, equals: 407 mm, within: 10 mm}
  - {name: the loop runs again, signal: "${side}_${board}/mode", metric: min, after: fault,
     from: 150 ms, above: 63}
