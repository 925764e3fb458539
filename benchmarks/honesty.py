"""Whether the stated error is true: the default's headline beside its error on fresh, independent measurements."""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from dependence import KINDS, Simulation

import wdgui

SEEDS = 10
MEASURES = {"ratio": "stated / true", "coverage": "covered", "flagged": "flagged", "loss": "over by hand"}


def true_error(run, fresh: dict) -> float:
    predicted = run.predict(fresh)
    return float(np.mean(predicted != fresh["y"]) if run.classes else np.sqrt(np.mean((predicted - fresh["y"]) ** 2)))


def by_hand(simulation: Simulation, run):
    """Train on the same inputs and as many rows, with the right groups given as a column."""
    settings = {"inputs": run.model.features.inputs} | simulation.by_hand
    settings |= {"test_share": 0.2 if run.dataset.test.any() else 0}
    if simulation.groups is None:
        return wdgui.fit(simulation.table, "y", **settings)
    return wdgui.fit(simulation.table | {"truth": simulation.groups}, "y", group="truth", **settings)


def measure(kind: str, seed: int, compare: bool) -> dict:
    simulation = KINDS[kind](np.random.default_rng(seed))
    run, fresh = wdgui.fit(simulation.table, "y"), simulation.fresh
    true, coverage = true_error(run, fresh), np.nan
    if run.classes:
        stated = 1 - run.evaluation.classification.model.accuracy
    else:
        stated, (low, high) = run.evaluation.scores[0].rmse, run.intervals(fresh)
        coverage = np.mean((low <= fresh["y"]) & (fresh["y"] <= high))
    loss = true / true_error(by_hand(simulation, run), fresh) if compare else np.nan
    measures = {"ratio": stated / true, "coverage": coverage, "flagged": run.outside_range(fresh).mean(), "loss": loss}
    return {"kind": kind, "seed": seed, "true": true, "seconds": run.seconds} | measures


def report(results: pd.DataFrame) -> None:
    kinds = results.drop_duplicates(["kind", "seed"], keep="last").groupby("kind", sort=False)
    table = kinds[list(MEASURES)].median().rename(columns=MEASURES)
    table.insert(1, "lowest", kinds.ratio.min())
    table.insert(2, "highest", kinds.ratio.max())
    table["mean covered"], table["mean flagged"] = kinds.coverage.mean(), kinds.flagged.mean()
    table["true error"], table["seeds"] = kinds.true.median(), kinds.size()
    print("Medians over the seeds, unless said otherwise")
    print(table.round(3).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", default=list(KINDS), choices=KINDS)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--by-hand", action="store_true", help="also train with the groups given by hand")
    parser.add_argument("--log", type=Path, help="add the results to this file, and report on all that it holds")
    arguments = parser.parse_args()
    results = []
    for kind in arguments.kinds:
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
            results.append(measure(kind, seed, arguments.by_hand))
            if arguments.log:
                with arguments.log.open("a") as log:
                    print(json.dumps(results[-1]), file=log)
    report(pd.read_json(arguments.log, lines=True, precise_float=True) if arguments.log else pd.DataFrame(results))


if __name__ == "__main__":
    main()
