description: Short and long time-optimal splines, with no pause between them, keep within the gears' ratings.
extends: arm.yaml.inc
duration: 13 s
variables:
  {mass: 5, lift: -10, elbow: 10,
   pan_via: -72, lift_via: -120, elbow_via: 60, pan_to: -77, lift_to: -20, elbow_to: 20, wrists_to: -30,
   stretched_lift_1: -2, stretched_elbow_1: -4, stretched_lift_2: 3, stretched_elbow_2: 7,
   bent_lift_1: -52, bent_elbow_1: 45, bent_lift_2: -47, bent_elbow_2: 57,
   wrists: "-90deg,-90deg,0",
   far_1: "${pan_via}deg,${lift_via}deg,${elbow_via}deg,$wrists",
   far_2: "${pan_to}deg,${lift_via}deg,${elbow_to}deg,$wrists",
   far: "${pan_to}deg,${lift_to}deg,${elbow_to}deg,${wrists_to}deg,${wrists_to}deg,0",
   # A sweep draws 16 values at most, so the short paths pan by a tenth of the long ones' angles.
   stretched_1: "${pan_via}e-1deg,${stretched_lift_1}deg,${stretched_elbow_1}deg,$wrists",
   stretched_2: "${pan_to}e-1deg,${stretched_lift_2}deg,${stretched_elbow_2}deg,$wrists",
   stretched: "0,-10deg,10deg,$wrists",
   bent_1: "${pan_via}e-1deg,${bent_lift_1}deg,${bent_elbow_1}deg,$wrists",
   bent_2: "${pan_to}e-1deg,${bent_lift_2}deg,${bent_elbow_2}deg,$wrists",
   bent: "0,-60deg,60deg,$wrists"}
vary:
  mass: uniform(0.01,5)
  pan_via: uniform(-90,90)
  lift_via: uniform(-180,0)
  elbow_via: uniform(-120,120)
  pan_to: uniform(-90,90)
  lift_to: uniform(-180,0)
  elbow_to: uniform(-120,120)
  wrists_to: uniform(-180,0)
  # Within 15° of the stretched pose, and of the bent one.
  stretched_lift_1: uniform(-25,5)
  stretched_elbow_1: uniform(-5,25)
  stretched_lift_2: uniform(-25,5)
  stretched_elbow_2: uniform(-5,25)
  bent_lift_1: uniform(-75,-45)
  bent_elbow_1: uniform(45,75)
  bent_lift_2: uniform(-75,-45)
  bent_elbow_2: uniform(45,75)

events:
  - {at: 0.4 s, board: arm, send: "via to=$stretched_1; via to=$stretched_2; move to=$stretched profile=optimal"}
  - {at: 0.5 s, board: arm, send: "via to=$stretched_2; move to=$stretched profile=optimal"}
  - {at: 0.6 s, board: arm, send: "via to=$far_1; move to=$far profile=optimal"}
  - {at: 0.7 s, board: arm, send: "via to=$far_1; via to=$far_2; move to=$bent profile=optimal"}
  - {at: 0.8 s, board: arm, send: "via to=$bent_1; via to=$bent_2; move to=$bent profile=optimal"}
  - {at: 0.9 s, board: arm, send: "via to=$bent_2; move to=$bent profile=optimal"}

checks:
  - {name: it arrives, signal: abs(shoulder_lift/angle + 60 deg), metric: final, below: 0.05 deg}
  - {name: time, signal: arm/mode == 4, metric: integral, below: 12 s}

record: [fastest, gear_load]
