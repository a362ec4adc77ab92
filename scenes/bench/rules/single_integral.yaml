description: >-
  With the hip jammed, the integral grows by min(Ks·ki, ki_max) times the error outside the dead
  band. It keeps within its limit, rests while the output is saturated, and starts anew with the loop.
model: ../../../models/bench/hip.xml
duration: 2.3 s
seed: 1
set: {gearmotor.diode_drop: 0}  # so that the voltage is the duty times 12 V
signals:
  duty: hip/voltage / 12
events:
  - {at: 0, fault: jam, device: hip}
  - {at: 0, board: bench, ctrl: {hip: 0.5},
     send: "set kpp=0 ki=0.03125 ks=128 dead_band=0.1 integral_limit=0.5 ramp_time=0"}
  - {name: back, at: 0.5 s, ctrl: {hip: -0.6}}
  - {name: capped, at: 1.1 s, board: bench, send: "set ki_max=2"}
  - {name: saturated, at: 1.3 s, board: bench, send: "set kpp=0.03125 duty_limit=0.25"}
  - {name: let go, at: 1.6 s, ctrl: {hip: 0}}
  - {at: 1.7 s, ctrl: {hip: 0.6}}
  - {name: let go again, at: 2 s, ctrl: {hip: 0}}
checks:
  - {name: it grows, signal: duty, metric: change, from: 0.1 s, to: 0.3 s,
     equals: 4 * (0.5 - 0.1) * 0.2, within: 1%}
  - {name: up to its limit, signal: duty, metric: max, to: 0.5 s, equals: 0.5, within: 0.5%}
  - {name: it falls, signal: duty, metric: change, after: back, from: 0.05 s, to: 0.35 s,
     equals: -4 * (0.6 - 0.1) * 0.3, within: 1%}
  - {name: down to its limit, signal: duty, metric: min, to: 1.1 s, equals: -0.5, within: 0.5%}
  - {name: it starts anew, signal: duty, metric: peak, after: capped, from: 20 ms, to: 50 ms,
     below: 0.05}
  - {name: ki_max, signal: duty, metric: change, after: capped, from: 0.05 s, to: 0.2 s,
     equals: -2 * 0.5 * 0.15, within: 1%}
  - {name: no windup, signal: duty, metric: peak, after: let go, from: 20 ms, to: 0.1 s,
     below: 0.01}
  - {name: nor forwards, signal: duty, metric: peak, after: let go again, from: 20 ms, below: 0.01}
