description: All six joints move both ways through varied poses, with a payload that the controller does not know of.
model: loaded.xml
keyframe: nominal
duration: 25 s
seed: 1

# Only what the firmware knows: the joint's encoder, and the motor's torque from its current.
# The current ripples in step with the bus, so single samples of it would alias.
signals:
  log/shoulder_pan/angle: arm:servos[0].axis[0].measured.position
  log/shoulder_pan/torque: average(shoulder_pan_jcb:cascade.torque / 65536, 2 ms)
  log/shoulder_lift/angle: arm:servos[1].axis[0].measured.position
  log/shoulder_lift/torque: average(shoulder_lift_jcb:cascade.torque / 65536, 2 ms)
  log/elbow/angle: arm:servos[2].axis[0].measured.position
  log/elbow/torque: average(elbow_jcb:cascade.torque / 65536, 2 ms)
  log/wrist_1/angle: arm:servos[3].axis[0].measured.position
  log/wrist_1/torque: average(wrist_1_jcb:cascade.torque / 65536, 2 ms)
  log/wrist_2/angle: arm:servos[4].axis[0].measured.position
  log/wrist_2/torque: average(wrist_2_jcb:cascade.torque / 65536, 2 ms)
  log/wrist_3/angle: arm:servos[5].axis[0].measured.position
  log/wrist_3/torque: average(wrist_3_jcb:cascade.torque / 65536, 2 ms)
events:
  - {at: 0.5 s, board: arm, send: "move time=2 to=50deg,-60deg,40deg,-20deg,-30deg,80deg"}
  - {at: 2.5 s, board: arm, send: "move time=2 to=-20deg,-120deg,90deg,50deg,50deg,-10deg"}
  - {at: 4.5 s, board: arm, send: "move time=2 to=60deg,-100deg,20deg,-40deg,120deg,60deg"}
  - {at: 6.5 s, board: arm, send: "move time=2 to=0deg,-45deg,-20deg,40deg,40deg,150deg"}
  - {at: 8.5 s, board: arm, send: "move time=2 to=-70deg,-80deg,-70deg,-50deg,-40deg,60deg"}
  - {at: 10.5 s, board: arm, send: "move time=2 to=10deg,-135deg,-10deg,-140deg,30deg,-30deg"}
  - {at: 12.5 s, board: arm, send: "move time=2 to=-40deg,-140deg,70deg,-60deg,110deg,-120deg"}
  - {at: 14.5 s, board: arm, send: "move time=2 to=40deg,-70deg,95deg,-150deg,20deg,-40deg"}
  - {at: 16.5 s, board: arm, send: "move time=2 to=-30deg,-40deg,30deg,-80deg,-60deg,-130deg"}
  - {at: 18.5 s, board: arm, send: "move time=2 to=30deg,-110deg,-40deg,10deg,-140deg,-50deg"}
  - {at: 20.5 s, board: arm, send: "move time=2 to=-50deg,-130deg,30deg,-70deg,-70deg,40deg"}
  - {at: 22.5 s, board: arm, send: "move time=2 to=0deg,-90deg,90deg,-90deg,-90deg,0deg"}
record: ["log/*"]
record_every: 2 ms
checks:
  - {name: the arm never stops, signal: arm/fault, metric: max, equals: 0}
  - {name: the tool stays above the base, signal: flange/z, metric: min, above: 0.2 m}
