"""Moves the SCARA's elbow with python-can. It knows nothing of jcbsim: give it a port's name."""

import struct
import sys
import time

import can

COMMAND, STATUS = 0x101, 0x181
GOAL = 0.3  # rad

with can.Bus(interface="slcan", channel=sys.argv[1], sleep_after_open=0) as bus:
    command = can.Message(
        arbitration_id=COMMAND, is_extended_id=False, data=struct.pack("<f", GOAL)
    )
    bus.send_periodic(command, 0.002)
    began = time.monotonic()
    while status := bus.recv(timeout=1):
        if (
            status.arbitration_id == STATUS
            and abs(struct.unpack("<f", status.data)[0] - GOAL) < 1e-3
        ):
            print(f"arrived after {time.monotonic() - began:.2f} s")
            time.sleep(0.2)
            break
    else:
        sys.exit("the elbow is silent")
