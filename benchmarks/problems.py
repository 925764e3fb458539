"""The regression problems of the accuracy benchmark: public tables, and formulas.

Auto was developed on the first half, and on further formulas. docs/performance.md has the results.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from wdgui.data.examples import EXAMPLES

TABLES = Path(__file__).parents[2] / "shared" / "data" / "tables"
MOST_TRAINING_ROWS, MOST_TEST_ROWS = 1000, 2000

Problem = Callable[[np.random.Generator], tuple[np.ndarray, np.ndarray, int]]  # inputs, target, training rows


def sunspots() -> dict[str, np.ndarray]:
    """Return the years 1700–1920, on which the paper trains."""
    whole = EXAMPLES["sunspots"].load()
    return {column.name: column.values[whole.column("year").values <= 1920] for column in whole.columns}


def table(name: str, targets: int = 1) -> Problem:
    """Predict the first of the last `targets` columns, testing on a fifth, or on what the cut leaves over."""

    def make(rng):
        values = rng.permutation(pd.read_csv(TABLES / f"{name}.csv").drop_duplicates().to_numpy(float))
        training = min(round(0.8 * len(values)), MOST_TRAINING_ROWS)
        values = values[: training + MOST_TEST_ROWS]
        return values[:, :-targets], values[:, -targets], training

    return make


def formula(function: Callable, inputs: int, rows: int, noise: float) -> Problem:
    """Inputs are uniform on [0, 1]. `noise` is relative to the function's standard deviation."""

    def make(rng):
        x = rng.random((rows + MOST_TEST_ROWS, inputs))
        y = function(x.T)
        return x, y + noise * y.std() * rng.standard_normal(len(y)), rows

    return make


def friedman(x):
    return 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]


def ripple(x):
    return np.sin(5 * x[0]) * np.cos(4 * x[1]) + np.exp(-20 * ((x[0] - 0.6) ** 2 + (x[1] - 0.3) ** 2))


def sparse(x):
    return np.tanh(4 * x[0] - 4 * x[1]) + 6 * (x[2] - 0.5) * (x[3] - 0.5) + x[4]


def arm(x):
    angles = np.cumsum(2 * x[:3], axis=0)
    lengths = 0.5 + x[3:6]
    return np.hypot((lengths * np.cos(angles)).sum(axis=0), (lengths * np.sin(angles)).sum(axis=0))


def ringing(x):
    return np.exp(-3 * x[0]) * np.sin(22 * x[0])


def wide(x):
    return np.sin(2 * (x[:6].sum(axis=0) - 3)) + 0.5 * x[6:12].sum(axis=0)


DEVELOPMENT = {
    "concrete": table("concrete"),
    "energy_efficiency": table("energy_efficiency", targets=2),
    "nist_hahn1": table("nist_hahn1"),
    "power_plant": table("power_plant"),
    "tecator": table("tecator"),
    "friedman": formula(friedman, 10, 400, 0.2),
    "ripple": formula(ripple, 2, 300, 0.002),
    "sparse": formula(sparse, 50, 250, 0.1),
}
HELD_BACK = {
    "airfoil": table("airfoil"),
    "nist_kirby2": table("nist_kirby2"),
    "nist_thurber": table("nist_thurber"),
    "supercdms_position": table("supercdms_position"),
    "yacht": table("yacht"),
    "arm": formula(arm, 6, 600, 0.005),
    "ringing": formula(ringing, 1, 150, 0.25),
    "wide": formula(wide, 100, 400, 0.2),
}
PROBLEMS = DEVELOPMENT | HELD_BACK


def split(problem: Problem, number: int) -> tuple[np.ndarray, ...]:
    """Return the training inputs and target, then the test inputs and target."""
    x, y, training = problem(np.random.default_rng(number))
    return x[:training], y[:training], x[training:], y[training:]
