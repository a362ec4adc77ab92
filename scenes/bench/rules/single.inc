# The frames of a position or torque board, for a scenario that takes the supervisor's place.
messages:
  - {name: Command, bus: bus, address: 0x10, order: little, fields: [
      {name: mode, type: u8}, {name: position, type: i16, scale: 1 / 8192}, {name: byte, type: i8},
      {type: u8, checksum: sum}]}
  - {name: Frame, bus: bus, address: 0x10, order: little, fields: [
      {name: mode, type: u8}, {name: word, type: i16}, {name: byte, type: u8},
      {type: u8, checksum: sum}]}
  - {name: Report, bus: bus, address: 0x10, order: little, fields: [
      {name: first, type: i16}, {name: second, type: i16}, {type: u8, checksum: sum}]}
