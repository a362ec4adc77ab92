description: A servo's joint encoder freezes while it turns, and the brake closes.
model: ../../../models/bench/servo.xml
duration: 2 s
seed: 1
events:
  - {at: 0, board: bench, send: set sensor_limit=0.02}
  - {at: 0.3 s, ctrl: {elbow: time - 0.3}}
  - {name: frozen, at: 1 s, fault: freeze, device: joint_encoder}
checks:
  - {name: no false alarm, signal: elbow_jcb/fault, metric: max, to: 1 s, equals: 0}
  - {name: it sees the fault, signal: elbow_jcb/fault, metric: max, equals: 5}
  - {name: it stops short, signal: elbow/angle, metric: change, after: frozen, below: 3 deg}
