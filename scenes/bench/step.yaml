description: A position board follows a step, and its integral takes out backlash and flex under load.
model: ../../models/bench/hip.xml
duration: 5 s
seed: 1
events:
  - {name: step, at: 0.5 s, ctrl: {hip: 20 deg}}
  - {name: load, at: 2 s, push: hip, torque: 3 N·m}
checks:
  - {name: overshoot, signal: hip/angle, target: 20 deg, metric: overshoot, after: step, to: 1.5 s,
     below: 10%}
  - {name: settles, signal: hip/angle, target: 20 deg, metric: settling_time, band: 5%, after: step,
     to: 1.5 s, below: 0.2 s}
  - {name: the gear gives way, signal: hip/twist, metric: mean, after: load, from: 2 s,
     equals: -0.25 deg - 3 / 300, within: 2%}
  - {name: the joint does not, signal: hip/angle, target: 20 deg, metric: peak, after: load,
     from: 2 s, below: 0.3 deg}
