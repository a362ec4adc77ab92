description: >-
  A rendered spring is driven into a pad at 5 mm/s, until it should press with 10 N, and must come to rest
  there. tools/plot_force.py maps the spring's stiffness against the pad's.
extends: arm.yaml.inc
model: pad.xml
variables:
  law: impedance
  stiffness: 1000
  gains: turn_stiffness=50  # any more keys for the law
  environment: 1e6
  mass: 0.5
  pressed: 0.8 + (0.001 + 10 / $stiffness + 10 / $environment) / 0.005
vary:
  law: choice(impedance,admittance)
  stiffness: loguniform(500,10000)
  environment: loguniform(1e3,1e6)
  mass: uniform(0.01,5)
duration: $pressed + 2.5
set: {pad.stiffness: $environment}

events:
  - {at: 0.2 s, board: arm, send: "line to=-0.4919,-0.1333,0.331 time=0.4"}
  - {at: 0.7 s, board: arm, send: $law stiffness=$stiffness $gains}
  - {at: 0.8 s, board: arm, send: "line by=0,0,-0.05 speed=0.005"}
  - {name: pressed, at: $pressed, board: arm, send: stop}

checks:
  - {name: force ripple, signal: pad/normal_force, metric: peak_to_peak, after: pressed, from: 1.5 s, below: 10 N}
  - {name: contact holds, signal: pad/normal_force, metric: min, after: pressed, from: 1.5 s, above: 2 N}

record: [pad/normal_force]
