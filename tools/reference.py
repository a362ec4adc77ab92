"""Writes the manual's reference tables from the tables in the code. `make docs` runs this.

A page marks a table with <!--help:TOPIC--> and <!--end-->, and gets what
`jcbsim help TOPIC --table` prints. With --check it writes nothing, and fails if a page is out of
date or a topic has no place.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MARKED = re.compile(r"(<!--help:(\w+)-->\n).*?(<!--end-->)", re.S)


def help_on(command: str, *topic: str) -> str:
    return subprocess.check_output([command, "help", *topic], text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jcbsim")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs")
    options = parser.parse_args()
    unplaced = set(help_on(options.jcbsim).split("Topics:")[1].split())
    problems = []

    def fill(match: re.Match[str]) -> str:
        unplaced.discard(match[2])
        return f"{match[1]}{help_on(options.jcbsim, match[2], '--table')}{match[3]}"

    for page in sorted(options.docs.glob("*.md")):
        old = page.read_text()
        new = MARKED.sub(fill, old)
        if new != old and options.check:
            problems.append(f"{page.name} is out of date; run make docs")
        elif new != old:
            page.write_text(new)
    problems += [f"no page has <!--help:{topic}-->" for topic in sorted(unplaced)]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
