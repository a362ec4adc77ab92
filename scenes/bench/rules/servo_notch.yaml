description: >-
  With the elbow jammed, sines in the torque show the notch: its centre, its depth, and its width
  between the −3 dB points. It starts from the torque that there is.
extends: servo.inc
model: ../../../models/bench/servo.xml
duration: 1.5 s
seed: 1
set: {gearmotor.current_bandwidth: 1 MHz}
variables: {centre: 480}
signals:
  gain: 12 * elbow/current / 100 * sqrt(2)
events:
  - {at: 0, fault: jam, device: elbow}
  - {at: 0, board: bench, send: "set notch_frequency=$centre notch_width=4 timeout=1"}
  - {at: 0.14 s, board: bench, send: mute}
  - {<<: &sine {bus: bus, message: Command, every: 0.5 ms}, at: 0.15 s, for: 0.75 s,
     fields: {mode: 68, torque: 100 * sin(2 * pi * $centre * time)}}
  # Centred at a quarter of the tick's rate, it is 3 dB down at half its width to each side.
  - {<<: &set {bus: bus, message: Command}, at: 0.901 s,
     fields: {mode: 54, position: 500 * 16 / 16777216}}
  - {<<: *set, at: 0.902 s, fields: {mode: 55, position: 400 * 16 / 16777216}}
  - {<<: *sine, at: 0.903 s, for: 0.147 s,
     fields: {mode: 68, torque: 100 * sin(2 * pi * 300 * time)}}
  - {<<: *set, at: 1.051 s, fields: {mode: 56, position: 0.75 / 256}}
  - {<<: *sine, at: 1.052 s, for: 0.148 s,
     fields: {mode: 68, torque: 100 * sin(2 * pi * 500 * time)}}
  - {<<: *set, at: 1.201 s, fields: {mode: 0}}
  - {at: 1.2 s, push: elbow, torque: -80 N·m}
  - {<<: *set, name: start, at: 1.48 s, fields: {mode: 68, torque: 80}}
checks:
  - {name: nothing passes at its centre, signal: gain, metric: rms, from: 0.8 s, to: 0.9 s,
     below: 0.0005}
  - {name: its width, signal: gain, metric: rms, from: 0.95 s, to: 1.05 s, equals: 1 / sqrt(2),
     within: 0.5%}
  - {name: its depth, signal: gain, metric: rms, from: 1.1 s, to: 1.2 s, equals: 0.25, within: 0.5%}
  - {name: it starts without ringing, signal: 12 * elbow/current, target: 80, metric: peak,
     after: start, from: 1.5 ms, below: 2}
