"""Auto's test error and time beside scikit-learn's regressors, on three splits of each problem."""

import argparse
import json
import os
import resource
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from peers import grid_search
from problems import DEVELOPMENT, HELD_BACK, PROBLEMS, split
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.neural_network import MLPRegressor

import wdgui

SPLITS = 3


def gaussian_process(inputs: int):
    lengths = np.full(inputs, np.sqrt(inputs))
    return GaussianProcessRegressor(ConstantKernel() * Matern(lengths, nu=2.5) + WhiteKernel(0.1, (1e-10, 10)))


PEERS = {
    "process": gaussian_process,
    "grid": grid_search,
    "network": lambda inputs: MLPRegressor(random_state=0),
    "forest": lambda inputs: RandomForestRegressor(random_state=0, n_jobs=-1),
    "boosting": lambda inputs: HistGradientBoostingRegressor(random_state=0),
}


def predict(learner: str, x: np.ndarray, y: np.ndarray, new_x: np.ndarray) -> np.ndarray:
    if learner == "auto":
        columns = {f"x{index}": column for index, column in enumerate(x.T)}
        return wdgui.fit(columns | {"y": y}, "y", test_share=0).predict(new_x)
    mean, scale = x.mean(axis=0), x.std(axis=0)
    peer = PEERS[learner](x.shape[1]).fit((x - mean) / scale, (y - y.mean()) / y.std())
    return peer.predict((new_x - mean) / scale) * y.std() + y.mean()


def measure(problem: str, number: int, learner: str) -> dict:
    x, y, test_x, test_y = split(PROBLEMS[problem], number)
    started = time.perf_counter()
    error = np.mean((predict(learner, x, y, test_x) - test_y) ** 2)
    seconds = time.perf_counter() - started
    return {"problem": problem, "split": number, "learner": learner, "mse": error, "seconds": seconds}


def report(results: pd.DataFrame) -> None:
    results = results.drop_duplicates(["problem", "split", "learner"], keep="last")
    logs = results.assign(log=np.log(results.mse)).pivot_table("log", "problem", "learner")
    ratios = np.exp(logs.drop(columns="auto").rsub(logs["auto"], axis=0))
    ratios["best peer"] = ratios.max(axis=1)
    seconds = results.pivot_table("seconds", "problem", "learner", aggfunc="sum").filter(["auto", "grid"])
    table = ratios.join(seconds, rsuffix=" s").rename(columns={"auto": "auto s"})
    print("Auto's test MSE over each peer's (geometric mean of the splits), and seconds for all splits")
    for title, half in (("Development", DEVELOPMENT), ("Held back", HELD_BACK), ("All", PROBLEMS)):
        names = [name for name in half if name in table.index]
        if title != "All":
            print(f"\n{title}\n{table.loc[names].round(2).to_string()}")
        means = ", ".join(f"{peer} {value:.2f}" for peer, value in np.exp(np.log(ratios.loc[names]).mean()).items())
        print(f"{title}: {means}; worst table {ratios.loc[names, 'best peer'].max():.2f}")
    print("Seconds in all:", seconds.sum().round().to_dict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", nargs="+", default=["auto", *PEERS], choices=["auto", *PEERS])
    parser.add_argument("--problems", nargs="+", default=list(PROBLEMS), choices=PROBLEMS)
    parser.add_argument("--log", type=Path, help="add the results to this file, and report on all that it holds")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # the peers' convergence warnings
    os.environ["PYTHONWARNINGS"] = "ignore"
    results = []
    for problem in arguments.problems:
        for number in range(SPLITS):
            for learner in arguments.learners:
                results.append(measure(problem, number, learner))
                if arguments.log:
                    with arguments.log.open("a") as log:
                        print(json.dumps(results[-1]), file=log)
    frame = pd.read_json(arguments.log, lines=True, precise_float=True) if arguments.log else pd.DataFrame(results)
    if "auto" in set(frame.learner) and frame.learner.nunique() > 1:
        report(frame)
    print(f"Peak memory of this process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")


if __name__ == "__main__":
    main()
