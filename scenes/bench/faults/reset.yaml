description: A servo is reset under load, and later hangs. Its brake holds the joint both times.
model: ../../../models/bench/servo.xml
duration: 3 s
seed: 1
events:
  - {at: 0.3 s, ctrl: {elbow: 0.5 rad}, push: elbow, torque: 40 N·m}
  - {name: reset, at: 1 s, fault: reset, device: elbow_jcb}
  - {at: 1.5 s, board: bench, send: restart}
  - {name: hang, at: 2.5 s, fault: hang, device: elbow_jcb}
checks:
  - {name: it stays put, signal: elbow/angle, target: 0.5 rad, metric: peak, after: reset,
     below: 1 deg}
  - {name: no current after the reset, signal: elbow/current, metric: peak, after: reset,
     from: 10 ms, to: 0.5 s, below: 1 mA}
  - {name: it runs again, signal: elbow_jcb/mode, metric: min, from: 2 s, to: 2.5 s, above: 63}
  - {name: the watchdog ends the hang, signal: elbow/current, metric: peak, after: hang,
     from: 15 ms, below: 1 mA}
