description: Under 2 N·m the knee gives way by torque over stiffness, as Ks changes while it runs.
model: ../../models/bench/knee.xml
duration: 13 s
seed: 1

# A step of Ks is 0.25 N·m/rad, and one of damping 1/32 N·m·s/rad.
events:
  - {at: 0.5 s, push: knee, torque: 2 N·m}
  - {name: soft, at: 1 s, board: bench, send: "set ks=20 damping=32"}
  - {name: medium, at: 4 s, board: bench, send: "set ks=40"}
  - {name: firm, at: 7 s, board: bench, send: "set ks=120"}
  - {name: rigid, at: 10 s, board: bench, send: "set ks=255"}
record: [knee/*, "knee_jcb:compliance.deflection", "knee_jcb:pid.*"]
checks:
  - {name: Ks 20 is 5 N·m/rad, signal: knee/angle, metric: mean, after: soft, from: 2 s, to: 3 s,
     equals: 2 / 5, within: 5%}
  - {name: Ks 40 is 10 N·m/rad, signal: knee/angle, metric: mean, after: medium, from: 2 s, to: 3 s,
     equals: 2 / 10, within: 5%}
  - {name: Ks 120 is 30 N·m/rad, signal: knee/angle, metric: mean, after: firm, from: 2 s, to: 3 s,
     equals: 2 / 30, within: 5%}
  - {name: Ks 255 is rigid, signal: knee/angle, metric: peak, after: rigid, from: 2 s,
     below: 0.15 deg}
  # The time constant is C / K, and the bus and the position loop add their lag.
  - {name: the damper sets the pace, signal: knee/angle, target: 2 / 5, metric: settling_time,
     band: 36.8%, after: soft, to: 3 s, above: 1 / 5, below: 0.3 s}
  - {name: the loop never stops, signal: knee_jcb/mode, metric: min, from: 0.5 s, above: 63}
