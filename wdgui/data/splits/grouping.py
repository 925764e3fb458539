"""Groups of rows that are held out together, and the folds that are drawn from them."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Self

import numpy as np

TEST_SEED = 1996  # not the training seed, so that runs on one table share their test rows


class Sampling(StrEnum):
    """Which groups share a fold."""

    RANDOM = auto()
    BLOCKS = auto()  # neighbours in time
    INTERLEAVED = auto()  # every few along a sweep, so that each lies between trained ones


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each row's group, numbered along the axis of a sweep, or else in the order of the groups' first rows."""

    groups: np.ndarray
    sampling: Sampling = Sampling.RANDOM
    ends: np.ndarray | None = None  # marks the rows at the ends of a sweep, which are never held out

    @property
    def testable(self) -> np.ndarray:
        """Mark the rows that can be held out."""
        return np.ones(len(self.groups), bool) if self.ends is None else ~self.ends

    @property
    def count(self) -> int:
        return len(np.unique(self.groups))

    def take(self, rows: np.ndarray) -> Self:
        """Return the grouping of some rows. Its ends are released if under two other groups would be left."""
        groups = self.groups[rows]
        ends = None if self.ends is None else self.ends[rows]
        kept = ends is not None and ends.any() and len(np.unique(groups[~ends])) > 1
        return replace(self, groups=groups, ends=ends if kept else None)

    def test_rows(self, rows: np.ndarray, share: float, labels: np.ndarray | None = None) -> np.ndarray:
        """Mark whole groups that come nearest to `share` of the rows.

        `rows` are the row numbers in the file. With `labels`, the test keeps the shares of those classes, and takes
        in even a rare one.
        """
        order, sizes = self._in_test_order(rows, labels)
        count = 1 + np.argmin(np.abs(np.cumsum(sizes) - share * len(self.groups)))
        if self.sampling == Sampling.INTERLEAVED:
            order = order[((np.arange(count) + 0.5) * len(order) / count).astype(int)]
        test = np.isin(self.groups, order[:count])
        for label in () if labels is None else np.setdiff1d(labels, labels[test]):
            if not test[labels == label].any():
                test |= self.groups == order[np.isin(order, self.groups[labels == label])][0]
        return test

    def outer_folds(self, rows: np.ndarray, count: int, labels: np.ndarray | None = None) -> np.ndarray:
        """Return [folds, rows]: up to `count` folds of whole groups, near in size, that hold each testable row once."""
        order, sizes = self._in_test_order(rows, labels)
        if self.sampling == Sampling.INTERLEAVED:
            folds = np.arange(len(order)) % count
        else:
            folds = (count * (np.cumsum(sizes) - sizes / 2) / sizes.sum()).astype(int)
        return np.array([np.isin(self.groups, order[folds == fold]) for fold in np.unique(folds)])

    def hold_out(
        self, count: int, share: float, rng: np.random.Generator, labels: np.ndarray | None = None
    ) -> np.ndarray:
        """Return [count, rows]: for each network, the rows that it holds out, about `share` of the groups.

        Successive networks take successive folds, so that ten shares of 0.1 hold out each testable row once; then the
        folds are drawn anew. Blocks start at a random place. With `labels`, each fold keeps those classes' shares.
        """
        testable = self.testable
        groups = np.unique(self.groups[testable], return_inverse=True)[1]
        total = groups.max() + 1
        size = max(share * total, 1)
        folds = int(total / size + 1e-9)
        edges = np.rint(np.arange(folds + 1) * size)
        held = np.zeros((count, len(testable)), bool)
        strata = None if labels is None else _strata(groups, labels[testable])
        for network in range(count):
            fold = network % folds
            if fold == 0:
                places = self._places(total, folds, rng)
                if strata is not None:
                    places = np.argsort(_stratified(np.argsort(places), strata, np.ones(total)))
                places = places[groups]
            held[network, testable] = (edges[fold] <= places) & (places < edges[fold + 1])
        return held

    def _places(self, total: int, folds: int, rng: np.random.Generator) -> np.ndarray:
        """Return each group's place in a queue that is cut into `folds`."""
        if self.sampling == Sampling.RANDOM:
            return rng.permutation(total)
        turned = np.roll(np.arange(total), rng.integers(total))
        if self.sampling == Sampling.BLOCKS:
            return turned
        return np.argsort(np.lexsort((turned, turned % folds)))

    def _in_test_order(self, rows: np.ndarray, labels: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """Return the testable groups and their sizes: at random, from the last backwards, or along the sweep.

        The draw follows `rows`, the row numbers in the file, so leaving out some rows hardly moves the others.
        """
        testable = self.testable
        groups = self.groups[testable]
        numbers, first, sizes = np.unique(groups, return_index=True, return_counts=True)
        if self.sampling == Sampling.RANDOM:
            order = np.argsort(np.random.default_rng(TEST_SEED).random(rows.max() + 1)[rows[testable][first]])
        else:
            order = np.argsort(-first if self.sampling == Sampling.BLOCKS else numbers)
        if labels is not None:
            order = _stratified(order, _strata(groups, labels[testable]), sizes)
        return numbers[order], sizes[order]


def _strata(groups: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return for each group, in order, the class of whose rows it holds the largest share."""
    totals = np.bincount(labels)
    pairs, counts = np.unique(groups * len(totals) + labels, return_counts=True)
    group, label = np.divmod(pairs, len(totals))
    order = np.lexsort((-counts / totals[label], group))
    return label[order[np.flatnonzero(np.diff(group, prepend=-1))]]


def _stratified(order: np.ndarray, strata: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Spread each class's groups evenly, in their `order`, so that any stretch has the classes' shares."""
    places = np.empty(len(order))
    for stratum in np.unique(strata):
        own = order[strata[order] == stratum]
        places[own] = (np.cumsum(sizes[own]) - sizes[own] / 2) / sizes[own].sum()
    return order[np.argsort(places[order], kind="stable")]
