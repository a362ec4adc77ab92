# Every kind of value that a scenario has.
format: 1
description: >-
  Two lines
  of text.
model: knee.xml
duration: 2 s
initial: {knee: 2°}
set:
signals: {smooth: "lowpass(knee/angle, 20 ms)"}
events:
  - {name: start, at: 0.5 s, board: bench, send: "set ks=40; mute"}
  - {after: start, push: knee, torque: 2 N·m, for: 100 ms}
  - {when: time >= 0, push: lever, force: [1, -2e1, 3 kN]}
  - {at: 0, ctrl: {knee: 0.3 * sin(time)}}
  - {at: 1, fault: corrupt, device: bus, rate: 5%, count: 3, address: 0x10, for: 1 s}
  - {at: 0, fault: wrap, device: knee_jcb, value: 1 s}
record: [knee/*, "knee_jcb:pid.*"]
record_every: 1 ms
checks:
  - &a {name: a, signal: knee/angle, target: 1 deg, metric: settling_time, band: 2%, below: 1 s}
  - {<<: *a, name: b, after: start, from: 0, to: 1 s, tolerance: 10%}
  - {signal: knee/speed, metric: dominant_frequency, equals: 40 Hz, within: 5%}
  - {signal: knee/torque, target: 1, metric: overshoot, above: -1}
plots: ["time; knee/angle"]
sliders:
  - {name: ks, board: bench, send: "set ks={}", min: 0, max: 255}
