description: Pull the tool with Ctrl and the right mouse button, and slide the stiffness.
model: table.xml
keyframe: nominal
duration: 2.5 s
seed: 1

signals:
  # From where the tip stands in the nominal pose, by the UR5e's link lengths.
  deflection: hypot(hypot(tool_tip/x + 491.9 mm, tool_tip/y + 133.3 mm), tool_tip/z - 387.9 mm)
  force: hypot(hypot(wrist/force_x, wrist/force_y), wrist/force_z)

events:
  - {at: 0.5 s, board: arm, send: "impedance stiffness=500 damping=100 mass=10 inertia=1"}
  - {at: 1 s, push: tool_tip, force: [0, 10, 0], for: 1.5 s}

checks:
  - {name: 10 N move it by 20 mm, signal: deflection, metric: mean, from: 2 s, to: 2.5 s,
     equals: 20 mm, within: 5%}

plots: [deflection, force]
sliders:
  - {name: stiffness, board: arm, send: "impedance stiffness={}", min: 100 N/m, max: 10000 N/m,
     value: "arm:gains.impedance.stiffness.at[0]"}
  - {name: damping, board: arm, send: "impedance damping={}", min: 20 N·s/m, max: 500 N·s/m,
     value: "arm:gains.impedance.damping.at[0]"}
