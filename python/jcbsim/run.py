"""A run. Each method is a call of jcbsim_run.h, where the contracts are."""

import ctypes
import json
import math
import operator
import os
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_int64, c_void_p
from dataclasses import dataclass
from typing import Any, overload

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

from jcbsim._library import EXTENDED, FD, REMOTE, SWITCH, Adopt, RawFrame, Texts, library
from jcbsim.result import Result

StrPath = str | os.PathLike[str]
Names = list[str] | tuple[str, ...]
Settings = Mapping[str, ArrayLike]

# Python sees Ctrl-C only between calls, so a long stretch is taken in parts of this many seconds.
PART = 0.25


class Error(Exception):
    """Has the command's message, and its exit status as `status`."""

    status: int


class Failure(Error):
    """The firmware or the robot stopped the run."""

    status = 1


class InputError(Error, ValueError):
    """Bad usage or input."""

    status = 2


@dataclass(frozen=True)
class Frame:
    """A CAN frame, a byte on a UART, or one direction of a transfer."""

    time: float
    address: int | None
    data: bytes
    sender: str | None
    error: str | None
    is_read: bool
    extended: bool
    remote: bool
    fd: bool


class Saved:
    """A run's state, for `Run.restore` in this process."""

    def __init__(self, pointer: c_void_p) -> None:
        self._pointer = pointer
        weakref.finalize(self, library.jcbsim_saved_free, pointer)

    def __deepcopy__(self, memo: object) -> "Saved":
        return self

    def __reduce__(self) -> str:
        raise TypeError("a saved state stays in its process; write a file with run.save(path)")


def encode(text: StrPath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} has a zero byte; remove it")
    return encoded


def decode(text: bytes | None) -> Any:
    return None if text is None else text.decode(errors="replace")


def text_array(texts: Iterable[StrPath]) -> "ctypes.Array[c_char_p]":
    """It ends with NULL."""
    encoded = [encode(text) for text in texts]
    return (c_char_p * (len(encoded) + 1))(*encoded)


def whole(number: int, least: int, most: int, what: str) -> int:
    """ctypes would cut off the bits that do not fit."""
    if not least <= operator.index(number) <= most:
        raise InputError(f"{what} is {number}; give one from {least} to {most}")
    return int(number)


def plain(value: object) -> object:
    """What JSON cannot write by itself."""
    if isinstance(value, bytes | bytearray):
        return value.hex(" ")
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"an event cannot hold a {type(value).__name__}")


