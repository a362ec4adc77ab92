"""The cost of a step from Python, ten at a call, beside one within a long call of the C library."""

import statistics
import time
from collections.abc import Callable

import jcbsim

TURNS, CALLS_A_TURN, STEPS_A_CALL = 201, 20, 10


def seconds_of(work: Callable[[], None]) -> float:
    began = time.thread_time()
    work()
    return time.thread_time() - began


def measure(robot: str, model: str, settings: dict[str, str]) -> None:
    run = jcbsim.Run(jcbsim.DATA_DIR / model, set=settings)
    period = STEPS_A_CALL * run.model.opt.timestep
    action = run["*/ctrl"]
    angles = run.signals("*/angle")
    joints = angles + [name.replace("/angle", "/speed") for name in angles]
    run.advance(2)

    def in_c() -> None:
        run.advance(CALLS_A_TURN * period)

    def stepping() -> None:
        for _ in range(CALLS_A_TURN):
            run.advance(period)

    def controlling() -> None:
        for _ in range(CALLS_A_TURN):
            run["*/ctrl"] = action
            run.advance(period)
            run[joints]

    # Turn by turn, since a shared machine's speed changes from one second to the next.
    turns = [[seconds_of(work) for work in (in_c, stepping, controlling)] for _ in range(TURNS)]
    step = 1e6 * statistics.median(turn[0] for turn in turns) / (CALLS_A_TURN * STEPS_A_CALL)
    bare, full = (statistics.median(turn[i] / turn[0] for turn in turns) for i in (1, 2))
    print(
        f"| {robot}'s step from Python, ten at a call, against C's {step:.1f} µs | {bare:.3f}×, or "
        f"{full:.3f}× with each ctrl written and each joint read | 1.1× or less |"
    )


measure("biped", "scenes/biped/flat.xml", {})
measure("UR5e", "models/ur5e/ur5e.xml", {"keyframe": "nominal"})
