description: A wheel turns through the wrap of its position word, both ways, and its reply does not wrap.
model: ../../models/bench/joints.xml
duration: 4.5 s
seed: 1
initial: {wheel: 90 rad}
events:
  - {name: forwards, at: 0.05 s, ctrl: {wheel: 100}}
  - {name: backwards, at: 1.5 s, ctrl: {wheel: -200}}
  - {name: park, at: 3.5 s, board: supervisor, send: "command joint=wheel position=-128 speed=0 kp=20 kd=1"}
checks:
  - {name: holds its speed, signal: wheel/speed, target: 100 rad/s, metric: peak, after: forwards,
     from: 0.2 s, to: 1.4 s, below: 0.02 rad/s}
  - {name: and backwards, signal: wheel/speed, target: -200 rad/s, metric: peak, after: backwards,
     from: 0.4 s, to: 2 s, below: 0.02 rad/s}
  - {name: the reply is at most two cycles old, signal: wheel_axis/position - wheel/angle,
     metric: peak, from: 0.02 s, to: 3.5 s, below: 200 * 0.003}
  - {name: parks on the wrap itself, signal: wheel/angle, target: -128 rad, metric: peak,
     after: park, from: 0.9 s, below: 0.2 mrad}
