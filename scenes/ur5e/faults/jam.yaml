description: The elbow jams in mid-move, and the brakes close.
model: ../table.xml
keyframe: nominal
duration: 3.5 s
seed: 1

events:
  - {at: 0.5 s, board: arm, send: "move to=40deg,-100deg,70deg,-70deg,-90deg,0 time=2"}
  - {name: fault, at: 1.5 s, fault: jam, device: elbow}

checks:
  - {name: noticed, signal: arm/fault, metric: min, after: fault, from: 0.5 s, equals: 1}
  - {name: no leap or fall, signal: tool_tip/z, metric: peak_to_peak, after: fault, below: 60 mm}
  - {name: it holds, signal: tool_tip/z, metric: peak_to_peak, from: 3 s, below: 0.3 mm}
