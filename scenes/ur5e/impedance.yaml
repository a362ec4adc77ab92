description: >-
  Impedance control, by joint torques. The tip is pushed along x, y and z
  at 500, 5,000 and 50,000 N/m, and turned about y.
model: table.xml
keyframe: nominal
duration: 24 s
seed: 1

signals:
  # From where the tip stands in the nominal pose, by the UR5e's link lengths.
  x: tool_tip/x + 491.9 mm
  y: tool_tip/y + 133.3 mm
  z: tool_tip/z - 387.9 mm
  # The step response of the commanded mass, spring and damper: 7 kg at a damping ratio of 0.6.
  soft: sqrt(500 / 7) * max(time - 1 s, 0)
  soft_step: 10 mm * (1 - exp(-0.6 * soft) * (cos(0.8 * soft) + 0.75 * sin(0.8 * soft)))
  firm: sqrt(5000 / 7) * max(time - 11 s, 0)
  firm_step: 4 mm * (1 - exp(-0.6 * firm) * (cos(0.8 * firm) + 0.75 * sin(0.8 * firm)))

events:
  - {at: 0.5 s, board: arm, send: "impedance stiffness=500 damping=71 mass=7 inertia=1"}
  - {name: soft_x, at: 1 s, push: tool_tip, force: [5, 0, 0], for: 3 s}
  - {name: soft_y, at: 4 s, push: tool_tip, force: [0, 5, 0], for: 3 s}
  - {name: soft_z, at: 7 s, push: tool_tip, force: [0, 0, 5], for: 3 s}
  - {at: 10 s, board: arm, send: "impedance stiffness=5000 damping=224.5"}
  - {name: firm_x, at: 11 s, push: tool_tip, force: [20, 0, 0], for: 1.3 s}
  - {name: firm_y, at: 12.5 s, push: tool_tip, force: [0, 20, 0], for: 1.3 s}
  - {name: firm_z, at: 14 s, push: tool_tip, force: [0, 0, 20], for: 1.3 s}
  - {at: 15.5 s, board: arm, send: "impedance stiffness=50000 damping=1800 mass=32"}
  - {name: hard_x, at: 16 s, push: tool_tip, force: [24, 0, 0], for: 1.8 s}
  - {name: hard_y, at: 18 s, push: tool_tip, force: [0, 24, 0], for: 1.8 s}
  - {name: hard_z, at: 20 s, push: tool_tip, force: [0, 0, 24], for: 1.8 s}
  - {at: 22 s, board: arm, send: "impedance turn_stiffness=20 inertia=0.3"}
  - {name: turn, at: 22.3 s, push: tool_tip, torque: [0, 1, 0]}

checks:
  - {name: 500 N/m along x, signal: x, metric: mean, after: soft_x, from: 1 s, to: 3 s,
     equals: 5 / 500, within: 3%}
  - {name: 500 N/m along y, signal: y, metric: mean, after: soft_y, from: 1 s, to: 3 s,
     equals: 5 / 500, within: 3%}
  - {name: 500 N/m along z, signal: z, metric: mean, after: soft_z, from: 1 s, to: 3 s,
     equals: 5 / 500, within: 3%}
  - {name: 5000 N/m along x, signal: x, metric: mean, after: firm_x, from: 0.4 s, to: 1.3 s,
     equals: 20 / 5000, within: 3%}
  - {name: 5000 N/m along y, signal: y, metric: mean, after: firm_y, from: 0.4 s, to: 1.3 s,
     equals: 20 / 5000, within: 3%}
  - {name: 5000 N/m along z, signal: z, metric: mean, after: firm_z, from: 0.4 s, to: 1.3 s,
     equals: 20 / 5000, within: 3%}
  - {name: 50000 N/m along x, signal: x, metric: mean, after: hard_x, from: 0.5 s, to: 1.8 s,
     equals: 24 / 50000, within: 3%}
  - {name: 50000 N/m along y, signal: y, metric: mean, after: hard_y, from: 0.5 s, to: 1.8 s,
     equals: 24 / 50000, within: 3%}
  - {name: 50000 N/m along z, signal: z, metric: mean, after: hard_z, from: 0.5 s, to: 1.8 s,
     equals: 24 / 50000, within: 3%}
  - {name: 20 N·m/rad about y, signal: tool_tip/tilt, target: 180 deg, metric: mean, after: turn,
     from: 0.8 s, equals: -1 / 20, within: 5%}
  # Each window is one natural period, and the limits are 5% and 15% of the step.
  - {name: step at 500 N/m, signal: x, target: soft_step, metric: rms, after: soft_x, to: 0.74 s,
     below: 0.5 mm}
  - {name: step at 5000 N/m, signal: x, target: firm_step, metric: rms, after: firm_x, to: 0.235 s,
     below: 0.6 mm}
  - {name: no protective stop, signal: arm/fault, metric: max, equals: 0}

record: [x, y, z, soft_step, firm_step, tool_tip/tilt, "*/torque"]
plots: ["x; y; z", "wrist/force_x; wrist/force_y; wrist/force_z"]
sliders:
  - {name: stiffness, board: arm, send: "impedance stiffness={}", min: 100 N/m, max: 10000 N/m,
     value: "arm:gains.impedance.stiffness.at[0]"}
  - {name: damping, board: arm, send: "impedance damping={}", min: 20, max: 500,
     value: "arm:gains.impedance.damping.at[0]"}
