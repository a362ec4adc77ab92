# The frames of a dual board, for a scenario that takes the supervisor's place.
messages:
  - {name: Request, bus: bus, address: 0x10, order: little, fields: &frame [
      {name: mode, type: u8}, {name: pitch, type: i16}, {name: pitch_byte, type: i8},
      {name: roll, type: i16}, {name: roll_byte, type: i8}, {type: u8, value: 0},
      {type: u8, checksum: sum}]}
  - {name: Frame, bus: bus, address: 0x10, order: little, fields: *frame}
  - {name: Report, bus: bus, address: 0x10, order: little, fields: [
      {name: pitch, type: i16}, {name: pitch_torque, type: i16}, {name: roll, type: i16},
      {name: roll_torque, type: i16}, {type: u8, checksum: sum}]}
