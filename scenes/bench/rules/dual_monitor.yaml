description: >-
  A dual board watches each screw by that axis's own limits. Hard work and a tilted foot are no
  faults, and a jam or a drift on either axis is one.
model: ../../../models/bench/ankle.xml
duration: 4.2 s
seed: 1
events:
  - {at: 0, board: bench, send: "set stall_time=0.1; set joint=first sensor_limit=0.08",
     ctrl: {screw_a: -0.4, screw_b: 0.15}}
  - {at: 0.8 s, board: bench, send: "set sensor_limit=0; set joint=second sensor_limit=0.08"}
  - {at: 1.1 s, fault: jam, device: screw_b, for: 0.6 s}
  - {at: 1.1 s, board: bench, send: "set kp_max=50 duty_limit=0.5", ctrl: {screw_a: -0.2}}
  - {at: 1.5 s, board: bench, send: "set duty_limit=0.3"}
  - {at: 1.7 s, board: bench, send: "set kp_max=1150 duty_limit=1; restart",
     ctrl: {screw_a: 0, screw_b: 0}}
  - {at: 2.3 s, fault: drift, device: pitch_pot, value: 0.2 rad/s, for: 0.6 s}
  - {at: 3 s, board: bench, send: "set sensor_limit=0; set joint=first sensor_limit=0.08; restart",
     ctrl: {screw_a: 0.12}}
  - {at: 3.4 s, fault: drift, device: roll_pot, value: 0.2 rad/s}
  - {name: stall, when: ankle_jcb/fault == 6}
  - {name: second apart, when: ankle_jcb/fault == 5}
  - {name: first apart, at: 3.1 s, when: ankle_jcb/fault == 5}
checks:
  - {name: no false alarm, signal: ankle_jcb/fault, metric: max, to: 1.5 s, equals: 0}
  - {name: it presses below its limit, signal: screw_b/voltage, metric: final, to: 1.5 s,
     above: -0.5 * 12, below: -0.35 * 12}
  - {name: at the limit it stalls, signal: time - 1.5 s, metric: min, after: stall,
     above: 0.1 s, below: 0.15 s}
  - {name: the second screw's sensors part, signal: time - 2.3 s, metric: min, after: second apart,
     equals: 0.08 / 0.2, within: 15%}
  - {name: the first screw's do, signal: time - 3.4 s, metric: min, after: first apart,
     equals: 0.08 * 0.045 / 0.03 / 0.2, within: 15%}
