description: Plays a log of the knee rig beside its model. The log is simulated; see docs/fitting.md.
model: ../../models/bench/knee.xml
log: knee.csv

# A row has the target that the RCU has just read, so the run must have it half a cycle sooner.
# The RCU's own variables have the delay, the filters and the resolution that its log has.
columns:
  - {name: target, ctrl: knee, delay: -6 ms}
  - {name: angle, matches: "bench:link.axis[0].measured.position", from: 0.5 s}
  - {name: torque, matches: "bench:link.axis[0].measured.torque", from: 0.5 s}
parameters:
  - {name: gearmotor.coulomb_friction}
  - {name: gearmotor.backlash, max: 3 deg}
  - {name: gearmotor.rotor_inertia}
checks:
  - {name: it roughly follows the robot, signal: knee/angle, target: log/angle, metric: rms,
     from: 0.5 s, below: 2 deg}
