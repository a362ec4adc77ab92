description: The knee's 16-bit encoder counter wraps on the way out and on the way back.
model: ../../../models/bench/knee.xml
duration: 2.5 s
seed: 1
events:
  - {at: 0, fault: wrap, device: encoder, value: 300}
  - {at: 0.3 s, ctrl: {knee: 0.5 rad}}
  - {at: 1.3 s, ctrl: {knee: 0}}
checks:
  - {name: out, signal: knee/angle, target: 0.5 rad, metric: peak, from: 1 s, to: 1.3 s,
     below: 0.5 deg}
  - {name: back, signal: knee/angle, metric: peak, from: 2 s, below: 0.5 deg}
