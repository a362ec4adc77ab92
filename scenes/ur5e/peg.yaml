description: >-
  A 20 mm peg goes into a hole with 0.5 mm of clearance that is 2 mm off: under position control,
  under impedance control, and under position control on a passive remote-centre compliance.
model: peg.xml
duration: 4 s
seed: 1
initial:
  stiff_shoulder_lift: -90 deg
  stiff_elbow: 90 deg
  stiff_wrist_1: -90 deg
  stiff_wrist_2: -90 deg
  soft_shoulder_lift: -90 deg
  soft_elbow: 90 deg
  soft_wrist_1: -90 deg
  soft_wrist_2: -90 deg
  rcc_shoulder_lift: -90 deg
  rcc_elbow: 90 deg
  rcc_wrist_1: -90 deg
  rcc_wrist_2: -90 deg

signals:
  stiff: stiff_tool_peg/contact_force
  soft: soft_tool_peg/contact_force
  rcc: rcc_tool_peg/contact_force
  soft_share: highest(soft) / max(highest(stiff), 1 N)
  rcc_share: highest(rcc) / max(highest(stiff), 1 N)
events:
  - {at: 0.2 s, board: stiff_arm, send: "tool tip=0,0,0.12; payload mass=0.5 centre=0,0,0.049"}
  - {at: 0.2 s, board: soft_arm, send: "tool tip=0,0,0.12; payload mass=0.5 centre=0,0,0.049"}
  - {at: 0.2 s, board: rcc_arm, send: "tool tip=0,0,0.12; payload mass=0.5 centre=0,0,0.048"}
  # The protective stop would end the stiff arm's attempt at 45 N.
  - {at: 0.4 s, board: stiff_arm, send: "protect force=0 torque=0 collision=0"}
  - {at: 0.4 s, board: soft_arm, send: "impedance stiffness=1000,1000,5000 turn_stiffness=100"}
  - {at: 0.5 s, board: stiff_arm, send: "line by=0,0,-0.033 speed=0.01"}
  - {at: 0.5 s, board: soft_arm, send: "line by=0,0,-0.033 speed=0.01"}
  - {at: 0.5 s, board: rcc_arm, send: "line by=0,0,-0.033 speed=0.01"}

checks:
  - {name: impedance gets it in, signal: 365 mm - soft_tool_tip/z, metric: final, above: 29 mm}
  - {name: force under impedance, signal: soft, metric: max, below: 25 N}
  - {name: a tenth of position control's, signal: soft_share, metric: final, below: 10%}
  - {name: the passive compliance gets it in, signal: 365 mm - rcc_tool_tip/z, metric: final,
     above: 29 mm}
  - {name: force on the passive compliance, signal: rcc, metric: max, below: 25 N}
  - {name: a tenth of the rigid tool's, signal: rcc_share, metric: final, below: 10%}
  - {name: force under position control, signal: stiff, metric: max, above: 100 N}

record: [stiff, soft, rcc, "*_tool_tip/z"]
plots: [stiff, "soft; rcc"]
