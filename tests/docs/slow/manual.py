"""Reads the manual's code blocks, and runs its commands as a reader would."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / os.environ.get("BUILD", "build")
BIN = os.environ.get("INSTALLED_BIN", BUILD / "bin")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ENV_BIN = Path(os.environ.get("ENV_DIR", ROOT / ".env")) / "bin"


class Block(NamedTuple):
    language: str  # none for what a command prints
    text: str


def blocks_of(text):
    return [Block(*found) for found in re.findall(r"^```(\w*)\n(.*?)^```", text, re.S | re.M)]


def commands_of(block):
    """The lines of a shell block, or those after a $ in any other."""
    text = block.text.replace("\\\n", " ")
    lines = re.findall(r"(?m)^.*<<'END'\n(?s:.*?)^END$|^.+", text)
    if block.language != "sh":
        lines = [line[2:] for line in lines if line.startswith("$ ")]
    return [re.sub(r"\s+# .*", "", line) for line in lines]


def lay_out(folder):
    """Makes it look like a checkout that is built, with a home that has an installation."""
    checkout = folder / "checkout"
    (folder / ".local/share").mkdir(parents=True)
    (folder / ".local/share/jcbsim").symlink_to(ROOT)
    checkout.mkdir()
    (checkout / "build").symlink_to(BUILD)
    for name in "examples", "models", "scenes", "tests":
        (checkout / name).symlink_to(ROOT / name)
    return checkout


def run_in_one_shell(commands, checkout):
    """Each command's exit status, and what it printed."""
    script = "".join(f'{{ {command}\n}} 2>&1 </dev/null; echo "@@ $?"\n' for command in commands)
    env = {key: value for key, value in os.environ.items() if key != "XDG_CACHE_HOME"}
    env |= {
        "HOME": str(checkout.parent),
        "PATH": f"{BIN}:{os.environ['PATH']}:{ENV_BIN}",
        "ROOT": str(ROOT),
    }
    for role in "AUTHOR", "COMMITTER":
        env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@localhost"}
    done = subprocess.run(["bash", "-c", script], cwd=checkout, env=env, capture_output=True)
    parts = re.split(r"@@ (\d+)\n", done.stdout.decode())
    assert len(parts) == 2 * len(commands) + 1, done.stdout + done.stderr
    return [(int(status), text) for text, status in zip(parts[::2], parts[1::2], strict=False)]


def missing_lines(shown, text):
    """The lines that the text lacks, whatever their spacing. One that ends in ... is cut short."""
    have = [" ".join(line.split()) for line in text.splitlines()]
    lines = [" ".join(line.split()) for line in shown.splitlines() if not line.startswith("$ ")]
    return [
        line
        for line in filter(None, lines)
        if not any(
            own == line or (line[-3:] == "..." and own.startswith(line[:-3])) for own in have
        )
    ]
