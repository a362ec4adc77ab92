description: A board that wakes away from zero, and is told to stay there, starts without a jerk.
model: ../../../models/bench/knee.xml
duration: 0.2 s
seed: 1
initial: {knee: 0.6 rad}
events:
  - {at: 0, fault: jam, device: knee}
  - {at: 0, ctrl: {knee: 0.6 rad}}
checks:
  - {name: it runs, signal: knee_jcb/mode, metric: min, from: 0.1 s, above: 63}
  - {name: without a jerk, signal: knee/voltage, metric: peak, below: 3 V}
