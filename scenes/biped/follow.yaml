description: The biped follows ctrl into a crouch, and shifts its hips sideways with the ankle screws.
model: flat.xml
duration: 6 s
seed: 1
signals:
  bend: 0.4 * quintic(time / 2)
  lean: 0.08 * quintic((time - 2.5) / 1.5)
events:
  - at: 0
    ctrl: {left_x2: -lean, left_y3: -bend, left_y4: 2 * bend, left_screw_a: -bend,
           left_screw_b: lean, right_x2: -lean, right_y3: -bend, right_y4: 2 * bend,
           right_screw_a: -bend, right_screw_b: lean}
checks:
  - {name: knee follows, signal: left_y4/angle, target: 2 * bend, metric: rms, below: 1 deg}
  - {name: ankle pitch follows, signal: right_y5/angle, target: -bend, metric: rms, below: 1 deg}
  - {name: ankle roll follows, signal: left_x6/angle, target: lean, metric: rms, below: 1 deg}
  - {name: hips move over the left foot, signal: trunk/y, metric: final,
     equals: 0.4 * cos(0.4) * sin(0.08), within: 5 mm}
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, below: 3 deg}
