description: A servo's microsecond clock wraps while it follows a ramp, and nothing shows.
model: ../../../models/bench/servo.xml
duration: 2 s
seed: 1
events:
  - {at: 0, fault: wrap, device: elbow_jcb, value: 1.5007 s}
  - {at: 0, fault: wrap, device: bench, value: 1.6 s}
  - {at: 0.3 s, ctrl: {elbow: time - 0.3}}
checks:
  - {name: the speed is steady, signal: elbow/speed, target: 1 rad/s, metric: peak, from: 1 s,
     below: 0.01 rad/s}
