description: The biped starts with its boards booted and its gears loaded, and sags a third as far.
model: flat.xml
keyframe: stance
warm_start: 0.1 s
duration: 0.5 s
seed: 1
scatter: {"*.mass": 5%}
checks:
  - {name: it stands from the first step, signal: rcu/mode, metric: min, equals: 1}
  - {name: sag, signal: trunk/z, metric: peak_to_peak, below: 0.6 mm}
  - {name: no jolt, signal: trunk/vz, metric: peak, below: 0.045 m/s}
