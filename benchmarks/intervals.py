"""Coverage and interval score of the 95% intervals beside a Gaussian process's, on the accuracy benchmark's tables."""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import SPLITS, gaussian_process
from problems import DEVELOPMENT, HELD_BACK, PROBLEMS, split

import wdgui
from wdgui.settings import METHODS

NORMAL_LIMIT, MISS_WEIGHT = 1.959964, 2 / 0.05


def limits(learner: str, x: np.ndarray, y: np.ndarray, new_x: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the lower and upper limits, and the share of rows flagged as outside the range."""
    if learner != "process":
        columns = {f"x{index}": column for index, column in enumerate(x.T)}
        run = wdgui.fit(columns | {"y": y}, "y", test_share=0, method=learner)
        return *run.intervals(new_x), run.outside_range(new_x).mean()
    mean, scale = x.mean(axis=0), x.std(axis=0)
    process = gaussian_process(x.shape[1]).fit((x - mean) / scale, (y - y.mean()) / y.std())
    middle, deviation = process.predict((new_x - mean) / scale, return_std=True)
    low, high = ((middle + sign * NORMAL_LIMIT * deviation) * y.std() + y.mean() for sign in (-1, 1))
    return low, high, np.nan


def measure(problem: str, number: int, learner: str) -> dict:
    x, y, test_x, test_y = split(PROBLEMS[problem], number)
    low, high, outside = limits(learner, x, y, test_x)
    misses = np.maximum(low - test_y, 0) + np.maximum(test_y - high, 0)
    score = np.mean(high - low + MISS_WEIGHT * misses)  # Gneiting and Raftery's: lower is better
    measures = {"rows": len(test_y), "coverage": np.mean(misses == 0), "score": score, "outside": outside}
    return {"problem": problem, "split": number, "learner": learner} | measures


def report(results: pd.DataFrame) -> None:
    results = results.drop_duplicates(["problem", "split", "learner"], keep="last")
    scores = results.pivot_table("score", ["problem", "split"], "learner")
    for learner, own in results.groupby("learner"):
        table = own.groupby("problem")[["coverage", "outside"]].mean()
        if "process" in scores:
            table["log ratio"] = np.log(scores[learner] / scores["process"]).groupby("problem").mean()
        print(f"\n{learner}\n{table.round(3).to_string()}")
        for title, half in (("Development", DEVELOPMENT), ("Held back", HELD_BACK), ("All", PROBLEMS)):
            if len(part := own[own.problem.isin(half)]):
                covered, outside = (np.average(part[name], weights=part.rows) for name in ("coverage", "outside"))
                ratio = np.exp(table.filter(half, axis=0)["log ratio"].mean()) if "process" in scores else np.nan
                print(f"{title}: {covered:.1%} covered, {outside:.1%} flagged, score {ratio:.2f}× the process's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", nargs="+", default=["auto", "process"], choices=[*METHODS, "process"])
    parser.add_argument("--problems", nargs="+", default=list(PROBLEMS), choices=PROBLEMS)
    parser.add_argument("--splits", type=int, default=SPLITS)
    parser.add_argument("--log", type=Path, help="add the results to this file, and report on all that it holds")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # the process's convergence warnings
    results = []
    for number in range(arguments.splits):
        for problem in arguments.problems:
            for learner in arguments.learners:
                results.append(measure(problem, number, learner))
                if arguments.log:
                    with arguments.log.open("a") as log:
                        print(json.dumps(results[-1]), file=log)
    report(pd.read_json(arguments.log, lines=True, precise_float=True) if arguments.log else pd.DataFrame(results))


if __name__ == "__main__":
    main()
