description: The knee's board loses power in mid-move. It comes back without scales, and stays off.
model: ../../../models/bench/knee.xml
duration: 3 s
seed: 1
events:
  - {at: 0.5 s, ctrl: {knee: 2 rad}}
  - {name: dark, at: 0.6 s, fault: brownout, device: knee_jcb, for: 20 ms}
  - {at: 1.5 s, board: bench, send: restart}
checks:
  - {name: it refuses to run, signal: knee_jcb/fault, metric: max, after: dark, equals: 1}
  - {name: it comes to rest, signal: knee/rotor_speed, metric: peak, after: dark, from: 0.3 s,
     to: 0.9 s, equals: 0}
  - {name: it finds its place again, signal: knee/angle, metric: final, equals: 2 rad,
     within: 0.5 deg}
