description: >-
  The arm on a rail has two joints to spare. After a round trip, a push on its elbow and hand guiding
  there and back, it stands as it did.
keyframe: work
duration: 9 s

signals:
  moved: >-
    max(max(abs(a1/angle - hold(a1/angle, time > 0.4 s)), abs(a3/angle - hold(a3/angle, time > 0.4 s))),
        abs(a2/angle - hold(a2/angle, time > 0.4 s)))

events:
  - {at: 0.5 s, board: arm, send: "line by=0,0.3,0 time=1; line by=0,0,0.3 time=1; line by=0,-0.3,-0.3 time=1.3"}
  - {at: 4 s, board: arm, send: impedance}
  - {at: 4.5 s, push: elbow, force: [0, 30, 0], for: 0.5 s}
  - {at: 6 s, board: arm, send: guide}
  - {at: 6.1 s, push: probe, force: [0, 12, 6], for: 0.5 s}
  - {at: 6.6 s, push: probe, force: [0, -12, 6], for: 0.5 s}
  - {at: 7.1 s, push: probe, force: [0, 0, -12], for: 0.47 s}

checks:
  - {name: the trip turns the joints, signal: moved, metric: max, to: 4 s, above: 0.1 rad}
  - {name: after the trip, signal: moved, metric: max, from: 3.9 s, to: 4 s, below: 0.03 rad}
  - {name: after the push, signal: moved, metric: max, from: 5.9 s, to: 6 s, below: 0.03 rad}
  - {name: after guiding, signal: moved, metric: final, below: 0.03 rad}
  - {name: no protective stop, signal: arm/fault, metric: max, equals: 0}
