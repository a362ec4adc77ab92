description: A policy balances a pole through a servo's firmware, and catches it after a push.
model: pole.xml
host: a policy, such as balance.py
duration: 5 s
initial: {tilt: 2 deg}
events:
  - {name: push, at: 2.5 s, push: tilt, torque: 0.2 N·m, for: 0.1 s}
checks:
  - {name: it stays up, signal: tilt/angle, metric: peak, below: 5 deg}
  - {name: it comes to rest, signal: tilt/angle, metric: rms, from: 4.5 s, below: 0.5 deg}
  - {name: the arm follows, signal: arm/angle, target: arm/ctrl, metric: rms, below: 1 deg}
