description: The knee follows a sine while one frame in ten is corrupted, then lost, then refused.
model: ../../../models/bench/knee.xml
duration: 5 s
seed: 1
signals:
  goal: 0.3 * sin(3 * (time - 0.5))
events:
  - {at: 0.5 s, ctrl: {knee: goal}}
  - {at: 1 s, fault: corrupt, device: bus, rate: 10%, for: 1.3 s}
  - {at: 2.3 s, fault: drop, device: bus, rate: 10%, for: 1.3 s}
  - {at: 3.6 s, fault: nack, device: bus, rate: 10%, for: 1.3 s}
checks:
  - {name: it follows, signal: knee/angle, target: goal, metric: peak, from: 1 s, below: 4 deg}
  - {name: it never stops, signal: knee_jcb/mode, metric: min, from: 0.5 s, above: 63}
  - {name: it has met bad sums, signal: "knee_jcb:state.bad_frames", metric: final, above: 0,
     below: 1.3 * 80}
