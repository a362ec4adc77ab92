# Listens to a supervisor's upload, in which each parameter that nobody has set has the value that
# docs/jcb.md gives it at power-up. The file that extends this one gives the board's Frame.
timestep: 0.1 ms  # so that no two frames end in one step
signals:
  m: bus/Frame.mode
  at_power_up: >-
    32768 * ((m == 2) + (m == 4) + (m == 22) + (m == 36)) + 32767 * ((m == 21) - (m == 20))
    + 14 * (m == 12) + 100 * (m == 25) + 2000 * ((m == 27) + (m == 28)) + 64 * (m == 40)
    + 32 * (m == 41) + 1000 * (m == 46) + 100000 * (m == 53) + 320 * (m == 55) + 65536 * (m == 56)
    + 5000 * (m == 58)
  setting: (m > 0) * (m < 63)
