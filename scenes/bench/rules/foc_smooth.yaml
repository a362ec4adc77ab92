description: >-
  Turning slowly against a load, the currents are smooth: the ADCs' offsets are learnt, anew after
  each run, and the dead time is made up.
model: ../../../models/bench/foc.xml
duration: 0.9 s
seed: 1
set: {gearmotor.sense_offset: 0.5 -0.3 0.2, gearmotor.sense_gain_error: 0 0 0, gearmotor.dead_time: 1 us}
signals:
  ripple: hypot(elbow/current - 3 A, elbow/current_d)
events:
  - {at: 0, board: bench,
     send: "mute; set dead_time=1e-6 current_bandwidth=200; control mode=torque"}
  - {at: 60 ms, board: bench, send: restart, ctrl: {elbow: 36}}
  - {at: 0.1 s, push: elbow, torque: -27.5 N·m}
  - {name: pause, at: 0.5 s, board: bench, send: "set timeout=0.02"}
checks:
  - {name: no ripple, signal: ripple, metric: rms, from: 0.2 s, to: 0.5 s, below: 0.02 A}
  - {name: nor after a pause, signal: ripple, metric: rms, after: pause, from: 0.1 s, below: 0.02 A}
