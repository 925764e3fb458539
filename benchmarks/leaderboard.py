"""Auto on four tables of the TabArena benchmark, beside the published errors and beside peers that run here.

The peers need an environment of their own, which `--peers` names by its Python:

    python -m venv peers && peers/bin/pip install catboost pytabkit

Each fit runs in a fresh process, on all cores. It is timed after a first fit, which loads and compiles what it needs;
only Auto's standard effort on protein is timed with its compiling.
"""

import argparse
import json
import math
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data" / "leaderboard"
TABLES = ("airfoil", "concrete", "wine", "protein")
OURS, PEERS = ("standard", "quick"), ("realmlp", "catboost")
MOST_ROWS_TWICE = 10_000
REFERENCE = "TabPFN-3"


def predict(learner: str, training: pd.DataFrame, test: pd.DataFrame, brief: bool = False) -> np.ndarray:
    """The target is the last column. A peer's `brief` fit only warms it up."""
    target = training.columns[-1]
    if learner in OURS:
        import wdgui

        return wdgui.fit(training, target, test_share=0, effort=learner).predict(test)
    inputs, new_inputs = (each.drop(columns=target) for each in (training, test))
    labels = [name for name in inputs if not pd.api.types.is_numeric_dtype(inputs[name])]
    if learner == "catboost":
        from catboost import CatBoostRegressor

        # Each label has two values here. As numbers they spare CatBoost its slow handling of categories.
        inputs, new_inputs = (pd.get_dummies(each, columns=labels, dtype=float) for each in (inputs, new_inputs))
        peer = CatBoostRegressor(verbose=0, allow_writing_files=False, **({"iterations": 1} if brief else {}))
        return peer.fit(inputs, training[target]).predict(new_inputs)
    from pytabkit import RealMLP_TD_Regressor

    peer = RealMLP_TD_Regressor(device="cpu", n_threads=os.cpu_count(), random_state=0, n_epochs=1 if brief else None)
    return peer.fit(inputs, training[target], cat_col_names=labels).predict(new_inputs)


def measure(folder: Path, table: str, learner: str) -> dict:
    training, test = (pd.read_csv(folder / f"{table}_{part}.csv.gz") for part in ("train", "test"))
    if learner != "standard" or len(training) <= MOST_ROWS_TWICE:
        predict(learner, training, test, brief=True)
    wall, cpu = time.perf_counter(), time.process_time()
    residuals = np.ravel(predict(learner, training, test)) - test.iloc[:, -1]
    return {
        "table": table,
        "learner": learner,
        "RMSE": math.sqrt(np.mean(residuals**2)),
        "seconds": time.perf_counter() - wall,
        "CPU s": time.process_time() - cpu,
        "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", nargs="+", default=TABLES, choices=TABLES)
    parser.add_argument("--learners", nargs="+", choices=OURS + PEERS, help="by default all that can run")
    parser.add_argument("--peers", type=Path, help="the Python of the peers' environment")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where the tables are")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        print(json.dumps(measure(arguments.folder, *arguments.tables, *arguments.learners)))
        return
    learners = arguments.learners or OURS + PEERS * bool(arguments.peers)
    published, results = pd.read_csv(arguments.folder / "published_rmse.csv", index_col="table"), []
    for table in arguments.tables:
        for learner in learners:
            python = arguments.peers if learner in PEERS and arguments.peers else sys.executable
            choices = ["--tables", table, "--learners", learner, "--folder", arguments.folder]
            child = subprocess.run([python, __file__, "--child", *choices], stdout=subprocess.PIPE, check=True)
            results.append(json.loads(child.stdout.splitlines()[-1]))
            print(results[-1], file=sys.stderr)
    frame = pd.DataFrame(results)
    print(frame.set_index(["table", "learner"]).round(3).to_string())
    errors = frame.pivot_table("RMSE", "table", "learner").join(published.add_prefix("published "))
    ratios = np.log(errors.div(errors[f"published {REFERENCE}"], axis=0))
    print(f"\nRMSE over {REFERENCE}'s, geometric mean:\n{np.exp(ratios.mean()).sort_values().round(3).to_string()}")


if __name__ == "__main__":
    main()
