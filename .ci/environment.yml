# The linters, MuJoCo's Python bindings, and references for tests. Only .ci/run needs these.
name: jcbsim-ci
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cantools
  - clang-tools 22.*
  - clang 22.*
  - gymnasium
  - mujoco-python 3.12.*
  - mypy
  - pytest
  - python-can
  - ruff
