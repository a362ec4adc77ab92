description: Another motion of the knee, like a stride, whose log is held out of the fit.
model: ../../models/bench/knee.xml
duration: 6 s
seed: 1
signals:
  phase: 2 * pi * 1.2 * max(time - 0.5 s, 0)
  target: bench:link.axis[0].command.position
  angle: bench:link.axis[0].measured.position
  torque: bench:link.axis[0].measured.torque
events:
  - {at: 0 s, ctrl: {knee: 12 deg * sin(phase) + 6 deg * sin(2 * phase) + 2 deg * sin(4.3 * phase)}}
record: [target, angle, torque]
record_every: 12.5 ms
checks:
  - {name: it stays within its range, signal: knee/angle, metric: peak, below: 35 deg}
