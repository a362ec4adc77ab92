description: The encoder's 16-bit counter wraps in mid-move, and the arm still arrives.
model: ../robot.xml
duration: 1.5 s
events:
  - {at: 0, fault: wrap, device: encoder, value: 500}
  - {at: 0.2 s, ctrl: {shoulder: 60 deg}}
checks:
  - {name: arrives, signal: shoulder/angle, metric: final, equals: 60 deg, within: 0.5 deg}
