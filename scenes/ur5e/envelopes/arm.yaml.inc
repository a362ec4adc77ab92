# What the envelopes share: a pose in degrees, a payload in kg, and the limits that always hold.
model: free.xml
seed: 1
variables: {pan: 0, lift: -90, elbow: 90, wrist_1: -90, wrist_2: -90, wrist_3: 0, mass: 5}
initial:
  shoulder_pan: $pan deg
  shoulder_lift: $lift deg
  elbow: $elbow deg
  wrist_1: $wrist_1 deg
  wrist_2: $wrist_2 deg
  wrist_3: $wrist_3 deg
set: {tool.mass: $mass}

signals:
  fastest: >-
    max(max(max(abs(shoulder_pan/rotor_speed), abs(shoulder_lift/rotor_speed)), abs(elbow/rotor_speed)),
        max(max(abs(wrist_1/rotor_speed), abs(wrist_2/rotor_speed)), abs(wrist_3/rotor_speed)))
  gear_load: >-
    max(max(max(abs(shoulder_pan/torque), abs(shoulder_lift/torque)), abs(elbow/torque)) / 150 N·m,
        max(max(abs(wrist_1/torque), abs(wrist_2/torque)), abs(wrist_3/torque)) / 28 N·m)
  # The Jacobian's determinant is the product of these three and the two long links' lengths.
  elbow_clearance: abs(sin(elbow/angle))
  wrist_clearance: abs(sin(wrist_2/angle))
  shoulder_clearance: >-
    abs(0.425 * cos(shoulder_lift/angle) + 0.3922 * cos(shoulder_lift/angle + elbow/angle)
        - 0.0997 * sin(shoulder_lift/angle + elbow/angle + wrist_1/angle))
  # 1 while the arm has kept 15° from the elbow's and the wrist's singularity, and that product above 0.08 m.
  regular: >-
    1 - highest(min(min(elbow_clearance, wrist_clearance) / 0.259,
                    elbow_clearance * wrist_clearance * shoulder_clearance / 0.08) < 1)

events:
  - {at: 0 s, board: arm, send: "tool tip=0,0,0.15; payload mass=$mass centre=0.02,0,0.06"}

checks:
  - {name: no fault, signal: arm/fault, metric: max, equals: 0}
  - {name: joint speed, signal: fastest, metric: max, below: 180 deg/s}
  # At power-up the arm drops into its gears' springs.
  - {name: gear torque, signal: gear_load, metric: max, from: 0.3 s, below: 100%}
