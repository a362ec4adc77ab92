# Sends each mode from 1 to 62 four words: the highest and the lowest that docs/jcb.md allows, and
# one beyond each. The file that extends this one gives the board's frames, and then `has`, which
# says whether the board has the mode, and `word`. A Probe's byte is 1 if the board should take it.
duration: 0.51 s
variables: {frames: 1}  # for each probe
signals:
  n: bus/Echo/count / $frames
  round: (n >= 62) + (n >= 124) + (n >= 186)
  m: n - 62 * round + 1
  highest_word: >-
    65535 * ((m == 2) + (m == 4) + (m >= 6) * (m <= 9) + (m == 16) + (m >= 26) * (m <= 35)
             + (m >= 37) * (m <= 39) + (m == 42))
    + 1e8 * ((m == 1) + (m == 10) + (m == 11) + (m == 13) + (m == 14) + (m == 17) + (m == 18)
             + (m == 24) + (m == 44) + (m == 47) + (m == 48) + (m == 52) + (m == 57))
    + 1e9 * ((m == 23) + (m == 45) + (m >= 49) * (m <= 51))
    + 32767 * ((m == 3) + (m == 5)) + 32768 * ((m == 22) + (m == 36))
    + 16 * (m == 12) + 100 * (m == 15) + 5000 * (m == 19) + 800000 * ((m == 20) + (m == 21))
    + 30000 * ((m == 25) + (m == 43)) + 8e6 * ((m == 40) + (m == 41)) + 2500 * (m == 46)
    + 1e7 * ((m == 53) + (m == 58)) + 8000 * ((m == 54) + (m == 55)) + 65536 * (m == 56)
  lowest_word: >-
    8 * (m == 12) + (m == 25) + (m == 40) + (m == 41) + (m == 46) + (m == 55)
    - highest_word * ((m == 1) + (m == 3) + (m == 5) + (m == 10) + (m == 11) + (m == 20) + (m == 21))
  wanted: >-
    (round == 0) * highest_word + (round == 1) * (highest_word + 1)
    + (round == 2) * lowest_word + (round == 3) * (lowest_word - 1)

  # The nearest that fits I2C's 16 bits, which are signed if the lowest is negative.
  short: max(-32768 * (lowest_word < 0), min(wanted, 65535 - 32768 * (lowest_word < 0)))
  answered: n == bus/Probe/count
events:
  - {at: 0, board: bench, send: mute}
checks:
  - {name: each probe is answered, signal: n, metric: final, equals: 248}
  - {name: a word in range is echoed and any other refused, signal: answered * bus/Echo.mode,
     target: answered * (63 + bus/Probe.byte * (bus/Probe.mode - 63)), metric: peak, equals: 0}
  - {name: the echo has the word,
     signal: answered * bus/Probe.byte * (bus/Echo.word - bus/Probe.word), metric: peak, equals: 0}
