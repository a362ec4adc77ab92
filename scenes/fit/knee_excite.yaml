description: Moves the knee so that its log tells friction, backlash and inertia apart.
model: ../../models/bench/knee.xml
duration: 16 s
seed: 1

# Every part starts and ends at rest at zero, within ±25°.
signals:
  # Slow, then quick sweeps: Coulomb against viscous friction.
  sweeps: 20 deg * sin(2 * pi * (ramp((time - 0.5 s) / 3 s) + 2 * ramp((time - 3.5 s) / 2 s)))
  # Small reversals, in which the motor crosses the backlash.
  reversals: 1.5 deg * sin(2 * pi * 4 * ramp((time - 5.5 s) / 2 s))
  # From 1 to 10 Hz, ever smaller: inertia, and the gear's spring.
  progress: ramp((time - 7.5 s) / 4 s)
  chirp: 10 deg / (1 + 4 * progress) * sin(2 * pi * (4 * progress + 18 * progress * progress))
  # Swings as fast as the supply allows, so that the motor alone sets the pace.
  out: quintic((time - 12 s) / 0.15 s) - quintic((time - 13 s) / 0.15 s)
  back: quintic((time - 14 s) / 0.15 s) - quintic((time - 15 s) / 0.15 s)

  # What the RCU knows at 80 Hz.
  target: bench:link.axis[0].command.position
  angle: bench:link.axis[0].measured.position
  torque: bench:link.axis[0].measured.torque
events:
  - {at: 0 s, ctrl: {knee: sweeps + reversals + chirp + 25 deg * (out - back)}}
record: [target, angle, torque]
record_every: 12.5 ms
checks:
  - {name: it stays within its range, signal: knee/angle, metric: peak, below: 35 deg}
  - {name: the load cell does not saturate, signal: knee/torque, metric: peak, below: 10 N·m}
  - {name: the loop never stops, signal: knee_jcb/mode, metric: min, from: 0.5 s, above: 63}
