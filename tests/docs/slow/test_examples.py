"""Every command in the manual runs, prints what the page shows, and every excerpt is the tree's."""

import os
import re
import subprocess
import sys

import pytest
from manual import (
    BUILD,
    PAGES,
    ROOT,
    blocks_of,
    commands_of,
    lay_out,
    missing_lines,
    run_in_one_shell,
)

NEW_PROJECT = "jcbsim new my-robot && cd my-robot && cmake -B build"
OLD_AND_NEW = (
    "tests/compare/planted/build.sh builds tests/compare/planted/bugs/no-anti-windup.patch"
    " && mv builds/base old && mv builds/no-anti-windup new"
)
HISTORY = (
    f"{NEW_PROJECT} && cp -R scenarios scenes && mkdir scenes/biped"
    " && sed 's|^model: |&../|' scenarios/step.yaml >scenes/biped/walk.yaml"
    " && printf '.PHONY: sil\\nsil:\\n\\tcmake -B out && cmake --build out"
    " && mv out/firmware out/sil\\n' >Makefile"
    " && git init -qb main && git config user.name test && git config user.email test@localhost"
    " && git add -A && git commit -qm first && git tag v1.2 && git commit --allow-empty -qm second"
    " && git commit --allow-empty -qm third"
)
ARM_LOGS = (
    "sed 's|\"\\([a-z_]*.xml\\)\"|\"'$ROOT'/models/ur5e/\\1\"|' models/ur5e/ur5e.xml >robot.xml"
    " && printf 'extends: scenes/identify/excite.yaml\\nrecord: [log/*]\\n' >logged.yaml"
    " && for model in robot.xml scenes/identify/loaded.xml; do"
    "   jcbsim run logged.yaml --set model=$model --out logged; mv with_part.csv bare.csv;"
    "   sed '1s|log/||g' logged/trace.csv >with_part.csv; done"
)

# What a page takes for granted, made just before the command that starts so.
GIVEN = {
    "jcbsim compare old new": OLD_AND_NEW,
    "jcbsim mutate build scenarios --count": f"{NEW_PROJECT} && cmake --build build",
    "jcbsim run scenes/bench/step.yaml --firmware old": OLD_AND_NEW,
    "jcbsim-compare-revisions main .": HISTORY,
    "jcbsim identify robot.xml": ARM_LOGS,
    "cmake --build build --target joint_avr": NEW_PROJECT,
    "jcbsim avr scenarios": "sed -i 's/const int32_t error/const int error/' firmware/control.c"
    " && cmake --build build --target joint_avr",
}

# A page's sample output that none of its commands gives.
SHOWN_BY = {
    "results.md": [
        "! jcbsim run scenes/bench/step.yaml --set gearmotor.coulomb_friction=3 --out out",
        "jcbsim run scenes/bench/step.yaml --until 1s --bus-log /dev/stdout",
    ]
}

# These show a difference or a failure.
EXITS_WITH_1 = (
    "jcbsim run scenarios/reach.yaml --firmware build/firmware --out",
    "jcbsim compare old new",
    "jcbsim replay",
    "jcbsim sweep",
    "jcbsim avr",
)

# In place of a window, a queue or a second checkout.
CHANGED = {
    "jcbsim view": "{} --offscreen view.png --to 0.1s",
    "make compare": '{} -n -C "$ROOT"',
    "sh examples/sweep.sbatch": "mkdir bin && ln -s /bin/echo bin/sbatch && PATH=bin:$PATH {}",
    "gcovr": "find build-coverage -name control.c.gcda | grep .",
    "git bisect run": "git bisect start HEAD v1.2 && {} | grep 'B against A'",
}
RUN_BY_CI = ("make demo", "make test", "sudo apt-get install")

# Where the blocks that are no commands come from, or what runs them.
EXCERPTS = {
    "supervisor.md": ["models/bench/joints.xml"],
    "arduino.md": ["examples/arduino/CMakeLists.txt"],
    "binary.md": ["scenes/target/deadline.yaml"],
    "devices.md": ["examples/chip/CMakeLists.txt"],
    "firmware.md": [
        "examples/starter/sil/glue.c",
        "examples/starter/CMakeLists.txt",
        "examples/scara/shoulder/sil/mcu.h",
    ],
    "fitting.md": ["scenes/fit/knee.yaml"],
    "host.md": ["examples/host/balance.py"],
    "python.md": ["examples/library/wave.c"],
    "stm32.md": ["scenes/target/boards/foc.inc"],
    "tasks.md": ["examples/races/missed_deadline.c"],
}
RUN_BY_C_TESTS = ("faults.md", "messages.md", "mjcf.md", "scenarios.md", "servo.md")


