description: The arm controller is reset in mid-move. The brakes close, and nothing starts by itself.
model: ../table.xml
keyframe: nominal
duration: 3.5 s
seed: 1

events:
  - {at: 0.5 s, board: arm, send: "move to=40deg,-100deg,70deg,-70deg,-90deg,0 time=2"}
  - {name: fault, at: 1.5 s, fault: reset, device: arm}

checks:
  - {name: noticed, signal: arm/fault, metric: min, after: fault, from: 50 ms, equals: 10}
  - {name: no leap or fall, signal: tool_tip/z, metric: peak_to_peak, after: fault, below: 20 mm}
  - {name: it holds, signal: tool_tip/z, metric: peak_to_peak, from: 3 s, below: 0.3 mm}
