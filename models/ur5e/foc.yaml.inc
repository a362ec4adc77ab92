# Gives the UR5e of any scenario six brushless motors and jcb_foc boards:
#
#   extends: [wipe.yaml, ../../models/ur5e/foc.yaml.inc]
#
# The motors are assumed. On 48 V the large ones reach the joints' top speed with 10% to spare.
set:
  "*_jcb.firmware": jcb_foc
  "*_drive.pole_pairs": 7
  "*_drive.electrical_offset": 1 rad
  "*_drive.supply_voltage": 48 V
  "*_drive.diode_drop": 0.7 V
  "*_drive.dead_time": 300 ns
  "*_drive.resistance": 0.2 Ω
  "*_drive.inductance": 0.3 mH
  "*_drive.sense_range": 25 A
  "*_drive.sense_noise": 15 mA
  "*_drive.sense_offset": 0.1 -0.06 0.03
  "*_drive.sense_gain_error": 0.004 -0.003 0
  wrist_*_drive.resistance: 0.9 Ω
  wrist_*_drive.inductance: 1 mH
  wrist_*_drive.sense_range: 8 A
  wrist_*_drive.sense_noise: 5 mA

# motor_zero is what alignment finds at commissioning, without load.
events:
  - at: 0
    board: arm
    send: >-
      set pole_pairs=7 motor_zero=1968 dead_time=3e-7 current_bandwidth=1500;
      set resistance=0.2 inductance=3e-4 current_span=50 trip_current=20 rated_current=6 overload=500;
      set joint=wrist resistance=0.9 inductance=1e-3 current_span=16;
      set joint=wrist trip_current=6 rated_current=2 overload=30
