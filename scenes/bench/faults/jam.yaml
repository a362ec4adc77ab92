description: The knee's gear jams in mid-move, and the board gives up before the motor heats.
model: ../../../models/bench/knee.xml
duration: 3 s
seed: 1
events:
  - {at: 0, board: bench, send: set stall_time=0.2}
  - {at: 0.3 s, ctrl: {knee: 2 rad}}
  - {at: 1.3 s, ctrl: {knee: 0}}
  - {name: jam, at: 1.4 s, fault: jam, device: knee}
checks:
  - {name: a long move at full duty is no stall, signal: knee_jcb/fault, metric: max, to: 1.4 s,
     equals: 0}
  - {name: it sees the stall, signal: knee_jcb/fault, metric: max, after: jam, equals: 6}
  - {name: the current ends, signal: knee/current, metric: peak, after: jam, from: 0.22 s,
     below: 1 mA}
