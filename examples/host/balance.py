"""Balances the pole of balance.yaml, by state feedback on the arm's acceleration."""

import jcbsim_host

PERIOD = 0.002
robot = jcbsim_host.connect()
angle = speed = 0.0
for _ in robot.every(PERIOD):
    lean = 118 * robot["tilt/angle"] + 31 * robot["tilt/speed"]
    speed += PERIOD * (lean + 4.4 * angle + 6.5 * speed)
    angle += PERIOD * speed
    robot.ctrl("arm", angle)