def entry_for(command, table):
    return next((value for start, value in table.items() if command.startswith(start)), None)


def problems_of(name, text, checkout):
    blocks = blocks_of(text)
    steps = []
    for command in (c for block in blocks for c in commands_of(block)):
        if command.startswith(RUN_BY_CI):
            continue
        if given := entry_for(command, GIVEN):
            steps.append((given, 0))
        form = entry_for(command, CHANGED) or "{}"
        steps.append((form.format(command), int(command.startswith(EXITS_WITH_1))))
    steps += [(command, 0) for command in SHOWN_BY.get(name, [])]
    outcomes = run_in_one_shell([command for command, _ in steps], checkout)
    problems = [
        f"{command} exits with {status}:\n{output}"
        for (command, expected), (status, output) in zip(steps, outcomes, strict=True)
        if status != expected
    ]

    printed = "".join(output for _, output in outcomes)
    sources = "".join((ROOT / path).read_text() for path in EXCERPTS.get(name, []))
    for block in blocks:
        if block.language == "python":
            env = os.environ | {"PYTHONPATH": str(ROOT / "python"), "JCBSIM_BUILD": str(BUILD)}
            program = [sys.executable, "-c", block.text]
            printed += subprocess.check_output(program, cwd=checkout, env=env, text=True)
        elif not block.language:
            problems += [
                f"not in\n{printed}\nis: {line}" for line in missing_lines(block.text, printed)
            ]
        elif block.language != "sh" and name not in RUN_BY_C_TESTS:
            problems += [f"not in the tree: {line}" for line in missing_lines(block.text, sources)]
    return problems


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path):
    problems = problems_of(page.name, page.read_text(), lay_out(tmp_path))
    assert not problems, "\n".join(problems)


def test_it_sees_a_wrong_command_output_and_excerpt(tmp_path):
    text = "```sh\njcbsim run --sed 1\necho one\n```\n```\none\ntwo\n```\n```c\nint none;\n```\n"
    problems = problems_of("firmware.md", text, lay_out(tmp_path))
    assert len(problems) == 3
    assert "exits with 2" in problems[0]
    assert problems[1].endswith("is: two")
    assert problems[2] == "not in the tree: int none;"


def help_of(*verb):
    command = [BUILD / "bin/jcbsim", *verb, "--help"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_manual_has_every_verb_and_names_only_options_that_its_verb_has():
    manual = "".join(page.read_text() for page in PAGES)
    verbs = re.findall(r"^  (\w+) ", help_of(), re.M)
    assert len(verbs) >= 15
    assert [verb for verb in verbs if f"jcbsim {verb}" not in manual] == []
    for verb, rest in re.findall(r"`jcbsim (\w+)([^`]*)`", manual):
        options = re.findall(r"^  (--[\w-]+)", help_of(verb), re.M)
        assert [o for o in re.findall(r" (--[\w-]+)", rest) if o not in options] == [], verb


def test_the_firmware_page_has_every_peripheral_event_and_function():
    page = (ROOT / "docs/firmware.md").read_text()
    headers = {
        name: (ROOT / f"firmware_sil/hal/{name}.h").read_text() for name in ("abi", "hal", "main")
    }
    kinds = re.findall(r"^  (HAL_(?!EVENT)\w+) = \d+, +// (?:Hal|likewise)", headers["abi"], re.M)
    events = re.findall(r"^  HAL_EVENT_(\w+) =", headers["abi"], re.M)
    assert len(kinds) >= 18
    kinds = [{"HAL_NVM": "HAL_STORAGE"}.get(kind, kind) for kind in kinds]  # by its macro
    assert [name for name in kinds + events if f"`{name}" not in page] == []
    named = re.findall(r"`(hal_\w+|HAL_[A-Z_0-9]+[A-Z])\b", page)
    assert [name for name in named if name not in "".join(headers.values())] == []
