"""Simulated time for a program's threads.

One thread runs at a time, until it waits, and they take turns in the order in which they started.
When all of them wait, the run goes on to the earliest deadline. So the program does the same in
each run, however fast the computer is.
"""

from __future__ import annotations

import os
import sys
from _thread import allocate_lock, get_ident
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

from ._link import Link
from ._unfinished import left_undone

# A program that looks at a clock or an empty port this often is waiting by that, and a step passes.
_POLLS_A_STEP = 100

# After the end, a program may wait this often as it cleans up. Beyond that it has ignored the end.
_WAITS_AFTER_END = 1000


class RunEnded(SystemExit):
    """Raised once in each thread, where it waits, when the run is over. Its status is 0."""

    def __str__(self) -> str:
        return "the run has ended; its duration may be too short for this program"


def exit_now(status: int) -> NoReturn:
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


class Task:
    """A thread, and what it waits for."""

    def __init__(self) -> None:
        self.ready: Callable[[], bool] = lambda: True
        self.deadline: int | None = None
        self.on_bus = False
        self.knows_of_end = False
        self.done = False
        self.turn = allocate_lock()
        self.turn.acquire()


class Scheduler:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.tasks = [Task()]
        self.by_thread = {get_ident(): self.tasks[0]}
        self._polls = 0
        self._waits_after_end = 0

    def manages_caller(self) -> bool:
        return get_ident() in self.by_thread

    @contextmanager
    def unmanaged(self) -> Iterator[None]:
        """Meanwhile the caller's locks and sleeps are real."""
        task = self.by_thread.pop(get_ident())
        try:
            yield
        finally:
            self.by_thread[get_ident()] = task

    def deadline(self, seconds: float | None) -> int | None:
        """In whole microseconds, since a difference of two time.time() is no finer."""
        if seconds is None or seconds > 1e9:
            return None
        return self.link.now + 1000 * round(seconds * 1e6)

    def poll(self) -> None:
        self._polls += 1
        if self._polls >= _POLLS_A_STEP and self.manages_caller():
            self.wait(lambda: False, self.link.now + 1)

    def sleep(self, seconds: float) -> None:
        self.wait(lambda: False, self.deadline(seconds))

    def receive(self, ready: Callable[[], bool], deadline: int | None) -> bool:
        """Waits for something from a bus. Taking what has come is no polling."""
        has_come = self.wait(ready, deadline, on_bus=True)
        if has_come:
            self._polls = 0
        return has_come

    def wait(
        self,
        ready: Callable[[], bool],
        deadline: int | None,
        on_bus: bool = False,
        raises: bool = True,
    ) -> bool:
        """Lets the others and the run go on until `ready()`, or gives False at the deadline.

        At the run's end it raises RunEnded, unless the caller sees to the end itself.
        """
        if ready():
            return True
        if deadline is not None and deadline <= self.link.now:
            self.poll()
            return ready()
        task = self.by_thread.pop(get_ident(), None)
        if task is None:
            raise RuntimeError("start this thread after jcbsim_host, serial or can is imported")
        task.ready, task.deadline, task.on_bus = ready, deadline, on_bus
        try:
            self._pass_turn(task)
        finally:
            self.by_thread[get_ident()] = task
        if ready():
            return True
        if self.link.ended and not task.knows_of_end:
            task.knows_of_end = True
            if raises:
                self._report_undone(sys._getframe(), can_be_caught=True)
                raise RunEnded
        return False

    def _report_undone(self, frame: FrameType, can_be_caught: bool) -> None:
        for rest in left_undone(frame, can_be_caught):
            if rest.check:
                self.link.say_after_end(
                    "unfinished",
                    f"it waited at {rest.waits_at}, so {rest.check} never ran (a program that may "
                    "be cut off can catch jcbsim_host.RunEnded)",
                )
            elif rest.has_more and can_be_caught:
                self.link.say_after_end(
                    "warning",
                    f"the run ended while it waited at {rest.waits_at}; the rest never ran",
                )

    def enter(self, task: Task) -> None:
        """In a new thread, whose task its starter has added."""
        task.turn.acquire()
        self.by_thread[get_ident()] = task

    def leave(self, task: Task) -> None:
        del self.by_thread[get_ident()]
        task.done = True
        place = self.tasks.index(task)
        del self.tasks[place]
        self._choose(place).turn.release()

    def _pass_turn(self, task: Task) -> None:
        chosen = self._choose(self.tasks.index(task) + 1)
        if chosen is not task:
            chosen.turn.release()
            task.turn.acquire()

    def _choose(self, first: int) -> Task:
        link = self.link
        order = self.tasks[first:] + self.tasks[:first]
        while True:
            until, wake = None, False
            for task in order:
                due = task.deadline
                if due is not None and due <= link.now:
                    return task
                if task.ready() or (link.ended and not task.knows_of_end):
                    return task
                if due is not None and (until is None or due < until):
                    until = due
                wake |= task.on_bus
            self._polls = 0
            if link.ended:
                self._go_on_alone(until)
            else:
                link.take_turn(until, wake)

    def _go_on_alone(self, until: int | None) -> None:
        self._waits_after_end += 1
        if until is None or self._waits_after_end > _WAITS_AFTER_END:
            for frame in sys._current_frames().values():
                self._report_undone(frame, can_be_caught=False)
            exit_now(0)
        self.link.now = until
