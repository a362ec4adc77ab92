description: When the bus falls silent the board times out to its safe state, until it is restarted.
model: ../../models/bench/knee.xml
duration: 3 s
seed: 1
events:
  - {at: 0.5 s, ctrl: {knee: 2 rad}}
  - {name: silent, at: 0.6 s, board: bench, send: mute}
  - {name: restarted, at: 1.5 s, board: bench, send: restart}
checks:
  - {name: times out after 100 ms, signal: knee_jcb/fault, target: 2, metric: settling_time,
     after: silent, to: 0.8 s, equals: 100 ms, within: 1 ms}
  - {name: the motor brakes, signal: knee/rotor_speed, metric: peak, after: silent, from: 0.3 s,
     to: 0.8 s, equals: 0}
  - {name: short of the target, signal: knee/angle, metric: max, to: 1.5 s, below: 1.6 rad}
  - {name: runs again, signal: knee/angle, metric: final, equals: 2 rad, within: 0.5 deg}
