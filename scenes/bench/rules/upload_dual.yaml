description: A dual board that nobody has tuned is sent the parameters of power-up.
extends: [upload.inc, dual.inc]
model: ../../../models/bench/ankle.xml
duration: 40 ms
events:
  - {at: 0, board: bench, send: board variant=dual}
checks:
  - {name: the words,
     signal: setting * (bus/Frame.roll - at_power_up + 65536 * (at_power_up > 32767)), metric: peak,
     equals: 0}
  - {name: up to the last, signal: setting * m, metric: max, equals: 43}
