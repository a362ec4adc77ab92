description: >-
  Every kind of move and law on a generated arm, whose model/arm.xml is given by --set. Each step
  must bring the probe to where it was sent.
keyframe: work
variables: {step: 0.03, force: 5}  # m and N
duration: 13.5 s

signals:
  x: probe/x - hold(probe/x, time > 0.4 s)
  y: probe/y - hold(probe/y, time > 0.4 s)
  z: probe/z - hold(probe/z, time > 0.4 s)
  home: hypot(x, hypot(y, z))
  away: hypot(x, hypot(y - $step, z - $step))
  guided: y - hold(y, time > 13 s)

events:
  - {at: 0.5 s, board: arm, send: "line by=0,$step,$step time=0.7"}
  - {at: 1.5 s, board: arm, send: "arc via=0,-$step,0 by=0,-$step,-$step time=1.2"}
  - {at: 3 s, board: arm, send: "line by=0,$step,$step profile=optimal"}
  - {at: 4 s, board: arm, send: "position law=pid; line by=0,-$step,-$step time=0.7"}
  - {at: 5 s, board: arm, send: "position law=pd; line by=0,$step,$step time=0.7"}
  - {at: 6 s, board: arm, send: "position law=computed_torque; line by=0,-$step,-$step time=0.7"}
  - {at: 7 s, board: arm, send: "position law=lqr; line by=0,$step,$step time=0.7"}
  - {at: 8 s, board: arm, send: "position law=mpc; line by=0,-$step,-$step time=0.7"}
  - {at: 9 s, board: arm, send: "position law=adaptive; line by=0,$step,$step time=0.7"}
  - {at: 10 s, board: arm, send: "impedance; line by=0,-$step,-$step time=0.7"}
  - {at: 11 s, board: arm, send: "admittance; line by=0,$step,$step time=0.7"}
  - {at: 12 s, board: arm, send: guide}
  - {at: 12.1 s, push: probe, force: [0, -$force, 0], for: 0.4 s}

checks:
  - {name: line, signal: away, metric: max, from: 1.4 s, to: 1.5 s, below: $step / 300}
  - {name: arc, signal: home, metric: max, from: 2.9 s, to: 3 s, below: $step / 300}
  - {name: optimal, signal: away, metric: max, from: 3.9 s, to: 4 s, below: $step / 300}
  - {name: pid, signal: home, metric: max, from: 4.9 s, to: 5 s, below: $step / 50}
  - {name: pd, signal: away, metric: max, from: 5.9 s, to: 6 s, below: $step / 100}
  - {name: computed torque, signal: home, metric: max, from: 6.9 s, to: 7 s, below: $step / 100}
  - {name: lqr, signal: away, metric: max, from: 7.9 s, to: 8 s, below: $step / 100}
  - {name: mpc, signal: home, metric: max, from: 8.9 s, to: 9 s, below: $step / 100}
  - {name: adaptive, signal: away, metric: max, from: 9.9 s, to: 10 s, below: $step / 100}
  - {name: impedance, signal: home, metric: max, from: 10.9 s, to: 11 s, below: $step / 30}
  - {name: admittance, signal: away, metric: max, from: 11.9 s, to: 12 s, below: $step / 100}
  - {name: it is guided, signal: away, metric: final, above: $step / 10}
  - {name: and stays, signal: guided, metric: peak, from: 13.1 s, below: $step / 100}
  - {name: no protective stop, signal: arm/fault, metric: max, equals: 0}
