"""jcbsim mutate, on projects laid out as users have them. It is the one in build/, or in $BUILD."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / os.environ.get("BUILD", "build")
JCBSIM = BUILD / "bin/jcbsim"

# A comment names the fate of each mutant on its line.
CONTROL = """#include "../shared headers/law.h"
#include "hal/hal.h"
#include <stdio.h>

typedef struct { HalCore core; HalTimer tick; } Io;
static Io io;
int seen, hidden;
static volatile int waits, *volatile place = &seen;

static void on_event(uint32_t kind, uint32_t channel, uint64_t time_ns) {
  if (kind != HAL_EVENT_TIMER) return;
  io.core.mode = law();
  io.core.fault =
    44;  // unchecked
  hidden =
    55;  // no_effect
  seen =
    66;  // killed: by a variable alone
  if (time_ns == UINT64_MAX) {
    hidden =
      77;  // unreached
  }
  while (waits !=
    0) {}  // killed: hangs
  *(place - (long)waits * ((long)waits + 1) + (long)(
    0  // killed: crashes
    ) * INT32_MAX * 64) += waits;
  printf("%d\\n",
    88);  // killed: by what is printed
#ifdef NEVER
  hidden = 99;  // absent
#endif
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0)};
HAL_IMAGE(io, peripherals, on_event);
"""

LAW = """#ifndef LAW
#define LAW
#define UNUSED 100  // same_code
enum { SIZE = 200 };  // does_not_compile
_Static_assert(SIZE == 200, "");
int library(void);
static inline int law(void) {
#if SECOND
  return 300;  // killed: in the second image alone
#else
  return library();
#endif
}
#endif
"""

LIBRARY = """int library(void) {
  return OPTION ? 400 : OPTION;  // killed: in a library
}
"""

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(user C)
find_package(jcbsim REQUIRED)
set(JCBSIM_FIRMWARE_DIR "${CMAKE_SOURCE_DIR}/images")
add_compile_options(-Wall -Werror)
add_library(parts STATIC "%s/library.c")
set_target_properties(parts PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(parts PRIVATE OPTION=${OPTION})
foreach(name first second)
  jcbsim_add_firmware(${name} ../firmware/control.c)
  target_link_libraries(${name} PRIVATE parts)
  target_link_options(${name} PRIVATE "LINKER:-Map=${CMAKE_BINARY_DIR}/${name}.map")
endforeach()
target_compile_definitions(second PRIVATE SECOND=1)
if(PRECOMPILE)
  target_precompile_headers(second PRIVATE <stdio.h> "../shared headers/law.h")
endif()
add_library(unbuilt STATIC unbuilt.c)
add_executable(tool unbuilt.c)
target_link_libraries(tool PRIVATE unbuilt)
"""

MODEL = """<mujoco><option timestep="0.0005"/><extension><plugin plugin="jcbsim.board">
<instance name="b"><config key="firmware" value="%s"/></instance></plugin></extension>
<sensor><plugin name="b" instance="b"/></sensor></mujoco>"""

SCENARIOS = {
    "first": ("first", "{signal: b/mode, metric: final, equals: 400}"),
    "second": ("second", "{signal: b/mode, metric: final, equals: 300}"),
    "variable": ("first", '{signal: "b:seen", metric: final, equals: 66}'),
    "printed": ("first", '{printed: "88"}'),
}


def run(*words, cwd):
    return subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True)


