# The linters and MuJoCo's Python bindings. Only .ci/run needs these.
name: jcbsim-ci
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools 22.*
  - clang 22.*
  - mujoco-python 3.12.*
  - mypy
  - pytest
  - ruff
