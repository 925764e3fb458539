"""How much longer a warm Auto takes on ten times the rows. The small table is timed before and after the large one."""

import time

import numpy as np
import pandas as pd
from problems import TABLES, arm, formula, friedman, sparse

import wdgui

ROWS = (95, 300, 950)  # the last is the worst case: the cheap plan for small tables ends at 1,000 training rows
FORMULAS = {"friedman": (friedman, 10, 0.2), "arm": (arm, 6, 0.05), "sparse": (sparse, 20, 0.1)}


def tables() -> dict[str, pd.DataFrame]:
    found = {"power_plant": pd.read_csv(TABLES / "power_plant.csv").drop_duplicates()}
    for name, (function, inputs, noise) in FORMULAS.items():
        x, y, _ = formula(function, inputs, 10 * max(ROWS), noise)(np.random.default_rng(0))
        found[name] = pd.DataFrame(np.column_stack([x, y]), columns=[*"abcdefghjklmopqrsuvw"[:inputs], "y"])
    return found


def seconds(table: pd.DataFrame) -> float:
    started = time.perf_counter()
    wdgui.fit(table, table.columns[-1], split="random")
    return time.perf_counter() - started


def main() -> None:
    print("| Table | " + " | ".join(f"{rows:,} to {10 * rows:,} rows" for rows in ROWS) + " |")
    print("| --- " * (1 + len(ROWS)) + "|")
    for name, table in tables().items():
        cells = []
        for rows in ROWS:
            small, large = table[:rows], table[: 10 * rows]
            _, _, before, long, after = map(seconds, (small, large, small, large, small))
            cells.append(f"{2 * long / (before + after):.1f}× ({long:.1f} s)")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
