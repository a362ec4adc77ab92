"""The client for a Python program that `jcbsim run --host` steps in lockstep.

It needs only the standard library. docs/host.md has an example, and the protocol.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from . import _patches
from ._link import Packet
from ._scheduler import RunEnded, Scheduler

__all__ = ["Packet", "Robot", "RunEnded", "connect"]

# A sender waits while the bus has this many of its messages, as it would for a driver's queue.
_MOST_WAITING = 256


class Robot:
    """The run, as its host sees it. Simulated time passes only while the program waits."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._link = scheduler.link
        greeting = self._link.greeting
        self.seed: int = greeting["seed"]
        self.timestep: float = greeting["timestep"] / 1e9
        self.actuators: list[str] = greeting["actuators"]
        self.buses: dict[str, dict[str, Any]] = greeting["buses"]

    @property
    def time(self) -> float:
        """Simulated seconds."""
        return self._link.now / 1e9

    def __getitem__(self, signal: str) -> float:
        """The present value of a signal or an expression, in SI. NaN if it has none yet."""
        return self._link.read(signal)

    def ctrl(self, actuator: str, value: float) -> None:
        """Sets an actuator's ctrl from now on."""
        if not math.isfinite(value):
            raise ValueError(f"the ctrl for '{actuator}' is {value}")
        self._link.answer.setdefault("ctrl", {})[actuator] = float(value)

    def sleep(self, seconds: float) -> None:
        """Lets time pass, up to a whole step. Raises RunEnded if the run ends first."""
        self._scheduler.sleep(seconds)

    def every(self, period: float) -> Iterator[float]:
        """Gives the time now, and again after each period, until the run ends."""
        if not period * 1e9 >= 1:
            raise ValueError(f"the period is {period} s; give one above 0")
        due = self._link.now
        while not self._link.ended:
            yield self.time
            due = max(due + round(period * 1e9), self._link.now + 1)
            self._scheduler.wait(lambda: False, due, raises=False)

    def send(self, bus: str, data: bytes = b"", **keys: int) -> None:
        """Sends bytes, a CAN frame or a transfer. The keys are the protocol's, such as `id`."""
        self._link.send({"bus": bus, "data": bytes(iter(data)).hex(), **keys})
        self.drain(bus, _MOST_WAITING)

    def drain(self, bus: str, left: int = 0) -> None:
        """Waits until at most so many messages still wait for the bus."""
        while self._link.waiting.get(bus, 0) > left:
            self.sleep(self.timestep)

    def receive(self, bus: str, timeout: float | None = None) -> Packet | None:
        """The next frame, answer or bytes since it first used the bus. None on a timeout."""
        inbox = self._link.inbox(bus)
        deadline = self._scheduler.deadline(timeout)
        return inbox.popleft() if self._scheduler.receive(lambda: bool(inbox), deadline) else None


def connect() -> Robot:
    """Joins the run that has started this program. From then on its clocks are simulated."""
    return Robot(_patches.activate())
