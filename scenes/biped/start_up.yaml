description: The biped powers up slumped, with every potentiometer mounted 0.05 rad off, and rises.
model: flat.xml
keyframe: slumped
duration: 3 s
seed: 1
scatter: {"*.mass": 5%}
set:
  potentiometer.offset: 0.05 rad
  rcu.console: set pot_zero=2088.96  # 2048 + 0.05 / 5 * 4096
record: [trunk/*, left_y4/angle, "rcu:logged.left_y4.*", rcu/mode, battery/*]
checks:
  - {name: starts low, signal: trunk/z, metric: max, to: 50 ms, below: 375 mm}
  - {name: the knee's encoder is zeroed to the backlash, signal: "left_y4:measured[0].encoder / 16777216",
     target: left_y4/angle, metric: peak, from: 2 s, below: 1 deg}
  - {name: rises without a jolt, signal: trunk/vz, metric: max, from: 100 ms, below: 0.2 m/s}
  - {name: hips at stance height, signal: trunk/z, target: 407 mm, metric: peak, from: 2 s,
     below: 3 mm}
  - {name: hips between the feet, signal: trunk/y, metric: peak, from: 2 s, below: 5 mm}
  - {name: trunk upright, signal: trunk/tilt, metric: max, from: 2 s, below: 2 deg}
  - {name: weight inside the soles, signal: trunk/cop_x, metric: mean, from: 2 s, above: 0,
     below: 40 mm}
