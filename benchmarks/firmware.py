"""The C export on simulated rows: its range flag beside wdgui's, and the true loss of its smallest models.

    python benchmarks/firmware.py [range] [within]

It needs gcc.
"""

import ctypes
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import wdgui
from wdgui.export.smaller import smallest_within
from wdgui.model.statistics import rms

FRESH, PERCENTS = 4000, (1, 5, 20)
RANDOM = np.random.default_rng(0)
CLUSTERS, MIXING = RANDOM.normal(0, 3, (4, 10)), RANDOM.normal(size=(3, 40))


def ring(count, radius=1.0):
    angle = RANDOM.uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angle), np.sin(angle)]) * RANDOM.normal(radius, 0.08, (count, 1))


def banana(count, shift=0.0):
    x = RANDOM.uniform(-1, 1, count)
    return np.column_stack([x, RANDOM.normal(x**2 + shift * (1 - x**2), 0.05), RANDOM.normal(size=count)])


def clusters(count, mixed=False):
    first, second = CLUSTERS[RANDOM.integers(4, size=(2, count))]
    return RANDOM.normal((first + second) / 2 if mixed else first)


def gap(count, inside=False):
    x = RANDOM.uniform(-0.3, 0.3, count) if inside else RANDOM.uniform(0.5, 2, count) * RANDOM.choice([-1, 1], count)
    return x[:, None]


def sensors(count, noise=0.1):
    return RANDOM.normal(RANDOM.normal(size=(count, 3)) @ MIXING, noise)


def cloud(count, spread=1.0):
    return RANDOM.normal(0, spread, (count, 10))


# Each gives ordinary rows, and with its further argument rows that are planted out of range.
SHAPES = {ring: 0.4, banana: 0.5, clusters: True, gap: True, sensors: 0.3, cloud: 1.8}


def named(rows):
    return {f"{chr(97 + place % 26)}{'z' * (place // 26)}": column for place, column in enumerate(rows.T)}


def flags_in_c(run, path, **options):
    run.export(path, "c", **options)
    subprocess.run(["gcc", "-shared", "-fPIC", path, "-o", path.with_suffix(".so"), "-lm"], check=True)
    outside = ctypes.CDLL(str(path.with_suffix(".so"))).wdgui_outside_range
    return lambda rows: np.array([outside(row.ctypes) for row in np.ascontiguousarray(rows)])


def range_flag(folder):
    print("Share flagged by wdgui, by C and by C with --single\nshape      rows        ordinary         planted")
    for shape, planted in SHAPES.items():
        for count in (200, 2000):
            rows, name = shape(count), f"{shape.__name__}{count}"
            run = wdgui.fit(named(rows) | {"target": RANDOM.normal(rows[:, 0])}, "target", method="fixed", epochs=2)
            whole, small = flags_in_c(run, folder / f"{name}.c"), flags_in_c(run, folder / f"{name}s.c", single=True)
            sets = shape(FRESH), shape(FRESH, planted)
            shares = (f"{flags(each).mean():6.1%}" for each in sets for flags in (run.outside_range, whole, small))
            print(f"{shape.__name__:9}{count:6}", *shares, flush=True)


def within(_):
    print("Rise of the RMSE in per cent, on fresh rows and on the test rows, and the weights left")
    problems = {
        "product": lambda x: x[:, 0] * x[:, 1] + 0.3 * RANDOM.normal(size=len(x)),
        "precise": lambda x: np.tanh(x[:, 0] - x[:, 1]) + np.sin(x[:, 2]) + 0.03 * RANDOM.normal(size=len(x)),
        "noisy": lambda x: np.abs(x[:, 0]) + x[:, 1] + RANDOM.normal(size=len(x)),
    }
    for name, target in problems.items():
        for count in (200, 2000):
            rows, fresh = RANDOM.normal(size=(count, 5)), RANDOM.normal(size=(5 * FRESH, 5))
            run = wdgui.fit(named(rows) | {"target": target(rows)}, "target", method="estimate")
            test = run.dataset.test
            sets = (fresh, target(fresh)), (run.dataset.inputs[test], run.dataset.targets[test, 0])
            cells = []
            for percent in PERCENTS:
                small, _ = smallest_within(run, percent)
                errors = [[rms(each.predict_values(x)[:, 0] - y) for each in (small, run.model)] for x, y in sets]
                weights = sum(layer.weights.size for each in small.members for layer in each.layers)
                rises = " ".join(f"{100 * (own / whole - 1):+5.1f}" for own, whole in errors)
                cells.append(f"within {percent}: {rises} {weights:4}")
            print(f"{name:8}{count:5}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for part in sys.argv[1:] or ["range", "within"]:
            {"range": range_flag, "within": within}[part](Path(temporary))
