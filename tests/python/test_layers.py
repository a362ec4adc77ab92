"""Includes run one way, as docs/architecture.md draws it, and a file's name finds that file."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path, PurePath

ROOT = Path(__file__).parents[2]

# Each may include from those before it. Folders that share a line are apart from each other.
HOST = [
    "firmware_sil/hal",
    "base",
    "plugin",
    "runner/util",
    "runner/report",
    "runner/input",
    "runner/signals",
    "runner/model",
    "runner/log runner/network",
    "runner/host",
    "runner/run",
    "runner/result",
    "runner/library runner/replay",
    "runner/batch",
    "verbs/analysis verbs/compare verbs/fit verbs/mutate verbs/new verbs/sweep verbs/target"
    " verbs/tuning",
    "viewer",
    "cli",
]
IMAGES = [
    "firmware_sil/hal",
    "firmware_sil/jcb",
    "controllers/common",
    "firmware_sil/port firmware_sil/f446 controllers/arm controllers/bench controllers/biped"
    " controllers/joints",
]
RANKS = [
    {folder: rank for rank, line in enumerate(layers) for folder in line.split()}
    for layers in (HOST, IMAGES)
]

# The other folders that each of the plugin's may include from, besides the installed plugin/*.h.
PLUGIN = {
    "core": [],
    "drives": ["core"],
    "sensors": ["core", "drives"],
    "contact": ["core"],
    "buses": ["core"],
    "executors": ["core"],
    "board": ["core", "buses", "executors"],
    "start": ["core", "drives", "sensors"],
    "axis": ["core", "drives", "sensors", "board"],
}

# What the runner and the rest may know of the plugin.
PUBLIC = ("plugin/jcbsim.h", "plugin/tap.h")

HOST_FOLDERS = ["base", "plugin", "runner", "verbs", "cli", "viewer"]

# In these folders even the files include each other one way.
WITHOUT_CIRCLES = [
    *["base", "cli", "controllers", "verbs", "viewer"],
    *["runner/batch", "runner/host", "runner/log", "runner/report", "runner/result", "runner/util"],
]


def layer_of(path):
    return next((f for ranks in RANKS for f in ranks if path.startswith(f + "/")), None)


def wrong_includes(path, text):
    own = layer_of(path)
    wrong = []
    for name in re.findall(r'^#include "(.*/.*)"', text, re.MULTILINE):
        other = layer_of(name) or layer_of("firmware_sil/" + name)
        lower = any(own in r and other in r and r[other] < r[own] for r in RANKS)
        hidden = other == "plugin" and not name.startswith(PUBLIC)
        if own is None or (other != own and (hidden or not lower)):
            wrong.append(name)
    return wrong


def wrong_in_plugin(path, text):
    """A chip or an installed header includes only what is installed, as a user's device must."""
    folder = path.split("/")[1]
    wrong = []
    for name in re.findall(r'^#include "(.*/.*)"', text, re.MULTILINE):
        if re.fullmatch(r"hal/.*|plugin/\w+\.h", name):
            continue
        other = name.split("/")[1] if name.startswith("plugin/") else folder
        if folder not in PLUGIN or other not in [folder, *PLUGIN[folder]]:
            wrong.append(name)
    return wrong


def sources(*folders):
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.[ch]")]
    return {str(file.relative_to(ROOT)): file.read_text() for file in files}


def module_of(path):
    """NAME.c and NAME.h are one module."""
    return PurePath(path).with_suffix("")


def find_circle(texts):
    """Modules that include each other, directly or not; or None."""
    needs = defaultdict(set)
    for path, text in texts.items():
        for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
            other = name if "/" in name else PurePath(path).with_name(name)
            needs[module_of(path)] |= {module_of(other)} - {module_of(path)}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return sorted({str(module) for module in error.args[1]})
    return None


def names_used_twice(paths):
    modules = defaultdict(set)
    for path in paths:
        modules[module_of(path).name].add(str(module_of(path)))
    return [sorted(same) for same in modules.values() if len(same) > 1]


def test_no_file_name_is_used_twice():
    assert names_used_twice(sources(*HOST_FOLDERS)) == []
    assert names_used_twice(["a/x.c", "a/x.h", "b/x.h", "b/y.c"]) == [["a/x", "b/x"]]


def test_no_circle_between_files():
    assert find_circle(sources(*WITHOUT_CIRCLES)) is None
    texts = {"a/x.c": '#include "a/x.h"\n#include "a/y.h"', "a/y.h": '#include "z.h"'}
    assert find_circle(texts) is None
    assert find_circle(texts | {"a/z.c": '#include "a/x.h"'}) == ["a/x", "a/y", "a/z"]


def test_the_tree():
    texts = sources(*HOST_FOLDERS, "controllers", "firmware_sil")
    found = {path: wrong_includes(path, text) for path, text in texts.items()}
    assert len(texts) > 300
    assert {file: names for file, names in found.items() if names} == {}


def test_the_folders_of_the_plugin():
    graphlib.TopologicalSorter(PLUGIN).prepare()
    found = {path: wrong_in_plugin(path, text) for path, text in sources("plugin").items()}
    assert {file: names for file, names in found.items() if names} == {}
    for path, name in [
        ("plugin/core/step.c", "plugin/board/board.h"),
        ("plugin/board/board.c", "plugin/drives/drive.h"),
        ("plugin/buses/spi.c", "plugin/board/board.h"),
        ("plugin/drives/drive.c", "plugin/sensors/six_axis.h"),
        ("plugin/chips/imu.c", "plugin/core/system.h"),
        ("plugin/chips/imu.c", "base/hash.h"),
        ("plugin/device.h", "base/error.h"),
    ]:
        assert wrong_in_plugin(path, f'#include "{name}"\n') == [name]


def test_it_sees_what_is_wrong():
    for path, name in [
        ("plugin/core/step.c", "runner/run/run.h"),
        ("plugin/core/step.c", "jcb/protocol.h"),
        ("runner/util/text.c", "runner/run/run.h"),
        ("verbs/fit/fit.c", "verbs/sweep/sweep_plan.h"),
        ("runner/run/run.c", "plugin/core/system.h"),
        ("runner/new/new.c", "runner/util/text.h"),
        ("controllers/arm/arm.c", "plugin/jcbsim.h"),
    ]:
        assert wrong_includes(path, f'#include "{name}"\n') == [name]
