"""Auto's warm time on the problems of under 1,000 rows, beside that of another checkout, such as an earlier release.

Run `python benchmarks/small_tables.py [CHECKOUT]`. Each checkout gets a process of its own.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from problems import PROBLEMS, split

MOST_ROWS, ROUNDS = 999, 3
HERE = Path(__file__).resolve().parents[1]


def seconds() -> dict[str, float]:
    """The first round compiles."""
    import wdgui

    found = {}
    for name, problem in PROBLEMS.items():
        x, y = (each[:MOST_ROWS] for each in split(problem, 0)[:2])
        table, times = {f"x{index}": column for index, column in enumerate(x.T)} | {"y": y}, []
        for _ in range(ROUNDS):
            started = time.perf_counter()
            wdgui.fit(table, "y", test_share=0)
            times.append(time.perf_counter() - started)
        found[f"{name}, {len(y)} rows"] = min(times)
    return found


def in_checkout(checkout: Path) -> dict[str, float]:
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    child = subprocess.run([sys.executable, __file__, "--child"], env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(child.stdout.splitlines()[-1])


def main(other: str = "") -> None:
    table = pd.DataFrame({"seconds": in_checkout(HERE)})
    if other:
        table["other"] = in_checkout(Path(other))
        table["ratio"] = table.seconds / table.other
    table.loc["geometric mean"] = np.exp(np.log(table).mean())
    print(table.round(2).to_string())


if __name__ == "__main__":
    print(json.dumps(seconds())) if sys.argv[1:] == ["--child"] else main(*sys.argv[1:])
