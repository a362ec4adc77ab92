description: >-
  With the hip jammed, the bridge's voltage shows the law: P = min(Ks·kpp, kp_max), within the duty
  limit, towards a target that ramps and stays within the position limits.
extends: single.inc
model: ../../../models/bench/hip.xml
duration: 1.2 s
seed: 1
set: {gearmotor.diode_drop: 0}  # so that the voltage is the duty times 12 V
signals:
  duty: hip/voltage / 12
events:
  - {at: 0, fault: jam, device: hip}
  - {at: 0, board: bench, send: "set kpp=0.0078125 ki=0 ramp_time=0 ks=128", ctrl: {hip: 0.5}}
  - {name: back, at: 0.15 s, ctrl: {hip: -0.25}}
  - {name: capped, at: 0.25 s, board: bench, send: "set ks=255 kp_max=1.5"}
  - {name: limited, at: 0.35 s, board: bench, send: "set duty_limit=0.25"}
  - {name: other way, at: 0.45 s, ctrl: {hip: 0.25}}
  - {name: fenced, at: 0.55 s, board: bench, ctrl: {hip: 3},
     send: "set duty_limit=1 position_min=-0.2 position_max=0.4"}
  - {name: fenced below, at: 0.65 s, ctrl: {hip: -3}}
  - {name: full, at: 0.75 s, board: bench, send: "set kp_max=50 kpp=0.1"}
  - {at: 0.85 s, board: bench, send: "set kp_max=1 ramp_time=0.05 timeout=1", ctrl: {hip: 0}}
  - {name: ramp, at: 1.001 s, ctrl: {hip: 0.4}}
  - {at: 1.015 s, board: bench, send: mute}
  - {at: 1.1 s, bus: bus, message: Frame, fields: {mode: 26, word: 1000}}
  - {name: two ticks, at: 1.11 s, bus: bus, message: Command, fields: {mode: 64, position: 0.4}}
  - {at: 1.15 s, bus: bus, message: Frame, fields: {mode: 26, word: 1001}}
  - {name: three ticks, at: 1.16 s, bus: bus, message: Command, fields: {mode: 64, position: 0.3}}
checks:
  - {name: Ks·kpp, signal: duty, metric: final, to: 0.15 s, equals: 128 * 0.0078125 * 0.5,
     within: 1%}
  - {<<: &then {signal: duty, metric: final, to: 0.1 s, within: 1%},
     name: backwards, after: back, equals: -0.25}
  - {<<: *then, name: kp_max, after: capped, equals: -1.5 * 0.25}
  - {<<: *then, name: duty_limit, after: limited, equals: -0.25}
  - {<<: *then, name: duty_limit forwards, after: other way, equals: 0.25}
  - {<<: *then, name: position_max, after: fenced, equals: 1.5 * 0.4}
  - {<<: *then, name: position_min, after: fenced below, equals: -1.5 * 0.2}
  - {<<: *then, name: full duty, after: full, equals: -1, within: 0.01%}
  # The frame goes at 1.0125 s, and is the last.
  - {name: half way along the ramp, signal: duty, metric: final, to: 1.038 s, equals: 0.2,
     within: 0.003}
  - {name: at its end, signal: duty, metric: mean, from: 1.0635 s, to: 1.1 s, equals: 0.4,
     within: 0.5%}
  - {name: a ramp of 1 ms takes two ticks, signal: duty, metric: max, after: two ticks, to: 1 ms,
     equals: 0.4 / 2, within: 2%}
  - {name: a longer one three, signal: duty, metric: max, after: three ticks, to: 1 ms,
     equals: 0.3 / 3, within: 2%}
