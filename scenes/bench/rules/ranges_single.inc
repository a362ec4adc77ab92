extends: ranges.inc
messages:
  - {name: Probe, bus: bus, address: 0x10, order: little, fields: &frame [
      {name: mode, type: u8}, {name: word, type: u16}, {name: byte, type: u8},
      {type: u8, checksum: sum}]}
  - {name: Echo, bus: bus, address: 0x10, order: little, fields: *frame}
events:
  - {at: 10 ms, bus: bus, message: Probe, reply: Echo, every: 2 ms, count: 248,
     fields: {mode: m, word: short + 65536 * (short < 0), byte: has * (short >= lowest_word) * (short <= highest_word)}}
