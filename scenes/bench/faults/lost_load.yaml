description: >
  A servo in torque mode presses on a load that then gives way. With its friction observer on it
  speeds up freely, until its speed limit closes the brake.
model: ../../../models/bench/servo.xml
duration: 2.5 s
seed: 1
events:
  - {at: 0, board: bench, send: "set rotor_inertia=1.7 notch_frequency=150; control mode=torque"}
  - {at: 0.3 s, ctrl: {elbow: 10}, push: elbow, torque: -10 N·m, for: 0.5 s}
checks:
  - {name: 10 N·m turn 2.5 kg·m², signal: elbow/speed, metric: change, from: 1 s, to: 1.5 s,
     equals: 10 / 2.5 * 0.5, within: 5%}
  - {name: it trips at the limit, signal: elbow_jcb/fault, metric: max, equals: 4}
  - {name: no faster than that, signal: elbow/rotor_speed, metric: max, below: 3.2 rad/s}
  - {name: the brake stops it, signal: elbow/rotor_speed, metric: peak, from: 2 s, equals: 0}
