description: The clocks of the arm controller and the elbow's board wrap in mid-move.
model: ../table.xml
keyframe: nominal
duration: 3.5 s
seed: 1

events:
  - {at: 0.5 s, board: arm, send: "move to=40deg,-100deg,70deg,-70deg,-90deg,0 time=2"}
  - {at: 0, fault: wrap, device: arm, value: 1.2 s}
  - {at: 0, fault: wrap, device: elbow_jcb, value: 1.6 s}

checks:
  - {name: it keeps to its plan, signal: elbow/angle, metric: peak, from: 0.5 s, below: 0.05 deg,
     target: 90 deg - 20 deg * quintic((time - 0.5 s) / 2 s)}
  - {name: no fault, signal: arm/fault, metric: max, equals: 0}
