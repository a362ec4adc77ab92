"""Finds the installation that the Python modules belong to, without loading any of it."""

import os
import re
from pathlib import Path

CONFIG = "lib/cmake/jcbsim/jcbsimConfig.cmake"


def find_prefix() -> Path:
    """These modules lie in a checkout's python/, or somewhere below the prefix."""
    here = Path(__file__).absolute().parent
    in_checkout = (here.parent / "cmake/jcbsimConfig.cmake.in").exists()
    build = here.parent / os.environ.get("JCBSIM_BUILD", "build")
    for prefix in [build] if in_checkout else [here, *here.parents]:
        if (prefix / CONFIG).exists():
            return prefix
    raise ImportError(f"jcbsim's libraries are not beside {here}; run make, or pip install jcbsim")


def setting(name: str) -> str:
    value = re.findall(rf'^set\({name} "(.*?)"\)', (PREFIX / CONFIG).read_text(), re.MULTILINE)[0]
    return str(value).replace("${JCBSIM_PREFIX}", str(PREFIX))


PREFIX = find_prefix()
DATA_DIR = Path(setting("JCBSIM_DATA_DIR"))
MUJOCO_VERSION = setting("JCBSIM_MUJOCO_VERSION")
