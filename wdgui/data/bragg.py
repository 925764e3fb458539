"""Synthetic Bragg curves, after Vega, Carrillo Calvet and Jiménez Andrade, and the least error possible on them.

An ion with r samples left to go loses peak·(1 + q)u / (q + u^(1+q)) in a sample, where u = r / 6. Far from the
end that is the Bragg–Kleeman law, r^−q; near it the loss follows the speed, as in Lindhard's theory, and falls
to 0. The track is as long as makes the area equal to the energy. The noise is the detector's: white and Gaussian.
"""

from functools import cache

import numpy as np

from wdgui.errors import UserError
from wdgui.tables.table import Column, Table
from wdgui.tables.waveforms import sample_names

SAMPLES = sample_names("sample", 81)
TARGETS = ("energy", "peak")
ENERGIES = np.linspace(12, 36, 41).round(2)
PEAKS = np.linspace(0.7, 1.3, 11).round(2)  # about 1, so that `noise` is a share of the middle peak
CLASSES = np.array([(energy, peak) for energy in ENERGIES for peak in PEAKS])  # [451, targets]

PEAK_TO_END = 6.0  # samples
EXPONENT = 1 - 1 / 1.77  # q, where the range grows as the energy to the power 1.77
NOISE = 0.1
DECIMALS = 4
MOST_ROWS = 3_000_000  # what the readers take back
BLOCK, CACHED_BLOCK = 8192, 128  # curves that are fetched at a time, and those whose scores fit the cache


@cache
def clean_curves() -> np.ndarray:
    """Return [451, 81]: the curve of each of `CLASSES`. A sample is the energy lost in it, so they sum to it."""
    left = np.linspace(0, len(SAMPLES), 100 * len(SAMPLES) + 1)
    u = (left[1:] + left[:-1]) / 2 / PEAK_TO_END
    loss = (1 + EXPONENT) * u / (EXPONENT + u ** (1 + EXPONENT))
    energy_left = np.concatenate([[0], np.cumsum(loss * np.diff(left))])
    energy, peak = CLASSES.T[:, :, None]
    track = np.interp(energy / peak, energy_left, left)
    at_edges = np.interp(track - np.arange(len(SAMPLES) + 1), left, energy_left)
    curves = peak * (at_edges[:, :-1] - at_edges[:, 1:])
    curves.flags.writeable = False
    return curves


def bragg(rows: int = 45_100, noise: float = NOISE, seed: int = 0) -> Table:
    """Return shuffled curves, each class equally often (to within one), with `energy` and `peak` last."""
    if not 1 <= rows <= MOST_ROWS:
        raise UserError(f"The number of Bragg curves must be from 1 to {MOST_ROWS:,}, not {rows:,}.", "rows")
    rng = np.random.default_rng(seed)
    classes = rng.permutation(np.resize(rng.permutation(len(CLASSES)), rows))
    columns = [
        Column(name, (clean[classes] + rng.normal(0, noise, rows)).round(DECIMALS))
        for name, clean in zip(SAMPLES, clean_curves().T, strict=True)
    ]
    columns += [Column(name, values[classes]) for name, values in zip(TARGETS, CLASSES.T, strict=True)]
    return Table("Bragg curves", tuple(columns))


def posterior_mean(curves: np.ndarray, noise: float) -> np.ndarray:
    """Return [rows, targets]: the best possible prediction from `curves`, [rows, 81]."""
    clean = clean_curves()
    variance = noise**2 + 10.0 ** (-2 * DECIMALS) / 12  # rounding is noise too
    scores = (curves @ clean.T - (clean**2).sum(axis=1) / 2) / variance
    # The floor keeps exp away from subnormal numbers, which are slow.
    weights = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -100))
    return weights @ CLASSES / weights.sum(axis=1, keepdims=True)


def bayes_error(table: Table, noise: float = NOISE, rows: np.ndarray | None = None) -> float:
    """Return the posterior mean's squared error over each target's variance, averaged over the targets.

    `rows` numbers the rows of `table` to use, all by default. The variances are those of the 451 classes.
    """
    rows = np.arange(len(table)) if rows is None else rows
    columns = [table.column(name).values for name in (*SAMPLES, *TARGETS)]
    squares = np.zeros(len(TARGETS))
    for start in range(0, len(rows), BLOCK):
        block = np.array([column[rows[start : start + BLOCK]] for column in columns]).T
        curves, truth = np.hsplit(block, [len(SAMPLES)])
        parts = np.split(curves, range(CACHED_BLOCK, len(curves), CACHED_BLOCK))
        squares += ((np.vstack([posterior_mean(part, noise) for part in parts]) - truth) ** 2).sum(axis=0)
    return float(np.mean(squares / len(rows) / CLASSES.var(axis=0)))
