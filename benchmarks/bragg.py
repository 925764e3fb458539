"""Bragg curves beside FANN, scikit-learn and Keras: the time of an epoch, and the time to a peer's error.

Epochs are of 45,100 training curves on one 81-9-9-9-9-9-2 tanh network in float32, with the same batch size on all
sides. wdgui's include its validation error on a tenth as many curves again; the peers' have none.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from fann import TRAIN_INCREMENTAL, TRAIN_RPROP, find_fann, load_fann, new_network, write_rows
from sklearn.neural_network import MLPRegressor

import wdgui
from wdgui.data.bragg import bayes_error, bragg
from wdgui.data.dataset import prepare
from wdgui.model.transforms.scaling import Scaling
from wdgui.settings import Settings
from wdgui.settings.model import PLAIN_LEAST_SQUARES
from wdgui.training.job import finish, train

ROWS, HIDDEN, TARGETS = 45_100, (9,) * 5, ("energy", "peak")


def seconds(work: Callable) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def our_epoch(rows: int, epochs: int, networks: int = 1, **options) -> Callable[[], float]:
    """Time the epochs between a job's first progress record and its last."""
    options |= {"hidden": HIDDEN, "method": "fixed", "lambda_": 1e-6, "networks": networks, "tolerance": 0}
    settings = Settings.of(target=TARGETS, test_share=0, epochs=epochs, **options | PLAIN_LEAST_SQUARES)
    dataset = prepare(bragg(round(rows / 0.9)), settings.dataset)

    def measure() -> float:
        marks = []
        finish(train(dataset, settings), lambda progress: marks.append((time.perf_counter(), progress.history.curves)))
        (start, first), *_, (end, last) = [(moment, curves[-1].epochs[-1]) for moment, curves in marks if curves]
        return (end - start) / (last - first) / networks

    return measure


def keras_epoch(x: np.ndarray, y: np.ndarray, batch: int) -> float:
    """Run this in a process of its own, where TensorFlow's threads are as Keras would have them."""
    import keras

    model = keras.Sequential([*(keras.layers.Dense(units, "tanh") for units in HIDDEN), keras.layers.Dense(2)])
    whole = len(x) // batch
    model.compile("adam", "mse", jit_compile=True, steps_per_execution=whole)
    fit = partial(model.fit, x[: whole * batch], y[: whole * batch], batch, 20, verbose=0, shuffle=False)
    fit()
    return seconds(fit) / 20


def peer_epochs(x: np.ndarray, y: np.ndarray, batch: int, folder: str) -> dict[str, Callable[[], float]]:
    fann = load_fann(find_fann())
    write_rows(file := Path(folder) / "curves.data", x, y)
    rows = fann.fann_read_train_from_file(os.fsencode(file))

    def by_fann(algorithm: int) -> float:
        network = new_network(fann, (81, *HIDDEN, 2), algorithm)
        fann.fann_set_learning_rate(network, 0.003)
        fann.fann_set_learning_momentum(network, 0.15)
        return seconds(lambda: fann.fann_train_on_data(network, rows, 5, 0, -1)) / 5

    def by_scikit_learn() -> float:
        peer = MLPRegressor(hidden_layer_sizes=HIDDEN, activation="tanh", batch_size=batch, max_iter=20, tol=0)
        return seconds(lambda: peer.fit(x, y)) / peer.n_iter_

    def by_keras() -> float:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(keras_epoch, x, y, batch).result()

    return {
        "scikit-learn": by_scikit_learn,
        "Keras, tuned": by_keras,
        "FANN, RPROP": partial(by_fann, TRAIN_RPROP),
        "FANN, each row": partial(by_fann, TRAIN_INCREMENTAL),
    }


def time_epochs(batch: int, rounds: int) -> None:
    values = np.column_stack([column.values for column in bragg(ROWS).columns])
    values = Scaling.of(values).apply(values).astype(np.float32)
    with tempfile.TemporaryDirectory() as folder:
        sides = peer_epochs(values[:, :-2].copy(), values[:, -2:].copy(), batch, folder)
    peers = list(sides)
    sides["wdgui"] = our_epoch(ROWS, 100, optimizer="adam", batch_size=batch)
    sides["wdgui, each of two networks"] = our_epoch(ROWS, 100, 2, optimizer="adam", batch_size=batch)
    sides["wdgui, each row"] = our_epoch(ROWS, 15, optimizer="sgd", batch_size=1, learning_rate=0.003, momentum=0.15)
    sides["wdgui, 451,000 curves"] = our_epoch(10 * ROWS, 12, optimizer="adam", batch_size=batch)
    times = np.median([[side() for side in sides.values()] for _ in range(1 + rounds)][1:], axis=0)
    ms = dict(zip(sides, 1000 * times, strict=True))
    print(f"Milliseconds an epoch, in batches of {batch}; medians of {rounds} rounds after one to warm up")
    print(*(f"  {name:<30}{value:7.1f}" for name, value in ms.items()), sep="\n")
    print(f"Batches: {min(ms[name] for name in peers) / ms['wdgui']:.1f}× as fast as the fastest peer")
    print(f"Each row: {ms['FANN, each row'] / ms['wdgui, each row']:.1f}× as fast as FANN")
    print(f"Ten times the curves take {ms['wdgui, 451,000 curves'] / ms['wdgui']:.1f} times as long")


def race_to_error() -> None:
    """Errors are mean squared on the same test rows, over each target's variance."""
    table = bragg(ROWS)
    run = wdgui.fit(table, TARGETS)
    dataset, test, variance = run.dataset, run.dataset.test, run.dataset.targets.var(axis=0)

    def error(predicted: np.ndarray) -> float:
        return float(np.mean((predicted - dataset.targets[test]) ** 2 / variance))

    bayes = bayes_error(table, rows=dataset.rows[test])

    def report(name: str, value: float, took: float) -> None:
        print(f"  {name:<42}{value:.5f} ({value / bayes:.2f}× Bayes) in {took:.2f} s")

    print(f"Test error; the Bayes error is {bayes:.5f}")
    report("wdgui, default settings", error(run.evaluation.predicted[test]), run.seconds)
    x = run.model.scaled(dataset.inputs).astype(np.float32)
    results = []
    for hidden in (HIDDEN, (64, 64)):
        peer = MLPRegressor(hidden_layer_sizes=hidden, activation="tanh", random_state=0)
        took = seconds(partial(peer.fit, x[~test], run.model.scaled_targets(dataset.targets[~test]).astype(np.float32)))
        results.append((error(run.model.unscaled(peer.predict(x[test]))), took))
        report(f"scikit-learn {hidden}", *results[-1])
    goal, theirs = min(results)
    for epochs in (2, 3, 4, 6, 8, 12, 16, 24, 32, 64):
        settings = Settings.of(target=TARGETS, method="fixed", lambda_=1e-5, networks=1, hidden=(16, 16), epochs=epochs)
        finish(train(dataset, settings))  # to compile
        marks = []
        ours = finish(train(dataset, settings), lambda _, marks=marks: marks.append(time.perf_counter()))
        if (reached := error(ours.evaluation.predicted[test])) <= goal:
            took = marks[-1] - marks[0]
            report(f"wdgui, warm, one 16,16 network, {epochs} epochs", reached, took)
            print(f"The better peer's error is reached {theirs / took:.1f}× as soon")
            return
    print("The better peer's error is not reached")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=512)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["epochs", "error"])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # scikit-learn's convergence warnings
    if arguments.only != "error":
        time_epochs(arguments.batch, arguments.rounds)
    if arguments.only != "epochs":
        race_to_error()


if __name__ == "__main__":
    main()
