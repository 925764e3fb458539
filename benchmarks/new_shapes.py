"""Auto on a table of a new shape, over the same fit again, once a few other tables have been trained.

The cache of compiled loops starts empty. The new shapes are drawn at random, and each counts as trained from then on.
"""

import argparse
import os
import tempfile
import time

import numpy as np

import wdgui

FIRST_SHAPES = ((120, 2), (500, 6), (800, 11), (1500, 4))
SMALL_ROWS, LARGE_ROWS, INPUTS = (40, 3000), (5000, 10_000), (1, 30)


def table(rows: int, inputs: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng([rows, inputs])
    x = rng.uniform(-1, 1, (inputs, rows))
    y = np.sin(3 * x[0]) * x[inputs // 2] + np.abs(x[-1]) + rng.normal(0, 0.1, rows)
    return {f"input {number} of many": column for number, column in enumerate(x)} | {"y": y}


def seconds(columns: dict[str, np.ndarray]) -> np.ndarray:
    """Return those of the clock, and those of the processor."""
    started = np.array([time.perf_counter(), time.process_time()])
    wdgui.fit(columns, "y")
    return np.array([time.perf_counter(), time.process_time()]) - started


def compare(small: int, large: int, rng: np.random.Generator) -> None:
    from wdgui.engine.loop import compiled

    for shape in FIRST_SHAPES:
        seconds(table(*shape))
    print(f"{'rows':>6}{'inputs':>7}{'loops':>6}{'new, s':>8}{'known':>7}{'ratio':>7}{'of CPU time':>13}")
    times = []
    for limits in [SMALL_ROWS] * small + [LARGE_ROWS] * large:
        rows, inputs = (round(np.exp(rng.uniform(*np.log(each)))) for each in (limits, INPUTS))
        columns, earlier = table(rows, inputs), compiled.cache_info().currsize
        times.append((seconds(columns), seconds(columns)))
        (new, known), loops = times[-1], compiled.cache_info().currsize - earlier
        ratio, of_cpu = new / known
        print(f"{rows:6}{inputs:7}{loops:6}{new[0]:8.2f}{known[0]:7.2f}{ratio:7.2f}{of_cpu:13.2f}", flush=True)
    ratios = np.divide(*np.swapaxes(times, 0, 1))
    summaries = {
        "Median": np.median(ratios, 0),
        "Geometric mean": np.exp(np.log(ratios).mean(0)),
        "Worst": ratios.max(0),
    }
    for name, (ratio, of_cpu) in summaries.items():
        print(f"{name:<34}{ratio:7.2f}{of_cpu:13.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=10, help="tables of up to 3,000 rows (default: %(default)s)")
    parser.add_argument("--large", type=int, default=1, help="tables of 5,000 rows or more (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["WDGUI_CACHE"]:
        compare(arguments.small, arguments.large, np.random.default_rng(arguments.seed))


if __name__ == "__main__":
    main()
