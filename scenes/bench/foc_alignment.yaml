description: A board that does not know where its magnets are finds them, and then gives full torque.
model: ../../models/bench/foc.xml
duration: 2 s
seed: 1
set: {gearmotor.electrical_offset: 160 deg}
events:
  - {at: 0, board: bench, send: "set align_current=5; control mode=torque"}
  - {name: torque, at: 1.5 s, ctrl: {elbow: 12}}
record: [elbow/*, "elbow_jcb:foc.zero"]
checks:
  - {name: the joint hardly moves, signal: elbow/angle, metric: peak, to: 1.5 s, below: 1.2 deg}
  - {name: it goes forwards first, signal: elbow/angle, metric: change, from: 0.3 s, to: 0.5 s,
     above: 0.2 deg}
  - {name: the current lies along q, signal: elbow/current, metric: mean, after: torque, from: 10 ms,
     equals: 1 A, within: 1%}
  - {name: within an electrical degree, signal: elbow/current_d, metric: mean, after: torque,
     from: 10 ms, equals: 0 A, within: 1 A * sin(1 deg)}
