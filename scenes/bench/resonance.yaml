description: A torque pulse rings the two-mass joint at √(k·(Jm + Jl)/(Jm·Jl)) / 2π = 42.1 Hz.
model: ../../models/bench/two_mass.xml
duration: 4 s
events:
  - {at: 0.1 s, ctrl: {shaft: 1}}
  - {name: released, at: 0.11 s, ctrl: {shaft: 0}}
record: [shaft/*]
checks:
  - {name: resonance, signal: shaft/twist, metric: dominant_frequency, after: released,
     equals: 42.1 Hz, within: 0.5%}
  - {name: momentum is the pulse's, signal: 0.2 * shaft/rotor_speed + 0.5 * shaft/speed,
     metric: final, equals: 10 * 0.01, within: 0.01%}
