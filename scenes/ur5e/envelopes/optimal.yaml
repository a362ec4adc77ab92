description: A time-optimal spline through three poses keeps within the gears' ratings.
extends: arm.yaml.inc
duration: 4 s
variables:
  {mass: 1, pan_via: 90, lift_via: -120, elbow_via: 60, pan_to: 180, lift_to: -20, elbow_to: 20,
   wrist_1_to: -90, wrist_2_to: -30}
vary:
  mass: uniform(0.01,5)
  lift: uniform(-180,0)
  elbow: uniform(-120,120)
  pan_via: uniform(-90,90)
  lift_via: uniform(-180,0)
  elbow_via: uniform(-120,120)
  pan_to: uniform(-90,90)
  lift_to: uniform(-180,0)
  elbow_to: uniform(-120,120)
  wrist_1_to: uniform(-180,0)
  wrist_2_to: uniform(-180,0)

events:
  - at: 0.3 s
    board: arm
    send: >-
      via to=${pan_via}deg,${lift_via}deg,${elbow_via}deg,-90deg,-90deg,0;
      move to=${pan_to}deg,${lift_to}deg,${elbow_to}deg,${wrist_1_to}deg,${wrist_2_to}deg,0 profile=optimal

checks:
  - {name: it arrives, signal: abs(shoulder_pan/angle - ($pan_to deg)), metric: final, below: 0.05 deg}
  - {name: time, signal: arm/mode == 4, metric: integral, below: 3.6 s}

record: [fastest, gear_load]
