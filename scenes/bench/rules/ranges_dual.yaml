description: A dual board takes each of its parameters within its range, and refuses all else.
extends: ranges.inc
model: ../../../models/bench/ankle.xml
messages:
  - {name: Probe, bus: bus, address: 0x10, order: little, fields: &frame [
      {name: mode, type: u8}, {name: other, type: u16}, {name: byte, type: u8},
      {name: word, type: u16}, {type: u8}, {type: u8, value: 0}, {type: u8, checksum: sum}]}
  - {name: Echo, bus: bus, address: 0x10, order: little, fields: *frame}
signals:
  has: >-
    (m >= 2) * (m <= 9) + (m >= 20) * (m <= 22) + (m >= 25) * (m <= 28) + (m == 32) + (m == 34)
    + (m >= 38) * (m <= 43)
events:
  - {at: 10 ms, bus: bus, message: Probe, reply: Echo, every: 2 ms, count: 248, fields: {mode: m,
     other: 1, word: short + 65536 * (short < 0),
     byte: has * (short >= lowest_word) * (short <= highest_word)}}
