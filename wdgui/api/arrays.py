"""A dataset from arrays as they are: no column is dropped, and nothing is guessed from names, values or order."""

import math

import numpy as np

from wdgui.data.features import Features
from wdgui.data.splits.dependence import Dependence
from wdgui.data.splits.grouping import Grouping
from wdgui.data.splits.split import SplitKind
from wdgui.model.treatment import WeightedDataset
from wdgui.tables.table import Column, Table

MOST_COPIES = 100  # of one row of a discrete table: enough for every fold to have its share


def canonical_rows(
    inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return inputs, targets and weights that do not depend on the rows' order, nor on how weight is split among twins.

    Equal rows become one with their total weight, so that none is validated on its own copy. Only where the inputs
    are discrete do rows coincide by chance. There they are separate observations, and each keeps a row.
    """
    rows, places = np.unique(np.hstack([inputs, targets])[weights > 0], axis=0, return_inverse=True)
    totals, width = np.bincount(places.ravel(), weights[weights > 0]), inputs.shape[1]
    if _are_discrete(rows[:, :width], totals.sum()):
        copies = np.clip(totals, 1, MOST_COPIES).astype(int)
        rows, totals = rows.repeat(copies, axis=0), (totals / copies).repeat(copies)
    return rows[:, :width], rows[:, width:], totals


def _are_discrete(inputs: np.ndarray, observations: float) -> bool:
    """Tell whether distinct rows share each input's few levels, whose combinations the observations outnumber."""
    levels = [len(np.unique(column)) for column in inputs.T]
    return 2 * max(levels) <= len(inputs) and math.prod(levels) <= int(observations)


def dataset_of(
    inputs: dict[str, np.ndarray], targets: dict[str, np.ndarray], weights: np.ndarray, classes: tuple[str, ...] = ()
) -> WeightedDataset:
    """All rows are for training, and each is held out on its own."""
    table = Table("the arrays", tuple(Column(*each) for each in (inputs | targets).items()))
    features = Features(tuple(targets), tuple(inputs), ("",) * len(targets), ("",) * len(inputs), classes=classes)
    rows, test = np.arange(len(table)), np.zeros(len(table), bool)
    unequal = weights / weights.mean() if np.ptp(weights) else None
    return WeightedDataset(
        table, None, features, rows, test, Grouping(rows), Dependence(), SplitKind.NONE, weights=unequal
    )
