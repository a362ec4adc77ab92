description: With its encoder frozen the hip would run away. The potentiometer gives that away.
model: ../../../models/bench/hip.xml
duration: 2 s
seed: 1
events:
  - {at: 0, board: bench, send: set sensor_limit=0.1}
  - {at: 0.5 s, fault: freeze, device: encoder}
  - {at: 0.6 s, ctrl: {hip: 0.1 rad}}
checks:
  - {name: it sees the fault, signal: hip_jcb/fault, metric: max, equals: 5}
  - {name: it does not run away, signal: hip/angle, metric: peak, below: 0.4 rad}
  - {name: it comes to rest, signal: hip/rotor_speed, metric: peak, from: 1 s, equals: 0}
