description: The elbow's board loses power for 100 ms in mid-move, and all brakes close.
model: ../table.xml
keyframe: nominal
duration: 3.5 s
seed: 1

events:
  - {at: 0.5 s, board: arm, send: "move to=40deg,-100deg,70deg,-70deg,-90deg,0 time=2"}
  - {name: fault, at: 1.5 s, fault: brownout, device: elbow_jcb, for: 0.1 s}

checks:
  - {name: noticed, signal: arm/fault, metric: min, after: fault, from: 50 ms, equals: 1}
  - {name: no leap or fall, signal: tool_tip/z, metric: peak_to_peak, after: fault, below: 20 mm}
  - {name: it holds, signal: tool_tip/z, metric: peak_to_peak, from: 3 s, below: 0.3 mm}
