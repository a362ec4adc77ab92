"""The slow checks of .ci/slow/compare. They use the jcbsim in build/, or in $BUILD."""

import os
import subprocess
from pathlib import Path

import pytest
from support import ROOT, patches


@pytest.fixture(scope="session")
def planted(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The folder of the build `base` and of one for each patch; $JCBSIM_PLANTED if they exist."""
    if "JCBSIM_PLANTED" in os.environ:
        return Path(os.environ["JCBSIM_PLANTED"])
    folder = tmp_path_factory.mktemp("planted")
    script = ROOT / "tests/compare/planted/build.sh"
    subprocess.run([script, folder, *(patch.path for patch in patches("*"))], check=True)
    return folder
