description: >-
  In torque mode a servo stops beyond either position limit, and beyond its speed limit backwards.
  At its torque limit for stall_time it has stalled, and just below that it has not.
model: ../../../models/bench/servo.xml
duration: 1.75 s
seed: 1
events:
  - {at: 0, board: bench, send: "control mode=torque; set position_min=-0.02 position_max=0.05",
     ctrl: {elbow: 20}}
  - {name: above, when: elbow_jcb/fault == 4}
  - {name: down, at: 0.3 s, board: bench, send: "set position_max=3; restart", ctrl: {elbow: -20}}
  - {name: below, after: down, at: 50 ms, when: elbow_jcb/fault == 4}
  - {name: fast, at: 0.7 s, board: bench, send: "set position_min=-3 speed_limit=1; restart"}
  - {name: too fast, after: fast, at: 50 ms, when: elbow_jcb/fault == 4}
  - {name: jam, at: 1.1 s, fault: jam, device: elbow}
  - {at: 1.1 s, board: bench, send: "set torque_limit=21 stall_time=0.1; restart"}
  - {at: 1.4 s, ctrl: {elbow: -30}}
  - {name: stall, when: elbow_jcb/fault == 6}
  - {at: 1.55 s, board: bench, send: restart}
checks:
  - {name: position_max, signal: elbow/angle, metric: max, after: above, to: 0.5 ms, equals: 0.05,
     within: 2%}
  - {name: position_min, signal: elbow/angle, metric: max, after: below, to: 0.5 ms, equals: -0.02,
     within: 5%}
  - {name: speed_limit, signal: elbow/rotor_speed, metric: min, after: too fast, to: 0.5 ms,
     equals: -1, within: 2%}
  - {name: no stall below the limit, signal: elbow_jcb/fault, metric: max, after: jam, from: 50 ms,
     to: 0.3 s, equals: 0}
  - {name: a stall at it, signal: time - 1.4 s, metric: min, after: stall, equals: 0.1005 s,
     within: 0.2 ms}
  - {name: a restart waits as long again, signal: elbow_jcb/fault, metric: max, from: 1.56 s,
     to: 1.68 s, equals: 0}
