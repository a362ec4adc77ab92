"""Runs jcbsim, and reads the planted patches."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / os.environ.get("BUILD", "build")


class Patch(NamedTuple):
    path: Path
    name: str
    scenarios: list[str]


def patches(kind: str) -> list[Patch]:
    """Each patch names, on its second line, the scenarios that show it."""
    paths = sorted((ROOT / "tests/compare/planted").glob(f"{kind}/*.patch"))
    return [Patch(path, path.stem, path.read_text().splitlines()[1].split()[1:]) for path in paths]


def jcbsim(*words: object) -> tuple[int, Any]:
    """The exit status, which may not be that of bad input, and the JSON."""
    command = [f"{BUILD}/bin/jcbsim", *map(str, words), "--json"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode in (0, 1, 3), done.stdout + done.stderr
    return done.returncode, json.loads(done.stdout)


def rewrite(scenario: str, to: Path, **values: str) -> Path:
    """Copies a scenario, with other values for some of its keys."""
    text = (ROOT / scenario).read_text()
    model = re.search(r"^model: (\S+)", text, re.M)
    assert model
    for key, value in {"model": str((ROOT / scenario).parent / model[1]), **values}.items():
        text = re.sub(rf"^{key}:.*(\n[ #].*)*\n", "", text, flags=re.M) + f"{key}: {value}\n"
    to.write_text(text)
    return to
