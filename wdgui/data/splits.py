"""Splitting rows. A bundle is a set of rows that stay together: a group, or a row and its twins."""

from collections.abc import Callable, Iterable

import numpy as np

TEST_SEED = 1996  # not the training seed, so that runs on one table share their test rows
MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, with its bits well spread


def bundle_numbers(columns: Callable[[], Iterable[np.ndarray]]) -> np.ndarray:
    """Give identical rows one number, counting from 0 in the order of their first rows.

    `columns` gives the finite values anew at each call: once to hash the rows, and once to check the twins found.
    """
    first = _first_alike(row_hashes(columns()))
    if (first != np.arange(len(first))).any():
        for column in columns():
            if (column != column[first]).any():  # different rows with one hash
                first = _first_alike(first * len(first) + _first_alike(column))
    return (np.cumsum(first == np.arange(len(first))) - 1)[first]


def row_hashes(columns: Iterable[np.ndarray]) -> np.ndarray:
    hashes = np.zeros(1, np.uint64)
    for column in columns:
        hashes = hashes ^ (column + 0.0).view(np.uint64)  # adding 0 turns −0 into 0
        hashes ^= hashes >> np.uint64(32)
        hashes *= MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes


def _first_alike(keys: np.ndarray) -> np.ndarray:
    """Return, for each row, the first row that has its key."""
    _, first, alike = np.unique(keys, return_index=True, return_inverse=True)
    return first[alike]


def choose_test(
    bundles: np.ndarray, rows: np.ndarray, share: float, last: bool, labels: np.ndarray | None = None
) -> np.ndarray:
    """Mark whole bundles, the last or random ones, that come nearest to `share` of the rows.

    Random ones keep the shares of the classes that `labels` numbers, and take in even a rare class.
    """
    labels = None if last else labels
    order, sizes = _in_test_order(bundles, rows, last, labels)
    count = 1 + np.argmin(np.abs(np.cumsum(sizes) - share * len(bundles)))
    test = np.isin(bundles, order[:count])
    for label in () if labels is None else np.setdiff1d(labels, labels[test]):
        if not test[labels == label].any():
            test |= bundles == order[np.isin(order, bundles[labels == label])][0]
    return test


def outer_folds(
    bundles: np.ndarray, rows: np.ndarray, count: int, in_blocks: bool, labels: np.ndarray | None = None
) -> np.ndarray:
    """Return [folds, rows]: up to `count` folds of whole bundles, near in size, that hold each row once."""
    order, sizes = _in_test_order(bundles, rows, in_blocks, labels)
    folds = (count * (np.cumsum(sizes) - sizes / 2) / len(bundles)).astype(int)
    return np.array([np.isin(bundles, order[folds == fold]) for fold in np.unique(folds)])


def _in_test_order(
    bundles: np.ndarray, rows: np.ndarray, last: bool, labels: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the bundles and their sizes, from the last backwards or at random.

    The draw follows `rows`, the row numbers in the file, so leaving out some rows hardly moves the others.
    """
    numbers, first, sizes = np.unique(bundles, return_index=True, return_counts=True)
    draw = np.random.default_rng(TEST_SEED).random(rows.max() + 1)[rows[first]]
    order = np.argsort(-first if last else draw)
    if labels is not None:
        order = _interleaved(order, _strata(bundles, labels), sizes)
    return numbers[order], sizes[order]


def _strata(bundles: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return for each bundle, in order, the class of whose rows it holds the largest share."""
    totals = np.bincount(labels)
    pairs, counts = np.unique(bundles * len(totals) + labels, return_counts=True)
    bundle, label = np.divmod(pairs, len(totals))
    order = np.lexsort((-counts / totals[label], bundle))
    return label[order[np.flatnonzero(np.diff(bundle, prepend=-1))]]


def _interleaved(order: np.ndarray, strata: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Spread each class's bundles evenly, in their `order`, so that any stretch has the classes' shares."""
    places = np.empty(len(order))
    for stratum in np.unique(strata):
        own = order[strata[order] == stratum]
        places[own] = (np.cumsum(sizes[own]) - sizes[own] / 2) / sizes[own].sum()
    return order[np.argsort(places[order], kind="stable")]


def hold_out(
    bundles: np.ndarray,
    ordered: bool,
    count: int,
    share: float,
    rng: np.random.Generator,
    labels: np.ndarray | None = None,
) -> np.ndarray:
    """Return [count, rows]: for each network, the rows that it holds out, about `share` of the bundles.

    Successive networks take successive folds, so that ten shares of 0.1 hold out each row once; then the
    folds are drawn anew. Rows in time order are held out in blocks, which start at a random place.
    With `labels`, each fold keeps the shares of those classes.
    """
    bundles = np.unique(bundles, return_inverse=True)[1]
    total = bundles.max() + 1
    size = max(share * total, 1)
    folds = int(total / size + 1e-9)
    edges = np.rint(np.arange(folds + 1) * size)
    held = np.empty((count, len(bundles)), bool)
    strata = None if labels is None else _strata(bundles, labels)
    for network in range(count):
        fold = network % folds
        if fold == 0:
            places = np.roll(np.arange(total), rng.integers(total)) if ordered else rng.permutation(total)
            if strata is not None:
                places = np.argsort(_interleaved(np.argsort(places), strata, np.ones(total)))
            places = places[bundles]
        held[network] = (edges[fold] <= places) & (places < edges[fold + 1])
    return held
