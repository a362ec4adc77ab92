description: With its limits at their widest a servo has none, in speed, position and torque mode.
model: ../../models/bench/servo.xml
duration: 5.5 s
seed: 1
initial: {elbow: 96 rad}
events:
  - {at: 0, board: bench, ctrl: {elbow: 15}, send: "control mode=speed; set speed_limit=16 sensor_limit=0.01;
     set position_min=-97.65625 position_max=97.65625"}
  - {at: 2.1 s, ctrl: {elbow: 0}}
  - {name: position, at: 2.4 s, board: bench, send: "control mode=position", ctrl: {elbow: 127.99}}
  - {name: soft, at: 3.5 s, board: bench, send: "set ks=50 damping=30", push: elbow, torque: 37 N·m, for: 0.8 s}
  - {name: restart, at: 4.3 s, board: bench, send: "set ks=255 joint_zero=0"}
  - {name: torque, at: 5 s, board: bench, send: "control mode=torque", ctrl: {elbow: 10}}
checks:
  - {name: holds its speed, signal: elbow/speed, target: 15 rad/s, metric: peak, from: 1 s, to: 2.1 s,
     below: 0.02 rad/s}
  - {name: comes back across the wrap, signal: elbow/angle, metric: final, after: position,
     to: 1.1 s, equals: 127.99 rad, within: 0.5 mrad}
  - {name: gives way across it, signal: elbow/angle, metric: final, after: soft, to: 0.8 s,
     equals: 127.99 + 37 / 1850, within: 0.5 mrad}
  - {name: feels the load there, signal: "bench:link.axis[0].measured.torque", metric: mean,
     after: soft, from: 0.6 s, to: 0.8 s, equals: -37, within: 2%}
  - {name: calibrates again after many turns, signal: "bench:link.axis[0].measured.torque",
     metric: peak, after: restart, from: 0.6 s, to: 0.7 s, below: 3}
  - {name: takes a torque, signal: elbow/speed, metric: final,
     equals: 4 / 3.82 * (1 - exp(-0.5 * 3.82 / 2.5)), within: 3%}
  - {name: no fault, signal: elbow_jcb/fault, metric: max, equals: 0, within: 0}
