"""Where a classifier's threshold lies, and how its efficiency depends on the inputs."""

from collections.abc import Iterator, Sequence

import numpy as np

from wdgui.model.classification import Rate
from wdgui.model.working_point import votes
from wdgui.plots.colours import BLUE, INK, ORANGE, RUN_COLOURS, RUN_SYMBOLS
from wdgui.plots.columns import input_axis, order_axis
from wdgui.plots.description import Axis, Handle, Plot, Points, Series, error_bars, histogram
from wdgui.plots.labels import elided
from wdgui.plots.runs.shown import Shown
from wdgui.plots.scales import rescaled
from wdgui.run.record import Run
from wdgui.run.working_point import EVEN, held_out_training_rows
from wdgui.text.rates import per_cent

SUREST = 1e-12  # the distance from 0 or 1 at which probabilities are drawn as equal
BINS, MOST_BINS, ROWS_A_BIN = 40, 10, 10


def positive_of(run: Run) -> int | None:
    """Return the class that the plots set against the rest: the one that is sought, or else the second of two."""
    sought = result.sought if (result := run.evaluation.classification) else None
    return 1 if sought is None and len(run.classes) == 2 else sought


def has_threshold(run: Run) -> bool:
    """Among over two classes, the likeliest is not told by any one threshold."""
    return len(run.classes) == 2 or run.model.working_point is not None


def odds(probabilities: np.ndarray) -> np.ndarray:
    bounded = np.clip(probabilities, SUREST, 1 - SUREST, dtype=float)
    return bounded / (1 - bounded)


def threshold(shown: Sequence[Shown]) -> Plot:
    """It shows no test rows, so that a threshold that is dragged by eye is not chosen on them."""
    if not (run := shown[0].run) or (positive := positive_of(run)) is None:
        return Plot()
    rows, predicted = held_out_training_rows(run)
    cut, name = run.model.working_point.threshold if run.model.working_point else EVEN, elided(run.classes[positive])
    values, members, handle = (
        odds(predicted[:, positive]),
        run.dataset.targets[rows, positive] > 0,
        odds(np.array([cut])),
    )
    edges = np.geomspace(values.min(initial=0.5) / 1.01, values.max(initial=2) * 1.01, BINS + 1)
    others = elided(run.classes[1 - positive]) if len(run.classes) == 2 else "other classes"
    series = (
        histogram("others", edges, np.histogram(values[~members], edges)[0], BLUE, others),
        histogram("positive", edges, np.histogram(values[members], edges)[0], ORANGE, name, dashed=True),
        Handle("threshold", handle, np.ones(1), INK, angle=90),
    )
    axes = Axis(f"Odds of {name}, p / (1 − p)", log=True), Axis("Held-out training rows")
    return rescaled(Plot(series, *axes, title=f"Threshold (dashed): p > {per_cent(cut)}"), y=True)


def efficiency(shown: Sequence[Shown]) -> Plot:
    """Plot the scored rows in bins of equal counts, with binomial 95% limits."""
    if not (run := shown[0].run) or shown[0].waiting:
        return Plot()
    axis, positions = _across(run, shown[0].against)
    rows = run.evaluation.scored & np.isfinite(positions)
    true, given = (
        run.dataset.targets[rows].argmax(axis=1),
        votes(run.evaluation.predicted[rows], run.model.working_point),
    )
    labels, positions = given.argmax(axis=1), positions[rows]
    if (positive := positive_of(run)) is None:
        kinds = [(elided(name), true == place, place) for place, name in enumerate(run.classes[: len(RUN_COLOURS)])]
    else:
        kinds = [(f"efficiency for {elided(run.classes[positive])}", true == positive, positive)]
        kinds += [("leakage", true != positive, positive)]
    series: list[Series] = []
    for (legend, among, place), colour in zip(kinds, RUN_COLOURS, strict=False):
        if among.any():
            series += _binned(legend, colour, positions[among], labels[among] == place, bool(axis.categories))
    return Plot(tuple(series), axis, Axis(f"Share of {run.evaluation.basis} rows", limits=(-0.05, 1.05)))


def _across(run: Run, against: str | int) -> tuple[Axis, np.ndarray]:
    """By default it is the first input that is no sample of a waveform."""
    if against != "order" and not isinstance(against, int):
        against = next(iter(plain_inputs(run)), "order")
    return input_axis(run.dataset, against) if isinstance(against, int) else order_axis(run.dataset)


def plain_inputs(run: Run) -> list[int]:
    features = run.model.features
    samples = {place for block in features.waveforms for place in range(block.start, block.start + block.length)}
    return [place for place in range(len(features.inputs)) if place not in samples]


def _binned(legend: str, colour: str, positions: np.ndarray, passed: np.ndarray, each_value: bool) -> Iterator[Series]:
    edges, count = np.unique(positions), int(np.clip(len(positions) // ROWS_A_BIN, 2, MOST_BINS))
    if len(edges) > MOST_BINS and not each_value:
        edges = np.unique(np.quantile(positions, np.arange(count) / count, method="higher"))
    bins = np.searchsorted(edges, positions, side="right")
    members = [bins == number for number in np.unique(bins)]
    x = np.array([np.median(positions[rows]) for rows in members])
    rates = [Rate(int(passed[rows].sum()), int(rows.sum())) for rows in members]
    low, high = np.transpose([rate.limits for rate in rates])
    yield error_bars(f"{colour}/limits", x, low, high, colour)
    yield Points(
        colour, x, np.array([rate.share for rate in rates]), colour, legend, size=8, symbol=RUN_SYMBOLS[colour]
    )
