description: Both buses fail in mid-move. Each joint stops, and goes on when its bus is back.
model: ../robot.xml
duration: 1.5 s
seed: 1
events:
  - {at: 0, fault: corrupt, device: spi, rate: 1%}
  - {at: 0.05 s, ctrl: {shoulder: 1.5 rad, elbow: 1.5 rad}}
  - {name: cut, at: 0.2 s, fault: drop, device: spi, for: 0.4 s}
  - {after: cut, fault: stuck, device: can, for: 0.4 s}
checks:
  - {name: the shoulder stops, signal: shoulder/speed, metric: peak, after: cut, from: 0.3 s,
     to: 0.4 s, below: 0.05 rad/s}
  - {name: the elbow holds, signal: elbow/speed, metric: peak, after: cut, from: 0.3 s, to: 0.4 s,
     below: 0.05 rad/s}
  - {name: the lift's board notices, signal: lift_board/fault, metric: max, equals: 1}
  - {name: the watchdog restarts the shoulder, signal: shoulder_board/resets, metric: final,
     equals: 1}
  - {name: the shoulder arrives, signal: shoulder/angle, metric: final, equals: 1.5 rad,
     within: 0.3 deg}
  - {name: the elbow arrives, signal: elbow/angle, metric: final, equals: 1.5 rad, within: 0.3 deg}
