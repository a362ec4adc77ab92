"""Opens a model in MuJoCo's own viewer, with its firmware running."""

import sys

import mujoco.viewer

import jcbsim

model = sys.argv[1] if len(sys.argv) > 1 else jcbsim.DATA_DIR / "scenes/biped/flat.xml"
mujoco.viewer.launch_from_path(str(model))
