description: Signals whose names and values are awkward for MCAP.
extends: ../../../scenes/bench/faults/jam.yaml
record_every: 1 ms
signals:
  2 é: sqrt(time - 1)
  a.b: 1
  a_b: 1e-300
record: [knee/*, knee_jcb/*, "knee_jcb:state.*", "bench:link.state", 2 é, a.b, a_b]
