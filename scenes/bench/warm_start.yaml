description: After a warm start the joints are under control from the first step.
model: ../../models/bench/joints.xml
warm_start: 20 ms
duration: 0.3 s
seed: 1
initial: {knee: 1 rad}
events:
  - {at: 0, ctrl: {knee_position: 1, knee_kp: 40, knee_kd: 3, knee: 4}, push: knee, torque: -4 N·m}
checks:
  - {name: it is running, signal: supervisor/mode, metric: min, equals: 1}
  - {name: the load does not move it, signal: knee/angle, target: 1 rad, metric: peak, below: 0.1 mrad}
