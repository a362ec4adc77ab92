description: One frame in twenty is corrupted, dropped or refused, and the arm keeps to its plan.
model: ../table.xml
keyframe: nominal
duration: 3.5 s
seed: 1

events:
  - {at: 0.5 s, board: arm, send: "move to=40deg,-100deg,70deg,-70deg,-90deg,0 time=2"}
  - {at: 0.6 s, fault: corrupt, device: fieldbus, rate: 5%, for: 0.6 s}
  - {at: 1.2 s, fault: drop, device: fieldbus, rate: 5%, for: 0.6 s}
  - {at: 1.8 s, fault: nack, device: fieldbus, rate: 5%, for: 0.6 s}

checks:
  - {name: it keeps to its plan, signal: elbow/angle, metric: peak, from: 0.5 s, below: 0.05 deg,
     target: 90 deg - 20 deg * quintic((time - 0.5 s) / 2 s)}
  - {name: no fault, signal: arm/fault, metric: max, equals: 0}
