"""Time a trace beside scikit-learn's GridSearchCV: 160 fits of 12-8-1 on the sunspots of 1700–1920.

Both sides use every core, tanh units, L-BFGS with the same ceiling, and the same ten splits at the same 16 λ.
wdgui's time is the whole of a warm `wdgui.fit`, its 100 early-stopped networks included. scikit-learn's is the
search alone, with a warm pool and no refit. Its penalty, alpha = 2Mλ, spares the biases, so the objective is
evaluated on both sides' weights with the biases (wdgui's) and without (scikit-learn's).
"""

import argparse
import os
import sys
import time
import warnings
from unittest.mock import patch

import numpy as np
from problems import sunspots
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor

import wdgui
from wdgui.methods.sizes import PopulationSize
from wdgui.model.members import Committee
from wdgui.model.network import Architecture
from wdgui.run.record import Run
from wdgui.settings import OPTIMIZERS
from wdgui.settings.model import PLAIN_LEAST_SQUARES

LAGS, HIDDEN, SPLITS, LAMBDAS = 12, 8, 10, 16
LEAST_SPEEDUP = 10
SHAPE = Architecture(LAGS, (HIDDEN,), 1)
IS_BIAS = np.concatenate([np.tile(np.arange(fed) == fed - 1, units) for units, fed in SHAPE.shapes])


def objectives(
    weights: np.ndarray, lambda_: float, x: np.ndarray, y: np.ndarray, shape: Architecture = SHAPE
) -> tuple[float, float]:
    """Return E = SSE/2M + λ‖W‖² of one network: with the biases in W, and without."""
    fit = np.mean((Committee(shape, weights[None]).predict(x)[:, 0] - y) ** 2) / 2
    return fit + lambda_ * np.sum(weights**2), fit + lambda_ * np.sum(weights[~IS_BIAS] ** 2)


class Peer(MLPRegressor):
    """Takes λ for its alpha, since 2Mλ depends on the split, and measures the objective where it ends."""

    def fit(self, x, y):
        lambda_, self.alpha = self.alpha, 2 * len(x) * self.alpha
        with warnings.catch_warnings(action="ignore"):  # of reaching the iteration limit
            super().fit(x, y)
        layers = zip(self.coefs_, self.intercepts_, strict=True)
        weights = np.concatenate([np.column_stack([matrix.T, biases]).ravel() for matrix, biases in layers])
        self.objectives_ = objectives(weights, lambda_, x, y)
        return self


def scores(peer: Peer, x: np.ndarray, y: np.ndarray) -> dict[str, float]:
    with_biases, without = peer.objectives_
    return {"error": np.mean((peer.predict(x) - y) ** 2), "with": with_biases, "without": without}


def standardised(run: Run) -> tuple[np.ndarray, np.ndarray]:
    model, dataset = run.model, run.dataset
    return model.input_scaling.apply(dataset.inputs), model.scaled_targets(dataset.targets)[:, 0]


def search(run: Run, iterations: int, tolerance: float) -> np.ndarray:
    """Repeat the run's fits with scikit-learn. Return [λ, 2]: the mean of each objective."""
    peer = Peer(hidden_layer_sizes=(HIDDEN,), activation="tanh", solver="lbfgs", random_state=0)
    peer.set_params(max_iter=iterations, tol=tolerance)
    splits = [(np.flatnonzero(~held), np.flatnonzero(held)) for held in run.training.held_out]
    grid = {"alpha": 10**run.history.trace.log_lambda}
    found = GridSearchCV(peer, grid, scoring=scores, cv=splits, n_jobs=-1, refit=False, error_score="raise")
    results = found.fit(*standardised(run)).cv_results_
    return np.column_stack([results["mean_test_with"], results["mean_test_without"]])


def trace(series: dict[str, np.ndarray], activation: str = "tanh") -> Run:
    return wdgui.fit(
        series,
        "sunspots",
        lags=LAGS,
        test_share=0,
        hidden=HIDDEN,
        method="trace",
        activation=activation,
        **PLAIN_LEAST_SQUARES,
    )


