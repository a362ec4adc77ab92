description: A position board takes each of its parameters within its range, and refuses all else.
extends: ranges_single.inc
model: ../../../models/bench/hip.xml
signals:
  has: >-
    (m <= 3) + (m >= 20) * (m <= 22) + (m >= 25) * (m <= 27) + (m == 30) + (m >= 32) * (m <= 37)
    + (m == 42) + (m == 43)
