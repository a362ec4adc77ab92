description: >-
  Impedance with its default gains, in any pose and with any payload. A wrench steps onto the tip, and
  off again.
extends: arm.yaml.inc
duration: 3.6 s
variables: {law: impedance, fx: 10, fy: -10, fz: -10, tx: 0, ty: 1, tz: 0}
vary:
  pan: uniform(-180,180)
  lift: uniform(-180,0)
  elbow: uniform(-140,140)
  wrist_1: uniform(-180,180)
  wrist_2: uniform(-180,180)
  wrist_3: uniform(-180,180)
  mass: uniform(0.01,5)
  fx: uniform(-15,15)
  fy: uniform(-15,15)
  fz: uniform(-15,15)
  tx: uniform(-1,1)
  ty: uniform(-1,1)
  tz: uniform(-1,1)

signals:
  x: tool_tip/x - hold(average(tool_tip/x, 0.2 s), time > 0.7 s)
  y: tool_tip/y - hold(average(tool_tip/y, 0.2 s), time > 0.7 s)
  z: tool_tip/z - hold(average(tool_tip/z, 0.2 s), time > 0.7 s)
  deflection: hypot(hypot(x, y), z)
  # The force that 1000 N/m would give there, less the true one.
  force_error: hypot(hypot(1000 * x - ($fx), 1000 * y - ($fy)), 1000 * z - ($fz))

events:
  - {at: 0.7 s, board: arm, send: $law}
  - {name: push, at: 0.8 s, push: tool_tip, force: [$fx, $fy, $fz], torque: [$tx, $ty, $tz], for: 1.4 s}
  - {name: let_go, at: 2.2 s}

checks:
  - {name: spring force, signal: force_error * regular, metric: rms, after: push, from: 0.9 s, to: 1.4 s,
     below: 1 N}
  - {name: it comes back, signal: deflection, metric: rms, after: let_go, from: 0.9 s, below: 1 mm}

record: [x, y, z, force_error, regular, fastest]
