# The frames of a servo, for a scenario that takes the supervisor's place.
messages:
  - {name: Command, bus: bus, address: 0x10, order: little, fields: &frame [
      {name: mode, type: u8}, {name: position, type: i32, scale: 1 / 16777216},
      {name: speed, type: i32, scale: 1 / 65536}, {name: torque, type: i32, scale: 1 / 65536},
      {name: byte, type: u8}, {type: u8, checksum: sum}]}
  - {name: Reply, bus: bus, address: 0x10, order: little, fields: *frame}

  # Each half-precision number is given by its sign, its exponent plus 15, and its fraction.
  - {name: Impedance, bus: bus, address: 0x10, order: little, fields: [
      {type: u8, value: 69}, {name: position, type: i32, scale: 1 / 16777216},
      {name: speed, type: u16}, {name: kd, type: u16}, {name: torque, type: u16},
      {name: kp, type: u16}, {type: u8}, {type: u8, checksum: sum}]}
