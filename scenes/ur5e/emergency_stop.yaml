description: >-
  At full speed and with 2 kg, all seven boards hang. The emergency stop needs none of them.
model: loaded.xml
keyframe: nominal
duration: 4 s
seed: 1

events:
  - {at: 0.2 s, board: arm, send: "payload mass=2 centre=0,0,0.1"}
  - {at: 0.3 s, board: arm,
     send: "move to=300deg,-60deg,60deg,-90deg,-90deg,0 profile=s_curve speed=180deg/s"}
  - {name: stop, at: 1 s, ctrl: {emergency_stop: 1}}
  - {at: 1 s, fault: hang, device: arm}
  - {at: 1 s, fault: hang, device: shoulder_pan_jcb}
  - {at: 1 s, fault: hang, device: shoulder_lift_jcb}
  - {at: 1 s, fault: hang, device: elbow_jcb}
  - {at: 1 s, fault: hang, device: wrist_1_jcb}
  - {at: 1 s, fault: hang, device: wrist_2_jcb}
  - {at: 1 s, fault: hang, device: wrist_3_jcb}

checks:
  - {name: full speed before, signal: shoulder_pan/speed, metric: mean, from: 0.9 s, to: 1 s,
     equals: 180 deg/s, within: 1%}
  - {name: no torque, signal: shoulder_lift/current, metric: peak, after: stop, from: 15 ms, equals: 0}
  - {name: stopping time, signal: shoulder_pan/rotor_speed, target: 0, metric: settling_time, band: 0.1%,
     after: stop, below: 0.2 s}
  - {name: stopping distance, signal: shoulder_pan/angle, metric: peak_to_peak, after: stop,
     below: 15 deg}
  - {name: it does not fall, signal: tool_tip/z, metric: peak_to_peak, after: stop, below: 30 mm}
  - {name: it holds, signal: tool_tip/z, metric: peak_to_peak, after: stop, from: 2 s, below: 0.1 mm}

record: ["*/speed", "*/brake", tool_tip/z, safety/open]
plots: [shoulder_pan/speed, tool_tip/z]
