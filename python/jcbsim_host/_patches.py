"""Puts a program's clocks, sleeps, locks and threads on simulated time, without a change to it.

`install` runs before the program, so that `from time import sleep` gets our function. All that it
installs acts as the original until `activate`, which the import of serial or can calls. So a
launcher that is written in Python is left alone.
"""

from __future__ import annotations

import atexit
import datetime
import gc
import importlib
import os
import queue
import selectors
import signal
import subprocess
import sys
import threading
import time
from _thread import allocate_lock
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any

from ._link import Link, is_offered
from ._scheduler import RunEnded, Scheduler, Task, exit_now
from ._unfinished import is_library

# What time.time() gives at the start of each run: 2024-01-01 00:00 UTC.
EPOCH = 1_704_067_200

# The module of ours that adapts each of these libraries.
_ADAPTERS = {"serial": "protocol_jcbsim", "can": "can_bus"}

_scheduler: Scheduler | None = None
_installed = False
_early_readers: dict[str, int] = {}  # files that read a clock while it was real, with a line
_real_sleep = time.sleep
_real_start = threading.Thread.start
_real_join = threading.Thread.join
_real_is_alive = threading.Thread.is_alive
_real_select = selectors.EpollSelector.select
_real_pause = signal.pause


def _managing() -> Scheduler | None:
    return _scheduler if _scheduler and _scheduler.manages_caller() else None


# These are objects, since a function that a class keeps would become a method.
class _Clock:
    def __init__(self, name: str) -> None:
        self.__name__ = name
        self._real: Callable[[], float] = getattr(time, name)
        self._start = EPOCH * 10**9 if name.startswith("time") else 0

        # This clock's origin is free. With 0 as ours, a test runner's stopwatch stays near true.
        self._origin = self._real() if name.startswith("perf_counter") else 0

    def __call__(self) -> float:
        if not _scheduler:
            caller = sys._getframe().f_back
            while caller and caller.f_code.co_filename == __file__:
                caller = caller.f_back
            if caller:
                _early_readers.setdefault(caller.f_code.co_filename, caller.f_lineno)
            return self._real() - self._origin
        _scheduler.poll()
        now = self._start + _scheduler.link.now
        return now if self.__name__.endswith("_ns") else now / 10**9


class _ClockById:
    """time.clock_gettime. The clocks of CPU time stay real, as time.process_time does."""

    def __init__(self, suffix: str) -> None:
        self._real: Callable[[int], float] = getattr(time, "clock_gettime" + suffix)
        steady = (time.CLOCK_MONOTONIC, time.CLOCK_MONOTONIC_RAW, time.CLOCK_BOOTTIME)
        self._clocks = dict.fromkeys(steady, getattr(time, "monotonic" + suffix))
        self._clocks[time.CLOCK_REALTIME] = getattr(time, "time" + suffix)

    def __call__(self, clock: int) -> float:
        return self._clocks[clock]() if _scheduler and clock in self._clocks else self._real(clock)


def _now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
    return cls.fromtimestamp(time.time(), tz)


def _utcnow(cls: type[datetime.datetime]) -> datetime.datetime:
    return _now(cls, datetime.timezone.utc).replace(tzinfo=None)


def _pause() -> None:
    scheduler = _managing()
    if scheduler:
        scheduler.wait(lambda: False, None)
    else:
        _real_pause()


class _Sleep:
    __name__ = "sleep"

    def __call__(self, seconds: float) -> None:
        scheduler = _managing()
        if scheduler and seconds >= 0:
            scheduler.sleep(seconds)
        else:
            _real_sleep(seconds)


class _Lock:
    """Events, conditions, semaphores and queues are all made of this."""

    def __init__(self) -> None:
        self._at_fork_reinit()

    def _at_fork_reinit(self) -> None:
        self._real = allocate_lock()

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._real.acquire(False):
            return True
        scheduler = _managing()
        if not scheduler or not blocking:
            return self._real.acquire(blocking, timeout)
        scheduler.wait(
            lambda: not self._real.locked(), scheduler.deadline(None if timeout < 0 else timeout)
        )
        return self._real.acquire(False)

    def release(self) -> None:
        self._real.release()

    def locked(self) -> bool:
        return self._real.locked()

    __enter__ = acquire

    def __exit__(self, *exception: object) -> None:
        self._real.release()


def _start(thread: threading.Thread) -> None:
    scheduler = _managing()
    if not scheduler or thread.ident:
        return _real_start(thread)
    task, run = Task(), thread.run

    def run_in_turns() -> None:
        scheduler.enter(task)
        try:
            run()
        except SystemExit:
            pass
        except Exception as error:
            sys.excepthook(*sys.exc_info())
            # After the end, other errors come of ports that another thread has closed.
            if not scheduler.link.ended or isinstance(error, AssertionError):
                exit_now(1)
        finally:
            scheduler.leave(task)

    vars(thread).update(run=run_in_turns, _jcbsim_task=task)
    with scheduler.unmanaged():
        _real_start(thread)
    scheduler.tasks.append(task)


