"""A device type from outside the plugin, in a plain MuJoCo host."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = ROOT / "build/lib/libjcbsim.so"
IMAGES = ROOT / "build/examples/firmware"
EXAMPLE = ROOT / "examples/chip"


def python(folder, *arguments):
    env = os.environ | {"JCBSIM_FIRMWARE_PATH": str(folder), "PYTHONPATH": str(ROOT / "python")}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)


def test_the_example_runs_takes_a_fault_and_rewinds():
    done = python(IMAGES, EXAMPLE / "rewind.py", IMAGES)
    start, faulty, rewound = (line.split(": ")[1] for line in done.stdout.splitlines())
    assert start.endswith("99 reads, fault 0")
    assert faulty.endswith("199 reads, fault 1")
    assert rewound == faulty.replace("fault 1", "fault 0")


def test_a_library_of_another_version_is_refused_by_name():
    done = python(ROOT / "build/tests/devices/other_version", EXAMPLE / "rewind.py")
    assert done.returncode != 0
    assert "angle_chip.device.so: device type 'jcbsim.angle_chip' is refused" in done.stderr


def test_a_library_that_was_built_again_does_not_run_stale(tmp_path):
    for name in "reader.so", "angle_chip.device.so":
        shutil.copy(IMAGES / name, tmp_path)
    shutil.copy(ROOT / "build/tests/devices/biased/angle_chip.device.so", tmp_path / "new")
    program = f"""import mujoco, os
mujoco.mj_loadPluginLibrary({str(PLUGIN)!r})
os.replace({str(tmp_path / "new")!r}, {str(tmp_path / "angle_chip.device.so")!r})
mujoco.MjModel.from_xml_path({str(EXAMPLE / "pendulum.xml")!r})"""
    assert "has changed since this program loaded it" in python(tmp_path, "-c", program).stderr
