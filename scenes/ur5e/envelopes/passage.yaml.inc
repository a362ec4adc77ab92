# One move through the shoulder's, the elbow's and the wrist's singularity, with a force on the tip.
extends: arm.yaml.inc
duration: 4.5 s
variables:
  {law: impedance, lift: -70, elbow: 30, wrist_2: 30, lift_to: -110, elbow_to: -30, wrist_1_to: -60,
   wrist_2_to: -30, speed: 175, fx: 10, fy: -10, fz: -10}
vary:
  mass: uniform(0.01,5)
  lift: uniform(-80,-60)
  elbow: uniform(20,45)
  wrist_1: uniform(-120,-30)
  wrist_2: uniform(20,45)
  lift_to: uniform(-120,-100)
  elbow_to: uniform(-45,-20)
  wrist_1_to: uniform(-120,-30)
  wrist_2_to: uniform(-45,-20)
  speed: uniform(60,175)
  fx: uniform(-10,10)
  fy: uniform(-10,10)
  fz: uniform(-10,10)

events:
  - {at: 0.3 s, board: arm, send: "$law"}
  - {at: 0.4 s, push: tool_tip, force: [$fx, $fy, $fz], for: 3 s}
  - at: 0.5 s
    board: arm
    send: move to=0,${lift_to}deg,${elbow_to}deg,${wrist_1_to}deg,${wrist_2_to}deg,0 speed=${speed}deg/s
