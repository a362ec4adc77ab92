description: The biped walks 20 steps at over 0.3 m/s.
model: flat.xml
keyframe: stance
duration: 14.5 s
seed: 1
scatter: {"*.mass": 5%}
set: {rcu.console: gait name=fast}
signals:
  gap: abs(left_foot/z - right_foot/z)
  foot_up: hold(gap > 8 mm, abs(gap - 8 mm) < 4 mm)
  steps: integral(max(rate(foot_up), 0))
  trunk_speed: hypot(hypot(trunk/vx, trunk/vy), trunk/vz)
events:
  - {name: walk, at: 0.5 s, board: rcu, send: "walk speed=0.31 steps=20"}
record: [steps, trunk/*, "*_foot/force_z", battery/*]
record_every: 2.5 ms
checks:
  - {name: 20 steps and one to close the feet, signal: steps, metric: final, equals: 21, within: 0.1}
  - {name: speed under way, signal: trunk/vx, metric: mean, after: walk, from: 2 s, to: 8.5 s,
     above: 0.30 m/s}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, after: walk, below: 5 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, after: walk, below: 5 deg}
  - {name: ends at rest, signal: trunk_speed, metric: max, from: 14 s, below: 20 mm/s}
  - {name: electrical power, signal: battery/power, metric: mean, after: walk, from: 2 s,
     to: 8.5 s, below: 90 W}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
