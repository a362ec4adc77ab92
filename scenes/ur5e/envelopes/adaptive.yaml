description: >-
  Two arms carry the same payload to and fro for ten seconds. One has computed torque and the true model.
  The other is told nothing, and learns.
model: pair.xml
duration: 10.5 s
seed: 1
variables:
  law: adaptive
  mass: 2
  pan: 0
  pan_to: 20
  lift: -90
  lift_to: -60
  elbow: 90
  elbow_to: 60
  wrist_1: -90
  wrist_1_to: -70
  wrist_2: -90
  wrist_2_to: -70
  wrist_3: 0
  wrist_3_to: 20
  there: move to=${pan_to}deg,${lift_to}deg,${elbow_to}deg,${wrist_1_to}deg,${wrist_2_to}deg,${wrist_3_to}deg time=2.5
  back: move to=${pan}deg,${lift}deg,${elbow}deg,${wrist_1}deg,${wrist_2}deg,${wrist_3}deg time=2.5
vary:
  mass: uniform(0.5,2.5)
  pan: uniform(-60,60)
  pan_to: uniform(-60,60)
  lift: uniform(-120,-20)
  lift_to: uniform(-120,-20)
  elbow: uniform(0,120)
  elbow_to: uniform(0,120)
  wrist_1: uniform(-150,-30)
  wrist_1_to: uniform(-150,-30)
  wrist_2: uniform(-150,-30)
  wrist_2_to: uniform(-150,-30)
  wrist_3: uniform(-60,60)
  wrist_3_to: uniform(-60,60)
initial:
  told_shoulder_pan: $pan deg
  told_shoulder_lift: $lift deg
  told_elbow: $elbow deg
  told_wrist_1: $wrist_1 deg
  told_wrist_2: $wrist_2 deg
  told_wrist_3: $wrist_3 deg
  learning_shoulder_pan: $pan deg
  learning_shoulder_lift: $lift deg
  learning_elbow: $elbow deg
  learning_wrist_1: $wrist_1 deg
  learning_wrist_2: $wrist_2 deg
  learning_wrist_3: $wrist_3 deg
set: {told_tool.mass: $mass, learning_tool.mass: $mass}

signals:
  # The plan of the last move, computed here and not taken from the controller.
  left: 1 - quintic((time - 8 s) / 2.5 s)
  plan_1: ($pan deg) + (($pan_to deg) - ($pan deg)) * left
  plan_2: ($lift deg) + (($lift_to deg) - ($lift deg)) * left
  plan_3: ($elbow deg) + (($elbow_to deg) - ($elbow deg)) * left
  plan_4: ($wrist_1 deg) + (($wrist_1_to deg) - ($wrist_1 deg)) * left
  plan_5: ($wrist_2 deg) + (($wrist_2_to deg) - ($wrist_2 deg)) * left
  plan_6: ($wrist_3 deg) + (($wrist_3_to deg) - ($wrist_3 deg)) * left
  told_error: >-
    hypot(hypot(hypot(told_shoulder_pan/angle - plan_1, told_shoulder_lift/angle - plan_2),
                hypot(told_elbow/angle - plan_3, told_wrist_1/angle - plan_4)),
          hypot(told_wrist_2/angle - plan_5, told_wrist_3/angle - plan_6)) / sqrt(6)
  learning_error: >-
    hypot(hypot(hypot(learning_shoulder_pan/angle - plan_1, learning_shoulder_lift/angle - plan_2),
                hypot(learning_elbow/angle - plan_3, learning_wrist_1/angle - plan_4)),
          hypot(learning_wrist_2/angle - plan_5, learning_wrist_3/angle - plan_6)) / sqrt(6)
  error_ratio: >-
    sqrt(integral(learning_error * learning_error * (time > 8 s))
         / max(integral(told_error * told_error * (time > 8 s)), 1e-30))

events:
  - {at: 0 s, board: told_arm, send: "payload mass=$mass centre=0.02,0,0.06"}
  - {at: 0.3 s, board: told_arm, send: position law=computed_torque}
  - {at: 0.3 s, board: learning_arm, send: position law=$law}
  - {at: 0.5 s, board: told_arm, send: "$there; $back; $there; $back"}
  - {at: 0.5 s, board: learning_arm, send: "$there; $back; $there; $back"}

checks:
  - {name: no fault, signal: told_arm/fault + learning_arm/fault, metric: max, equals: 0}
  - {name: error with the true model, signal: told_error, metric: rms, from: 8 s, below: 0.02 deg}
  - {name: error against that, signal: error_ratio, metric: final, below: 2}
  - {name: learnt mass, signal: "learning_arm:control.tracker.adaptive.learnt.mass", target: $mass,
     metric: rms, from: 8 s, below: 0.1}

record: [told_error, learning_error, "learning_arm:control.tracker.adaptive.learnt.*"]
