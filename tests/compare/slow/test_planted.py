"""Changes to the JCB firmware, and what the scenarios, replay and compare make of them."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support import BUILD, ROOT, Patch, jcbsim, patches, rewrite


def each(kind: str) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("patch", patches(kind), ids=lambda patch: patch.name)


def io_trace(scenario: Path, build: Path, until: float) -> list[str]:
    """The boards' I/O blocks at every step of a closed-loop run, read through DWARF."""
    out = scenario.parent / build.name
    jcbsim("run", scenario, "--firmware", build, "--until", until, "--out", out)
    return (out / "trace.csv").read_text().splitlines()


@each("bugs")
def test_a_bug_fails_a_scenario_and_replay_finds_its_first_tick(
    patch: Patch, planted: Path, tmp_path: Path
) -> None:
    (scenario,) = patch.scenarios
    base, buggy, recording = planted / "base", planted / patch.name, tmp_path / "base.rec"
    assert jcbsim("run", scenario, "--firmware", base, "--record", recording)[0] == 0
    status, result = jcbsim("run", scenario, "--firmware", buggy, "--out", tmp_path / "run")
    assert status == 1
    status, replay = jcbsim("replay", recording, "--firmware", buggy, "--recorded", base)
    assert status == 1
    first = replay["differences"][0]

    # Two closed-loop runs, which know nothing of replay, part in the step of that call.
    step = result["timestep"]
    watched = rewrite(scenario, tmp_path / "io.yaml", record='["*:io.*"]', record_every=str(step))
    a, b = (io_trace(watched, build, first["time"] + 2 * step) for build in (base, buggy))
    row = next(i for i in range(len(a)) if i == len(b) or a[i] != b[i])
    assert -1e-9 <= float(a[row].split(",")[0]) - first["time"] < step + 1e-9
    if row == len(b):
        assert f"board '{first['board']}' crashed in tick {first['tick']}" in result["problem"]
    else:
        cells = zip(a[0].split(","), a[row].split(","), b[row].split(","), strict=True)
        parted = [name for name, x, y in cells if x != y]
        assert any(name.startswith(first["board"] + ":") for name in parted)


@each("missed")
def test_a_bug_that_mutation_found_fails_its_scenario(patch: Patch, planted: Path) -> None:
    status, comparison = jcbsim("compare", planted / "base", planted / patch.name, *patch.scenarios)
    (scenario,) = comparison["scenarios"]
    assert (comparison["verdict"], status) == ("worse", 1)
    assert not scenario["failed"]["a"] and len(scenario["failed"]["b"]) == scenario["seeds"]


@each("subtle")
def test_a_subtle_regression_passes_every_check_and_is_worse(patch: Patch, planted: Path) -> None:
    expect(planted / "base", planted / patch.name, patch.scenarios, "worse")


def test_undoing_a_regression_is_better(planted: Path) -> None:
    expect(planted / "slower-servo", planted / "base", ["scenes/ur5e/wipe.yaml"], "better")


def expect(a: Path, b: Path, scenarios: list[str], verdict: str) -> None:
    status, comparison = jcbsim("compare", a, b, *scenarios)
    (scenario,) = comparison["scenarios"]
    assert scenario["failed"] == {"a": [], "b": []}
    assert (comparison["verdict"], status) == (verdict, int(verdict == "worse"))


@pytest.mark.parametrize("scenario", patches("harmless")[0].scenarios)
def test_rounding_is_seldom_worse_or_inconclusive(
    scenario: str, planted: Path, tmp_path: Path
) -> None:
    """Each build runs a pool of seeds once, and the comparisons draw theirs from it."""
    pool = int(os.environ.get("JCBSIM_POOL", "12"))
    files = [tmp_path / "base.json", tmp_path / "rounding.json"]
    failed = []
    for file in files:
        seeds = f"1001..{1000 + pool}"
        _, runs = jcbsim("test", scenario, "--firmware", planted / file.stem, "--seeds", seeds)
        file.write_text(json.dumps(runs))
        failed.append(sum(not result["passed"] for result in runs["results"]))
    rates = json.loads(subprocess.check_output([BUILD / "tests/draw_verdicts", *files, "1000"]))
    print(f"\n{scenario} | {rates} | of {pool} seeds A and B fail {failed}")
    assert rates["worse"] <= 50 and rates["inconclusive"] <= 50 and not rates["identical"]


@pytest.mark.parametrize(("compiler", "level"), [("gcc", "-O0"), ("clang", "-O2")])
def test_the_jcb_images_are_identical_under_any_compiler(
    compiler: str, level: str, tmp_path: Path
) -> None:
    clang = os.environ.get("CLANG", "clang")
    settings = {"CC": clang if compiler == "clang" else compiler, "CFLAGS": level}
    script = ROOT / "tests/compare/planted/build.sh"
    subprocess.run([script, tmp_path], env=os.environ | settings, check=True)

    shipped = BUILD / "lib/jcbsim/firmware"
    paths = "scenes/bench/rules", "scenes/bench/faults"
    _, comparison = jcbsim("compare", shipped, tmp_path / "base", *paths, "--seeds", "1..1")
    assert comparison["verdict"] == "identical"
    for image in tmp_path.glob("base/jcb_*.so"):
        a, b = (comparison[side]["images"][image.stem] for side in "ab")
        assert a["hash"] != b["hash"]
        assert ("clang" if compiler == "clang" else level) in b["compiler"]
