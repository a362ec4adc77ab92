description: The legged command is a spring, a damper and a torque, and each may change in every cycle.
model: ../../models/bench/joints.xml
duration: 3.6 s
seed: 1
events:
  - {name: spring, at: 0.05 s, ctrl: {knee_position: 0.3, knee_kp: 40, knee_kd: 3, finger: 0.02}}
  - {name: loaded, at: 0.6 s, push: knee, torque: -4 N·m, for: 0.9 s}
  - {at: 0.6 s, push: finger, force: [0, 4, 0], for: 0.6 s}
  - {name: fed, at: 1.1 s, ctrl: {knee: 4}}
  - {name: damper, at: 1.5 s, ctrl: {knee: -0.6, knee_kp: 0, knee_speed: -1}}
  - {name: swaying, at: 2 s, ctrl: {knee: 1, knee_position: 0, knee_speed: 0,
     knee_kp: 40 + 30 * sin(40 * time), knee_kd: 2 + cos(50 * time)}}
  - {name: beyond, at: 3 s, ctrl: {knee: 0, knee_position: 4, knee_kp: 20, knee_kd: 3}}
signals:
  law: 1 - (40 + 30 * sin(40 * time)) * knee/angle - (2 + cos(50 * time)) * knee/speed
checks:
  - {name: goes to the position, signal: knee/angle, metric: final, after: spring, to: 0.55 s,
     equals: 0.3 rad, within: 0.2%}
  - {name: gives way by torque over kp, signal: knee/angle, metric: final, after: loaded, to: 0.5 s,
     equals: 0.3 - 4 / 40, within: 0.3%}
  - {name: replies that torque, signal: knee_axis/torque, metric: mean, after: loaded, from: 0.4 s,
     to: 0.5 s, equals: 4 N·m, within: 1%}
  - {name: the feedforward carries the load, signal: knee/angle, metric: final, after: fed,
     to: 0.4 s, equals: 0.3 rad, within: 0.5%}
  - {name: kd alone sets a speed, signal: knee/speed, metric: mean, after: damper, from: 0.2 s,
     to: 0.5 s, equals: -1 - 0.6 / 3, within: 0.3%}
  - {name: replies that speed, signal: knee_axis/speed, metric: mean, after: damper, from: 0.2 s,
     to: 0.5 s, equals: -1.2 rad/s, within: 0.3%}
  - {name: follows gains that never rest, signal: knee_axis/torque - law, metric: rms,
     after: swaying, from: 0.3 s, to: 1 s, below: 0.2}
  - {name: pushes against the stop with its limit, signal: knee_axis/torque, metric: mean,
     after: beyond, from: 0.5 s, equals: 6.33 * 0.1 * 30, within: 0.1%}
  - {name: the output stays on, signal: knee_jcb/mode, metric: min, from: 0.02 s, equals: 69, within: 0}
  - {name: a slide is a spring too, signal: finger/position, metric: final, after: loaded, to: 0.5 s,
     equals: 0.02 + 4 / 800, within: 0.2%}
