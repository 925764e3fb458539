"""Seconds to predict a million rows, beside scikit-learn with the same networks. TensorFlow is never imported.

scikit-learn cannot hold wide networks, so a model with a share of those has no peer.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPRegressor

import wdgui
from wdgui.model.members.wide import WideCommittee
from wdgui.prediction.predictor import Predictor
from wdgui.run.record import Run

CASES = {  # inputs, and the settings
    "auto": (8, {}),
    "auto, quick": (8, {"effort": "quick"}),
    "committee": (8, {"method": "fixed", "hidden": 16, "networks": 10, "epochs": 100}),
    "one network": (8, {"method": "fixed", "hidden": 16, "networks": 1, "epochs": 100}),
    "deep": (81, {"method": "fixed", "hidden": (9, 9, 9, 9, 9), "networks": 5, "epochs": 100}),
    "relu": (8, {"method": "fixed", "hidden": (64, 64), "activation": "relu", "networks": 1, "epochs": 100}),
}


def train(folder: Path) -> None:
    for name, (inputs, settings) in CASES.items():
        x = np.random.default_rng(0).standard_normal((600, inputs + 1))
        columns = {f"x{index}": column for index, column in enumerate(x.T[:-1])}
        y = np.sin(x[:, 0]) * x[:, 1] + x[:, 2] + 0.1 * x[:, -1]
        wdgui.fit(columns | {"y": y}, "y", **settings).save(folder / f"{name}.h5")


def as_peer(run: Run) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function that predicts with an MLPRegressor for each network that has a share."""
    model, members = run.model, []
    for member in (each for each in model.members if each.share):
        activation = member.layers[0].activation.replace("linear", "identity")
        for layers in zip(*(layer.weights for layer in member.layers), strict=True):
            network = MLPRegressor(hidden_layer_sizes=member.hidden, activation=activation, max_iter=1)
            network.fit(np.zeros((2, model.features.width)), np.zeros(2))
            network.coefs_ = [layer[:, :-1].T.copy() for layer in layers]
            network.intercepts_ = [layer[:, -1].copy() for layer in layers]
            members.append((member.share / member.count, network))

    def predict(rows: np.ndarray) -> np.ndarray:
        scaled = model.input_scaling.apply(rows)
        return model.unscaled(sum(share * network.predict(scaled) for share, network in members))

    return predict


def seconds(function: Callable, rows: np.ndarray, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function(rows)
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--train", type=Path, help="only train the runs, into this folder")
    parser.add_argument("--trained", type=Path, help="take the runs from this folder")
    arguments = parser.parse_args()
    if arguments.train:
        train(arguments.train)
        return
    warnings.simplefilter("ignore")  # the peer's convergence warnings
    with tempfile.TemporaryDirectory() as temporary:
        if not arguments.trained:
            subprocess.run([sys.executable, __file__, "--train", temporary], check=True)
        runs = {name: wdgui.load(Path(arguments.trained or temporary, f"{name}.h5")) for name in CASES}
    print(f"{'':12} {'wdgui':>7} {'peer':>7} {'ratio':>6} {'with intervals and flags':>25} {'difference':>11}")
    for name, run in runs.items():
        rows = np.random.default_rng(1).standard_normal((arguments.rows, CASES[name][0]))
        own, whole = (seconds(function, rows, arguments.repeats) for function in (run.predict, Predictor(run).values))
        other = difference = np.nan
        if not any(each.share and isinstance(each, WideCommittee) for each in run.model.members):
            other = seconds(peer := as_peer(run), rows, arguments.repeats)
            difference = np.abs(run.predict(rows[:20_000]) - peer(rows[:20_000])).max()
        print(f"{name:12} {own:7.2f} {other:7.2f} {other / own:6.1f} {whole:25.2f} {difference:11.0e}")
    print("TensorFlow imported:", "tensorflow" in sys.modules)


if __name__ == "__main__":
    main()
