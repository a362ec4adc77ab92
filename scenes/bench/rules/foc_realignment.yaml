description: >-
  Alignment takes 1 s at align_current. It fails on a jam or a wrong number of poles, and starts over
  after a stop. What it finds outlasts other parameters, but not a change in how angles are counted.
model: ../../../models/bench/foc.xml
duration: 3.7 s
seed: 1
set: {gearmotor.electrical_offset: -100 deg, motor_encoder.counts: -16384}
signals:
  amps: hypot(elbow/current, elbow/current_d)
  aligning: abs(elbow/current_d) > 2 A
events:
  - {at: 0, fault: jam, device: elbow, for: 0.4 s}
  - {at: 0, board: bench, send: "set encoder_counts=-1638400 align_current=4; control mode=torque"}
  - {name: wrong, at: 0.4 s, board: bench, send: "set pole_pairs=8; restart"}
  - {name: right, at: 0.95 s, board: bench, send: "set pole_pairs=7; restart", ctrl: {elbow: 4}}
  - {name: tuned, at: 2.2 s, board: bench, send: "set speed_gain=600 dead_time=3e-7"}
  - {at: 2.4 s, board: bench, send: "set pole_pairs=6"}
  - {name: recounted, at: 2.41 s, board: bench, send: "set pole_pairs=7"}
  - {name: given, at: 3.5 s, board: bench, send: "set align_current=0 motor_zero=520"}
checks:
  - {name: a jam fails it, signal: bench/fault, metric: final, to: 0.4 s, equals: 9}
  - {name: so do wrong poles, signal: bench/fault, metric: final, to: 0.95 s, equals: 9}
  # The rotor's back-EMF takes a little of it.
  - {name: its current, signal: amps, metric: mean, after: right, from: 0.3 s, to: 0.5 s,
     above: 3.3 A, below: 4 A}
  - {name: two electrical turns out and back, signal: elbow/angle, metric: peak_to_peak,
     after: right, from: 0.1 s, to: 1.1 s, equals: 2 * 2 * pi / 700, within: 15%}
  - {name: its time, signal: aligning, metric: integral, after: right, to: 1.25 s, equals: 1.024 s,
     within: 3%}
  - {name: the current lies along q, signal: elbow/current_d, metric: mean, from: 2.1 s, to: 2.2 s,
     equals: 0 A, within: 0.003 A}
  - {name: tuning keeps it, signal: "hypot(elbow/current_d, elbow/current - 4 / 12)", metric: max,
     after: tuned, from: 30 ms, to: 0.2 s, below: 0.1 A}
  - {name: other poles do not, signal: aligning, metric: integral, after: recounted, to: 1.09 s,
     equals: 1.024 s, within: 3%}
  # That motor_zero is half an electrical turn off.
  - {name: without align_current motor_zero counts, signal: elbow/current, metric: mean,
     after: given, from: 0.1 s, equals: -4 / 12, within: 2%}