def must(*words, cwd):
    done = run(*words, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(folder, targets, *options):
    package = f"-Djcbsim_DIR={BUILD}/lib/cmake/jcbsim"
    cmake = shutil.which("cmake") or ROOT / ".env/bin/cmake"
    must(cmake, "-B", "build", package, *options, cwd=folder)
    must(cmake, "--build", "build", "--target", *targets, cwd=folder)


def commit(folder):
    must("git", "init", "-q", cwd=folder)
    must("git", "add", "-A", cwd=folder)
    must("git", "-c", "user.name=a", "-c", "user.email=a@b", "commit", "-qm", "a", cwd=folder)


def mutate(*words, cwd):
    return json.loads(must(JCBSIM, "mutate", "build", *words, "--json", cwd=cwd))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def files_under(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def uncommented(text):
    """Makes each commented line differ, so that --since picks just those."""
    return "".join(line.split("  //")[0] + "\n" for line in text.splitlines())


def make_project(top, *options):
    """Its sources lie beside it, one by an absolute path, and its images go into its own folder."""
    sources = {"firmware/control.c": CONTROL, "shared headers/law.h": LAW, "library.c": LIBRARY}
    for name, text in sources.items():
        write(top / name, uncommented(text))
    commit(top)
    for name, text in sources.items():
        write(top / name, text)
    write(top / "sil/unbuilt.c", "")
    write(top / "sil/CMakeLists.txt", PROJECT % top)
    for name, (image, check) in SCENARIOS.items():
        write(top / f"sil/{image}.xml", MODEL % image)
        text = f"model: ../{image}.xml\nduration: 20 ms\nchecks: [{check}]\n"
        write(top / f"sil/scenarios/{name}.yaml", text)
    build(top / "sil", ["first", "second"], "-DOPTION=1", *options)
    return top / "sil"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return make_project(tmp_path_factory.mktemp("my robot é"), "-GUnix Makefiles")


def expect_each_fate(sil):
    before = files_under(sil.parent)
    result = mutate("scenarios", "--since", "HEAD", cwd=sil)
    assert files_under(sil.parent) == before
    for mutant in result["kills"] + result["survivors"]:
        line = Path(mutant["file"]).read_text().splitlines()[mutant["line"] - 1]
        assert line[mutant["column"] - 1 :].startswith(mutant["from"])
        assert f"// {mutant['outcome']}" in line
    assert result["outcomes"] == {
        "killed": 6,
        "unchecked": 1,
        "no_effect": 1,
        "unreached": 1,
        "does_not_compile": 1,
        "same_code": 1,
    }
    assert (result["killed"], result["total"], result["warnings"]) == (6, 9, [])
    assert result["survivors"][0]["reason"].startswith("b's ")


def test_each_fate_with_make(project):
    expect_each_fate(project)


def test_each_fate_with_ninja_and_optimisation(tmp_path):
    options = "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"
    expect_each_fate(make_project(tmp_path, "-GNinja", "-DCMAKE_UNITY_BUILD=ON", *options))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_precompiled_header_changes_too(tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"it needs {compiler}")
    sil = make_project(tmp_path, "-GNinja", "-DPRECOMPILE=ON", f"-DCMAKE_C_COMPILER={compiler}")
    words = "scenarios/second.yaml", "--since", "HEAD", "--only", "../shared headers"
    assert [mutant["from"] for mutant in mutate(*words, cwd=sil)["kills"]] == ["300"]


def test_the_seed_alone_picks_the_mutants(project):
    words = "scenarios/second.yaml", "--count", 3, "--except", "../firmware"
    one, again = (mutate(*words, "--seed", 5, "--jobs", jobs, cwd=project) for jobs in (1, 2))
    assert one == again
    words = "scenarios/second.yaml", "--count", 2, "--seed"
    a, b = (mutate(*words, seed, cwd=project) for seed in (1, 2))
    assert a["total"] == b["total"] == 2
    assert a["kills"] + a["survivors"] != b["kills"] + b["survivors"]


def test_a_low_score_fails_on_request(project, tmp_path):
    words = "scenarios/second.yaml", "--only", "../library.c", "--min-score", 1, "--out", tmp_path
    done = run(JCBSIM, "mutate", "build", *words, cwd=project)
    assert done.returncode == 2 and "none of the 1 mutants" in done.stderr
    words = "scenarios/variable.yaml", *words[1:]
    done = run(JCBSIM, "mutate", "build", *words, cwd=project)
    assert done.returncode == 1
    assert "library.c:2:19  '400' to '800'" in done.stdout and "kill 0 of 1" in done.stdout
    assert json.loads((tmp_path / "mutation.json").read_text())["killed"] == 0
    assert "&#39;400&#39;" in (tmp_path / "report.html").read_text().replace("'", "&#39;")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("images scenarios", 2, "it has no CMakeCache.txt"),
        ("build scenarios --count 0", 2, "give a number from 1"),
        ("build scenarios --seed x", 2, "give a whole number"),
        ("build scenarios/first.yaml --only images", 2, "has no source there"),
        ("build scenarios/first.yaml --since nowhere", 2, "give a revision"),
        ("build scenarios/first.yaml --firmware scenarios", 2, "none of its images would run"),
        (f"build {ROOT}/scenes/bench/step.yaml", 2, "run no firmware that"),
        ("build scenarios/first.yaml --set b.firmware=second", 1, "fails without any mutant"),
    ],
)
def test_what_cannot_be_measured_is_refused(project, words, status, message):
    done = run(JCBSIM, "mutate", *words.split(), cwd=project)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_a_source_in_no_repository_does_not_hide_what_since_found(tmp_path):
    sil = make_project(tmp_path, "-GNinja")
    shutil.rmtree(tmp_path / ".git")
    write(sil / "own.h", "enum { OWN = 1 };\n")
    library = tmp_path / "library.c"
    library.write_text('#include "sil/own.h"\n' + library.read_text())
    commit(sil)
    for revision, message in ("nowhere", "sil/own.h"), ("HEAD", "the others have not changed"):
        done = run(JCBSIM, "mutate", "build", "scenarios", "--since", revision, cwd=sil)
        assert done.returncode == 2 and message in done.stderr

    # A change that leaves the code alone passes a gate, and what was left out is still said.
    write(sil / "own.h", "enum { OWN = 1 };\n// A remark.\n")
    words = "mutate", "build", "scenarios", "--since", "HEAD", "--min-score", "80"
    assert "There are no mutants" in must(JCBSIM, *words, cwd=sil)
    result = json.loads(must(JCBSIM, *words, "--json", cwd=sil))
    assert (result["killed"], result["total"]) == (0, 0)
    assert "were left out" in result["warnings"][0]


