description: A torque board refuses to run while any of its scales is 0.
extends: scales.inc
model: ../../../models/bench/knee.xml
duration: 0.4 s
variables: {board: knee_jcb, scales: 3}
events:
  - {at: 0, board: bench, send: "set encoder_counts=0"}
  - {at: 0.1 s, board: bench, send: "set encoder_counts=8960 pot_span=0; restart"}
  - {at: 0.2 s, board: bench, send: "set pot_span=5 load_span=0; restart"}
  - {at: 0.3 s, board: bench, send: "set load_span=20; restart"}
