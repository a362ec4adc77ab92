description: >-
  A step in the set-point kicks a derivative on the error (b), and not one on the measurement (a).
  Both meet a load alike.
model: ../../models/bench/pid_pair.xml
duration: 3 s
set: {"*_gearmotor.current_bandwidth": 1 kHz}
events:
  - {at: 0, board: a_pid, send: "set kp=5 kd=0.3 filter=10ms derivative=measurement"}
  - {at: 0, board: b_pid, send: "set kp=5 kd=0.3 filter=10ms derivative=error"}
  - {name: step, at: 0.1 s, ctrl: {a_shaft: 0.1 rad, b_shaft: 0.1 rad}}
  - {name: load, at: 2 s, push: a_shaft, torque: 0.3 N·m}
  - {at: 2 s, push: b_shaft, torque: 0.3 N·m}
record: ["*/angle", "*/current"]
checks:
  - {name: on the measurement only P acts, signal: a_shaft/current, metric: peak, after: step,
     to: 0.1 s, equals: 5 * 0.1, within: 2%}
  - {name: on the error it kicks, signal: b_shaft/current, metric: peak, after: step, to: 0.1 s,
     above: 5 * 5 * 0.1}
  - {name: the same under load, signal: a_shaft/angle, target: b_shaft/angle, metric: peak,
     after: load, below: 0.01 mrad}
