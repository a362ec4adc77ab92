description: A supervisor reads both joints' angles and torques from a dual board's reports.
model: ../../../models/bench/ankle.xml
duration: 0.7 s
seed: 1
events:
  - {at: 0, ctrl: {screw_a: -0.1, screw_b: 0.05}, push: pitch, torque: 2 N·m}
  - {at: 0, push: roll, torque: -1 N·m}
checks:
  - {<<: &loaded {metric: mean, from: 0.5 s}, name: pitch,
     signal: "bench:link.axis[0].measured.position", target: pitch/angle, equals: 0, within: 0.002}
  - {<<: *loaded, name: roll, signal: "bench:link.axis[1].measured.position", target: roll/angle,
     equals: 0, within: 0.002}
  - {<<: *loaded, name: pitch torque, signal: "bench:link.axis[0].measured.torque", equals: -2,
     within: 4%}
  - {<<: *loaded, name: roll torque, signal: "bench:link.axis[1].measured.torque", equals: 1,
     within: 4%}
