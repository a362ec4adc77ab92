description: >-
  The force loop presses on 1e6 N/m with no Coulomb friction to calm it, and stays stable.
model: slick.xml
keyframe: nominal
duration: 6 s
seed: 1
set:
  shoulder_pan_drive.coulomb_friction: 0
  shoulder_pan_drive.breakaway_friction: 0
  shoulder_lift_drive.coulomb_friction: 0
  shoulder_lift_drive.breakaway_friction: 0
  elbow_drive.coulomb_friction: 0
  elbow_drive.breakaway_friction: 0
  wrist_1_drive.coulomb_friction: 0
  wrist_1_drive.breakaway_friction: 0
  wrist_2_drive.coulomb_friction: 0
  wrist_2_drive.breakaway_friction: 0
  wrist_3_drive.coulomb_friction: 0
  wrist_3_drive.breakaway_friction: 0

events:
  - {at: 0.2 s, board: arm, send: "tool tip=0,0,0.1; payload mass=0.5 centre=0,0,0.025"}
  - {at: 0.5 s, board: arm, send: "hybrid force=0,0,-10"}
  # The gain under test, in m/s for each newton of error.
  - {at: 2 s, board: arm, send: "hybrid force=0,0,-10 approach=0 gain=0.0005"}

checks:
  - {name: contact is stable, signal: pad/normal_force, target: 10 N, metric: rms, from: 5 s,
     below: 2 N}

record: [pad/normal_force]
plots: [pad/normal_force]
