"""The reports, read by the programs that users read them with."""

import csv
import json
import re
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from support import BUILD, ROOT, jcbsim, rewrite

MARKUP = (
    "</script><img src=x onerror=x()> | *a* _b_ `c` [d](e) ~~f~~ &amp; \\ ]]> \"' "
    "@name #1 www.example.invalid </summary></details> é"
)


def browse(page: Path, width: int = 1200) -> Any:
    """What drive_page.js sees in Chromium, with no network."""
    driver = Path(__file__).with_name("drive_page.js").read_text()
    driven = page.with_name("driven.html")
    driven.write_text(page.read_text().replace("</head>", f"<script>{driver}</script></head>", 1))
    options = [
        "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND", f"--window-size={width},900",
        "--dump-dom", "--virtual-time-budget=5000", f"--user-data-dir={page.parent}/profile",
    ]  # fmt: skip
    dom = subprocess.run(
        ["chromium", *options, driven.as_uri()], capture_output=True, text=True, timeout=600
    )
    found = re.search(r"SEEN (%\S+) ", dom.stdout)
    assert found, dom.stderr
    seen = json.loads(unquote(found[1]))
    assert seen["errors"] == [] and seen["loaded"] == 0 and seen["overprinted"] == []
    assert seen["overflow"] == 0
    return seen


def test_a_minute_of_walking_is_small_zooms_and_keeps_every_peak(
    planted: Path, tmp_path: Path
) -> None:
    scenario = rewrite(
        "scenes/biped/walk.yaml",
        tmp_path / "minute.yaml",
        duration="60 s",
        record_every="0.5 ms",
        record='[trunk/*, "*_foot/force_z", "*/torque", battery/*]',
        events='[{name: walk, at: 1 s, board: rcu, send: "walk speed=0.16"}]',
        checks="[{name: upright, signal: trunk/tilt, metric: max, from: 9 s, below: 9 deg}]",
    )
    builds = planted / "base", planted / "rounding"
    page = tmp_path / "both.html"
    jcbsim("compare", *builds, scenario, "--seeds", "1..1", "--html", page)
    peaks: dict[str, list[float]] = {}
    for build in builds:
        out = tmp_path / build.name
        assert jcbsim("run", scenario, "--firmware", build, "--out", out)[0] == 0
        with (out / "trace.csv").open() as trace:
            names, *rows = csv.reader(trace)
        for name, cells in zip(names, zip(*rows, strict=True), strict=True):
            values = [*map(float, cells), *peaks.get(name, [])]
            values = [value for value in values if value == value]
            peaks[name] = [min(values), max(values)]
    sizes = [path.stat().st_size for path in (page, tmp_path / "base/report.html")]
    print(f"\ncompare and run, with {len(peaks)} signals: {sizes} bytes")
    assert max(sizes) < 5e6

    seen = browse(page)
    check, *signals = seen["plots"]
    assert seen["text"].split()[0] == "inconclusive"
    assert all(count > 50 for count in check["pixels"].values())
    assert {"deg", "time (s)", "max < 9"} <= set(check["labels"])
    assert check["legend"] == "━ A━ B"
    assert [plot["title"] for plot in signals] == names[1:]
    for plot in signals:
        assert plot["span"] == pytest.approx(peaks[plot["title"]], rel=1e-6), plot["title"]

    assert seen["whole"] == seen["restored"] == pytest.approx([0, 60], abs=0.1)
    (start, end), (later_start, later_end) = seen["zoomed"], seen["panned"]
    assert 15 < start < end < 30 and later_start > start
    assert later_end - later_start == pytest.approx(end - start)


def test_a_crowded_failure_has_its_picture_and_legible_labels(tmp_path: Path) -> None:
    events = [{"name": f"long name {i} " * (1 + i % 9), "at": 0.1 + i / 500} for i in range(40)]
    scenario = tmp_path / "crowded.yaml"
    content = {
        "extends": str(ROOT / "scenes/bench/faults/jam.yaml"),
        "events": events,
        "checks": [
            {"signal": "knee_jcb/fault", "metric": "max", "equals": 0},
            {"signal": "123456789 + knee/angle / 1e3", "metric": "min", "equals": 1, "within": 0.1},
            {"signal": "123456789 + knee/angle / 1e3", "metric": "rms", "below": 1},
        ],
    }
    scenario.write_text(json.dumps(content))
    assert jcbsim("run", scenario, "--html", tmp_path / "page.html")[0] == 1
    seen = browse(tmp_path / "page.html")
    assert seen["pictures"] == ["data:image/png"]
    assert {"STALL", "jam", "knee_jcb +1: JCB_FAULT_STALL"} <= set(seen["plots"][0]["labels"])


