"""The manual's reference tables are those that the code gives today."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def reference(docs, *options):
    command = [sys.executable, ROOT / "tools/reference.py", ROOT / "build/bin/jcbsim"]
    return subprocess.run([*command, "--docs", docs, *options], capture_output=True, text=True)


def test_the_tables_are_up_to_date():
    result = reference(ROOT / "docs", "--check")
    assert result.returncode == 0, result.stderr


def test_a_stale_table_is_found_and_rewritten_and_a_missing_one_is_named(tmp_path):
    for page in (ROOT / "docs").glob("*.md"):
        shutil.copy(page, tmp_path)
    page = tmp_path / "mjcf.md"
    right = page.read_text()
    page.write_text(right.replace("`sense_bits` (12)", "`sense_bits` (10)"))
    assert "mjcf.md is out of date" in reference(tmp_path, "--check").stderr
    assert reference(tmp_path).returncode == 0
    assert page.read_text() == right
    (tmp_path / "faults.md").unlink()
    assert "no page has <!--help:faults-->" in reference(tmp_path, "--check").stderr
