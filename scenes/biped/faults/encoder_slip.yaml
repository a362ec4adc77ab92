description: A knee's encoder loses one count in 20. The potentiometer's integral makes up for it,
  and the biped walks.
model: ../flat.xml
keyframe: stance
duration: 5 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
  - {name: fault, at: 1 s, fault: slip, device: left_y4_encoder, value: 5%}
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 5 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, below: 10 deg}
  - {name: walks on, signal: trunk/vx, metric: mean, from: 3.7 s, above: 0.14 m/s}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
