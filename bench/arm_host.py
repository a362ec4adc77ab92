"""The benchmark's host: at 500 Hz it reads the UR5e's angles and speeds, and sets all six ctrl."""

import math

import jcbsim_host

robot = jcbsim_host.connect()
homes = {joint: robot[f"{joint}/angle"] for joint in robot.actuators}
for now in robot.every(0.002):
    for joint, home in homes.items():
        goal = home + 0.2 * math.sin(2 * now)
        error = goal - robot[f"{joint}/angle"]
        robot.ctrl(joint, goal + 0.1 * error - 0.001 * robot[f"{joint}/speed"])
