description: A program on a PC commands the Arduino example through its serial port.
model: ../arduino/robot.xml
host: a program that sends "go 30", such as sketch.py
duration: 3 s
checks:
  - {name: it arrives, signal: shoulder/angle, metric: final, equals: 30 deg, within: 0.6 deg}
