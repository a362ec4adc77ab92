"""Python runs this before a host's own code, since jcbsim puts its folder first on PYTHONPATH."""

import os
import sys

if sys.version_info >= (3, 9):  # noqa: UP036
    from importlib import machinery, util

    from jcbsim_host import _link, _patches

    if _link.is_offered():
        _patches.install()

    # It hides any other module of its name, which must run too.
    _others = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    _spec = machinery.PathFinder.find_spec(__name__, _others)
    if _spec and _spec.loader:
        _spec.loader.exec_module(util.module_from_spec(_spec))
