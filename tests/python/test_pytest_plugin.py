"""pytest collects scenarios, and leaves other YAML files alone."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCENARIO = f"""model: {ROOT}/models/bench/hip.xml
duration: 0.1 s
checks: [{{name: it rests, signal: hip/angle, metric: peak, LIMIT: 1}}]
"""


def run_pytest(folder, *words):
    env = os.environ | {"PYTHONPATH": str(ROOT / "python"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "pytest_jcbsim", "-rA", *words]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def test_each_scenario_is_a_test_with_the_commands_verdict(tmp_path):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "good.yaml").write_text(SCENARIO.replace("LIMIT", "below"), "utf-16")
    (tmp_path / "bad.yml").write_text(SCENARIO.replace("LIMIT", "above"))
    (tmp_path / "longer.yaml").write_text("extends:\n  - good.yaml\nduration: 0.2 s\n", "utf-8-sig")
    (tmp_path / "scenarios/typo.yaml").write_text("modle: robot.xml\n")
    (tmp_path / "training.yaml").write_text("model: resnet\nduration: 5\n")
    (tmp_path / "compose.yaml").write_text("services:\n  a:\n    extends: {file: b.yaml}\n")
    done = run_pytest(tmp_path, "--jcbsim-seeds=1..2", "--jcbsim-out=out")
    verdicts = sorted(line.split(" - ")[0] for line in done.stdout.splitlines() if "::" in line)
    assert verdicts == [
        "FAILED bad.yml::bad",
        "FAILED scenarios/typo.yaml::typo",
        "PASSED good.yaml::good",
        "PASSED longer.yaml::longer",
    ]
    assert done.returncode == 1
    assert "must be above 1" in done.stdout and "did you mean 'model'" in done.stdout
    assert len(list(tmp_path.glob("out/**/trace.csv"))) == 6


def test_the_firmware_folder_is_that_of_the_settings_or_the_command_line(tmp_path):
    (tmp_path / "a.yaml").write_text(f"extends: {ROOT}/examples/chip/lost_magnet.yaml\n")
    (tmp_path / "pytest.ini").write_text(
        f"[pytest]\njcbsim_firmware = {ROOT}/build/examples/firmware"
    )
    (tmp_path / "test_own.py").write_text(
        "def test_it(jcbsim_firmware): assert jcbsim_firmware[0].name == 'firmware'"
    )
    assert "2 passed" in run_pytest(tmp_path).stdout
    assert "2 failed" in run_pytest(tmp_path, f"--jcbsim-firmware={ROOT}/build/tests/images").stdout
