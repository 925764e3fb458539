"""What was found about the rows, and how the model is tested, in words."""

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.splits.dependence import Repeats
from wdgui.data.splits.order import Order
from wdgui.data.splits.split import SplitKind
from wdgui.words import counted, listed

DRAWN = {
    SplitKind.NONE: "no test rows",
    SplitKind.RANDOM: "at random",
    SplitKind.LAST: "the last",
    SplitKind.LAST_OF_EACH_CLASS: "the last of each class",
    SplitKind.BETWEEN: "between trained points",
    SplitKind.FORECASTS: "each from earlier rows",
    SplitKind.EACH_GROUP: "one for each group",
    SplitKind.NAMED_GROUPS: "the named groups",
}
ORDERS = {
    Order.SORTED: "rows sorted by {axes}",
    Order.SWEEP: "a sweep of {axes}",
    Order.DESIGN: "a designed experiment",
    Order.DRIFT: "a series whose neighbouring rows are alike",
    Order.TIME: "rows in time order",
}
DOUBTFUL = "a drifting log or a sweep of {axes}, which the data cannot tell, so it is taken for a log"


def how_drawn(dataset: Dataset) -> str:
    """Say in a few words how the test rows were chosen: "at random, by specimen"."""
    if dataset.test_table:
        return dataset.test_table.source
    words = DRAWN[dataset.split]
    if dataset.folds is not None:
        words = f"{len(dataset.folds)} outer folds, {'in blocks' if dataset.split == SplitKind.LAST else words}"
    if dataset.split == SplitKind.NONE or not dataset.keeps_samples:
        return words
    return f"{words}, by {dataset.dependence.label or 'sample'}"


def description(dataset: Dataset) -> str:
    """Return one line: "80 samples × 3 repeats: tested on 16 whole samples (48 rows, at random); 192 rows train"."""
    line = ": ".join(filter(None, (found(dataset), _test(dataset))))
    return f"{line[0].upper()}{line[1:]}."


def found(dataset: Dataset) -> str:
    dependence = dataset.dependence
    if dependence.order == Order.UNEXAMINED:
        return _repeats(dataset)
    order = DOUBTFUL if dependence.doubtful else ORDERS.get(dependence.order, "")
    if dependence.label and dependence.order == Order.DRIFT:  # whole groups are tested, whatever goes on in each
        order = ""
    if _is_calibration(dataset):
        order = "a calibration"
    parts = order.format(axes=listed(dependence.axes)), _repeats(dataset)
    return ", ".join(filter(None, parts)) or "no repeats or drift found"


def group_noun(dataset: Dataset) -> str:
    dependence = dataset.dependence
    if dependence.label and dependence.label == dataset.table.stacked_by:
        return "file"
    if dependence.repeats == Repeats.GROUP:
        return "group"
    is_set = dependence.order in (Order.SWEEP, Order.DESIGN) and not _is_calibration(dataset)
    return "set point" if is_set else "sample"


def _is_calibration(dataset: Dataset) -> bool:
    """Tell whether what was taken for swept is only a waveform's sample, which follows the target."""
    return dataset.dependence.order == Order.SWEEP and bool(dataset.features.waveforms) and not dataset.swept


def _repeats(dataset: Dataset) -> str:
    dependence, own = dataset.dependence, dataset.rows < len(dataset.table)
    if dependence.repeats == Repeats.NONE:
        return ""
    if not dataset.keeps_samples:
        return "repeats, which this split does not keep together"
    sizes = np.unique(dataset.grouping.groups[own], return_counts=True)[1]
    size = f"{sizes.min():,}" + (f" to {sizes.max():,}" if np.ptp(sizes) else "")
    named = f' in "{dependence.label}"' if dependence.label else ""
    each = "rows" if dependence.repeats == Repeats.GROUP else "repeats"
    return f"{counted(len(sizes), group_noun(dataset))}{named} × {size} {each}"


def _test(dataset: Dataset) -> str:
    drawn, total = DRAWN.get(dataset.split, how_drawn(dataset)), len(dataset.rows)
    noun = f"whole {group_noun(dataset)}" if dataset.keeps_samples else "row"
    ends = ", the ends among them" if dataset.grouping.ends is not None else ""
    if dataset.folds is not None:
        drawn = "in blocks" if dataset.split == SplitKind.LAST else drawn
        count = dataset.grouping.take(dataset.tested).count if dataset.keeps_samples else int(dataset.tested.sum())
        folds = f"{len(dataset.folds)} outer folds ({drawn})"
        return f"tested on {counted(count, noun)} in {folds}; then all {total:,} rows train"
    if not (tested := int(dataset.test.sum())):
        return f"no test rows; all {total:,} rows train"
    if dataset.keeps_samples and not dataset.test_table:
        what = f"{counted(dataset.grouping.take(dataset.test).count, noun)} ({counted(tested)}, {drawn})"
    else:
        what = f"{counted(tested)} ({drawn})"
    return f"tested on {what}; {total - tested:,} rows train{ends}"
