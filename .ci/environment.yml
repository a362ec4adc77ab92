# The linters and MuJoCo's Python bindings. Only .ci/run needs these.
name: jcbsim-ci
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools 21.*
  - clang 21.*
  - mujoco-python 3.12.*
  - mypy
  - pytest
  - ruff
