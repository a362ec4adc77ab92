description: A jammed motor trips on I²t, after 500 A²·s above its rated 6 A.
model: ../../models/bench/foc.xml
duration: 6 s
seed: 1
signals:
  tripped: highest(elbow_jcb/fault == 8)
events:
  - {at: 0, board: bench, send: "control mode=torque"}
  - {at: 0.4 s, fault: jam, device: elbow}
  - {name: stall, at: 0.5 s, ctrl: {elbow: 144}}
  - {name: trip, when: tripped}
record: [elbow/current, "elbow_jcb:motor.heat"]
checks:
  - {name: trips in time, signal: tripped, target: 1, metric: settling_time, after: stall,
     equals: 500 / (12 * 12 - 6 * 6), within: 1%}
  - {name: the current ends, signal: elbow/current, metric: peak, after: trip, from: 2 ms,
     below: 1 mA}
  - {name: the brake closes, signal: elbow/brake, metric: min, after: trip, from: 10 ms, equals: 1}
