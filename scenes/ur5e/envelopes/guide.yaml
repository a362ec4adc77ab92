description: >-
  Hand guiding with its default gains, in any pose and with any payload. A hand leads the tip for a second,
  also into singularities and against the end of its reach, and lets go.
extends: arm.yaml.inc
duration: 3.2 s
variables: {fx: 10, fy: -10, fz: -10, tx: 0, ty: 1, tz: 0}
vary:
  pan: uniform(-180,180)
  lift: uniform(-180,0)
  elbow: uniform(-110,110)
  wrist_1: uniform(-180,180)
  wrist_2: uniform(-180,180)
  wrist_3: uniform(-180,180)
  mass: uniform(0.01,5)
  fx: uniform(-10,10)
  fy: uniform(-10,10)
  fz: uniform(-10,10)
  tx: uniform(-1,1)
  ty: uniform(-1,1)
  tz: uniform(-1,1)

signals:
  # Of the force, the share beyond the dead band of 2 N moves the tip against 60 N·s/m.
  share: max(1 - 2 / hypot(hypot($fx, $fy), $fz), 0)
  force_error: >-
    hypot(hypot(60 * tool_tip/vx - share * ($fx), 60 * tool_tip/vy - share * ($fy)),
          60 * tool_tip/vz - share * ($fz))
  # The joints keep to 90°/s, and the hand then feels more than the damping.
  free: regular * (highest(fastest) < 80 deg/s)
  drift: >-
    hypot(hypot(tool_tip/x - hold(tool_tip/x, time > 2.6 s), tool_tip/y - hold(tool_tip/y, time > 2.6 s)),
          tool_tip/z - hold(tool_tip/z, time > 2.6 s))

events:
  - {at: 0.3 s, board: arm, send: guide}
  - {name: push, at: 0.5 s, push: tool_tip, force: [$fx, $fy, $fz], torque: [$tx, $ty, $tz], for: 1 s}

checks:
  - {name: guiding force, signal: force_error * free, metric: rms, after: push, from: 0.5 s, to: 1 s,
     below: 1 N}
  - {name: it stays, signal: drift, metric: max, below: 0.5 mm}

record: [tool_tip/v*, force_error, drift, regular, fastest]
