description: The biped powers up slumped, rises, and walks 20 steps with a soft swinging leg.
model: flat.xml
keyframe: slumped
duration: 18 s
seed: 1
scatter: {"*.mass": 5%}
signals:
  gap: abs(left_foot/z - right_foot/z)
  foot_up: hold(gap > 8 mm, abs(gap - 8 mm) < 4 mm)
  steps: integral(max(rate(foot_up), 0))
  trunk_speed: hypot(hypot(trunk/vx, trunk/vy), trunk/vz)
events:
  - {name: walk, at: 1 s, board: rcu, send: "walk speed=0.16 steps=20"}
record: [steps, trunk/*, "*_foot/force_z", "*_foot/z", left_y3/*, left_y4/*, left_y5/angle,
         "rcu:logged.left_y*", battery/*]
record_every: 2.5 ms
plots: ["trunk/com_y; trunk/cop_y", "left_foot/force_z; right_foot/force_z",
        "left_y4/torque; rcu:logged.left_y4.feedforward"]
sliders:
  - {name: speed, board: rcu, send: "walk speed={}", min: -0.15 m/s, max: 0.2 m/s, value: 0.16 m/s}
  - {name: turn, board: rcu, send: "walk turn={}", min: -0.2 rad/s, max: 0.2 rad/s, value: 0}
  - {name: swinging leg's Ks, board: rcu, send: "gait swing_ks={}", min: 1, max: 255,
     value: "rcu:posture.gait.swing_ks"}
checks:
  - {name: 20 steps and one to close the feet, signal: steps, metric: final, equals: 21, within: 0.1}
  - {name: speed under way, signal: trunk/vx, metric: mean, after: walk, from: 2 s, to: 11.5 s,
     above: 0.15 m/s}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, after: walk, below: 5 deg,
     tolerance: 0.5 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, after: walk, below: 5 deg,
     tolerance: 1 deg}
  - {name: ends at rest, signal: trunk_speed, metric: max, from: 17.5 s, below: 20 mm/s,
     tolerance: 5 mm/s}
  - {name: the swinging knee is soft, signal: "left_y4:command[0].ks", metric: min, after: walk,
     below: 128}
  - {name: the landing ankle is soft, signal: "left_ankle:command[0].ks", metric: min, after: walk,
     below: 128}
  - {name: hip roll tracks, signal: left_x2/angle, target: "rcu:logged.left_x2.command",
     metric: rms, after: walk, below: 1 deg}
  - {name: knee tracks, signal: left_y4/angle, target: "rcu:logged.left_y4.command", metric: rms,
     after: walk, below: 3 deg}
  - {name: ankle tracks, signal: left_y5/angle, target: "rcu:logged.left_y5.command", metric: rms,
     after: walk, below: 3 deg}
  - {name: electrical power, signal: battery/power, metric: mean, after: walk, from: 2 s,
     to: 11.5 s, below: 50 W, tolerance: 5%}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
