description: With the rotor locked, the current loop has the bandwidth that it was designed for, and good margins.
model: ../../models/bench/foc.xml
timestep: 50 us                    # one PWM period, so that the sine can pass 1 kHz
duration: 0.3 s
seed: 1
events:
  - {at: 0, board: bench, send: "control mode=torque"}
  - {at: 0, fault: jam, device: elbow}
responses:
  - {name: current, inject: "elbow_jcb:foc.excitation", amplitude: 2 * 65536, output: elbow/current,
     from: 40 Hz, to: 4 kHz}
  - {name: current loop, inject: elbow/command, amplitude: 8 V, from: 300 Hz, to: 6 kHz}
checks:
  - {name: bandwidth, signal: current, metric: bandwidth, equals: 1 kHz, within: 10%}
  - {name: phase margin, signal: current loop, metric: phase_margin, above: 60 deg}
  - {name: gain margin, signal: current loop, metric: gain_margin, above: 10 dB}
