description: A motor's encoder loses one count in 20. That stays within its sensor_limit, and the
  biped walks.
model: ../flat.xml
keyframe: stance
duration: $at s + 3.3 s
seed: 1
scatter: {"*.mass": 5%}
variables: {side: left, drive: y4, at: 1, speed: 0.16}
vary:
  side: choice(left,right)
  drive: choice(z1,x2,y3,y4,screw_a,screw_b)
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, fault: slip, device: "${side}_${drive}_encoder", value: 5%}
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 5 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, below: 10 deg}
  - {name: walks on, signal: trunk/vx, metric: mean, after: fault, from: 2 s,
     equals: $speed, within: 20 mm/s}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
