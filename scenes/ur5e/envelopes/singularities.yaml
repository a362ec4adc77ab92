description: Under each law that follows the plan, a move passes all three singularities with a force on the tip.
extends: passage.yaml.inc
vary:
  law: >-
    choice(position, position law=pid, position law=pd, position law=computed_torque, position law=lqr,
    position law=mpc, position law=adaptive, impedance, admittance)

signals:
  miss: >-
    max(max(abs(shoulder_lift/angle - ($lift_to deg)), abs(elbow/angle - ($elbow_to deg))),
        max(abs(wrist_1/angle - ($wrist_1_to deg)), abs(wrist_2/angle - ($wrist_2_to deg))))

checks:
  - {name: it arrives on the plan's branch, signal: miss, metric: final, below: 3 deg}

record: ["*/angle", fastest, miss]
