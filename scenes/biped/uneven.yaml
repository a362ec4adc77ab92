description: The biped crosses a 10 mm block and 4° plates in pitch and roll, without knowing of them.
model: uneven.xml
keyframe: stance
duration: 14 s
seed: 1
scatter: {"*.mass": 5%}
signals:
  on_block: average(-block/force_z, 200 ms)
  on_up_plate: average(-up_plate/force_z, 200 ms)
  on_down_plate: average(-down_plate/force_z, 200 ms)
  on_roll_plate: average(-roll_plate/force_z, 200 ms)
events:
  - {at: 0.5 s, board: rcu, send: "walk speed=0.16"}
record: [trunk/*, "*_foot/*", "on_*", "rcu:posture.walker.legs*.ground.*"]
record_every: 2.5 ms
plots: ["trunk/roll; trunk/pitch", "left_foot/pitch; right_foot/roll", "left_foot/z; right_foot/z"]
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 10 deg}
  - {name: holds its heading, signal: trunk/yaw, metric: peak, below: 25 deg}
  - {name: gets past the last plate, signal: "min(left_foot/x, right_foot/x)", metric: final,
     above: 1.59 m}
  - {name: stands on the block, signal: on_block, metric: max, above: 35 N}
  - {name: stands on the rising plate, signal: on_up_plate, metric: max, above: 35 N}
  - {name: stands on the falling plate, signal: on_down_plate, metric: max, above: 35 N}
  - {name: stands on the rolled plate, signal: on_roll_plate, metric: max, above: 35 N}