def setting_text(value: ArrayLike) -> str:
    """As a scenario or MJCF has it."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return " ".join(map(str, np.ravel(value))) if np.ndim(value) else str(value)


class Selection:
    """The arguments for reading or writing some signals, made once since a loop repeats them."""

    def __init__(self, names: list[str]) -> None:
        buffer = (c_double * len(names))()
        self.arguments = text_array(names), len(names), buffer
        self.values = np.frombuffer(buffer)


class Shared:
    """The model and the data. Python owns them, and so they live for as long as anyone has them."""

    model: mujoco.MjModel
    data: mujoco.MjData

    def adopt(self, _: int | None, model: int) -> int:
        self.model = mujoco.MjModel._from_model_ptr(model)
        self.data = mujoco.MjData(self.model)
        return int(self.data._address)


class Run:
    """A scenario or an .xml model, at time 0.

    `firmware` is as for --firmware, and `set` as for --set: {"hip.backlash": "0.5 deg"}.
    """

    def __init__(
        self,
        path: StrPath,
        *,
        seed: int | None = None,
        firmware: StrPath | Iterable[StrPath] = (),
        set: Settings | None = None,
    ) -> None:
        self._paths = [path, *([firmware] if isinstance(firmware, str | os.PathLike) else firmware)]
        self._folder = os.getcwd()
        self._seed = seed
        self._settings = dict(set or {})
        self._shared = Shared()
        self._recorded: list[str] | None = None
        self._listened: list[str] = []
        self._lock = threading.RLock()
        self._handle: c_void_p | None = c_void_p(library.jcbsim_run_new())
        adopt = Adopt(self._shared.adopt)
        library.jcbsim_run_share(self._handle, adopt, None)

        # This keeps the callback, and with it the model and the data, until the handle is freed.
        self._free = weakref.finalize(
            self, lambda handle, _: library.jcbsim_run_free(handle), self._handle, adopt
        )
        self._free.atexit = False  # type: ignore[misc]  # another thread may still be stepping
        self.reset()

    def reset(self, *, seed: int | None = None, set: Settings | None = None) -> None:
        """Loads the run again. `seed` and `set` go before the constructor's, for this once."""
        seed = self._seed if seed is None else seed
        settings = {**self._settings, **(set or {})} | ({} if seed is None else {"seed": seed})
        moved = os.getcwd() != self._folder
        path, *firmware = (os.path.join(self._folder, p) if moved else p for p in self._paths)
        with self._lock:
            self._selections: dict[str | tuple[str, ...], Selection] = {}
            pairs = text_array(f"{key}={setting_text(value)}" for key, value in settings.items())
            self._call(library.jcbsim_run_load, encode(path), text_array(firmware), pairs)
            if self._recorded is not None:
                self.record(*self._recorded)
            for bus in self._listened:
                self.listen(bus)

    def reseed(self, seed: int) -> None:
        """Gives all noise from now on another seed. Refused if the scenario `scatters`."""
        self._call(library.jcbsim_run_reseed, whole(seed, 0, 2**63 - 1, "the seed"))

    def close(self) -> None:
        """Frees the run now, and not when the last reference goes. Its model and data stay."""
        with self._lock:
            self._handle = None
            self._free()

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a run cannot be copied; make another, and restore a saved state into it")

    def _ask(self, function: Any, *arguments: object) -> Any:
        with self._lock:
            if self._handle is None:
                raise InputError("the run is closed; make another")
            return function(self._handle, *arguments)

    def _call(self, function: Any, *arguments: object) -> None:
        with self._lock:
            status = function(self._handle, *arguments) if self._handle else InputError.status
            if status:
                kind = Failure if status == Failure.status else InputError
                raise kind(decode(self._ask(library.jcbsim_run_error)))

    # ---------------------------------- Stepping --------------------------------------------------

    @property
    def model(self) -> mujoco.MjModel:
        """The same object after a reset, unless other keys of `set` have changed its sizes."""
        return self._shared.model

    @property
    def data(self) -> mujoco.MjData:
        """As after mj_step. Write ctrl, applied forces or positions, but step with `advance`."""
        return self._shared.data

    @property
    def time(self) -> float:
        return float(self._ask(library.jcbsim_run_time))

    @property
    def duration(self) -> float:
        """Infinite for a model that was given none."""
        return float(self._ask(library.jcbsim_run_duration))

    @property
    def done(self) -> bool:
        """It has reached its duration, or a failure has stopped it."""
        return bool(self._ask(library.jcbsim_run_done))

    @property
    def scatters(self) -> bool:
        """The scenario has a `scatter`, so each seed is another robot."""
        return bool(self._ask(library.jcbsim_run_scatters))

    def advance(self, seconds: float) -> None:
        """Steps for that long, or until the scenario ends. Other threads run meanwhile."""
        while PART < seconds <= 1e6:
            self._call(library.jcbsim_run_advance, PART)
            if self.done:
                return
            seconds -= PART
        self._call(library.jcbsim_run_advance, seconds)

    def finish(self) -> Result:
        """Steps to the end, and judges the run. A Failure is in the result, and is not raised."""
        try:
            if not self.done and math.isfinite(self.duration):
                self.advance(self.duration)
            self._call(library.jcbsim_run_finish)
        except Failure:
            pass
        return self.result()

    def result(self) -> Result:
        """The result so far, which has not passed while a check is `pending`."""
        whole_json, text = c_char_p(), c_char_p()
        with self._lock:
            self._call(library.jcbsim_run_result, byref(whole_json), byref(text))
            return Result(json.loads(decode(whole_json.value)), decode(text.value))

    # ---------------------------------- Signals ---------------------------------------------------

    def signals(self, pattern: str = "*") -> list[str]:
        """The names that match. Firmware variables match only a pattern that has a colon."""
        return self._match(encode(pattern))

    def _match(self, pattern: bytes | None) -> list[str]:
        found = Texts()
        names: list[str] = []
        with self._lock:
            self._call(library.jcbsim_run_signals, pattern, byref(found))
            while found[len(names)] is not None:
                names.append(os.fsdecode(found[len(names)]))
        return names

    def _select(self, key: str | Names) -> Selection:
        patterns = key if isinstance(key, str) else tuple(key)
        selection = self._selections.get(patterns)
        if selection is None:
            each = [patterns] if isinstance(patterns, str) else patterns
            names = [name for pattern in each for name in self.signals(pattern)]
            selection = self._selections[patterns] = Selection(names)
        return selection

    @overload
    def __getitem__(self, key: str) -> Any: ...
    @overload
    def __getitem__(self, key: Names) -> NDArray[np.float64]: ...
    def __getitem__(self, key: str | Names) -> Any:
        """The present value of a name; or an array, for a pattern or a list of either."""
        with self._lock:
            selection = self._select(key)
            self._call(library.jcbsim_run_read, *selection.arguments)
            single = isinstance(key, str) and "*" not in key
            return selection.values.item() if single else selection.values.copy()

    def __setitem__(self, key: str | Names, value: ArrayLike) -> None:
        """Writes ACTUATOR/ctrl or BOARD:variable, named as for reading."""
        with self._lock:
            selection = self._select(key)
            selection.values[:] = value
            self._call(library.jcbsim_run_write, *selection.arguments)

    def __contains__(self, name: str) -> bool:
        self._ask(library.jcbsim_run_done)
        try:
            return bool(self._select(name))
        except InputError:
            return False

    def record(self, *patterns: str) -> None:
        """Starts a new `trace` of these signals, by default of those that the scenario records."""
        self._columns = [n for p in patterns for n in self.signals(p)] or self._match(None)
        self._call(library.jcbsim_run_record, text_array(self._columns), len(self._columns))
        self._recorded = list(patterns)

    @property
    def trace(self) -> dict[str, NDArray[np.float64]]:
        """A copy of what has been recorded: an array for "time", and one for each signal."""
        if self._recorded is None:
            raise InputError("nothing is recorded; call record() before you advance")
        names = ["time", *self._columns]
        rows = c_int64()
        with self._lock:
            numbers = self._ask(library.jcbsim_run_trace, byref(rows))
            shape = rows.value, len(names)
            table = np.ctypeslib.as_array(numbers, shape) if rows.value else np.empty(shape)
            return dict(zip(names, table.T.copy(), strict=True))

    # ---------------------------------- Events and buses ------------------------------------------

    def event(self, keys: Mapping[str, object] | None = None, /, **more: object) -> None:
        """Adds an event with a scenario's keys, `for_` for `for`. Without a time it fires now."""
        event = {key.removesuffix("_"): value for key, value in {**(keys or {}), **more}.items()}
        text = json.dumps(event, ensure_ascii=False, default=plain)
        self._call(library.jcbsim_run_event, text.encode())

    def send(
        self,
        to: str,
        data: str | bytes | bytearray | Sequence[int] = b"",
        *,
        address: int | None = None,
        read: int = 0,
        extended: bool = False,
        remote: bool = False,
        fd: bool = False,
        brs: bool = False,
    ) -> None:
        """Queues a frame or bytes on a bus, or types a line on a board's console."""
        payload = data.encode() if isinstance(data, str) else bytes(iter(data))
        flags = extended * EXTENDED | remote * REMOTE | fd * FD | brs * SWITCH
        self._call(
            library.jcbsim_run_send,
            encode(to),
            -1 if address is None else whole(address, 0, 2**32 - 1, "the address"),
            payload,
            whole(len(payload), 0, 2**16, "the length"),
            flags,
            whole(read, 0, 2**16, "read"),
        )

    def listen(self, bus: str) -> None:
        """From now on keeps what passes over the bus, for `receive`."""
        self._call(library.jcbsim_run_listen, encode(bus))
        if bus not in self._listened:
            self._listened.append(bus)

    def receive(self, bus: str) -> list[Frame]:
        """The frames that have ended since the last call, the run's own among them."""
        frames, count = POINTER(RawFrame)(), c_int()
        with self._lock:
            self._call(library.jcbsim_run_receive, encode(bus), byref(frames), byref(count))
            return [
                Frame(
                    time=frame.time,
                    address=None if frame.address < 0 else frame.address,
                    data=ctypes.string_at(frame.data, frame.length),
                    sender=decode(frame.sender),
                    error=decode(frame.error),
                    is_read=frame.is_read,
                    extended=bool(frame.flags & EXTENDED),
                    remote=bool(frame.flags & REMOTE),
                    fd=bool(frame.flags & FD),
                )
                for frame in frames[: count.value]
            ]

    # ---------------------------------- Saving ----------------------------------------------------

    def save(self, path: StrPath | None = None) -> Saved:
        """The whole state. With a path, also writes a snapshot, as --save does."""
        if path is not None:
            self._call(library.jcbsim_run_save_file, encode(path))
        pointer = c_void_p()
        self._call(library.jcbsim_run_save, byref(pointer))
        return Saved(pointer)

    def restore(self, saved: Saved | StrPath) -> None:
        """Goes on from a saved state or a snapshot file, also after a Failure."""
        if isinstance(saved, Saved):
            self._call(library.jcbsim_run_restore, saved._pointer)
        else:
            self._call(library.jcbsim_run_restore_file, encode(saved))
