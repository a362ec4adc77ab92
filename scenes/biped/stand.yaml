description: The biped powers up on straight legs, uploads its parameters, bends its knees and stands.
model: flat.xml
duration: 5 s
seed: 1
signals:
  weight_on_feet: left_foot/force_z + right_foot/force_z
record: [trunk/*, left_y4/*, weight_on_feet, battery/*, "left_y4:pid.integral"]
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 2 deg}
  - {name: hips at stance height, signal: trunk/z, target: 407 mm, metric: peak, from: 2 s,
     below: 3 mm}
  - {name: stands still, signal: trunk/x, metric: peak_to_peak, from: 2 s, below: 5 mm}
  - {name: the feet carry all 5 kg, signal: weight_on_feet, metric: mean, from: 2 s,
     equals: 5 * 9.81, within: 0.5%}
  - {name: feet do not slip, signal: "hypot(left_foot/x, left_foot/y - 55 mm)", metric: max,
     below: 1 mm}
  - {name: no fault, signal: rcu/fault, metric: max, equals: 0}
  - {name: a single board ticks at 2 kHz, signal: left_y4/ticks, metric: change, from: 1 s, to: 2 s,
     equals: 2000}
  - {name: a dual board ticks at 1 kHz, signal: left_ankle/ticks, metric: change, from: 1 s,
     to: 2 s, equals: 1000}
  - {name: a single board is polled at 80 Hz, signal: left_y4/frames, metric: change, from: 1 s,
     to: 2 s, equals: 80}
  - {name: a dual board is polled at 80 Hz, signal: right_ankle/frames, metric: change, from: 1 s,
     to: 2 s, equals: 80}
