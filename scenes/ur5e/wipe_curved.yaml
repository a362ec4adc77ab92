description: >-
  The UR5e wipes over a dome with 10 N at 50 mm/s. Its controller does not know the shape.
model: dome.xml
keyframe: nominal
duration: 9 s
seed: 1

events:
  - {at: 0.2 s, board: arm, send: "tool tip=0,0,0.1; payload mass=0.5 centre=0,0,0.025"}
  - {at: 0.2 s, board: arm, send: "line to=-0.49,-0.12,0.046 time=1.5"}
  - {at: 0.2 s, board: arm, send: "hybrid force=0,0,-10; wait time=0.5"}
  - {at: 0.2 s, board: arm, send: "line by=0,0.24,0 speed=0.05 acceleration=0.05; retreat"}
  - {name: stroke, at: 2 s, when: tool_tip/y > -119.8 mm}

checks:
  - {name: force, signal: dome/normal_force, target: 10 N, metric: rms, after: stroke, to: 5.6 s,
     below: 0.5 N}
  - {name: it climbs, signal: tool_tip/z, metric: peak_to_peak, after: stroke, to: 5.6 s, above: 5 mm}
  - {name: length, signal: tool_tip/y, metric: change, after: stroke, equals: 240 mm, within: 1 mm}
  - {name: it retreats, signal: dome/normal_force, metric: final, equals: 0}
  - {name: no protective stop, signal: arm/fault, metric: max, equals: 0}

record: [dome/normal_force, tool_tip/y, tool_tip/z]
plots: [dome/normal_force, tool_tip/z]
