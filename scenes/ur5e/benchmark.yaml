description: The bare UR5e tracks the benchmark, a 4 s quintic move of all six joints.
model: ../../models/ur5e/ur5e.xml
keyframe: nominal
duration: 5.5 s
seed: 1

# The reference is computed here, not taken from the controller.
signals:
  progress: quintic((time - 1 s) / 4 s)
  plan_1: 0 deg + 20 deg * progress
  plan_2: -90 deg + 30 deg * progress
  plan_3: 90 deg - 30 deg * progress
  plan_4: -90 deg + 20 deg * progress
  plan_5: -90 deg + 20 deg * progress
  plan_6: 0 deg + 20 deg * progress
events:
  - {name: move, at: 1 s, board: arm, send: "move to=20deg,-60deg,60deg,-70deg,-70deg,20deg time=4"}
record: [plan_*, "*/angle", "*/torque", shoulder_lift/*, "elbow_jcb:state.mode"]
checks:
  - {name: shoulder_pan tracks, signal: shoulder_pan/angle, target: plan_1, metric: rms,
     after: move, to: 4 s, below: 0.01 deg, tolerance: 0.0005 deg}
  - {name: shoulder_lift tracks, signal: shoulder_lift/angle, target: plan_2, metric: rms,
     after: move, to: 4 s, below: 0.01 deg, tolerance: 0.0005 deg}
  - {name: elbow tracks, signal: elbow/angle, target: plan_3, metric: rms,
     after: move, to: 4 s, below: 0.01 deg, tolerance: 0.0005 deg}
  - {name: wrist_1 tracks, signal: wrist_1/angle, target: plan_4, metric: rms,
     after: move, to: 4 s, below: 0.01 deg, tolerance: 0.0005 deg}
  - {name: wrist_2 tracks, signal: wrist_2/angle, target: plan_5, metric: rms,
     after: move, to: 4 s, below: 0.01 deg, tolerance: 0.0005 deg}
  - {name: wrist_3 tracks, signal: wrist_3/angle, target: plan_6, metric: rms,
     after: move, to: 4 s, below: 0.01 deg, tolerance: 0.0005 deg}
  - {name: peak shoulder torque as published, signal: shoulder_lift/torque, metric: peak,
     after: move, equals: 40.79 N·m, within: 2%}
  - {name: the shoulder's gear flexes, signal: shoulder_lift/twist, metric: peak, after: move,
     equals: 40.79 / 37000, within: 2%}
  - {name: a servo ticks at 2 kHz, signal: elbow_jcb/ticks, metric: change, from: 1 s, to: 2 s,
     equals: 2000}
  - {name: a servo is polled at 500 Hz, signal: elbow_jcb/frames, metric: change, from: 1 s,
     to: 2 s, equals: 500}
