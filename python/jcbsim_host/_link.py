"""The host's end of the lockstep protocol."""

from __future__ import annotations

import json
import math
import os
from collections import deque
from typing import Any, NamedTuple

PROTOCOL = 1
DESCRIPTOR = 3

# Of packets that nobody reads, the oldest are lost.
_INBOX = 1 << 16


class Packet(NamedTuple):
    """A CAN frame, a slave's answer, or some of a UART's bytes."""

    time: float
    data: bytes
    id: int = 0
    address: int = 0
    extended: bool = False
    remote: bool = False
    fd: bool = False
    brs: bool = False
    length: int = 0  # that a remote frame asks for


def is_offered() -> bool:
    """False too in a child of the host that has the variable, but not the descriptor."""
    try:
        return os.environ.get("JCBSIM_HOST") == str(os.fstat(DESCRIPTOR).st_ino)
    except OSError:
        return False


class Link:
    def __init__(self) -> None:
        self.now = 0  # ns
        self.ended = False
        self.answer: dict[str, Any] = {"protocol": PROTOCOL}  # so far
        self.waiting: dict[str, int] = {}
        self.inboxes: dict[str, list[deque[Packet]]] = {}
        self._inbox: dict[str, deque[Packet]] = {}
        self._last_words: dict[str, str] = {}
        self._watched: dict[str, int] = {}
        self._values: list[float | None] = []
        self._encode = json.JSONEncoder(separators=(",", ":")).encode
        self._lines = open(DESCRIPTOR, "rb", closefd=False)  # noqa: SIM115
        self.greeting = self._read()
        if "protocol" not in self.greeting:  # an earlier program of the same command had it
            self.greeting = self.take_turn(self.now)
        if self.greeting.get("protocol") != PROTOCOL:
            raise ConnectionError(f"this client speaks protocol {PROTOCOL}, and jcbsim does not")

    def _read(self) -> dict[str, Any]:
        try:
            line = self._lines.readline()
        except ConnectionError:
            line = b""
        if not line:
            self.ended = True
            self.waiting = {}
            return {}
        told: dict[str, Any] = json.loads(line.decode())
        self.now, self._values, self.waiting = told["time"], told["values"], told["waiting"]
        for heard in told["heard"]:
            inboxes = self.inboxes.get(heard.pop("bus"), [])
            packet = Packet(heard.pop("time") / 1e9, bytes.fromhex(heard.pop("data", "")), **heard)
            for inbox in inboxes:
                inbox.append(packet)
        return told

    def answer_now(self, until: int | None, wake: bool = False) -> None:
        answer, self.answer = self.answer, {}
        if self.ended:
            return
        answer["until"] = until
        if wake:
            answer["wake"] = True
        self._write(answer)

    def say_after_end(self, key: str, text: str) -> None:
        """jcbsim reads only the last line, so each one repeats the first text of each key."""
        self._last_words.setdefault(key, text)
        self._write(self._last_words)

    def _write(self, answer: dict[str, Any]) -> None:
        line = (self._encode(answer) + "\n").encode()
        try:
            while line:
                line = line[os.write(DESCRIPTOR, line) :]
        except ConnectionError:
            self.ended = True

    def take_turn(self, until: int | None, wake: bool = False) -> dict[str, Any]:
        self.answer_now(until, wake)
        return {} if self.ended else self._read()

    def read(self, signal: str) -> float:
        """The first read of a signal takes a turn. After that it comes with each one."""
        if signal not in self._watched:
            self._watched[signal] = len(self._watched)
            self.answer["watch"] = list(self._watched)
            self.take_turn(self.now)
            self._values += [None] * (len(self._watched) - len(self._values))
        value = self._values[self._watched[signal]]
        return math.nan if value is None else value

    def open_inbox(self, bus: str) -> deque[Packet]:
        """One more queue that gets all that is heard on the bus."""
        if bus not in self.inboxes:
            self.answer.setdefault("listen", []).append(bus)
        inbox: deque[Packet] = deque(maxlen=_INBOX)
        self.inboxes.setdefault(bus, []).append(inbox)
        return inbox

    def close_inbox(self, bus: str, inbox: deque[Packet]) -> None:
        self.inboxes[bus] = [other for other in self.inboxes[bus] if other is not inbox]

    def inbox(self, bus: str) -> deque[Packet]:
        """The one that Robot.receive reads."""
        if bus not in self._inbox:
            self._inbox[bus] = self.open_inbox(bus)
        return self._inbox[bus]

    def send(self, packet: dict[str, Any]) -> None:
        bus = packet["bus"]
        if bus not in self.inboxes:
            self.inbox(bus)
        if not self.ended:
            self.answer.setdefault("send", []).append(packet)
            self.waiting[bus] = self.waiting.get(bus, 0) + 1 + len(packet["data"]) // 512

    def find_bus(self, name: str, kind: str) -> str:
        """The bus of a URL or a bare name. Raises LookupError unless it is of that kind."""
        name = name[len("jcbsim://") :] if name.startswith("jcbsim://") else name
        names = [bus for bus, about in self.greeting["buses"].items() if about["kind"] == kind]
        if name not in names:
            raise LookupError(
                f"the model has no {kind.upper()} bus '{name}'; it has {', '.join(names) or 'none'}"
            )
        return name