def _join(thread: threading.Thread, timeout: float | None = None) -> None:
    scheduler = _managing()
    task: Task | None = vars(thread).get("_jcbsim_task")
    if not scheduler or not task or thread is threading.current_thread():
        _real_join(thread, timeout)
    elif scheduler.wait(lambda: task.done, scheduler.deadline(timeout)):
        _real_join(thread)


def _is_alive(thread: threading.Thread) -> bool:
    task = vars(thread).get("_jcbsim_task")
    if _scheduler:
        _scheduler.poll()
    return not (task and task.done) and _real_is_alive(thread)


def _select(selector: selectors.EpollSelector, timeout: float | None = None) -> Any:  # noqa: ANN401
    """This is where asyncio waits."""
    scheduler = _managing()
    if not scheduler:
        return _real_select(selector, timeout)
    scheduler.wait(lambda: bool(_real_select(selector, 0)), scheduler.deadline(timeout))
    return _real_select(selector, 0)


def _adapt(library: str) -> None:
    importlib.import_module(f"{__package__}.{_ADAPTERS[library]}")


class _Finder:
    """Joins the run when one of the libraries is imported, and adapts it afterwards."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:  # noqa: ANN401
        if name not in _ADAPTERS:
            return None
        specs = (other.find_spec(name, path) for other in sys.meta_path if other is not self)
        spec = next(filter(None, specs), None)
        if not spec or not spec.loader or not is_offered():
            return spec
        execute = spec.loader.exec_module

        def execute_and_adapt(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == name:
                activate()
                _adapt(name)

        vars(spec.loader)["exec_module"] = execute_and_adapt
        return spec


def install() -> None:
    global _installed
    if _installed:
        return
    _installed = True
    for name in ("time", "monotonic", "perf_counter"):
        vars(time).update({name: _Clock(name), name + "_ns": _Clock(name + "_ns")})
    vars(time).update(
        sleep=_Sleep(), clock_gettime=_ClockById(""), clock_gettime_ns=_ClockById("_ns")
    )
    vars(signal).update(pause=_pause)

    # A subclass in datetime's place would fail isinstance and C extensions, so its own dictionary
    # is changed. Python's caches may point at the old methods, which therefore stay in it.
    methods = gc.get_referents(vars(datetime.datetime))[0]
    for name, method in ("now", _now), ("utcnow", _utcnow):
        methods.update({f"_real_{name}": methods[name], name: classmethod(method)})

    # A wait for another process must take no simulated time, or each run would differ.
    vars(subprocess).update(time=SimpleNamespace(sleep=_real_sleep))
    vars(threading).update(Lock=_Lock, _allocate_lock=_Lock, _CRLock=None, _time=time.monotonic)
    vars(queue).update(time=time.monotonic, SimpleQueue=vars(queue)["_PySimpleQueue"])
    for owner, name, function in (
        (threading.Thread, "start", _start),
        (threading.Thread, "join", _join),
        (threading.Thread, "is_alive", _is_alive),
        (selectors.EpollSelector, "select", _select),
    ):
        setattr(owner, name, function)
    sys.meta_path.insert(0, _Finder())
    vars(threading)["_register_atexit"](_wait_for_threads)


def _wait_for_threads() -> None:
    """Python is about to wait for them in a way that would keep the turn."""
    while others := [
        thread
        for thread in threading.enumerate()
        if "_jcbsim_task" in vars(thread) and not thread.daemon and thread.is_alive()
    ]:
        try:
            others[0].join()
        except RunEnded:
            continue


def _send_the_rest() -> None:
    if _scheduler:
        _scheduler.link.answer_now(_scheduler.link.now)


def _leave_to_parent() -> None:
    global _scheduler
    _scheduler = None
    os.environ.pop("JCBSIM_HOST", None)


def activate() -> Scheduler:
    global _scheduler
    if _scheduler:
        return _scheduler
    if not is_offered():
        raise ConnectionError(
            'no run has started this program; use jcbsim run SCENARIO --host "COMMAND", with a '
            "command that passes on descriptor 3"
        )
    install()
    _scheduler = Scheduler(Link())
    importlib.import_module("random").seed(_scheduler.link.greeting["seed"])
    for path in [path for path in _early_readers if not is_library(path)][:1]:
        _scheduler.link.answer["warning"] = (
            f"{path}:{_early_readers[path]} read the real clock, which then jumped to simulated "
            "time; import serial or can, or connect, before that line"
        )
    atexit.register(_send_the_rest)
    os.register_at_fork(after_in_child=_leave_to_parent)
    for library in _ADAPTERS.keys() & sys.modules.keys():
        if not getattr(sys.modules[library].__spec__, "_initializing", False):
            _adapt(library)
    return _scheduler
