description: One frame in ten has a bit flipped. The board drops those, and the joint stays put.
model: ../../models/bench/hip.xml
duration: 5 s
seed: 1
events:
  - {at: 0.5 s, ctrl: {hip: 20 deg}}
  - {name: noise, at: 1.5 s, fault: corrupt, device: bus, rate: 10%}
checks:
  - {name: stays put, signal: hip/angle, target: 20 deg, metric: peak, after: noise, below: 2 deg}
  - {name: no fault, signal: hip_jcb/fault, metric: max, equals: 0}
  - {name: bad frames are counted, signal: "hip_jcb:state.bad_frames", metric: final, above: 10,
     tolerance: none}
