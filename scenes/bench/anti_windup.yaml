description: After a step that saturates the amplifier, anti-windup (a) overshoots far less than none (b).
model: ../../models/bench/pid_pair.xml
duration: 5 s
events:
  - {at: 0, board: a_pid, send: "set kp=5 ki=10 kd=0.4 limit=0.6 anti_windup=on"}
  - {at: 0, board: b_pid, send: "set kp=5 ki=10 kd=0.4 limit=0.6 anti_windup=off"}
  - {name: step, at: 0.1 s, ctrl: {a_shaft: 3 rad, b_shaft: 3 rad}}
record: ["*/angle", "*/current", "*_pid:state.integral"]
checks:
  - {name: it saturates, signal: a_shaft/current, metric: min, after: step, from: 0.1 s, to: 0.7 s,
     above: 0.59 A}
  - {name: with anti-windup, signal: a_shaft/angle, target: 3 rad, metric: overshoot, after: step,
     below: 5%}
  - {name: without, signal: b_shaft/angle, target: 3 rad, metric: overshoot, after: step, above: 50%}
  - {name: it settles, signal: a_shaft/angle, target: 3 rad, metric: settling_time, after: step,
     below: 1.5 s}
