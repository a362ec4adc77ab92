description: A servo takes each of its parameters within its range, and refuses all else.
extends: ranges.inc
model: ../../../models/bench/servo.xml
variables: {brushless: 0, frames: 2}
messages:
  - {name: Probe, bus: bus, address: 0x10, order: little, fields: &frame [
      {name: mode, type: u8}, {name: word, type: i32}, {type: u64}, {name: byte, type: u8},
      {type: u8, checksum: sum}]}
  - {name: Again, bus: bus, address: 0x10, order: little, fields: *frame}
  - {name: Echo, bus: bus, address: 0x10, order: little, fields: *frame}
signals:
  has: >-
    (m == 1) + (m >= 10) * (m <= 14) + (m == 20) + (m == 21) + (m >= 23) * (m <= 25) + (m == 27)
    + (m == 28) + (m >= 40) * (m <= 43) + (m >= 50) * (m <= 58)
    + $brushless * ((m >= 15) * (m <= 19) + (m >= 44) * (m <= 49))

# On the fieldbus a frame's answer comes with the next one.
events:
  - {at: 10 ms, bus: bus, message: Probe, reply: Echo, every: 2 ms, count: 248, fields: {mode: m,
     word: wanted, byte: has * (wanted >= lowest_word) * (wanted <= highest_word)}}
  - {at: 11 ms, bus: bus, message: Again, reply: Echo, every: 2 ms, count: 248, fields: {mode: 63}}
