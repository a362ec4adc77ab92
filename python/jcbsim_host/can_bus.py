"""python-can's interface "jcbsim", whose channel is a CAN bus of the model."""

from __future__ import annotations

from typing import Any

import can
import can.interfaces
import can.util

from . import Robot, _patches


class Bus(can.BusABC):
    def __init__(
        self,
        channel: str,
        bitrate: int | None = None,
        receive_own_messages: bool = False,
        **keys: Any,  # noqa: ANN401
    ) -> None:
        try:
            self._scheduler = _patches.activate()
            self._bus = self._scheduler.link.find_bus(str(channel), "can")
        except (ConnectionError, LookupError) as error:
            raise can.CanInitializationError(str(error)) from None
        self._robot = Robot(self._scheduler)
        self._check_rates(bitrate, keys)
        self._inbox = self._scheduler.link.open_inbox(self._bus)
        self._echoes: list[can.Message] | None = [] if receive_own_messages else None
        self._can_protocol = can.CanProtocol.CAN_FD if keys.get("fd") else can.CanProtocol.CAN_20
        self.channel_info = f"jcbsim://{self._bus}"
        super().__init__(channel, **keys)

    def _check_rates(self, bitrate: float | None, keys: dict[str, Any]) -> None:
        """As in python-can's own interfaces, `timing` goes before the rates."""
        data_bitrate = keys.get("data_bitrate") if keys.get("fd") else None
        timing = keys.get("timing")
        if timing is not None:
            bitrate = getattr(timing, "nom_bitrate", None) or timing.bitrate
            data_bitrate = getattr(timing, "data_bitrate", None)
        for name, asked in ("bitrate", bitrate), ("data_bitrate", data_bitrate):
            own = self._robot.buses[self._bus][name]
            if asked and abs(float(asked) / own - 1) > 0.01:
                raise can.CanInitializationError(
                    f"the {name} of '{self._bus}' is {own:.0f}, not {asked}; "
                    "give the program and the model the same"
                )

    def send(self, msg: can.Message, timeout: float | None = None) -> None:
        if msg.is_error_frame:
            raise can.CanOperationError("jcbsim sends no error frames for a host")
        flags = {
            "extended": bool(msg.is_extended_id),
            "remote": bool(msg.is_remote_frame),
            "fd": bool(msg.is_fd),
            "brs": bool(msg.bitrate_switch),
        }
        keys: dict[str, int] = {key: True for key, is_set in flags.items() if is_set}
        if msg.is_remote_frame:
            keys["length"] = msg.dlc
        if self._echoes is not None:
            echo = msg.__deepcopy__(None)
            echo.timestamp, echo.is_rx = _patches.EPOCH + self._robot.time, False
            self._echoes.append(echo)
        self._robot.send(self._bus, bytes(msg.data), id=int(msg.arbitration_id), **keys)

    def recv(self, timeout: float | None = None) -> can.Message | None:
        deadline = self._scheduler.deadline(timeout)
        while self._scheduler.receive(lambda: bool(self._inbox or self._echoes), deadline):
            message = self._echoes.pop(0) if self._echoes else self._take()
            if self._matches_filters(message):
                return message
        return None

    def _recv_internal(self, timeout: float | None) -> tuple[can.Message | None, bool]:
        return self.recv(timeout), True

    def _take(self) -> can.Message:
        packet = self._inbox.popleft()
        return can.Message(
            timestamp=_patches.EPOCH + packet.time,
            arbitration_id=packet.id,
            is_extended_id=packet.extended,
            is_remote_frame=packet.remote,
            is_fd=packet.fd,
            bitrate_switch=packet.brs,
            dlc=packet.length or len(packet.data),
            data=packet.data,
            channel=self._bus,
        )

    def flush_tx_buffer(self) -> None:
        """The bus has each frame as soon as it is sent, so there are none to discard."""

    def shutdown(self) -> None:
        super().shutdown()
        self._scheduler.link.close_inbox(self._bus, self._inbox)


def _new(cls: type, *arguments: Any, **keys: Any) -> object:  # noqa: ANN401
    """Any interface gives way to ours if its channel is our URL."""
    channel = arguments[0] if arguments else keys.get("channel")
    if not issubclass(cls, Bus) and str(channel).startswith("jcbsim://"):
        return Bus(str(channel), **{key: keys[key] for key in keys if key != "channel"})
    return object.__new__(cls)


# The package may not be installed, and then it has no entry point.
can.interfaces.BACKENDS["jcbsim"] = (__name__, "Bus")
vars(can.util)["VALID_INTERFACES"] |= {"jcbsim"}
setattr(can.BusABC, "__new__", staticmethod(_new))  # noqa: B010
