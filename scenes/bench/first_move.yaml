description: A board powers up away from zero, knows where it is, and acts on a command in one tick.
model: ../../models/bench/hip.xml
duration: 1.5 s
seed: 1
initial: {hip: 30 deg}
signals:
  driven: hip/current > 1 A
events:
  - {at: 0, board: bench, send: "set ramp_time=0", ctrl: {hip: 30 deg}}
  - {name: move, at: 0.501 s, ctrl: {hip: 40 deg}}
checks:
  - {name: stays where it woke, signal: hip/angle, target: 30 deg, metric: peak, to: 0.5 s,
     below: 0.5 deg}
  # The bus's next cycle is 11.5 ms away, the board's next tick 0.5 ms later.
  - {name: current flows a tick after the frame, signal: driven, target: 1, metric: settling_time,
     after: move, to: 20 ms, above: 11.9 ms, below: 12.75 ms}
  - {name: arrives, signal: hip/angle, metric: final, equals: 40 deg, within: 0.5 deg}
