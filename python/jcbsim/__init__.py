"""Runs joint-controller firmware against robots in MuJoCo. See docs/python.md.

Importing this loads the plugin into the `mujoco` package, so its own functions open our models.
"""

from jcbsim import _library
from jcbsim.result import Check, Result
from jcbsim.run import Error, Failure, Frame, InputError, Run, Saved
from jcbsim_installation import DATA_DIR

__version__: str = _library.library.jcbsim_version().decode()
__all__ = [
    "DATA_DIR",
    "Check",
    "Error",
    "Failure",
    "Frame",
    "InputError",
    "Result",
    "Run",
    "Saved",
]
