description: >-
  A phase trips at trip_current either way, or without that at the end of its ADC's range. A motor
  that has tripped on I²t cools at its rated current squared, and a rated current of 0 turns that off.
model: ../../../models/bench/foc.xml
duration: 1.8 s
seed: 1
set: {gearmotor.electrical_offset: -90 deg, gearmotor.sense_range: 10}
signals:
  phase: max(abs(elbow/current_a), max(abs(elbow/current_b), abs(elbow/current_c)))
  rise: 12 * 50 * max(time - 0.1 - 0.3 * ((time >= 0.3) + (time >= 0.6) + (time >= 0.9)), 0)
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0, board: bench, ctrl: {elbow: rise}, send: "control mode=torque;
     set motor_zero=585 current_span=20 trip_current=4 rated_current=0 overload=0"}
  - {at: 0.3 s, board: bench, send: restart, ctrl: {elbow: -rise}}
  - {at: 0.6 s, board: bench, send: "set trip_current=0; restart", ctrl: {elbow: 1.5 * rise}}
  - {at: 0.9 s, board: bench, send: restart, ctrl: {elbow: -1.5 * rise}}
  - {at: 1.2 s, board: bench, send: "set rated_current=4 overload=5; restart", ctrl: {elbow: 0}}
  - {at: 1.35 s, ctrl: {elbow: 12 * 8}}
  - {name: hot, when: elbow_jcb/fault == 8}
  - {after: hot, at: 50 ms, board: bench, send: restart, ctrl: {elbow: 0}}
  - {name: warm, after: hot, at: 0.2 s, ctrl: {elbow: 12 * 8}}
checks:
  - {<<: &most {signal: phase, metric: max, within: 3%}, name: trip_current, to: 0.3 s, equals: 4 A}
  - {<<: *most, name: backwards, from: 0.3 s, to: 0.6 s, equals: 4 A}
  - {<<: *most, name: the top of the range, from: 0.6 s, to: 0.9 s, equals: 10 A}
  - {<<: *most, name: the bottom, from: 0.9 s, to: 1.2 s, equals: 10 A}
  - {name: from cold, signal: time - 1.35 s, metric: min, after: hot, equals: 5 / (64 - 16),
     within: 3%}
  - {name: after 0.2 s of cooling, signal: elbow/current > 4 A, metric: integral, after: warm,
     equals: 0.2 * 16 / (64 - 16), within: 3%}
