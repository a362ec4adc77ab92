"""pip's build backend (PEP 517 and 660). A wheel is what `make install` gives, zipped.

The installation goes into the environment's own prefix, so the command is on its PATH and CMake
finds the package there. `pip wheel -C prefix=DIR` packs an installation that exists, for no build.
"""

import base64
import csv
import hashlib
import io
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = re.findall(r"project\(jcbsim VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"jcbsim-{VERSION}"
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())

# Where the folders of an installation go in a wheel; the first that fits.
PLACES = {
    "lib/python/": "",
    "share/jcbsim/licenses/": f"{NAME}.dist-info/licenses/",
    "": f"{NAME}.data/data/",
}

Settings = dict[str, str] | None
Files = dict[str, tuple[bytes, bool]]  # by name in the wheel: the content, and whether it runs


def make(*arguments: str) -> None:
    """A checkout's own build is used, and else one without the tests."""
    if sys.platform != "linux":
        sys.exit("jcbsim runs on Linux only")
    flags = "-DJCBSIM_TESTS=OFF " + os.environ.get("CMAKE_FLAGS", "")
    has_build = (ROOT / "build/Makefile").exists()
    own = ["BUILD=build"] if has_build else ["BUILD=build-wheel", f"CMAKE_FLAGS={flags}"]
    if subprocess.run(["make", "-C", ROOT, *own, *arguments], check=False).returncode:
        sys.exit("jcbsim did not build; the lines above say why")


def metadata(requirements: list[str]) -> bytes:
    extras = PROJECT["optional-dependencies"]
    lines = [
        "Metadata-Version: 2.2",
        "Name: jcbsim",
        f"Version: {VERSION}",
        f"Summary: {PROJECT['description']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        *(f"Requires-Dist: {need}" for need in requirements),
        *(f"Provides-Extra: {extra}" for extra in extras),
        *(f'Requires-Dist: {need}; extra == "{e}"' for e in extras for need in extras[e]),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join(lines).encode() + b"\n\n" + Path(ROOT, PROJECT["readme"]).read_bytes()


def describe(prefix: Path) -> Files:
    """The libraries work with the very MuJoCo that they were built for."""
    config = (prefix / "lib/cmake/jcbsim/jcbsimConfig.cmake").read_text()
    mujoco = re.findall(r'JCBSIM_MUJOCO_VERSION "(.*)"', config)[0]
    needs = [f"mujoco=={mujoco}" if n.startswith("mujoco") else n for n in PROJECT["dependencies"]]
    groups = {"console_scripts": PROJECT.get("scripts", {}), **PROJECT["entry-points"]}
    entry_points = "".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
        for group, entries in groups.items()
    )
    wheel = f"Wheel-Version: 1.0\nGenerator: jcbsim\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    texts = {"METADATA": metadata(needs), "WHEEL": wheel.encode()}
    texts["entry_points.txt"] = entry_points.encode()
    return {f"{NAME}.dist-info/{name}": (text, False) for name, text in texts.items()}


def installed_files(prefix: Path) -> Files:
    files = {}
    for path in sorted(prefix.rglob("*")):
        name = path.relative_to(prefix).as_posix()
        folder = next(folder for folder in PLACES if name.startswith(folder))
        if path.is_file() and "__pycache__" not in path.parts:
            runs = bool(path.stat().st_mode & 0o100)
            files[PLACES[folder] + name.removeprefix(folder)] = path.read_bytes(), runs
    return files


def write_wheel(folder: str, files: Files) -> str:
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    for name, (content, _) in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([f"{NAME}.dist-info/RECORD", "", ""])
    files = files | {f"{NAME}.dist-info/RECORD": (record.getvalue().encode(), False)}
    with zipfile.ZipFile(Path(folder, f"{NAME}-{TAG}.whl"), "w") as wheel:
        for name, (content, runs) in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if runs else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return f"{NAME}-{TAG}.whl"


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: object = None
) -> str:
    given = (config_settings or {}).get("prefix")
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(given or scratch)
        if not given:
            make("install", f"PREFIX={prefix}")
        return write_wheel(wheel_directory, installed_files(prefix) | describe(prefix))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: object = None
) -> str:
    """The modules and the command are those of the checkout and its build/."""
    make("BUILD=build", "all")
    command = str(ROOT / "build/bin/jcbsim").replace("'", "'\\''")
    files = {
        "jcbsim.pth": (os.fsencode(ROOT / "python") + b"\n", False),
        f"{NAME}.data/scripts/jcbsim": (f"#!/bin/sh\nexec '{command}' \"$@\"\n".encode(), True),
    }
    return write_wheel(wheel_directory, files | describe(ROOT / "build"))


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in os.fsdecode(listed.stdout).split("\0")[:-1]:
            archive.add(ROOT / name, f"{NAME}/{name}")
        text = metadata(PROJECT["dependencies"]).replace(b"\n", b"\nDynamic: Requires-Dist\n", 1)
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(text)
        archive.addfile(entry, io.BytesIO(text))
    return f"{NAME}.tar.gz"
