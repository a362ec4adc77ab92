description: The potentiometer's wire breaks, and the hip stops before its integral acts on that.
model: ../../../models/bench/hip.xml
duration: 2 s
seed: 1
events:
  - {at: 0, board: bench, send: set sensor_limit=0.1}
  - {at: 0.3 s, ctrl: {hip: 0.5 rad}}
  - {at: 0.8 s, fault: open, device: pot, for: 2 ms}
  - {name: open, at: 1.3 s, fault: open, device: pot}
checks:
  - {name: it rides out a spike, signal: hip_jcb/fault, metric: max, to: 1.3 s, equals: 0}
  - {name: it sees the fault, signal: hip_jcb/fault, metric: max, after: open, to: 6 ms, equals: 5}
  - {name: it stays put, signal: hip/angle, target: 0.5 rad, metric: peak, after: open,
     below: 1 deg}
