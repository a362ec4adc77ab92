description: Hybrid control. The UR5e wipes a plate of 1e6 N/m with 10 N, at 100 mm/s.
model: wipe.xml
duration: 8 s
seed: 1

signals:
  force: plate/normal_force
  # From a point that runs along the commanded line at the commanded speed, level with the tip at 3.4 s.
  lead: tool_tip/y - 0.1 * time
  path_error: hypot(tool_tip/x + 490 mm, lead - hold(lead, time > 3.4 s))
  approach: hold(tool_tip/vz, highest(force) > 0)
events:
  - {name: contact, when: force > 0}

checks:
  - {name: force, signal: force, target: 10 N, metric: rms, from: 3.4 s, below: 0.5 N}
  - {name: path, signal: path_error, metric: rms, from: 3.4 s, below: 0.1 mm}
  - {name: speed, signal: tool_tip/vy, metric: mean, from: 3.4 s, equals: 100 mm/s, within: 1%}
  - {name: speed of impact, signal: approach, metric: final, equals: -5 mm/s, within: 10%}
  - {name: impact, signal: force, metric: max, after: contact, to: 0.3 s, below: 20 N}
  - {name: no protective stop, signal: arm/fault, metric: max, equals: 0}

record: [force, path_error, tool_tip/x, tool_tip/y, tool_tip/z, tool_tip/vz, wrist/force_z, "*/torque"]
plots: [force, path_error]
