description: The servo's speed loop keeps its margins. It turns slowly, so that friction is constant.
model: ../../models/bench/servo.xml
duration: 0.5 s
seed: 1
events:
  - {at: 0, board: bench, send: "control mode=speed", ctrl: {elbow: 0.4 rad/s}}
responses:
  - {name: speed loop, inject: elbow/command, amplitude: 4 A, from: 20 Hz, to: 500 Hz}
checks:
  - {name: phase margin, signal: speed loop, metric: phase_margin, above: 45 deg, tolerance: 2 deg}
  - {name: gain margin, signal: speed loop, metric: gain_margin, above: 10 dB, tolerance: 1 dB}
  - {name: sensitivity, signal: speed loop, metric: peak_sensitivity, below: 6 dB, tolerance: 1 dB}
