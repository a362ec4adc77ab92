"""Loads the plugin and libjcbsim_run.so, and declares the functions of jcbsim_run.h."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any

import mujoco

from jcbsim_installation import MUJOCO_VERSION, PREFIX


class RawFrame(ctypes.Structure):
    _fields_ = [
        ("time", c_double),
        ("address", c_int64),
        ("sender", c_char_p),
        ("error", c_char_p),
        ("data", c_void_p),
        ("length", c_int),
        ("flags", c_int),
        ("is_read", c_bool),
    ]


EXTENDED, REMOTE, FD, SWITCH = 1, 2, 4, 8

Adopt = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_void_p)
Texts = POINTER(c_char_p)

# Without "jcbsim_": the result, and then the arguments.
FUNCTIONS: dict[str, list[Any]] = {
    "version": [c_char_p],
    "run_new": [c_void_p],
    "run_free": [None, c_void_p],
    "run_error": [c_char_p, c_void_p],
    "run_load": [c_int, c_void_p, c_char_p, Texts, Texts],
    "run_share": [None, c_void_p, Adopt, c_void_p],
    "run_reseed": [c_int, c_void_p, c_int64],
    "run_scatters": [c_bool, c_void_p],
    "run_time": [c_double, c_void_p],
    "run_duration": [c_double, c_void_p],
    "run_done": [c_bool, c_void_p],
    "run_advance": [c_int, c_void_p, c_double],
    "run_finish": [c_int, c_void_p],
    "run_result": [c_int, c_void_p, Texts, Texts],
    "run_read": [c_int, c_void_p, Texts, c_int, POINTER(c_double)],
    "run_write": [c_int, c_void_p, Texts, c_int, POINTER(c_double)],
    "run_signals": [c_int, c_void_p, c_char_p, POINTER(Texts)],
    "run_record": [c_int, c_void_p, Texts, c_int],
    "run_trace": [POINTER(c_double), c_void_p, POINTER(c_int64)],
    "run_event": [c_int, c_void_p, c_char_p],
    "run_send": [c_int, c_void_p, c_char_p, c_int64, c_char_p, c_int, c_int, c_int],
    "run_listen": [c_int, c_void_p, c_char_p],
    "run_receive": [c_int, c_void_p, c_char_p, POINTER(POINTER(RawFrame)), POINTER(c_int)],
    "run_save": [c_int, c_void_p, POINTER(c_void_p)],
    "saved_free": [None, c_void_p],
    "run_restore": [c_int, c_void_p, c_void_p],
    "run_save_file": [c_int, c_void_p, c_char_p],
    "run_restore_file": [c_int, c_void_p, c_char_p],
}


def load(folder: Path) -> ctypes.CDLL:
    # The loader takes a library of the right name that is in the process already, wherever it came
    # from. That name has the whole version in it, so any other version would give us a second
    # MuJoCo, from the installation, which knows nothing of the first.
    if mujoco.mj_versionString() != MUJOCO_VERSION:
        raise ImportError(
            f"this jcbsim was built for MuJoCo {MUJOCO_VERSION}, and the mujoco package is "
            f"{mujoco.mj_versionString()}; pip install mujoco=={MUJOCO_VERSION}"
        )
    loaded = ctypes.CDLL(str(folder / "libjcbsim_run.so"))  # its calls release the GIL
    for name, (result, *arguments) in FUNCTIONS.items():
        function = getattr(loaded, f"jcbsim_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded


library = load(PREFIX / "lib")
