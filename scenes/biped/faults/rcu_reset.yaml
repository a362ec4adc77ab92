description: The RCU of a standing biped is reset, and later hangs until its watchdog resets it.
  Both times it takes the joints over again. Reset with the motors off, it leaves them off.
model: ../flat.xml
keyframe: stance
duration: 4 s
seed: 1
scatter: {"*.mass": 5%}
events:
  - {at: 1 s, fault: reset, device: rcu}
  - {at: 2 s, fault: hang, device: rcu}
  - {at: 3 s, board: rcu, send: "off"}
  - {name: fault, at: 3.2 s, fault: reset, device: rcu}
checks:
  - {name: trunk stays upright, signal: trunk/tilt, metric: max, to: 3 s, below: 3 deg}
  - {name: at its height, signal: trunk/z, target: 407 mm, metric: peak, to: 3 s, below: 10 mm}
  - {name: stands after the hang, signal: rcu/mode, target: 1, metric: peak, from: 2.2 s, to: 2.9 s,
     equals: 0}
  - {name: three resets, signal: rcu/resets, metric: final, equals: 3}
  - {name: names the fault, signal: rcu/fault, target: 9, metric: peak, after: fault, from: 50 ms,
     equals: 0}
  - {name: the switch stays open, signal: battery/on, metric: max, from: 3.1 s, equals: 0}
