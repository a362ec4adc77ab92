description: A dual board refuses to run while any of its scales is 0, on either axis.
extends: scales.inc
model: ../../../models/bench/ankle.xml
duration: 0.7 s
variables: {board: ankle_jcb, scales: 6}
events:
  - {at: 0, board: bench, send: "set screw_back=0"}
  - {at: 0.1 s, board: bench, send: "set screw_back=0.045 screw_side=0; restart"}
  - {at: 0.2 s, board: bench, send: "set screw_side=0.03 screw_length=0; restart"}
  - {at: 0.3 s, board: bench,
     send: "set screw_length=0.16; set joint=first screw_counts=0; restart"}
  - {at: 0.4 s, board: bench, send: "set screw_counts=52800; set joint=second pot_span=0; restart"}
  - {at: 0.5 s, board: bench, send: "set pot_span=5; set joint=second load_span=0; restart"}
  - {at: 0.6 s, board: bench, send: "set load_span=500; restart"}
