description: A torque board takes each of its parameters within its range, and refuses all else.
extends: ranges_single.inc
model: ../../../models/bench/knee.xml
signals:
  has: >-
    (m <= 5) + (m >= 20) * (m <= 22) + (m >= 25) * (m <= 28) + (m >= 30) * (m <= 37)
    + (m >= 40) * (m <= 43)
