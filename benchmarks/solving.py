"""Solving, on simulations with a known truth and with default settings: coverage, the optimum, and speed.

Run `python benchmarks/solving.py [SEED]`.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import wdgui
from wdgui.prediction.predictor import Predictor
from wdgui.prediction.solving import solve

STANDARDS, REPEATS, UNKNOWNS = 120, 3, 100
# Each has the true curve, the noise along it, and the range of its standards.
CALIBRATIONS = {
    "line": (lambda x: 0.1 + 0.5 * x, lambda x: 0.08 + 0 * x, (0, 10)),
    "saturating": (lambda x: x / (3 + x), lambda x: 0.008 + 0 * x, (0, 10)),
    "peak": (lambda x: np.exp(-(((x - 5) / 3) ** 2)), lambda x: 0.015 + 0 * x, (0, 10)),
    "growing noise": (lambda x: 1 + 2 * x, lambda x: 0.05 + 0.04 * x, (0, 10)),
}
ROWS, INPUTS, NOISE, LIMIT = 600, 10, {"yield": 0.5, "impurity": 0.1}, 2.0
WANT = ["yield=max", f"impurity<{LIMIT}"]


def coverage(rng: np.random.Generator) -> None:
    """An unknown is covered if any solution's interval holds it. One without a solution counts as missed."""
    print("calibration     inverse interval   no solution   curve's band")
    totals = []
    for name, (curve, noise, ends) in CALIBRATIONS.items():
        covered, unsolved, within = [], [], []
        for _ in range(REPEATS):
            x = rng.uniform(*ends, STANDARDS)
            run = wdgui.fit({"x": x, "y": rng.normal(curve(x), noise(x))}, "y")
            unknowns = rng.uniform(*np.quantile(ends, [0.05, 0.95]), UNKNOWNS)
            for true, reading in zip(unknowns, rng.normal(curve(unknowns), noise(unknowns)), strict=True):
                intervals = [each["input_intervals"]["x"] for each in run.solve({"y": reading})["solutions"]]
                covered.append(any(low <= true <= high for low, high in intervals))
                unsolved.append(not intervals)
            low, high = Predictor(run).curve_limits(unknowns[:, None])
            within.append((low[:, 0] <= curve(unknowns)) & (curve(unknowns) <= high[:, 0]))
        totals.append([np.mean(each) for each in (covered, unsolved, within)])
        print("{:<16}{:>16.1%}{:>14.1%}{:>15.1%}".format(name, *totals[-1]), flush=True)
    print("{:<16}{:>16.1%}{:>14.1%}{:>15.1%}".format("all", *np.mean(totals, axis=0)))


def process(x: np.ndarray) -> dict[str, np.ndarray]:
    """Four of the inputs, [inputs, rows], matter. The best yield has too much impurity."""
    return {
        "yield": 80 - 10 * (x[0] - 0.4) ** 2 - 8 * (x[1] - 0.3) ** 2 + 3 * np.sin(3 * x[2]) + x[3],
        "impurity": 2 + x[0] + x[1] + 0.5 * x[3] ** 2,
    }


def optimum(rng: np.random.Generator, session: Path) -> None:
    """The true optimum has x₂ = π/6, and is sought on a grid of the three other inputs that matter."""
    first, second, fourth = np.meshgrid(*[np.linspace(-1, 1, 161)] * 3, sparse=True)
    grid = process(np.array([first, second, np.pi / 6, fourth], object))
    best = grid["yield"][grid["impurity"] <= LIMIT].max()
    print(f"\nThe true optimum is {best:.2f}. At the solution, in standard deviations of the noise:")
    for _ in range(2):
        x = rng.uniform(-1, 1, (INPUTS, ROWS))
        measured = {name: rng.normal(values, NOISE[name]) for name, values in process(x).items()}
        run = wdgui.fit({f"x{place}": column for place, column in enumerate(x)} | measured, list(NOISE))
        found = process(np.array(list(run.solve(WANT)["solutions"][0]["inputs"].values())))
        short, over = (best - found["yield"]) / NOISE["yield"], (found["impurity"] - LIMIT) / NOISE["impurity"]
        print(f"  true yield {short:+.2f} below it, true impurity {over:+.2f} above its limit", flush=True)
    run.save(session)


def speed(session: str) -> None:
    """The first time includes calibrating the run's intervals and its domain."""
    from wdgui.plots.runs.solutions import solution_plot

    run = wdgui.load(session)
    for turn in ("first", "again"):
        wall, started = time.perf_counter(), time.process_time()
        answer = solve(run, WANT)
        solved = time.process_time()
        solution_plot(run, answer)
        mapped, wall = time.process_time(), time.perf_counter() - wall
        print(f"{turn}: solving {solved - started:.3f} and the map {mapped - solved:.3f} CPU s; {wall:.3f} s in all")
    print("TensorFlow was", "loaded" if "tensorflow" in sys.modules else "not loaded")


def main(seed: int) -> None:
    rng = np.random.default_rng(seed)
    coverage(rng)
    with tempfile.TemporaryDirectory() as folder:
        optimum(rng, session := Path(folder) / "process.h5")
        print(flush=True)
        subprocess.run([sys.executable, __file__, str(session)], check=True)


if __name__ == "__main__":
    argument = sys.argv[1] if sys.argv[1:] else "1"
    main(int(argument)) if argument.isdigit() else speed(argument)
