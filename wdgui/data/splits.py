"""Splitting rows. A bundle is a set of rows that stay together: a group, or a row and its twins."""

import numpy as np

TEST_SEED = 1996  # not the training seed, so that runs on one table share their test rows


def bundle_numbers(values: np.ndarray) -> np.ndarray:
    """Give identical rows of [rows, columns] one number, counting from 0 in the order of their first rows."""
    rows = np.ascontiguousarray(values + 0.0)  # adding 0 turns −0 into 0
    keys = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1]))).ravel()
    _, first, twins = np.unique(keys, return_index=True, return_inverse=True)
    return np.unique(first[twins], return_inverse=True)[1]


def choose_test(bundles: np.ndarray, rows: np.ndarray, share: float, last: bool) -> np.ndarray:
    """Mark whole bundles, the last or random ones, that come nearest to `share` of the rows."""
    labels, sizes = _in_test_order(bundles, rows, last)
    count = 1 + np.argmin(np.abs(np.cumsum(sizes) - share * len(bundles)))
    return np.isin(bundles, labels[:count])


def outer_folds(bundles: np.ndarray, rows: np.ndarray, count: int, in_blocks: bool) -> np.ndarray:
    """Return [folds, rows]: up to `count` folds of whole bundles, near in size, that hold each row once."""
    labels, sizes = _in_test_order(bundles, rows, in_blocks)
    folds = (count * (np.cumsum(sizes) - sizes / 2) / len(bundles)).astype(int)
    return np.array([np.isin(bundles, labels[folds == fold]) for fold in np.unique(folds)])


def _in_test_order(bundles: np.ndarray, rows: np.ndarray, last: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return the bundles and their sizes, from the last backwards or at random.

    The draw follows `rows`, the row numbers in the file, so leaving out some rows hardly moves the others.
    """
    labels, first, sizes = np.unique(bundles, return_index=True, return_counts=True)
    draw = np.random.default_rng(TEST_SEED).random(rows.max() + 1)[rows[first]]
    order = np.argsort(-first if last else draw)
    return labels[order], sizes[order]


def hold_out(bundles: np.ndarray, ordered: bool, count: int, share: float, rng: np.random.Generator) -> np.ndarray:
    """Return [count, rows]: for each network, the rows that it holds out, about `share` of the bundles.

    Successive networks take successive folds, so that ten shares of 0.1 hold out each row once; then the
    folds are drawn anew. Rows in time order are held out in blocks, which start at a random place.
    """
    bundles = np.unique(bundles, return_inverse=True)[1]
    total = bundles.max() + 1
    size = max(share * total, 1)
    folds = int(total / size + 1e-9)
    edges = np.rint(np.arange(folds + 1) * size)
    held = np.empty((count, len(bundles)), bool)
    for network in range(count):
        fold = network % folds
        if fold == 0:
            places = (np.roll(np.arange(total), rng.integers(total)) if ordered else rng.permutation(total))[bundles]
        held[network] = (edges[fold] <= places) & (places < edges[fold + 1])
    return held
