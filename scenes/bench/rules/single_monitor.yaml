description: >-
  A stall is the duty limit for stall_time within 1/64 rad. A sensor fault is more than sensor_limit
  between encoder and potentiometer for 5 ms.
model: ../../../models/bench/hip.xml
duration: 3 s
seed: 1
set: {gearmotor.diode_drop: 0}
events:
  # At a duty of 0.05 it crawls at 0.072 rad/s: 1/64 rad in 0.22 s.
  - {at: 0, board: bench, send: "set duty_limit=0.05 stall_time=0.27", ctrl: {hip: -1}}
  - {at: 0.7 s, board: bench, send: "set stall_time=0.17"}
  - {name: pressing, at: 1 s, fault: jam, device: hip, for: 0.6 s}
  - {at: 1 s, board: bench, send: "set duty_limit=0.5 kp_max=0.4 ki=0 stall_time=0.1; restart"}
  - {at: 1.401 s, ctrl: {hip: 1.5}}
  - {at: 1.6 s, board: bench, ctrl: {hip: 0},
     send: "set duty_limit=1 kp_max=50 sensor_limit=0.1; restart"}
  - {at: 1.9 s, fault: open, device: pot, value: 0.9, for: 4.5 ms}
  - {at: 1.95 s, fault: open, device: pot, value: 0.9, for: 4.5 ms}
  - {at: 2 s, fault: drift, device: pot, value: -0.2 rad/s}
  - {at: 2.7 s, board: bench, send: "set sensor_limit=1; restart"}
  - {name: spike, at: 2.9 s, fault: open, device: pot, value: 0.9, for: 5 ms}
  - {name: too slow, when: hip_jcb/fault == 6}
  - {name: stall, at: 1.1 s, when: hip_jcb/fault == 6}
  - {name: apart, when: hip_jcb/fault == 5}
checks:
  - {name: crawling is no stall, signal: hip_jcb/fault, metric: max, to: 0.7 s, equals: 0}
  - {name: unless it is too slow, signal: time, metric: min, after: too slow, below: 1 s}
  - {name: pressing below the limit is none, signal: hip_jcb/fault, metric: max, after: pressing,
     from: 50 ms, to: 0.4 s, equals: 0}
  # The frame goes 11.5 ms later, and the target ramps for 10 ms more before the duty is at its limit.
  - {name: at the limit it takes stall_time, signal: time - 1.401 s, metric: min, after: stall,
     equals: 0.1 + 0.0215, within: 2 ms}
  - {name: short spikes do not add up, signal: hip_jcb/fault, metric: max, from: 1.65 s, to: 2 s,
     equals: 0}
  - {name: a drift counts from sensor_limit, signal: time - 2 s, metric: min, after: apart,
     equals: 0.1 / 0.2, within: 8%}
  - {name: one of 5 ms is a fault, signal: hip_jcb/fault, metric: peak_to_peak, after: spike, equals: 5}
