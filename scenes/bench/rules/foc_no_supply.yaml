description: A brushless servo whose motor has no supply, as before a contactor closes, keeps running.
model: ../../../models/bench/foc.xml
duration: 0.15 s
seed: 1
set: {gearmotor.supply_voltage: 1e-4}
events:
  - {at: 0, ctrl: {elbow: 0.1}}
checks:
  - {name: it takes commands, signal: elbow_jcb/mode, metric: min, from: 0.14 s, above: 63}
  - {name: without a fault, signal: elbow_jcb/fault, metric: max, equals: 0}
