description: >-
  A brushless servo that nobody has tuned is sent the parameters of power-up. One that is set goes as
  its value times its scale.
extends: upload.inc
model: ../../../models/bench/foc.xml
duration: 0.26 s
messages:
  - {name: Frame, bus: bus, address: 0x10, order: little, fields: [
      {name: mode, type: u8}, {name: word, type: i32}, {type: u64}, {type: u8},
      {type: u8, checksum: sum}]}
signals:
  as_set: >-
    12 * (m == 12) + 500 * (m == 19) + 500 * (m == 46) + 500000 * ((m == 53) + (m == 58))
    + 16 * 100 * (m == 55) + 65536 / 2 * ((m == 56) + (m == 57))
events:
  - {at: 0, board: bench, send: "board variant=servo; set align_current=0; restart"}
  - {name: set, at: 0.13 s, board: bench, send: "restart; set motor_bits=12 dead_time=5e-7 current_bandwidth=500;
     set twist_filter=0.5 notch_width=100 notch_depth=0.5 rotor_inertia=0.5 friction_filter=0.5"}
checks:
  - {name: the words, signal: setting * (bus/Frame.word - at_power_up), metric: peak, to: 0.13 s,
     equals: 0}
  - {name: up to the last, signal: setting * m, metric: max, to: 0.13 s, equals: 58}
  - {name: the scales, signal: setting * (as_set > 0) * (bus/Frame.word - as_set), metric: peak,
     after: set, equals: 0}
  - {name: again up to the last, signal: setting * m, metric: max, after: set, equals: 58}
