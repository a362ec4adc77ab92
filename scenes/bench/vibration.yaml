description: >-
  The arm turns a load that sways at 5 Hz three times, with the same speed and acceleration. The
  trapezoid's four steps of acceleration are timed to add up. An S-curve whose acceleration takes
  one period to rise, and the same trapezoid through the input shaper, each leave under a tenth.
model: ../../models/bench/swaying_arm.xml
initial: {shoulder_lift: -90 deg, elbow: 90 deg, wrist_1: -90 deg, wrist_2: -90 deg}
duration: 10 s
seed: 1

# Each move is over 1.6 s after its start, and what is left is the most in the next second.
signals:
  sway: hypot(tool_sway_x/position, tool_sway_y/position)
  shaped: highest(sway * (abs(time - 3.1 s) < 0.5 s))
  s_curve: highest(sway * (abs(time - 6.1 s) < 0.5 s))
  steps: highest(sway * (abs(time - 9.1 s) < 0.5 s))
events:
  - {at: 0, board: arm, send: "payload mass=0.5 centre=0,0,0.12"}
  - {name: shaped, at: 1 s, board: arm, send: "shape frequency=5;
     move to=0.55,-90deg,90deg,-90deg,-90deg,0 profile=trapezoid speed=0.5 acceleration=1.6667"}
  - {name: S-curve, at: 4 s, board: arm, send: "shape frequency=0;
     move to=0,-90deg,90deg,-90deg,-90deg,0 profile=s_curve speed=0.5 acceleration=1.6667 jerk=8.3333"}
  - {name: steps, at: 7 s, board: arm, send: "move to=0.55,-90deg,90deg,-90deg,-90deg,0
     profile=trapezoid speed=0.5 acceleration=1.6667"}
record: [sway, tool_sway_*/position, shoulder_pan/angle, shoulder_pan/speed]
checks:
  # Each step of 1.6667 rad/s² at 0.51 m adds a / ω², less a tenth for the damping.
  - {name: steps excite it, signal: sway, metric: max, from: 8.6 s, to: 9.6 s,
     equals: 0.9 * 4 * 1.6667 * 0.51 / 987, within: 10%}
  - {name: an S-curve leaves, signal: s_curve / steps, metric: final, from: 9.6 s, below: 10%}
  - {name: input shaping leaves, signal: shaped / steps, metric: final, from: 9.6 s, below: 10%}
  - {name: the shaped move arrives, signal: shoulder_pan/angle, target: 0.55 rad, metric: peak,
     from: 2.62 s, to: 3.6 s, below: 0.01 deg}
  - {name: the S-curve arrives, signal: shoulder_pan/angle, metric: peak, from: 5.62 s, to: 6.6 s,
     below: 0.01 deg}
