description: The arm reaches out, lowers its tool, and lifts a load.
model: ../robot.xml
duration: 2.2 s
seed: 1
signals:
  miss: hypot(tool/x - 0.2 * cos(0.8) - 0.15 * cos(0.8 - 1.2),
              tool/y - 0.2 * sin(0.8) - 0.15 * sin(0.8 - 1.2))
events:
  - {at: 0.05 s, ctrl: {shoulder: 0.8 rad, elbow: -1.2 rad}}
  - {name: down, at: 0.8 s, ctrl: {lift: -80 mm}}
  - {name: up, at: 1.5 s, ctrl: {lift: 0}, push: quill, force: [0, 0, -10]}
record: [shoulder/angle, elbow/angle, elbow/current, lift/position, miss]
record_every: 1 ms
checks:
  - {name: over the part, signal: miss, metric: max, after: down, below: 1 mm}
  - {name: at the part, signal: lift/position, metric: final, after: down, to: 0.7 s,
     equals: -80 mm, within: 0.1 mm}
  - {name: back up, signal: lift/position, metric: final, equals: 0, within: 0.1 mm}
  - {name: the elbow keeps to 3 A, signal: elbow/current, metric: peak, below: 3.3 A}
