description: The UR5e lowers a probe onto a table until it feels 10 N, and stays there.
model: table.xml
keyframe: nominal
duration: 7 s
seed: 1

# The sensor's z points down the tool, so it reads the tool's weight less the table's push.
signals:
  felt: 0.5 * 9.81 - wrist/force_z
events:
  # To 5 mm above the table, and then slowly towards 5 mm below its top.
  - {at: 0.5 s, board: arm, send: "move to=0,-88.81deg,101deg,-102.19deg,-90deg,0 time=1.5"}
  - {at: 2 s, board: arm, send: "move to=0,-88.5deg,102.18deg,-103.68deg,-90deg,0 time=6 until=10"}
  - {name: contact, when: tool/force_z > 0}
record: [felt, tool/*, tool_tip/z, wrist/*]
checks:
  - {name: no contact on the way down, signal: tool/contact_force, metric: max, to: 4 s, equals: 0}
  - {name: tip rests on the table, signal: tool_tip/z, target: 300 mm, metric: peak, after: contact,
     below: 0.5 mm}
  - {name: keeps pressing, signal: tool/force_z, metric: min, after: contact, from: 0.2 s,
     above: 5 N}
  - {name: no hard impact, signal: tool/force_z, metric: max, below: 15 N}
  - {name: sensor agrees on average, signal: felt, target: tool/force_z, metric: mean,
     after: contact, equals: 0, within: 0.05 N}
  - {name: sensor differs only by its noise, signal: felt, target: tool/force_z, metric: rms,
     after: contact, equals: 0.2 N, within: 15%}
