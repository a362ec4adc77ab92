description: Told that its gear is rigid, a servo replies the torque that its current gives.
model: ../../models/bench/foc.xml
duration: 0.6 s
seed: 1
events:
  - {at: 0, board: bench, send: "set gear_stiffness=0 rotor_inertia=1.7; control mode=torque"}
  - {name: torque, at: 0.2 s, ctrl: {elbow: 12}}
checks:
  - {name: the reply, signal: "bench:link.axis[0].measured.torque", metric: mean, after: torque,
     from: 0.1 s, equals: 12, within: 1%}
  - {name: the friction observer adds nothing, signal: elbow/current, metric: mean, after: torque,
     from: 0.1 s, equals: 1 A, within: 2%}
