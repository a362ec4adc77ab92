"""The commands of the GitHub workflow, on the project that `jcbsim new` writes."""

import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

from support import BUILD, ROOT

WORKFLOW = (ROOT / "examples/starter/.github/workflows/firmware.yml").read_text()


def step(name: str) -> str:
    found = re.search(rf"- name: {name}\n(?:.+\n)*? +run: \|\n((?:.+\n)+)", WORKFLOW)
    assert found
    return textwrap.dedent(found[1])


def test_a_pull_request_that_passes_its_checks_and_is_worse_is_stopped(tmp_path: Path) -> None:
    project, summary = tmp_path / "project", tmp_path / "summary.md"
    shutil.copytree(ROOT / "examples/starter", project, ignore=shutil.ignore_patterns("build"))
    tools = os.environ.get("ENV_DIR", f"{ROOT}/.env")
    settings = {
        "PATH": f"{BUILD}/bin:{os.environ['PATH']}:{tools}/bin",
        "GITHUB_STEP_SUMMARY": str(summary),
    }

    def run(script: str) -> int:
        return subprocess.run(["bash", "-ec", script], cwd=project, env=settings).returncode

    commit = "git add -A; git -c user.name=test -c user.email=test@invalid commit -qm change"
    assert (
        run(f"git init -q; {commit}; sed -i 's/KI = 8/KI = 3/' firmware/control.c; {commit}") == 0
    )
    assert run(step("Test")) == 0
    assert "jcbsim test: passed" in summary.read_text()
    assert run(step("Compare")) == 1
    assert "jcbsim compare: worse" in summary.read_text()
    assert (project / "out/compare/report.html").exists()