@pytest.mark.parametrize("width", [500, 1200])
def test_a_quiet_window_is_enlarged_and_a_wide_table_keeps_its_rows_low(
    width: int, tmp_path: Path
) -> None:
    signal = "sin(200 * time) * (0.01 + 5 * (time < 0.2 s))"
    ripple = {"signal": signal, "metric": "peak_to_peak", "below": 0.01}
    content = {
        "model": str(ROOT / "models/bench/hip.xml"),
        "duration": 0.5,
        "events": [{"name": "unbroken" * 12, "at": 0.1, "ctrl": {"hip": 1}}],
        "checks": [{**ripple, "name": "late", "from": 0.3}, {**ripple, "name": "early", "to": 0.3}],
    }
    scenario, page = tmp_path / "quiet.yaml", tmp_path / "page.html"
    scenario.write_text(json.dumps(content))
    build = BUILD / "lib/jcbsim/firmware"
    changed = ["--set-b", "gearmotor.damping=1", "--seeds", "1..2"]
    jcbsim("compare", build, build, scenario, *changed, "--html", page)
    seen = browse(page, width)
    late, early = (next(p for p in seen["plots"] if p["title"] == t) for t in ("late", "early"))
    assert late["split"] and {"5.01", "0.005"} <= set(late["labels"]) and not early["split"]
    assert seen["pictures"] and seen["tallest_row"] < 120


@pytest.mark.parametrize("verb", ["run", "test", "compare"])
def test_names_and_descriptions_stay_text(verb: str, planted: Path, tmp_path: Path) -> None:
    column = '=SUM("a",1) <b>'
    check = {"name": MARKUP, "signal": "hip/angle", "metric": "max", "below": 0}
    scenario = tmp_path / "<i>*a*|&.yaml"
    content = {
        "description": MARKUP,
        "model": str(ROOT / "models/bench/hip.xml"),
        "duration": 0.5,
        "signals": {column: 1},
        "record": ["=*"],
        "events": [{"name": MARKUP, "at": 0.1, "ctrl": {"hip": 1}}],
        "checks": [check],
    }
    scenario.write_text(json.dumps(content, ensure_ascii=False))
    builds = [planted / "base", planted / "no-anti-windup"] if verb == "compare" else []
    named = ["--name-a", MARKUP] if verb == "compare" else []
    files = {kind: tmp_path / f"report.{kind}" for kind in ("junit", "markdown", "html")}
    options = [word for kind, path in files.items() for word in (f"--{kind}", path)]
    jcbsim(verb, *builds, scenario, *named, *options, "--out", tmp_path / "out")

    seen = browse(files["html"])
    assert seen["text"].count(MARKUP) >= 3 and str(scenario) in seen["text"]
    assert [plot["title"] for plot in seen["plots"]] == [MARKUP, column]
    assert "i" not in seen["tags"] and set(seen["pictures"]) <= {"data:image/png"}

    cases = ElementTree.parse(files["junit"]).iter("testcase")
    assert (str(scenario), MARKUP) in [(case.get("classname"), case.get("name")) for case in cases]

    extensions = ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
    html = subprocess.check_output(["cmark-gfm", "--unsafe", *extensions, files["markdown"]])
    html = html.replace(b"<details open>", b"<details>")
    root = ElementTree.fromstring(b"<body>" + html + b"</body>")
    texts = ["".join(node.itertext()).replace("\u2060", "") for node in root.iter("td")]
    assert MARKUP in texts
    assert not {"a", "img", "em", "del", "i", "script"} & {node.tag for node in root.iter()}
    assert not re.search(r"@name|#1\b", "".join(root.find(".//table").itertext()))  # type: ignore[union-attr]

    for trace in tmp_path.glob("out/**/trace.csv"):
        assert next(csv.reader(trace.read_text().splitlines())) == ["time", "'" + column]
