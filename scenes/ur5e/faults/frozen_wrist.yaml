description: >-
  The wrist sensor freezes while the arm approaches a hard plate under force control. It stops short.
model: ../plate.xml
keyframe: nominal
duration: 3 s
seed: 1

events:
  - {at: 0.2 s, board: arm, send: "tool tip=0,0,0.1; payload mass=0.5 centre=0,0,0.025"}
  - {at: 0.2 s, board: arm, send: "line to=-0.49,-0.13,0.025 time=1.5; hybrid force=0,0,-10"}
  - {at: 1.9 s, fault: freeze, device: wrist}

checks:
  - {name: protective stop, signal: arm/fault, metric: final, equals: 9}
  - {name: no contact, signal: plate/normal_force, metric: max, equals: 0}
