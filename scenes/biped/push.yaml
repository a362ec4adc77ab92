description: The standing biped takes 1.2 N·s on its trunk from the front, the back and each side.
model: flat.xml
keyframe: stance
duration: 11 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {name: from the front, at: 1 s, push: trunk, force: [-12 N, 0, 0], for: 100 ms}
  - {name: from the back, at: 3.5 s, push: trunk, force: [12 N, 0, 0], for: 100 ms}
  - {name: from the left, at: 6 s, push: trunk, force: [0, -12 N, 0], for: 100 ms}
  - {name: from the right, at: 8.5 s, push: trunk, force: [0, 12 N, 0], for: 100 ms}
record: [trunk/*, "*_foot/force_z"]
record_every: 2.5 ms
checks:
  - {name: stays up, signal: trunk/tilt, metric: max, below: 10 deg}
  - {name: upright after the front, signal: trunk/tilt, metric: max, after: from the front,
     from: 2 s, to: 2.5 s, below: 2 deg}
  - {name: upright after the back, signal: trunk/tilt, metric: max, after: from the back,
     from: 2 s, to: 2.5 s, below: 2 deg}
  - {name: upright after the left, signal: trunk/tilt, metric: max, after: from the left,
     from: 2 s, to: 2.5 s, below: 2 deg}
  - {name: upright after the right, signal: trunk/tilt, metric: max, after: from the right,
     from: 2 s, to: 2.5 s, below: 2 deg}
