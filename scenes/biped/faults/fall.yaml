description: A push that no step can catch throws the biped over. The RCU switches the motors off.
model: ../flat.xml
keyframe: stance
duration: $at s + 2 s
seed: 1
scatter: {"*.mass": 5%}
variables: {direction: 90, at: 2, speed: 0.16}
vary:
  direction: uniform(0,360)
  at: uniform(1.65,2.95)
  speed: uniform(0,0.25)
events:
  - {at: 0.2 s, board: rcu, send: "walk speed=$speed"}
  - {name: fault, at: $at s, push: trunk, for: 300 ms,
     force: [20 N * cos($direction deg), 20 N * sin($direction deg), 0]}
checks:
  - {name: no fault before, signal: rcu/fault, metric: max, to: $at s - 10 ms, equals: 0}
  - {name: names the fault, signal: rcu/fault, metric: final, equals: 4}
  - {name: the switch opens, signal: battery/on, metric: final, equals: 0}
