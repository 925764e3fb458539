"""Time wdgui beside FANN: 160 networks of 12-8-1 on the sunspots of 1700–1920, by RPROP.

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
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from threading import Barrier
from typing import NamedTuple

import numpy as np
from fann import find_fann, load_fann, new_network, write_rows

import wdgui
from wdgui.data.examples import EXAMPLES
from wdgui.run.record import Run

NETWORKS, LAGS, HIDDEN, LAST_YEAR = 160, 12, 8, 1920


class Result(NamedTuple):
    seconds: float
    error: float  # the networks' mean squared error on their standardised training rows


def train_share(library: str, files: list[Path], epochs: int, ready: Barrier) -> tuple[float, list[float]]:
    """Train a network on each file, once every process is ready. Return the seconds and the errors."""
    fann = load_fann(library)
    pairs = [
        (new_network(fann, (LAGS, HIDDEN, 1)), fann.fann_read_train_from_file(os.fsencode(file))) for file in files
    ]
    ready.wait(60)
    started = time.perf_counter()
    for network, rows in pairs:
        fann.fann_train_on_data(network, rows, epochs, 0, -1)  # no reports, and an error goal that is never met
    seconds = time.perf_counter() - started
    errors = [fann.fann_test_data(network, rows) for network, rows in pairs]
    for network, rows in pairs:
        fann.fann_destroy(network)
        fann.fann_destroy_train(rows)
    return seconds, errors


def time_fann(library: str, files: list[Path], epochs: int, cores: int) -> Result:
    context = multiprocessing.get_context("spawn")  # TensorFlow's threads do not survive a fork
    with context.Manager() as shared, ProcessPoolExecutor(cores, context) as pool:
        ready = shared.Barrier(cores)
        shares = [pool.submit(train_share, library, files[core::cores], epochs, ready) for core in range(cores)]
        seconds, errors = zip(*(share.result() for share in shares), strict=True)
    return Result(max(seconds), float(np.concatenate(errors).mean()))


def write_training_rows(run: Run, folder: Path) -> list[Path]:
    """Write the standardised rows that each of the run's networks trained on, in FANN's format."""
    inputs = run.model.input_scaling.apply(run.dataset.inputs)
    targets = run.model.target_scaling.apply(run.dataset.targets)
    files = [folder / f"{number}.data" for number in range(NETWORKS)]
    for file, held_out in zip(files, run.training.held_out, strict=True):
        write_rows(file, inputs[~held_out], targets[~held_out])
    return files


def fit(series: dict[str, np.ndarray], epochs: int) -> Run:
    run = wdgui.fit(
        series,
        "sunspots",
        lags=LAGS,
        test_share=0,
        hidden=HIDDEN,
        activation="tanh",
        optimizer="rprop",
        method="fixed",
        lambda_=0,
        networks=NETWORKS,
        epochs=epochs,
        tolerance=0,
    )
    if (run.training.epochs, run.training.stopped) != (epochs, "reached the epoch ceiling"):
        sys.exit(f"Not every network trained for {epochs} epochs: {run.training.stopped}.")
    return run


def time_wdgui(series: dict[str, np.ndarray], epochs: int) -> Result:
    started = time.perf_counter()
    run = fit(series, epochs)
    return Result(time.perf_counter() - started, float(run.history.curves[-1].training[-1]))


def report(name: str, results: list[Result], epochs: int) -> float:
    """Print one side's line, and return its median time."""
    micros = np.array([result.seconds for result in results]) * 1e6 / (NETWORKS * epochs)
    median, error = float(np.median(micros)), np.median([result.error for result in results])
    print(
        f"{name:<6}{median:7.2f} µs for each network and epoch ({micros.min():.2f} to {micros.max():.2f}); "
        f"final training error {error:.4f}"
    )
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=2000, help="for each network (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=5, help="turns that each side takes (default: %(default)s)")
    arguments = parser.parse_args()
    epochs, rounds, cores = arguments.epochs, arguments.rounds, min(os.cpu_count() or 1, NETWORKS)
    if min(epochs, rounds) < 1:
        parser.error("--epochs and --rounds must be at least 1")
    library = find_fann()

    table = EXAMPLES["sunspots"].load()
    early = table.column("year").values <= LAST_YEAR
    series = {name: table.column(name).values[early] for name in table.names}
    warm = fit(series, epochs)
    rows = (~warm.training.held_out).sum(axis=1).mean()
    print(
        f"{NETWORKS} networks of {LAGS}-{HIDDEN}-1, {rows:.0f} training rows each, {epochs} epochs of RPROP, "
        f"{cores} cores; medians of {rounds} rounds",
        flush=True,
    )
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        files = write_training_rows(warm, Path(folder))
        for _ in range(rounds):
            ours.append(time_wdgui(series, epochs))
            theirs.append(time_fann(library, files, epochs, cores))
    our_time, their_time = report("wdgui", ours, epochs), report("FANN", theirs, epochs)
    print(f"wdgui is {their_time / our_time:.1f}× as fast as FANN.")


if __name__ == "__main__":
    main()
