"""Runs joint-controller firmware against robots in MuJoCo. See docs/python.md."""