def watched_trace(series: dict[str, np.ndarray], activation: str = "tanh") -> tuple[Run, np.ndarray]:
    """Return a run, and [λ, 2]: the mean of each objective. A run keeps the best λ's weights only, hence the spy."""
    from wdgui.methods import trace as method  # not at the top, or each of the pool's workers might load TensorFlow

    with patch.object(method, "trace_of", wraps=method.trace_of) as spy:
        run = trace(series, activation)
    if run.history.trace.validation.shape != (LAMBDAS, SPLITS):
        sys.exit(f"The trace did not make {LAMBDAS} × {SPLITS} fits.")
    (population, grid), (x, y) = spy.call_args.args, standardised(run)
    weights = population.state.networks.point.weights.astype(float)
    networks = zip(weights, np.repeat(10**grid, SPLITS), population.held_out, strict=True)
    values = [
        objectives(network, lambda_, x[~held], y[~held], population.architecture) for network, lambda_, held in networks
    ]
    return run, np.reshape(values, (LAMBDAS, SPLITS, 2)).mean(axis=1)


def report_objectives(grid: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> float:
    """Print the objectives, and return the geometric mean over λ of wdgui's over scikit-learn's."""
    print(f"{'log λ':>6}{'wdgui':>11}{'sklearn':>11}{'ratio':>8}{'ratio without biases':>22}")
    ratios = ours / theirs
    for log_lambda, our, their, ratio in zip(grid, ours[:, 0], theirs[:, 0], ratios, strict=True):
        print(f"{log_lambda:6.1f}{our:11.6f}{their:11.6f}{ratio[0]:8.4f}{ratio[1]:22.4f}")
    overall = np.exp(np.log(ratios).mean(axis=0))
    means = np.exp(np.log([ours[:, 0], theirs[:, 0]]).mean(axis=1))
    print(f"{'all':>6}{means[0]:11.6f}{means[1]:11.6f}{overall[0]:8.4f}{overall[1]:22.4f}   (geometric means)")
    return overall[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="turns that each side takes (default: %(default)s)")
    parser.add_argument("--iterations", type=int, help="scikit-learn's max_iter (default: wdgui's epoch ceiling)")
    parser.add_argument("--tolerance", type=float, default=1e-7, help="scikit-learn's tol (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or (arguments.iterations is not None and arguments.iterations < 1):
        parser.error("--rounds and --iterations must be at least 1")

    series = sunspots()
    run, ours = watched_trace(series)
    search(run, 1, arguments.tolerance)  # starts the pool
    ceiling = PopulationSize(SHAPE, LAMBDAS * SPLITS, len(run.dataset.rows)).ceiling(OPTIMIZERS[run.training.optimizer])
    iterations = arguments.iterations or ceiling
    print(
        f"{LAMBDAS * SPLITS} fits of up to {ceiling} epochs (scikit-learn: {iterations} iterations), "
        f"{os.cpu_count()} cores; medians of {arguments.rounds} rounds",
        flush=True,
    )
    clock = []
    for _ in range(arguments.rounds):
        started = time.perf_counter()
        trace(series)
        between = time.perf_counter()
        theirs = search(run, iterations, arguments.tolerance)
        clock.append((between - started, time.perf_counter() - between))
    ratio = report_objectives(run.history.trace.log_lambda, ours, theirs)
    for name, seconds in zip(("wdgui", "GridSearchCV"), np.transpose(clock), strict=True):
        print(f"{name:<13}{np.median(seconds):7.2f} s ({seconds.min():.2f} to {seconds.max():.2f})")
    our_time, their_time = np.median(clock, axis=0)
    print(f"wdgui is {their_time / our_time:.1f}× as fast, and its objective is {ratio:.3f}× scikit-learn's.")
    if their_time < LEAST_SPEEDUP * our_time or ratio > 1:
        sys.exit(f"That misses the aim: {LEAST_SPEEDUP}× as fast, at no worse an objective.")


if __name__ == "__main__":
    main()