def test_an_interrupted_command_leaves_nothing(project, tmp_path):
    command = [JCBSIM, "mutate", "build", "scenarios"]
    settings = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=project, env=settings, start_new_session=True) as process:
        while process.poll() is None and not list(tmp_path.glob("*/base")):
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
    deadline = time.monotonic() + 60
    while list(tmp_path.glob("jcbsim-*")) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(tmp_path.glob("jcbsim-*"))


def test_a_sketch_changes_in_its_own_file(tmp_path):
    shutil.copytree(ROOT / "examples/arduino", tmp_path, dirs_exist_ok=True)
    commit(tmp_path)
    build(tmp_path, ["all"])
    done = run(JCBSIM, "mutate", "build", "scenarios", "--since", "HEAD", cwd=tmp_path)
    assert done.returncode == 2 and "no code that" in done.stderr

    # The build is now out of date, and need not be made again.
    sketch = tmp_path / "servo.ino"
    text = sketch.read_text().replace("duty >= 0);", "duty >= 0);  // changed")
    sketch.write_text("void unused();\n" + text)
    result = mutate("scenarios", "--since", "HEAD", cwd=tmp_path)
    mutants = result["kills"] + result["survivors"]
    assert all(m["file"] == "servo.ino" and "// changed" in m["code"] for m in mutants)
    assert {m["to"] for m in result["kills"]} >= {"<", ";"}
    assert result["warnings"] == []


@pytest.mark.skipif(not shutil.which("arm-none-eabi-gcc"), reason="it needs an ARM compiler")
def test_a_target_binary_that_a_custom_command_builds():
    words = "scenes/target/step.yaml", "--only", "firmware_sil/jcb/encoder.c", "--count", 2
    result = json.loads(must(JCBSIM, "mutate", BUILD, *words, "--json", cwd=ROOT))
    assert result["total"] == 2 and result["killed"] > 0
    assert "target binary" in result["warnings"][0]
