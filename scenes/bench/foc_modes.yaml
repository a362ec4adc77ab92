description: Under field-oriented control the servo meets the same checks as on an ideal amplifier.
extends: servo_modes.yaml
model: ../../models/bench/foc.xml
checks:
  - {name: no current along d, signal: elbow/current_d, metric: rms, after: torque, below: 0.05 A}

  # At 1.5 rad/s: 11.73 N·m of friction at 12 N·m/A, 8 V·s/rad, and 1050 electrical rad/s.
  - {name: q current, signal: elbow/current, metric: mean, after: speed, from: 0.5 s, to: 1.5 s,
     equals: 11.73 / 12, within: 1%}
  - {name: q voltage, signal: elbow/voltage, metric: mean, after: speed, from: 0.5 s, to: 1.5 s,
     equals: 0.2 * 11.73 / 12 + 8 * 1.5, within: 1%}
  - {name: d voltage, signal: elbow/voltage_d, metric: mean, after: speed, from: 0.5 s, to: 1.5 s,
     equals: -1050 * 0.0003 * 11.73 / 12, within: 1%}
