description: A brushless servo refuses to run while any of its scales is 0.
extends: scales.inc
model: ../../../models/bench/foc.xml
duration: 1 s
variables: {board: elbow_jcb, scales: 7}
events:
  - {at: 0, board: bench, send: "set encoder_counts=0"}
  - {at: 0.12 s, board: bench, send: "set encoder_counts=1638400 joint_counts=0; restart"}
  - {at: 0.24 s, board: bench, send: "set joint_counts=524288 torque_constant=0; restart"}
  - {at: 0.36 s, board: bench, send: "set torque_constant=12 pole_pairs=0; restart"}
  - {at: 0.48 s, board: bench, send: "set pole_pairs=7 current_span=0; restart"}
  - {at: 0.60 s, board: bench, send: "set current_span=50 resistance=0; restart"}
  - {at: 0.72 s, board: bench, send: "set resistance=0.2 inductance=0; restart"}
  - {at: 0.84 s, board: bench, send: "set inductance=3e-4; restart"}
