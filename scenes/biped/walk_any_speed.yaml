description: A sound biped starts, walks 10 steps and stops, at any speed, with no false alarm.
model: flat.xml
keyframe: stance
duration: 10 s
seed: 1
scatter: {"*.mass": 5%, floor.friction: 20%}
variables: {gait: compliant, speed: 0.26, side: 0, turn: 0}
vary:  # all that the console accepts
  speed: uniform(-0.276,0.276)
  side: uniform(-0.038,0.038)
  turn: uniform(-0.23,0.23)
signals:
  forward: trunk/vx * cos(trunk/yaw) + trunk/vy * sin(trunk/yaw)
events:
  - {at: 0.2 s, board: rcu,
     send: "gait name=$gait; walk speed=$speed side=$side turn=$turn steps=10"}
checks:
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
  - {name: no obstacle, signal: "rcu:posture.walker.hits", metric: final, equals: 0}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 10 deg}
  - {name: speed under way, signal: forward, metric: mean, from: 2.5 s, to: 5.1 s, equals: $speed,
     within: 50 mm/s}
  - {name: ends at rest, signal: "hypot(trunk/vx, trunk/vy)", metric: max, from: 9.7 s,
     below: 30 mm/s}
