"""pyserial's handler for jcbsim://BUS, which is a UART of the model. pyserial dictates the name."""

from __future__ import annotations

from typing import Any

import serial

from . import Robot, _patches

_Native: Any = serial.Serial
_native_open = _Native.open


def _ignore(port: object, *arguments: object, **keys: object) -> None:
    """The model's wire has no control lines."""


class Serial(_Native):  # type: ignore[misc]
    def open(self) -> None:
        if self.is_open:
            raise serial.SerialException("Port is already open.")
        try:
            self._scheduler = _patches.activate()
            self._bus = self._scheduler.link.find_bus(self.portstr, "uart")
        except (ConnectionError, LookupError) as error:
            raise serial.SerialException(f"could not open port {self.portstr}: {error}") from None
        self._robot = Robot(self._scheduler)
        self._inbox = self._scheduler.link.open_inbox(self._bus)
        self._received = bytearray()
        self._cancelled = False
        self.is_open: bool = True
        self._reconfigure_port()

    def close(self) -> None:
        if self.is_open:
            self._scheduler.link.close_inbox(self._bus, self._inbox)
        self.is_open = False

    def _reconfigure_port(self, force_update: bool = False) -> None:
        """A program may get to its settings in steps, so they count only once it uses the port."""
        bus = self._robot.buses[self._bus]
        own = f"{self.bytesize}{self.parity}{self.stopbits}"
        self._misfit = None
        if abs(self.baudrate / bus["bitrate"] - 1) > 0.05 or own[:2] != bus["format"][:2]:
            self._misfit = (
                f"{self.portstr} runs at {bus['bitrate']:.0f} baud {bus['format']}, not at "
                f"{self.baudrate} baud {own}; give the program and the model the same"
            )

    def _collect(self) -> int:
        while self._inbox:
            self._received += self._inbox.popleft().data
        return len(self._received)

    def _require_open(self) -> None:
        if not self.is_open:
            raise serial.SerialException("Attempting to use a port that is not open")
        if self._misfit:
            raise serial.SerialException(self._misfit)

    @property
    def in_waiting(self) -> int:
        self._require_open()
        self._scheduler.poll()
        return self._collect()

    def read(self, size: int = 1) -> bytes:
        self._require_open()
        scheduler = self._scheduler
        deadline = scheduler.deadline(self.timeout)

        def wait_for(count: int, until: int | None) -> bool:
            return scheduler.receive(lambda: self._collect() >= count or self._cancelled, until)

        if size <= 0:
            scheduler.poll()
        elif self.inter_byte_timeout is None:
            wait_for(size, deadline)
        else:
            until = deadline
            while len(self._received) < size and wait_for(len(self._received) + 1, until):
                gap = scheduler.deadline(self.inter_byte_timeout)
                until = min((time for time in (deadline, gap) if time is not None), default=None)
                if self._cancelled:
                    break
        self._cancelled = False
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def write(self, data: bytes) -> int:
        self._require_open()
        data = serial.to_bytes(data)
        for start in range(0, len(data), 256):
            self._robot.send(self._bus, data[start : start + 256])
        return len(data)

    def flush(self) -> None:
        self._require_open()
        self._robot.drain(self._bus)

    @property
    def out_waiting(self) -> int:
        """Writes, where a real port counts bytes."""
        self._scheduler.poll()
        return self._scheduler.link.waiting.get(self._bus, 0)

    def reset_input_buffer(self) -> None:
        self._inbox.clear()
        self._received.clear()

    def cancel_read(self) -> None:
        self._cancelled = True

    def fileno(self) -> int:
        raise serial.SerialException(f"{self.portstr} has no descriptor; read it, or use --port")

    reset_output_buffer = cancel_write = send_break = set_low_latency_mode = _ignore
    _update_rts_state = _update_dtr_state = _update_break_state = _ignore
    cts = dsr = cd = True
    ri = False


def _open(port: Any) -> None:  # noqa: ANN401
    """serial.Serial takes no URL, so one that is given ours changes its class."""
    if not str(port.portstr).startswith("jcbsim://"):
        _native_open(port)
        return
    own = type(port)
    port.__class__ = Serial if own is _Native else type(own.__name__, (own, Serial), {})
    Serial.open(port)


_Native.open = _open
serial.protocol_handler_packages.append(__package__)
