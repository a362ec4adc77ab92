#!/usr/bin/env python3
"""Searches the constants of one of the biped's gaits, by running its scenarios with jcbsim.

The method is an evolution strategy with a step size for each constant. All candidates of one
generation meet the same trials, and each generation meets new ones: other seeds, and another
place to start on the uneven lane. The same arguments and build give the same gait.

A gait costs more for each failed check, and for tilt, heading error, power and impact force. Seeds
start at 1000, where the tests use 1 to 10. The constants of push recovery are not searched. The
head of each file in controllers/biped/gaits says how that gait was found.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SCENES = ROOT / "scenes/biped"
FIRST_SEED = 1000  # the tests use 1 to 10
KEYS_A_LINE = 6  # the console takes 200 bytes a line

Gait = dict[str, float]


class Range(NamedTuple):
    """Where a constant starts and may go. One of bytes is searched by its logarithm."""

    start: float
    low: float
    high: float
    byte: bool = False

    def share(self, value: float) -> float:
        if self.byte:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        if self.byte:
            return round(self.low * math.pow(self.high / self.low, share))
        return float(f"{self.low + share * (self.high - self.low):.3g}")


Constants = dict[str, Range | float]  # a plain number is not searched

RIGID_SWING: Constants = dict.fromkeys(
    ["swing_ks", "swing_damping", "landing_damping", "ankle_ks", "ankle_damping"], 255
)
FAST: Constants = {
    "step_time": Range(0.5, 0.42, 0.56),
    "transfer": Range(0.22, 0.1, 0.35),
    "height": Range(0.397, 0.38, 0.41),
    "lift": Range(0.02, 0.012, 0.03),
    "hover": 0,
    "apex": Range(0.5, 0.35, 0.65),
    "reach": Range(0, -0.008, 0.008),
    "zmp_ahead": Range(0.012, -0.01, 0.03),
    "zmp_inside": Range(0.005, -0.01, 0.025),
    "hip_roll": Range(0.02, 0, 0.04),
    "pitch_gain": Range(0.1, -0.5, 0.8),
    "pitch_rate_gain": Range(0.015, -0.02, 0.08),
    "roll_gain": Range(0.25, -0.4, 1),
    "roll_rate_gain": Range(0.05, 0, 0.15),
    "level_gain": Range(0.3, 0, 2.5),
    **RIGID_SWING,
    "stance_ks": Range(180, 70, 254, byte=True),
    "stance_damping": Range(200, 50, 255, byte=True),
    "leg_firm": 0,
    "ankle_firm": 0,
    "adapt": 0,
    "rise_gain": 0,
    "hit_force": 8,
    "hit_time": 0.075,
}

# This one starts near the end of a longer and wider search.
COMPLIANT: Constants = {
    "step_time": 0.65,
    "transfer": Range(0.25, 0.12, 0.36),
    "height": 0.407,
    "lift": Range(0.038, 0.02, 0.05),
    "hover": Range(0.2, 0, 0.35),
    "apex": Range(0.37, 0.3, 0.58),
    "reach": Range(-0.002, -0.008, 0.008),
    "zmp_ahead": Range(0.012, -0.01, 0.03),
    "zmp_inside": Range(0.0175, 0.012, 0.028),
    "hip_roll": Range(0.015, 0, 0.04),
    "pitch_gain": Range(0.37, -0.5, 0.8),
    "pitch_rate_gain": Range(0.02, -0.02, 0.08),
    "roll_gain": Range(0.18, -0.4, 1),
    "roll_rate_gain": Range(0.1, 0, 0.15),
    "level_gain": Range(0.35, 0, 2.5),
    "swing_ks": Range(25, 10, 30, byte=True),
    "swing_damping": Range(21, 12, 25, byte=True),
    "landing_damping": Range(38, 12, 128, byte=True),
    "ankle_ks": Range(4, 1, 30, byte=True),
    "ankle_damping": Range(28, 4, 80, byte=True),
    "stance_ks": Range(140, 70, 254, byte=True),
    "stance_damping": Range(125, 50, 255, byte=True),
    "leg_firm": Range(0.72, 0.3, 1),
    "ankle_firm": Range(0.92, 0.4, 1),
    "adapt": Range(0.8, 0.4, 1),
    "rise_gain": Range(1.5, 0, 4),
    "hit_force": Range(1.2, 0.9, 1.5),
    "hit_time": 0.075,
}
RIGID: Constants = {
    **FAST,
    "step_time": Range(0.65, 0.5, 0.8),
    "height": 0.407,
    "lift": Range(0.032, 0.02, 0.05),
    "hover": Range(0.12, 0, 0.35),
    "apex": Range(0.44, 0.3, 0.58),
    "leg_firm": Range(0.7, 0.3, 1),
    "ankle_firm": Range(0.9, 0.4, 1),
    "rise_gain": Range(1, 0, 4),
    "stance_ks": 255,
    "stance_damping": 255,
    "adapt": Range(0.5, 0, 1),
    "hit_force": 1000,
}

# For each gait: its constants, and the scenarios that its generations take in turn.
SEARCHES: dict[str, tuple[Constants, list[list[str]]]] = {
    "compliant": (
        COMPLIANT,
        [["uneven", other] for other in ("obstacle", "walk", "uneven", "obstacle", "turn")],
    ),
    "fast": (FAST, [["walk_fast"]]),
    "rigid": (RIGID, [["uneven"]]),
}

# Beyond passing, these checks should stay far under their limits. The numbers are weights.
GOALS = {
    "trunk stays upright": 1.0,
    "holds its heading": 0.3,
    "electrical power": 0.3,
    "peak force against rigid": 1.0,
    "impulse against rigid": 0.3,
}


@dataclass
class Trial:
    scenario: str
    seed: int
    settings: list[str]


def make_trial(scenario: str, generator: random.Random, folder: Path) -> Trial:
    """On the uneven lane the robot starts anywhere within a stride, so no foothold is learnt."""
    seed = generator.randrange(FIRST_SEED, 10**9)
    if scenario != "uneven":
        return Trial(scenario, seed, [])
    x, y = generator.uniform(-0.11, 0.1), generator.uniform(-0.015, 0.015)
    leg = "0 0 -0.4394 0.8788 -0.4394 0"
    model = folder / f"{seed}.xml"
    model.write_text(
        f'<mujoco><include file="{SCENES / "uneven.xml"}"/><keyframe><key name="moved" '
        f'qpos="{x} {y} 0.407 1 0 0 0 {leg} {leg}"/></keyframe></mujoco>'
    )
    return Trial(scenario, seed, [f"model={model}", "keyframe=moved"])


def console_text(gait: Gait) -> str:
    pairs = [f"{name}={value:g}" for name, value in gait.items()]
    lines = [pairs[i : i + KEYS_A_LINE] for i in range(0, len(pairs), KEYS_A_LINE)]
    return "; ".join("gait " + " ".join(line) for line in lines)


def run(jcbsim: Path, trial: Trial, console: str) -> list[dict[str, Any]]:
    """The checks of one run."""
    boards = ["soft_rcu", "rigid_rcu"] if trial.scenario == "obstacle" else ["rcu"]
    command = [str(jcbsim), "run", str(SCENES / f"{trial.scenario}.yaml"), "--json"]
    command += ["--seed", str(trial.seed)]
    for setting in trial.settings + [f"{board}.console={console}" for board in boards]:
        command += ["--set", setting]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr.strip())
    checks: list[dict[str, Any]] = json.loads(done.stdout)["checks"]
    if not checks:
        raise RuntimeError(f"{' '.join(command)} gave no checks: {done.stdout}")
    return checks


def cost(checks: list[dict[str, Any]]) -> float:
    """A failed check costs 0.5 to 1 by how far it misses, and a goal its share of its limit."""
    total = 0.0
    for check in checks:
        value = check["value"]
        limit = next(check[key] for key in ("below", "above", "equals") if check[key] is not None)
        if not check["passed"]:
            miss = 1 if value is None or limit == 0 else abs(value / limit - 1)
            total += (1 + min(miss, 1)) / 2
        if check["name"] in GOALS:
            total += GOALS[check["name"]] * (2 if value is None else min(value / limit, 2))
    return total


class Strategy:
    """A normal distribution over the searched constants, each scaled to go from 0 to 1."""

    LEARNING = 0.15  # how far the spreads move towards those of the best half
    SMOOTHING = 0.25  # how far the answer moves towards the mean, which trials' luck shakes

    def __init__(self, constants: Constants, spread: float) -> None:
        self.constants = constants
        ranges = {name: span for name, span in constants.items() if isinstance(span, Range)}
        self.mean = {name: span.share(span.start) for name, span in ranges.items()}
        self.spread = dict.fromkeys(ranges, spread)
        self.answer = dict(self.mean)

    def gait(self, shares: Gait) -> Gait:
        return {
            name: span.value(shares[name]) if isinstance(span, Range) else span
            for name, span in self.constants.items()
        }

    def sample(self, count: int, generator: random.Random) -> list[Gait]:
        """In mirrored pairs, so that the mean moves only for a reason."""
        samples = []
        for _ in range(count // 2):
            step = {name: generator.gauss(0, spread) for name, spread in self.spread.items()}
            for sign in (1, -1):
                samples.append(
                    {n: min(max(m + sign * step[n], 0), 1) for n, m in self.mean.items()}
                )
        return samples

    def learn(self, best_first: list[Gait]) -> None:
        best = best_first[: len(best_first) // 2]
        ranks = [math.log((len(best) + 0.5) / (rank + 1)) for rank in range(len(best))]
        weights = [rank / sum(ranks) for rank in ranks]
        for name, mean in self.mean.items():
            steps = [(w, shares[name] - mean) for w, shares in zip(weights, best, strict=True)]
            variance = self.spread[name] ** 2
            variance += self.LEARNING * (sum(w * step**2 for w, step in steps) - variance)
            self.spread[name] = math.sqrt(variance)
            self.mean[name] += sum(w * step for w, step in steps)
            self.answer[name] += self.SMOOTHING * (self.mean[name] - self.answer[name])


def search(options: argparse.Namespace, folder: Path) -> Gait:
    constants, schedule = SEARCHES[options.gait]
    strategy = Strategy(constants, options.spread)
    generator = random.Random(options.seed)
    for generation in range(options.generations):
        scenarios = schedule[generation % len(schedule)]
        trials = [make_trial(scenario, generator, folder) for scenario in scenarios]
        samples = strategy.sample(options.population, generator)
        with ThreadPoolExecutor(options.jobs) as pool:
            runs = [
                [
                    pool.submit(run, options.jcbsim, t, console_text(strategy.gait(s)))
                    for t in trials
                ]
                for s in samples
            ]
        results = [[check for future in own for check in future.result()] for own in runs]
        order = sorted(range(len(samples)), key=lambda i: cost(results[i]))
        strategy.learn([samples[i] for i in order])
        passed = sum(all(check["passed"] for check in checks) for checks in results)
        print(
            f"generation {generation + 1}, {' and '.join(scenarios)}: {passed} of {len(samples)} "
            f"pass, best cost {cost(results[order[0]]):.2f}, "
            f"median {cost(results[order[len(order) // 2]]):.2f}\n"
            f"  {console_text(strategy.gait(strategy.answer))}",
            file=sys.stderr,
        )
    return strategy.gait(strategy.answer)


def survey(options: argparse.Namespace, folder: Path) -> None:
    """How the built-in gait fares on the uneven lane, from starts that no search has seen."""
    generator = random.Random(f"survey {options.seed}")
    trials = [make_trial("uneven", generator, folder) for _ in range(options.survey)]
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(lambda t: run(options.jcbsim, t, f"gait name={options.gait}"), trials))
    tilts = sorted(
        180 if c["value"] is None else math.degrees(c["value"])
        for r in runs
        for c in r
        if c["name"] == "trunk stays upright"
    )
    passed = sum(all(check["passed"] for check in checks) for checks in runs)
    print(
        f"{options.gait}: {passed} of {len(runs)} pass, {sum(tilt > 45 for tilt in tilts)} fall; "
        f"the median run tilts by {tilts[len(tilts) // 2]:.1f} deg"
    )


def write(options: argparse.Namespace, gait: Gait) -> None:
    members = ",\n  ".join(f".{name} = {value:g}" for name, value in gait.items())
    (ROOT / f"controllers/biped/gaits/{options.gait}.inc").write_text(
        f"// From tools/gait_search.py {options.gait} --generations {options.generations} "
        f"--population {options.population} --spread {options.spread:g} --seed {options.seed}\n"
        f'{{"{options.gait}",\n {{{members}}}}},\n'
    )


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def share(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError("give more than 0, and at most 1")
    return float(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("gait", choices=SEARCHES)
    add("--generations", type=count, default=20, help="default: %(default)s")
    add("--population", type=count, default=12, help="an even number; default: %(default)s")
    add(
        "--spread", type=share, default=0.16, help="first step, of each range; default: %(default)s"
    )
    add("--seed", type=int, default=1, help="of the search; default: %(default)s")
    add("--jobs", type=count, default=1, help="runs at a time; default: %(default)s")
    add("--jcbsim", type=Path, default=ROOT / "build/bin/jcbsim", help="the command to run")
    add("--write", action="store_true", help="replace the built-in gait; then run make")
    add("--survey", type=count, metavar="N", help="only try the built-in gait from N new starts")
    options = parser.parse_args()
    if options.population % 2:
        parser.error("--population must be even")
    if not options.jcbsim.is_file():
        parser.error(f"{options.jcbsim} is missing; run make, or give --jcbsim")
    os.nice(10)
    try:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = folder  # or failed trials would replace your snapshots
            if options.survey:
                survey(options, Path(folder))
                return 0
            gait = search(options, Path(folder))
    except RuntimeError as error:
        print(error, file=sys.stderr)
        return 2
    print(console_text(gait))
    if options.write:
        write(options, gait)
    return 0


if __name__ == "__main__":
    sys.exit(main())
