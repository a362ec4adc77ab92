description: >-
  An endless servo reports its position and torque without a glitch as it passes 16 turns, where its
  counts start again. It calibrates rightly there, on a gear whose ratio is no whole number.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 0.9 s
seed: 1
initial: {elbow: 99.4 rad}
set: {gearmotor.gear_ratio: 100.015625}
events:
  - {at: 0, board: bench, send: "control mode=speed; set encoder_counts=1638656 torque_filter=0;
     set position_min=-97.65625 position_max=97.65625"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &send {bus: bus, message: Command, reply: Reply}, at: 0.15 s, fields: {mode: 67, speed: 3},
     every: 0.5 ms, for: 0.5 s}
  - {<<: *send, at: 0.65 s, fields: {mode: 67}, every: 2 ms, for: 0.2 s}
  - {<<: *send, at: 0.85 s, fields: {mode: 11}}
  - {<<: *send, name: calibrated, at: 0.86 s, fields: {mode: 67}, every: 2 ms}
checks:
  - {name: it passes 16 turns, signal: "elbow/angle > 32 * pi", metric: mean, from: 0.45 s, to: 0.65 s,
     above: 0.2, below: 0.8}
  - {name: the position is smooth, signal: bus/Reply.position - elbow/angle, metric: peak_to_peak,
     from: 0.45 s, to: 0.65 s, below: 1e-4}
  - {name: so is the torque, signal: bus/Reply.torque, metric: peak, from: 0.45 s, to: 0.65 s, below: 3}
  - {name: no torque after calibrating, signal: bus/Reply.torque, metric: peak, after: calibrated,
     from: 10 ms, below: 3}
