description: The arm rises to 60 degrees, and holds there under a load.
model: ../robot.xml
duration: 3 s
events:
  - {name: step, at: 0.2 s, ctrl: {shoulder: 60 deg}}
  - {name: load, at: 1.5 s, push: arm, force: [0, 0, -5]}
record: [shoulder/*, "board:integral"]
checks:
  - {name: overshoot, signal: shoulder/angle, target: 60 deg, metric: overshoot, after: step,
     below: 5%}
  - {name: settles, signal: shoulder/angle, target: 60 deg, metric: settling_time, after: step,
     to: 1.3 s, below: 0.4 s}
  - {name: holds the load, signal: shoulder/angle, target: 60 deg, metric: peak, after: load,
     from: 1 s, below: 0.8 deg}
