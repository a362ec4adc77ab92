"""Makes pytest collect scenario files, and run each with `jcbsim test`.

pytest loads this in every session, so it stands outside the package, whose import loads MuJoCo.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

# The options of `jcbsim test` that pytest takes as --jcbsim-NAME.
OPTIONS = {
    "firmware": "DIR",
    "seeds": "A..B",
    "set": "KEY=VALUE",
    "host": "COMMAND",
    "out": "DIR",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    for name, value in OPTIONS.items():
        parser.getgroup("jcbsim").addoption(
            f"--jcbsim-{name}", action="append", metavar=value, help=f"as jcbsim test --{name}"
        )
    parser.addini("jcbsim_firmware", "folders of images, without --jcbsim-firmware", type="paths")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "jcbsim: a scenario file")


def firmware_of(config: pytest.Config) -> list[Path]:
    named = config.getoption("jcbsim_firmware") or config.getini("jcbsim_firmware")
    return [config.invocation_params.dir / folder for folder in named]


@pytest.fixture(scope="session")
def jcbsim_firmware(pytestconfig: pytest.Config) -> list[Path]:
    """The folders that the scenarios take their images from, for jcbsim.Run(firmware=...)."""
    return firmware_of(pytestconfig)


def looks_like_scenario(path: Path) -> bool:
    """Other tools have YAML files too. One of ours names an MJCF file, or another scenario."""
    text = path.read_bytes().replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # or UTF-16
    model = re.search(rb"\bmodel\W?:.*(\.xml|\$)", text, re.IGNORECASE)
    runs = re.search(rb"\b(duration|checks|log)\W?:", text)
    extends = re.search(rb"^extends:[-\s]*.*\.ya?ml", text, re.MULTILINE | re.IGNORECASE)
    return bool(model and runs or extends)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".yaml", ".yml"):
        return None
    if not parent.session.isinitpath(file_path):
        in_suite = "scenarios" in parent.nodeid.split("/")
        if file_path.name.startswith(".") or not (in_suite or looks_like_scenario(file_path)):
            return None
    return ScenarioFile.from_parent(parent, path=file_path)


class ScenarioFile(pytest.File):
    def collect(self) -> list[pytest.Item]:
        item = Scenario.from_parent(self, name=self.path.stem)
        item.add_marker("jcbsim")
        return [item]


class Scenario(pytest.Item):
    """It runs in the command's own process, so the verdict and the words are the command's."""

    def runtest(self) -> None:
        from jcbsim_installation import PREFIX

        folder = self.config.invocation_params.dir
        path = os.path.relpath(self.path, folder)
        given = {name: self.config.getoption(f"jcbsim_{name}") or [] for name in OPTIONS}
        given["firmware"] = firmware_of(self.config)

        # A command clears its folder of the last one's results, so each needs its own.
        given["out"] = [Path(out, re.sub(r"[/\\]", "%", path)) for out in given["out"]]
        command = [
            str(PREFIX / "bin/jcbsim"),
            "test",
            f"./{path}" if path.startswith("-") else path,
        ]
        for name, values in given.items():
            command += [word for value in values for word in (f"--{name}", str(value))]
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        text = done.stdout.decode(errors="replace")
        if done.returncode:
            pytest.fail(text, pytrace=False)
        print(text, end="")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
