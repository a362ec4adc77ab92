description: The biped is pushed from any side, in any phase of its stride, and walks on.
model: flat.xml
keyframe: stance
duration: $at + 4 s
seed: 1
scatter: {"*.mass": 5%, floor.friction: 20%}
variables:
  impulse: 1.2    # N·s
  direction: 270  # degrees from forward to the left
  phase: 0.1      # of a stride: the right foot lifts at 0, and the left at 0.5
  speed: 0.16
  at: 1.65 s + $phase * 1.3 s
vary:
  direction: uniform(0,360)
  phase: uniform(0,1)
  speed: uniform(0,0.2)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: push, at: $at, push: trunk, for: 100 ms,
     force: [$impulse / 0.1 * cos($direction deg), $impulse / 0.1 * sin($direction deg), 0]}
record: [trunk/*, "*_foot/y", "*_foot/z", "rcu:posture.walker.recovery.miss.*",
         "rcu:posture.walker.steps.pace", "rcu:posture.walker.steps.shift.*"]
record_every: 2.5 ms
plots: ["trunk/y; left_foot/y; right_foot/y", "rcu:posture.walker.steps.pace"]
checks:
  - {name: stays up, signal: trunk/tilt, metric: max, below: 15 deg}
  - {name: walks on, signal: trunk/vx, metric: mean, after: push, from: 2.7 s, equals: $speed,
     within: 30 mm/s}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
  - {name: no obstacle, signal: "rcu:posture.walker.hits", metric: final, equals: 0}
