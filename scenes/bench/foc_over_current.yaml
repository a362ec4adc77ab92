description: >-
  With ten times the true inductance in its parameters the current loop is unstable, and the board
  trips within a PWM period of passing its limit.
model: ../../models/bench/foc.xml
timestep: 50 us
duration: 0.4 s
seed: 1
signals:
  phase: max(abs(elbow/current_a), max(abs(elbow/current_b), abs(elbow/current_c)))
events:
  - {at: 0, board: bench, send: "set trip_current=2"}
  - {name: mistake, at: 0.3 s, board: bench, send: "set inductance=0.003"}
  # At zero current the dead time can keep even this loop quiet.
  - {at: 0.31 s, ctrl: {elbow: 0.01 deg}}
  # The board's reading is within 0.1 A of the truth.
  - {name: passed, when: (phase > 2.1 A) + (elbow_jcb/fault == 7)}
record: [elbow/current_*]
checks:
  - {name: runs until then, signal: elbow_jcb/fault, metric: max, to: 0.3 s, equals: 0}
  - {name: reaches the limit, signal: phase, metric: max, above: 1.9 A, tolerance: none}
  - {name: trips, signal: elbow_jcb/fault, metric: max, after: passed, to: 1 ms, equals: 7}
  - {name: the current ends, signal: phase, metric: max, after: passed, from: 0.15 ms, below: 1 mA}
