description: A program on a PC commands the SCARA's elbow over CAN, while the lift's board is off.
model: ../scara/robot.xml
host: a program that sends Command, such as elbow.py
duration: 5 s
dbc: {can: ../scara/can.dbc}
events:
  - {at: 0, fault: brownout, device: lift_board}
checks:
  - {name: it arrives, signal: elbow/angle, metric: final, equals: 0.3 rad, within: 2%}
