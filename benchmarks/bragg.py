"""How soon Auto with quick effort reaches scikit-learn's error on 45,100 Bragg curves.

wdgui's time is a whole warm `fit`: with the split, the test and the intervals. scikit-learn's is its `fit` alone,
on rows that are already standardised. Errors are mean squared on the same test rows, over each target's variance.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.neural_network import MLPRegressor

import wdgui
from wdgui.data.bragg import bayes_error, bragg

ROWS, TARGETS = 45_100, ("energy", "peak")
PEERS = ((9,) * 5, (64, 64))


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def race(table: Any, seed: int, effort: str) -> list[tuple[float, float]]:
    """Return the error over the Bayes error, and the seconds: wdgui's, and then each peer's."""
    run, seconds = timed(partial(wdgui.fit, table, TARGETS, effort=effort, seed=seed))
    dataset, model, test = run.dataset, run.model, run.dataset.test
    results = [(run.evaluation.predicted[test], seconds)]
    x, y = model.scaled(dataset.inputs).astype(np.float32), model.scaled_targets(dataset.targets).astype(np.float32)
    for hidden in PEERS:
        peer = MLPRegressor(hidden_layer_sizes=hidden, activation="tanh", random_state=seed)
        _, seconds = timed(partial(peer.fit, x[~test], y[~test]))
        results.append((model.unscaled(peer.predict(x[test])), seconds))
    unit = dataset.targets.var(axis=0) * bayes_error(table, rows=dataset.rows[test])
    return [(np.mean((predicted - dataset.targets[test]) ** 2 / unit), seconds) for predicted, seconds in results]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--effort", default="quick")
    arguments = parser.parse_args()
    seeds, effort = arguments.seeds, arguments.effort
    warnings.simplefilter("ignore")  # scikit-learn's convergence warnings
    table = bragg(ROWS)
    wdgui.fit(table, TARGETS, effort=effort)
    ours, *theirs = results = np.median([race(table, seed, effort) for seed in range(seeds)], axis=0)
    print(f"Medians of {seeds} seeds")
    names = (f"wdgui, {effort} effort", *(f"scikit-learn {hidden}" for hidden in PEERS))
    for name, (error, seconds) in zip(names, results, strict=True):
        print(f"  {name:<30}{error:.2f}× the Bayes error in {seconds:.2f} s")
    error, seconds = min(theirs, key=lambda result: result[0])
    outcome = f"reached {seconds / ours[1]:.1f}× as soon" if ours[0] <= error else "not reached"
    print(f"The better peer's error is {outcome}")


if __name__ == "__main__":
    main()
