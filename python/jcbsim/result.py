"""The result of a run."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Check:
    name: str
    value: float | None  # in SI units; None if it has none, and `reason` says why
    passed: bool
    pending: bool  # more of the run may still decide it
    reason: str | None


class Result:
    """Prints as `jcbsim run` does, and is true if it passed. `json` is all of its result.json."""

    def __init__(self, json: dict[str, Any], text: str) -> None:
        self.json = json
        self.problem: str | None = json["problem"]
        self.checks = [
            Check(c["name"], c["value"], c["passed"], c["pending"], c["reason"])
            for c in json["checks"]
        ]
        self.passed: bool = json["passed"] and not any(check.pending for check in self.checks)
        self._text = text

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._text.rstrip("\n")
