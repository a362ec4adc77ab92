# A short run with a boot, a console line and bus traffic.
model: ../../../models/bench/knee.xml
duration: 30 ms
events:
  - {at: 0, board: bench, send: set ks=40}
