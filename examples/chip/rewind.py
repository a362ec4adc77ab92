"""Runs the pendulum from Python, gives its chip a fault, and rewinds.

python rewind.py build/firmware
"""

import sys
from pathlib import Path

import jcbsim

run = jcbsim.Run(Path(__file__).with_name("pendulum.xml"), firmware=sys.argv[1:])


def go_on(label: str) -> None:
    run.advance(0.1)
    angle, reads, fault = run[["chip/angle", "chip/reads", "board/fault"]]
    print(f"{label}: {run.time:.1f} s, {angle:.6f} rad, {reads:.0f} reads, fault {fault:.0f}")


go_on("start")
saved = run.save()
run.event(fault="magnet_lost", device="chip")
go_on("faulty")
run.restore(saved)
go_on("rewound")
