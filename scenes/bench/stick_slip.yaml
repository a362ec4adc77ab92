description: >-
  Where static friction exceeds sliding friction, a joint sticks and slips at 0.02 rad/s and runs
  smoothly at 1 rad/s (a). Where the two are equal it is smooth at both (b).
model: ../../models/bench/pid_pair.xml
duration: 14 s
set:
  "*_gearmotor.current_bandwidth": 1 kHz
  "*_gearmotor.viscous_friction": 0.02
  "*_gearmotor.coulomb_friction": 0.1 N·m
  a_gearmotor.breakaway_friction: 0.16 N·m
signals:
  target: 0.02 * time + 0.98 * max(time - 9 s, 0)
events:
  - {at: 0, board: a_pid, send: "set kp=4 kd=0.1"}
  - {at: 0, board: b_pid, send: "set kp=4 kd=0.1", ctrl: {a_shaft: target, b_shaft: target}}
record: [target, "*/angle", "*/speed"]
checks:
  - {name: stuck most of the time, signal: abs(a_shaft/speed) < 0.002, metric: mean, from: 4 s, to: 9 s,
     above: 0.7}
  - {name: slips at many times the speed, signal: a_shaft/speed, metric: max, from: 4 s, to: 9 s,
     above: 5 * 0.02}
  - {name: smooth without stiction, signal: b_shaft/speed, target: 0.02, metric: peak, from: 4 s,
     to: 9 s, below: 0.05 * 0.02}
  - {name: smooth at speed, signal: a_shaft/speed, target: 1, metric: peak, from: 12 s, below: 0.01}
