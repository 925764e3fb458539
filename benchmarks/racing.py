"""Auto beside scikit-learn's grid search (that of accuracy.py) on tables of 1,000 rows, as a user meets each.

The command races a whole script, each a new process. The click comes five seconds after the file has opened in a new
window, and races the search alone, with its workers warm. Each table starts with an empty cache of compiled loops.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from doors import WDGUI, process

TABLES = ("concrete", "airfoil", "power_plant", "friedman", "arm")
CHOOSING_SECONDS = 5


def grid(data: str) -> None:
    """Be the script. Then search again, and print how much of the process that took."""
    import os
    import warnings

    from peers import grid_search

    warnings.simplefilter("ignore")
    os.environ["PYTHONWARNINGS"] = "ignore"
    values = np.loadtxt(data, delimiter=",", skiprows=1)
    values = (values - values[:800].mean(axis=0)) / values[:800].std(axis=0)
    for _ in range(2):
        started = time.perf_counter()
        grid_search(0).fit(values[:800, :-1], values[:800, -1]).predict(values[800:, :-1])
    print(time.perf_counter() - started)


def click(data: str) -> None:
    from driving import Driver

    driver = Driver()
    driver.open(Path(data))
    driver.rest(CHOOSING_SECONDS)
    print(driver.train().sum())
    driver.shut_down()


def race(name: str, folder: str) -> list[float]:
    from problems import PROBLEMS

    x, y, _ = PROBLEMS[name](np.random.default_rng(0))
    header = ",".join([*"abcdefghijklmnopqrst"[: x.shape[1]], "y"])
    np.savetxt(
        data := Path(folder) / "table.csv", np.column_stack([x, y])[:1000], "%.7g", ",", header=header, comments=""
    )
    script = (sys.executable, str(Path(__file__).resolve()))
    whole, _, warm = process((*script, "grid", str(data)), folder)
    commands = [process((*WDGUI, "train", str(data), "--target", "y"), folder)[0] for _ in range(2)]
    with tempfile.TemporaryDirectory() as fresh:
        clicked = process((*script, "click", str(data)), fresh)[2]
    return [whole - float(warm), *commands, float(warm), float(clicked)]


def main() -> None:
    print(f"{'seconds':<13}{'script':>9}{'command':>9}{'again':>9}{'search':>9}{'click':>9}")
    times = []
    for name in TABLES:
        with tempfile.TemporaryDirectory() as folder:
            times.append(race(name, folder))
        print(f"{name:<13}" + "".join(f"{value:9.2f}" for value in times[-1]), flush=True)
    script, command, again, search, clicked = np.sum(times, axis=0)
    print(f"The command is {script / command:.2f}× as fast as the script, and {script / again:.2f}× the second time.")
    print(f"From click to result it is {search / clicked:.2f}× as fast as the search.")


if __name__ == "__main__":
    {"grid": grid, "click": click}[sys.argv[1]](sys.argv[2]) if sys.argv[1:] else main()
