description: >
  A drifting load cell looks like a load, which no board can tell apart. A rigid knee ignores it,
  and a soft one gives way as far as its position limit.
model: ../../../models/bench/knee.xml
duration: 4 s
seed: 1
events:
  - {at: 0, board: bench, send: set position_min=-0.3 position_max=0.3}
  - {at: 0.5 s, fault: drift, device: load, value: 1 N·m/s}
  - {name: soft, at: 2 s, board: bench, send: set ks=20 damping=32}
checks:
  - {name: rigid it holds, signal: knee/angle, metric: peak, to: 2 s, below: 0.5 deg}
  - {name: soft it stops at the limit, signal: knee/angle, metric: peak, after: soft,
     equals: 0.3 rad, within: 1 deg}
