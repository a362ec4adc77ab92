description: The UR5e follows a step in ctrl at a limited speed, and a console move then takes over.
model: ../../models/ur5e/ur5e.xml
keyframe: nominal
duration: 6 s
seed: 1
events:
  - {name: step, at: 0.5 s, ctrl: {shoulder_pan: 60 deg, elbow: 60 deg}}
  - {name: move, at: 3 s, board: arm, send: "move to=0,-90deg,90deg,-90deg,-90deg,0"}
checks:
  - {name: pan settles, signal: shoulder_pan/angle, target: 60 deg, metric: settling_time,
     band: 0.02 deg, after: step, to: 2.5 s, below: 2 s}
  - {name: elbow does not overshoot, signal: elbow/angle, target: 60 deg, metric: overshoot,
     after: step, to: 2.5 s, below: 0.1%}
  - {name: a third of full speed, signal: shoulder_pan/speed, metric: peak, equals: 60 deg/s,
     within: 5%}
  - {name: the move wins, signal: shoulder_pan/angle, metric: final, equals: 0, within: 0.01 deg}
