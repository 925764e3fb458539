"""Time populations of RPROP networks beside FANN: 160 of 12-8-1 on the sunspots, and shapes that nothing was tuned on.

Both sides use every core, float32, tanh units, a linear output, no decay and the same rows for each network.
wdgui's time is the whole of a warm `wdgui.fit`, validation errors and evaluation included. FANN's is its
training alone, with the epochs looped in C. Needs Debian's libfann2.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from threading import Barrier
from typing import NamedTuple

import numpy as np
from fann import find_fann, load_fann, new_network, write_rows
from problems import sunspots

import wdgui
from wdgui.model.network import Architecture
from wdgui.run.record import Run
from wdgui.settings.model import PLAIN_LEAST_SQUARES
from wdgui.text.choice import why_stopped


class Shape(NamedTuple):
    rows: int
    inputs: int
    hidden: tuple[int, ...]
    targets: int
    networks: int
    epochs: int


SUNSPOTS = Shape(209, 12, (8,), 1, 160, 2000)
SHAPES = {
    "sunspots": SUNSPOTS,
    "1 input": Shape(300, 1, (8,), 1, 160, 2000),
    "500 inputs": Shape(300, 500, (8,), 1, 160, 200),
    "20 rows": Shape(20, 6, (8,), 1, 160, 10_000),
    "20,000 rows": Shape(20_000, 12, (8,), 1, 40, 100),
    "three layers": Shape(300, 12, (8, 8, 8), 1, 160, 500),
    "five targets": Shape(300, 12, (8,), 5, 160, 1000),
}


class Result(NamedTuple):
    seconds: float
    error: float  # the networks' mean squared error on their standardised training rows


def train_share(library: str, files: list[Path], shape: Shape, ready: Barrier) -> tuple[float, list[float]]:
    """Train a network on each file, once every process is ready. Return the seconds and the errors."""
    fann = load_fann(library)
    pairs = [
        (
            new_network(fann, (shape.inputs, *shape.hidden, shape.targets)),
            fann.fann_read_train_from_file(os.fsencode(file)),
        )
        for file in files
    ]
    ready.wait(60)
    started = time.perf_counter()
    for network, rows in pairs:
        fann.fann_train_on_data(network, rows, shape.epochs, 0, -1)  # no reports, and an error goal that is never met
    seconds = time.perf_counter() - started
    errors = [fann.fann_test_data(network, rows) for network, rows in pairs]
    for network, rows in pairs:
        fann.fann_destroy(network)
        fann.fann_destroy_train(rows)
    return seconds, errors


def time_fann(library: str, files: list[Path], shape: Shape, cores: int) -> Result:
    context = multiprocessing.get_context("spawn")  # TensorFlow's threads do not survive a fork
    with context.Manager() as shared, ProcessPoolExecutor(cores, context) as pool:
        ready = shared.Barrier(cores)
        shares = [pool.submit(train_share, library, files[core::cores], shape, ready) for core in range(cores)]
        seconds, errors = zip(*(share.result() for share in shares), strict=True)
    return Result(max(seconds), float(np.concatenate(errors).mean()))


def write_training_rows(run: Run, folder: Path) -> list[Path]:
    """Write the standardised rows that each of the run's networks trained on, in FANN's format."""
    inputs = run.model.input_scaling.apply(run.dataset.inputs)
    targets = run.model.scaled_targets(run.dataset.targets)
    files = [folder / f"{number}.data" for number in range(len(run.training.held_out))]
    for file, held_out in zip(files, run.training.held_out, strict=True):
        write_rows(file, inputs[~held_out], targets[~held_out])
    return files


def problem(shape: Shape) -> tuple[dict[str, np.ndarray], dict]:
    """Return a table, and the settings that name its columns."""
    if shape is SUNSPOTS:
        return sunspots(), {"target": "sunspots", "lags": shape.inputs}
    rng = np.random.default_rng(0)
    x = rng.normal(size=(shape.rows, shape.inputs))
    y = np.sin(x @ rng.normal(0, shape.inputs**-0.5, (shape.inputs, shape.targets)))
    targets = {f"y{index}": column + rng.normal(0, 0.1, shape.rows) for index, column in enumerate(y.T)}
    return {f"x{index}": column for index, column in enumerate(x.T)} | targets, {"target": list(targets)}


def fit(shape: Shape) -> tuple[Run, Result]:
    table, options = problem(shape)
    options |= {"hidden": shape.hidden, "networks": shape.networks, "epochs": shape.epochs, "tolerance": 0}
    started = time.perf_counter()
    run = wdgui.fit(table, test_share=0, optimizer="rprop", method="fixed", lambda_=0, **options | PLAIN_LEAST_SQUARES)
    seconds = time.perf_counter() - started
    if (run.training.epochs, why_stopped(run.training.stops)) != (shape.epochs, "reached the epoch ceiling"):
        sys.exit(f"Not every network trained for {shape.epochs} epochs: {why_stopped(run.training.stops)}.")
    return run, Result(seconds, float(run.history.curves[-1].training[-1]))


def gemm_rate() -> float:
    """Return the floating-point operations a second of a large float32 product on all cores."""
    matrix = np.ones((2000, 2000), np.float32)
    return 2 * len(matrix) ** 3 / min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=5))


def compare(name: str, library: str, rounds: int, rate: float) -> None:
    shape, ours, theirs = SHAPES[name], [], []
    warm, _ = fit(shape)
    with tempfile.TemporaryDirectory() as folder:
        files = write_training_rows(warm, Path(folder))
        for _ in range(rounds):
            ours.append(fit(shape)[1])
            theirs.append(time_fann(library, files, shape, min(os.cpu_count() or 1, shape.networks)))
    (our_time, our_error), (their_time, their_error) = np.median(ours, axis=0), np.median(theirs, axis=0)
    each, network = 1e6 / (shape.networks * shape.epochs), Architecture(shape.inputs, shape.hidden, shape.targets)
    limit = 1e6 * shape.rows * (6 * network.size - 2 * np.prod(network.shapes[0])) / rate  # no product for the inputs
    print(
        f"{name:<14}{our_time * each:9.2f}{their_time * each:9.2f}{their_time / our_time:7.1f}×{limit:9.2f}"
        f"{our_error:10.4f}{their_error:8.4f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", default=list(SHAPES), choices=SHAPES)
    parser.add_argument("--rounds", type=int, default=3, help="turns that each side takes (default: %(default)s)")
    arguments = parser.parse_args()
    library, rate = find_fann(), gemm_rate()
    print(f"µs for each network and epoch, medians of {arguments.rounds} rounds; GEMM runs at {rate / 1e9:.0f} GFLOP/s")
    print(f"{'':<14}{'wdgui':>9}{'FANN':>9}{'ratio':>8}{'limit':>9}{'errors':>18}")
    for name in arguments.shapes:
        compare(name, library, arguments.rounds, rate)


if __name__ == "__main__":
    main()
