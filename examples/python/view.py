"""Opens a model in MuJoCo's own viewer, with its firmware running. Run it from the root."""

import sys

import mujoco
import mujoco.viewer

mujoco.mj_loadPluginLibrary("build/lib/libjcbsim.so")
mujoco.viewer.launch_from_path(sys.argv[1] if len(sys.argv) > 1 else "scenes/biped/flat.xml")
