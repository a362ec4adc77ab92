description: A servo board in torque, speed and compliant position mode.
model: ../../models/bench/servo.xml
duration: 7 s
seed: 1
events:
  - {at: 0, board: bench, send: "control mode=torque"}
  - {name: torque, at: 0.5 s, ctrl: {elbow: 10}}
  - {name: speed, at: 1 s, board: bench, send: "control mode=speed", ctrl: {elbow: 1.5}}
  - {name: position, at: 3.5 s, board: bench, send: "control mode=position", ctrl: {elbow: 2}}
  - {name: soft, at: 5 s, board: bench, send: "set ks=50 damping=30", push: elbow, torque: 37 N·m}
checks:
  # 10 N·m less 6 of friction, against 2.5 kg·m² and 3.82 N·m·s/rad, for half a second.
  - {name: torque accelerates it, signal: elbow/speed, metric: final, after: torque, to: 0.5 s,
     equals: 4 / 3.82 * (1 - exp(-0.5 * 3.82 / 2.5)), within: 2%}
  - {name: holds its speed, signal: elbow/speed, metric: mean, after: speed, from: 0.5 s, to: 1.5 s,
     equals: 1.5 rad/s, within: 0.1%}
  - {name: stops at the joint limit, signal: elbow/angle, metric: max, above: 2.999 rad,
     below: 3.02 rad}
  - {name: returns, signal: elbow/angle, target: 2 rad, metric: peak, after: position, from: 1.2 s,
     to: 1.5 s, below: 0.005 deg}
  - {name: gives way at 1850 N·m/rad, signal: elbow/angle, target: 2 rad, metric: mean, after: soft,
     from: 1.5 s, equals: 37 / 1850, within: 2%}
