description: A stuck bus stops the knee within its timeout, and it runs again after a restart.
model: ../../../models/bench/knee.xml
duration: 3 s
seed: 1
events:
  - {at: 0.5 s, ctrl: {knee: 2 rad}}
  - {name: stuck, at: 0.6 s, fault: stuck, device: bus, for: 0.5 s}
  - {at: 1.5 s, board: bench, send: restart}
checks:
  - {name: it times out, signal: knee_jcb/fault, metric: min, after: stuck, from: 0.1 s, to: 0.5 s,
     equals: 2}
  - {name: it stays off when the bus is back, signal: knee/rotor_speed, metric: peak, after: stuck,
     from: 0.3 s, to: 0.9 s, equals: 0}
  - {name: it runs again, signal: knee/angle, metric: final, equals: 2 rad, within: 0.5 deg}
