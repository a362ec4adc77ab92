description: Hand guiding with a 2 kg payload, whose weight the controller takes out.
model: loaded.xml
keyframe: nominal
duration: 14 s
seed: 1
set: {wrist.force_offset: 1.5 -2 3, wrist.torque_offset: 0.1 0.2 -0.1}  # for the tare to take out

events:
  - {at: 0.2 s, board: arm, send: "tool tip=0,0,0.1; payload mass=2 centre=0,0,0.1; wait time=0.3; tare"}
  - {at: 1 s, board: arm, send: guide}
  - {name: x, at: 1.5 s, push: tool_tip, force: [5, 0, 0], for: 1 s}
  - {name: y, at: 3 s, push: tool_tip, force: [0, 5, 0], for: 1 s}
  - {name: z, at: 4.5 s, push: tool_tip, force: [0, 0, 5], for: 1 s}
  # In another attitude the payload's weight lies on other axes of the sensor.
  - {name: turn, at: 6 s, push: tool_tip, torque: [0, 1.5, 0], for: 1.5 s}
  - {name: let_go, at: 7.5 s}

checks:
  # What 5 N leave beyond the dead band of 2 N, over a damping of 60 N·s/m.
  - {name: 5 N move it along x, signal: tool_tip/vx, metric: mean, after: x, from: 0.6 s, to: 1 s,
     equals: 3 / 60, within: 5%}
  - {name: 5 N move it along y, signal: tool_tip/vy, metric: mean, after: y, from: 0.6 s, to: 1 s,
     equals: 3 / 60, within: 5%}
  - {name: 5 N move it along z, signal: tool_tip/vz, metric: mean, after: z, from: 0.6 s, to: 1 s,
     equals: 3 / 60, within: 5%}
  - {name: it turns, signal: tool_tip/tilt, metric: peak_to_peak, after: turn, above: 30 deg}
  - {name: no drift in x, signal: tool_tip/x, metric: peak_to_peak, after: let_go, from: 1.5 s, below: 0.1 mm}
  - {name: no drift in y, signal: tool_tip/y, metric: peak_to_peak, after: let_go, from: 1.5 s, below: 0.1 mm}
  - {name: no drift in z, signal: tool_tip/z, metric: peak_to_peak, after: let_go, from: 1.5 s, below: 0.1 mm}
  - {name: no protective stop, signal: arm/fault, metric: max, equals: 0}

record: [tool_tip/x, tool_tip/y, tool_tip/z, tool_tip/tilt, tool_tip/v*, wrist/force_*]
plots: ["tool_tip/vx; tool_tip/vy; tool_tip/vz"]
