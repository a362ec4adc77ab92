description: Nothing but its motors holds the biped up, so it collapses when they lose power.
model: flat.xml
duration: 6 s
seed: 1
events:
  - {name: power off, at: 2 s, board: rcu, send: "off"}
checks:
  - {name: up while powered, signal: trunk/z, metric: min, to: 2 s, above: 400 mm}
  - {name: the switch opens, signal: battery/on, metric: max, after: power off, from: 50 ms,
     equals: 0}
  - {name: down without power, signal: trunk/z, metric: final, below: 250 mm}
