description: >-
  Something holds the moving forearm back with 120 N, where the wrist sensor cannot feel it. The arm
  stops, and goes on when it is told to.
model: table.xml
keyframe: nominal
duration: 4.5 s
seed: 1

events:
  - {at: 0.3 s, board: arm, send: "move to=90deg,-90deg,90deg,-90deg,-90deg,0 time=2"}
  - {name: hit, at: 1.2 s, push: wrist_1, force: [-80, 90, 0], for: 0.2 s}
  - {name: resume, at: 2.5 s, board: arm, send: "resume; move to=0,-90deg,90deg,-90deg,-90deg,0 time=1.5"}

checks:
  - {name: no stop before, signal: arm/fault, metric: max, to: 1.2 s, equals: 0}
  - {name: noticed within 50 ms, signal: arm/fault, metric: min, after: hit, from: 50 ms, to: 1 s, equals: 4}
  - {name: at rest, signal: shoulder_pan/speed, metric: peak, after: hit, from: 0.8 s, to: 1.3 s,
     below: 0.5 deg/s}
  - {name: it goes on, signal: shoulder_pan/angle, metric: final, equals: 0, within: 0.01 deg}

record: [shoulder_pan/angle, shoulder_pan/speed, shoulder_pan/torque, arm/fault]
plots: [shoulder_pan/speed, shoulder_pan/torque]
