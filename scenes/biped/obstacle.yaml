description: Two bipeds with one gait swing a foot into a box, feel it and stop. One has rigid joints.
model: obstacle.xml
duration: 7 s
seed: 1
scatter: {"*.mass": 5%}
signals:
  soft_force: lowpass(soft_box/contact_force, 20 ms)
  rigid_force: lowpass(rigid_box/contact_force, 20 ms)
  soft_impulse: integral(soft_box/contact_force)
  rigid_impulse: integral(rigid_box/contact_force)
  peak_ratio: highest(soft_force) / max(highest(rigid_force), 1e-9)
  impulse_ratio: soft_impulse / max(rigid_impulse, 1e-9)
events:
  - {at: 0, board: rigid_rcu, send: "gait swing_ks=255 ankle_ks=255 stance_ks=255 adapt=0"}
  - {at: 1 s, board: soft_rcu, send: "walk speed=0.08"}
  - {at: 1 s, board: rigid_rcu, send: "walk speed=0.08"}
record: [soft_force, rigid_force, "*_impulse", "*_trunk/tilt", "*_right_foot/x", "*_right_foot/vx",
         "soft_rcu:posture.walker.drag", "rigid_rcu:posture.walker.drag"]
record_every: 2.5 ms
plots: ["soft_force; rigid_force", "soft_impulse; rigid_impulse"]
checks:
  - {name: peak force against rigid, signal: peak_ratio, metric: final, below: 60%}
  - {name: impulse against rigid, signal: impulse_ratio, metric: final, below: 50%}
  - {name: soft peak force, signal: soft_force, metric: max, above: 2 N, below: 12 N}
  - {name: soft impulse, signal: soft_impulse, metric: final, below: 1}
  - {name: trunk stays upright, signal: soft_trunk/tilt, metric: max, below: 5 deg}
  - {name: stops, signal: "hypot(soft_trunk/vx, soft_trunk/vy)", metric: max, from: 6.5 s,
     below: 20 mm/s}
  - {name: notices one hit, signal: "soft_rcu:posture.walker.hits", metric: final, equals: 1}
  # Were it to fall on the box or walk on, the comparison would flatter the soft one.
  - {name: the rigid one stays up too, signal: rigid_trunk/tilt, metric: max, below: 10 deg}
  - {name: the rigid one notices too, signal: "rigid_rcu:posture.walker.hits", metric: final,
     equals: 1}
