description: Another motion of the loaded arm, on which to try what was identified.
model: loaded.xml
keyframe: nominal
duration: 7.8 s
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
  - {at: 0.5 s, board: arm, send: "move time=1.7 to=-45deg,-55deg,50deg,-130deg,-30deg,50deg"}
  - {at: 2.2 s, board: arm, send: "move time=1.7 to=20deg,-115deg,100deg,-60deg,-100deg,-20deg"}
  - {at: 3.9 s, board: arm, send: "move time=1.7 to=70deg,-75deg,35deg,-10deg,-40deg,-80deg"}
  - {at: 5.6 s, board: arm, send: "move time=1.7 to=0deg,-90deg,90deg,-90deg,-90deg,0deg"}
record: ["log/*"]
record_every: 2 ms
checks:
  - {name: the arm never stops, signal: arm/fault, metric: max, equals: 0}
  - {name: the tool stays above the base, signal: flange/z, metric: min, above: 0.2 m}
