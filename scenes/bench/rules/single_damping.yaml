description: >-
  D is kpd·P on the filtered speed. So a hip that follows a ramp lags by kpd times its speed more,
  and when it jams that drag fades with the speed filter.
model: ../../../models/bench/hip.xml
duration: 2.2 s
seed: 1
set: {gearmotor.diode_drop: 0}  # so that the voltage is the duty times 12 V
signals:
  goal: time * 1 rad/s
  lag: average(goal - hip/angle, 0.1 s)
  plain_lag: hold(lag, time > 0.8 s)
  unexplained: hip/voltage / 12 - 4 * (goal - hip/angle)
events:
  - {at: 0, board: bench, send: "set kp_max=4 kpd=0 ki=0", ctrl: {hip: goal}}
  - {at: 0.8 s, board: bench, send: "set kpd=0.1 speed_filter=0.03"}
  - {name: jam, at: 2 s, fault: jam, device: hip}
checks:
  - {name: the lag grows, signal: lag - plain_lag, metric: final, to: 2 s, equals: 0.1, within: 2%}
  - {name: the drag fades, signal: unexplained, metric: change, after: jam, to: 30 ms,
     equals: 4 * 0.1 * (1 - exp(-1)), within: 20%}
