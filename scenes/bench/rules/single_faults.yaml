description: >-
  A torque board reports its load. It drops a frame of the wrong length, stops on a mode that it
  lacks, keeps its first fault, and runs again only after an idle frame.
extends: single.inc
model: ../../../models/bench/knee.xml
duration: 0.8 s
seed: 1
set: {load.offset: 1.25}
events:
  - {at: 0, board: bench, send: "set load_zero=2304 torque_filter=0.04 timeout=0.05"}
  - {at: 0.1 s, board: bench, send: mute}
  - {at: 0.11 s, bus: bus, message: Command, fields: {mode: 64}, reply: Report, every: 2 ms,
     for: 0.49 s}
  - {name: load, at: 0.3 s, push: knee, torque: 4 N·m, for: 0.3 s}
  - {name: long, at: 0.605 s, bus: bus, address: 0x10, bytes: "00 00 00 00 00 00"}
  - {name: unknown, at: 0.61 s, bus: bus, message: Command, fields: {mode: 67}, reply: Report}
  - {at: 0.62 s, bus: bus, message: Command, fields: {mode: 5}}
  - {name: refused, at: 0.63 s, bus: bus, message: Command, fields: {mode: 64, position: 1}}
  - {at: 0.635 s, bus: bus, message: Command, fields: {mode: 63}, reply: Frame}
  - {at: 0.64 s, bus: bus, message: Command, fields: {mode: 5, position: 20 * 16 / 8192}}
  - {name: idle, at: 0.65 s, bus: bus, message: Command, fields: {mode: 0}}
  - {name: again, at: 0.7 s, bus: bus, message: Command, fields: {mode: 66, position: 1}}
  - {name: stop, at: 0.73 s, bus: bus, message: Command, fields: {mode: 0}}
checks:
  - {name: no load, signal: bus/Report.second / 1024, metric: peak, from: 0.25 s, to: 0.3 s,
     below: 0.02}
  - {name: the load, signal: bus/Report.second / 1024, metric: mean, from: 0.55 s, to: 0.6 s,
     equals: -4, within: 1%}
  - {name: through its filter, signal: bus/Report.second / 1024, target: -4, metric: settling_time,
     band: 10%, after: load, to: 0.3 s, equals: 2.3 * 0.04, within: 15%}
  - {name: a long frame is dropped, signal: knee_jcb/mode, metric: min, after: long, to: 4 ms,
     equals: 64}
  - {name: the reply says that it has stopped, signal: bus/Report.first, metric: final,
     equals: -32768}
  - {name: and why, signal: bus/Report.second, metric: final, equals: 3}
  - {name: a second fault leaves the first, signal: bus/Frame.byte, metric: final, equals: 3}
  - {name: it stays off, signal: knee/voltage, metric: peak, after: unknown, from: 2 ms, to: 90 ms,
     below: 1 mV}
  - {name: and takes no command, signal: knee_jcb/mode, metric: max, after: refused, to: 9 ms, below: 64}
  - {name: idle clears it, signal: knee_jcb/fault, metric: max, after: idle, from: 2 ms, equals: 0}
  - {name: it runs again, signal: knee/voltage, metric: max, after: again, above: 11 V}
  - {name: idle turns it off, signal: knee/voltage, metric: peak, after: stop, from: 1.5 ms,
     below: 1 mV}
