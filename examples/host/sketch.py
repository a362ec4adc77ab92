"""Commands the Arduino example with pyserial. It knows nothing of jcbsim: give it a port's name."""

import sys
import time

import serial

with serial.Serial(sys.argv[1], 115200, timeout=1) as port:
    time.sleep(0.1)
    port.reset_input_buffer()
    for degrees in (10, 30):
        port.write(f"go {degrees}\n".encode())
        reply = port.readline().decode().strip()
        if not reply.startswith("going"):
            sys.exit(f"the servo answered {reply!r}")
        print("the servo is", reply)
        time.sleep(0.2)
