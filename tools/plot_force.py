"""Draws docs/images/force.png from the arm's scenarios. Needs matplotlib; run it from the root."""

import csv
import subprocess
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt

Trace = dict[str, list[float]]


def run(name: str, old: str = "", new: str = "") -> Trace:
    """The trace of a scenario, with one piece of its text replaced."""
    scenes = Path("scenes/ur5e").resolve()
    text = (scenes / f"{name}.yaml").read_text().replace("model: ", f"model: {scenes}/")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.yaml").write_text(text.replace(old, new))
        command = ["build/bin/jcbsim", "run", f"{folder}/run.yaml", "--out", folder]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
        with open(f"{folder}/trace.csv") as file:
            rows = list(csv.reader(file))
    return {column[0]: [float(cell) for cell in column[1:]] for column in zip(*rows, strict=True)}


def main() -> None:
    figure, grid = plt.subplots(2, 3, figsize=(13, 6.2), layout="constrained")
    panels = iter(grid.flat)

    def panel(
        title: str, unit: str, times: tuple[float, float], curves: dict[str, tuple[Trace, str]]
    ) -> None:
        axes = next(panels)
        for label, (trace, signal) in curves.items():
            scale = 1e3 if unit.startswith("mm") else 1
            points = zip(trace["time"], trace[signal], strict=True)
            shown = [(t, scale * value) for t, value in points if times[0] <= t <= times[1]]
            style = "k--" if label == "commanded" else "-"
            axes.plot(*zip(*shown, strict=True), style, label=label, linewidth=1)
        axes.set(title=title, xlabel="s", ylabel=unit, xlim=times)
        axes.grid(alpha=0.3)
        axes.legend(fontsize=9)

    impedance, admittance = run("impedance"), run("admittance")
    springs = {"impedance": (impedance, "x"), "admittance": (admittance, "x")}
    panel("5 N on 500 N/m", "mm", (0.9, 2.5), springs | {"commanded": (impedance, "soft_step")})

    guide = run("guide_loaded")
    speeds = {f"along {axis}": (guide, f"tool_tip/v{axis}") for axis in "xyz"}
    panel("Hand guiding with 5 N, carrying 2 kg", "mm/s", (1, 6), speeds)

    wipes = {"dome": (run("wipe_curved"), "dome/normal_force"), "plate": (run("wipe"), "force")}
    panel("Wiping with 10 N on 1e6 N/m", "N", (1.9, 8), wipes)

    presses = {
        f"{gain} mm/s a newton": (run("stability", "=0.0005", f"={gain}e-3"), "pad/normal_force")
        for gain in (3.3, 2.5)
    }
    panel("Force gain, raised at 2 s", "N", (1.8, 5), presses)

    crash = run("crash")
    crash["sensor"] = [-force for force in crash["wrist/force_z"]]
    forces = {"true": (crash, "tool/force_z"), "wrist sensor": (crash, "sensor")}
    panel("Position control into 1e6 N/m", "N", (1.9, 2.8), forces)

    peg = run("peg")
    pegs = {"position": (peg, "stiff"), "impedance": (peg, "soft"), "passive": (peg, "rcc")}
    panel("Peg on the chamfer, 2 mm off", "N", (0.8, 1.5), pegs)
    figure.savefig("docs/images/force.png", dpi=90)


if __name__ == "__main__":
    main()
