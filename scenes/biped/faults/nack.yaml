description: From power-up, one address in 20 on each bus is not acknowledged. The biped walks.
model: ../flat.xml
keyframe: stance
duration: 5 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 0, fault: nack, device: left_bus, rate: 5%}
  - {at: 0, fault: nack, device: right_bus, rate: 5%}
  - {at: 0.2 s, board: rcu, send: "walk speed=0.16"}
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 5 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, below: 5 deg}
  - {name: walks on, signal: trunk/vx, metric: mean, from: 3.7 s, above: 0.14 m/s}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
  - {name: the bus has errors, signal: left_bus/errors, metric: final, above: 100}
