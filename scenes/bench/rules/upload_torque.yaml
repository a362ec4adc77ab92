description: A torque board that nobody has tuned is sent the parameters of power-up.
extends: upload.inc
model: ../../../models/bench/knee.xml
duration: 40 ms
messages:
  - {name: Frame, bus: bus, address: 0x10, order: little, fields: [
      {name: mode, type: u8}, {name: word, type: u16}, {type: u8}, {type: u8, checksum: sum}]}
events:
  - {at: 0, board: bench, send: board variant=torque}
checks:
  - {name: the words, signal: setting * (bus/Frame.word - at_power_up - 65536 * (at_power_up < 0)),
     metric: peak, equals: 0}
  - {name: up to the last, signal: setting * m, metric: max, equals: 43}
