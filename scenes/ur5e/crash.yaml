description: >-
  What force control is for. Under position control the probe is sent 5 mm into the plate at 50 mm/s.
model: plate.xml
keyframe: nominal
duration: 3 s
seed: 1

signals:
  penetration: 20 mm - tool_tip/z
  highest_force: highest(tool/force_z)
  # Over some periods of the ringing, so that damping and inertia cancel.
  mean_force: average(tool/force_z, 0.08 s)
  mean_depth: average(penetration, 0.08 s)
events:
  - {at: 0.2 s, board: arm, send: "tool tip=0,0,0.1; payload mass=0.5 centre=0,0,0.025"}
  - {at: 0.2 s, board: arm, send: "line to=-0.49,-0.13,0.03 time=1.5; line by=0,0,-0.015 speed=0.05"}
  - {name: contact, when: tool/force_z > 0}

checks:
  - {name: 100 N for each 0.1 mm, signal: mean_force / mean_depth * 0.1 mm, metric: mean,
     after: contact, from: 0.13 s, to: 0.14 s, equals: 100, within: 2%}
  - {name: the force is beyond the sensor's range, signal: tool/force_z, metric: max, above: 60 N}
  - {name: the sensor saturates, signal: wrist/force_z, metric: peak, equals: 50 N, within: 0.01 N}
  - {name: no stop before contact, signal: arm/fault * (highest_force == 0), metric: max, equals: 0}
  - {name: the protective stop trips, signal: arm/fault, metric: min, after: contact, from: 30 ms,
     equals: 3}
  - {name: it backs off, signal: tool/force_z, metric: final, equals: 0}

record: [tool/force_z, wrist/force_z, penetration, arm/fault]
plots: ["tool/force_z; -wrist/force_z", penetration]
