"""Least squares, also on a table too large to copy, a block of rows at a time."""

from collections.abc import Iterator

import numpy as np

from wdgui.model.transforms.scaling import Scaling

BLOCK_VALUES = 200_000
WORST_CONDITION = 1e6  # of the normal equations, which then keep ten digits


def predict_fold(inputs: np.ndarray, targets: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """Predict the rows marked in `fold` by the least-squares fit to the others."""
    width = inputs.shape[1]
    training, mean = _blocks(~fold, width), targets[~fold].mean(axis=0, dtype=float)
    scaling = _centring(inputs, training)

    def rows() -> Iterator[np.ndarray]:
        return (np.hstack([scaling.apply(inputs[block]), targets[block] - mean]) for block in training)

    products = np.zeros((width, width + targets.shape[1]))
    for block in rows():
        with np.errstate(over="ignore", invalid="ignore"):  # in the targets' squares, which are dropped
            products += (block.T @ block)[:width]
    norms = _norms(products)
    weights = _by_normal_equations(products)
    if weights is None:  # a QR factorisation, updated with each block, is slower but does not square the condition
        triangle = products[:0]
        for block in rows():
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
        cutoff = np.finfo(float).eps * (~fold).sum()
        weights = np.linalg.lstsq(triangle[:, :width] / norms.T, triangle[:, width:], rcond=cutoff)[0] / norms
    return np.vstack([scaling.apply(inputs[block]) @ weights + mean for block in _blocks(fold, width)])


def solve(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return the least-squares weights, [inputs, targets], for scaled inputs that fit in memory."""
    weights = _by_normal_equations(np.hstack([inputs.T @ inputs, inputs.T @ targets]))
    return np.linalg.lstsq(inputs, targets, rcond=None)[0] if weights is None else weights


def _norms(products: np.ndarray) -> np.ndarray:
    norms = np.sqrt(products.diagonal())[:, None]
    return np.where(norms == 0, 1, norms)


def _by_normal_equations(products: np.ndarray) -> np.ndarray | None:
    """Solve from [XᵀX, XᵀY], in a tenth of the time of a factorisation; None where too many digits would be lost."""
    width, norms = len(products), _norms(products)
    gram = products[:, :width] / norms / norms.T
    if not width or not np.isfinite(products).all() or np.linalg.cond(gram) > WORST_CONDITION:
        return None
    return np.linalg.solve(gram, products[:, width:] / norms) / norms


def _blocks(marked: np.ndarray, width: int) -> list[np.ndarray]:
    rows = np.flatnonzero(marked)
    return np.array_split(rows, 1 + len(rows) // max(BLOCK_VALUES // width, 4 * width))


def _centring(inputs: np.ndarray, blocks: list[np.ndarray]) -> Scaling:
    """Return the scaling by mean and range, under which no square overflows."""
    parts = (inputs[block] for block in blocks)
    sums, lows, highs = zip(*((v.sum(axis=0, dtype=float), v.min(axis=0), v.max(axis=0)) for v in parts), strict=True)
    span = np.max(highs, axis=0) - np.min(lows, axis=0)
    return Scaling(np.sum(sums, axis=0) / sum(map(len, blocks)), np.where(span == 0, np.inf, span))
