"""How a finished run's predictions compare with what was measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import Signal

from wdgui.data.places import natural_axis
from wdgui.plots.plot import BLUE, GREY, RED, RUN_SYMBOLS, Plot, Shown, faded, with_unit
from wdgui.run.record import Run
from wdgui.run.summary import qualifier

MOST_POINTS = 3000  # of each kind; more only cover each other and slow the window

_refitted: WeakKeyDictionary[Run, np.ndarray] = WeakKeyDictionary()  # the line of each CoursePlot that has to predict


@dataclass(frozen=True)
class Part:
    """Some rows of one run, for one target."""

    key: str
    legend: str
    colour: Any
    size: int
    rows: np.ndarray
    measured: np.ndarray
    predicted: np.ndarray
    run: Run
    symbol: str


def parts(shown: Sequence[Shown]) -> Iterator[Part]:
    """Yield a lone run's training and held-out rows, or the held-out rows of each overlaid run."""
    for each in shown:
        if each.run is None:
            continue
        evaluation, remark = each.run.evaluation, qualifier(each.run)
        kinds = [(evaluation.basis, f"{each.name} {remark}".rstrip(), evaluation.scored, faded(each.colour, 170), 6)]
        if len(shown) == 1:
            kinds = [
                ("training", "training rows", ~evaluation.scored, faded(GREY, 120), 4),
                (
                    evaluation.basis,
                    f"{evaluation.basis} rows {remark}".rstrip(),
                    evaluation.scored,
                    faded(BLUE, 200),
                    6,
                ),
            ]
        symbol = RUN_SYMBOLS.get(each.colour, "o") if len(shown) > 1 else "o"
        for kind, legend, mask, colour, size in kinds:
            rows = np.flatnonzero(mask)
            if len(rows) > MOST_POINTS:
                legend += f" ({MOST_POINTS:,} of {len(rows):,})"
                rows = rows[np.linspace(0, len(rows) - 1, MOST_POINTS).astype(int)]
            if len(rows):
                values = each.run.dataset.targets[rows, each.target], evaluation.predicted[rows, each.target]
                yield Part(f"{each.name}/{kind}", legend, colour, size, rows, *values, each.run, symbol)


class RowsPlot(Plot):
    """A plot whose points are rows. Clicking one gives its run, and its place in that run's dataset."""

    row_picked = Signal(object, int)
    awaiting = "Drawn when training ends."

    def compose(self, shown: Sequence[Shown]) -> None:
        self._runs: dict[Any, Run] = {}  # by item
        if (run := shown[0].run) and run.evaluation.scores:
            score = run.evaluation.scores[shown[0].target]
            self.compose_rows(shown, score.target, score.unit)

    def compose_rows(self, shown: Sequence[Shown], target: str, unit: str) -> None:
        raise NotImplementedError

    def rows(self, part: Part, x: np.ndarray, y: np.ndarray) -> None:
        new = part.key not in self.items_drawn
        item = self.points(part.key, x, y, part.colour, part.legend, part.size, data=part.rows, symbol=part.symbol)
        self._runs[item] = part.run
        if new:
            item.sigClicked.connect(self._pick)

    def _pick(self, item: Any, spots: Any, event: Any = None) -> None:
        self.row_picked.emit(self._runs[item], int(spots[0].data()))


class AgreementPlot(RowsPlot):
    heading = "Predicted against measured"

    def compose_rows(self, shown: Sequence[Shown], target: str, unit: str) -> None:
        self.name_axes(with_unit(f"Measured {target}", unit), with_unit("Predicted", unit))
        self.plotItem.getAxis("left").quantity = "predicted"
        for part in parts(shown):
            self.rows(part, part.measured, part.predicted)
        self.guide("equal", (part.measured[0], part.measured[0]), 45)


class ResidualPlot(RowsPlot):
    heading = "Residuals"

    def compose_rows(self, shown: Sequence[Shown], target: str, unit: str) -> None:
        self.name_axes(with_unit(f"Predicted {target}", unit), with_unit("Measured − predicted", unit))
        self.plotItem.getAxis("bottom").quantity = "predicted"
        for part in parts(shown):
            self.rows(part, part.predicted, part.measured - part.predicted)
        self.guide("zero", 0, 0)


class CoursePlot(RowsPlot):
    heading = "Measured (points) and predicted (line)"

    def compose_rows(self, shown: Sequence[Shown], target: str, unit: str) -> None:
        focus = shown[0]
        assert focus.run is not None
        name, axis_unit, positions = natural_axis(focus.run.dataset)
        self.name_axes(with_unit(name, axis_unit), with_unit(target, unit))
        for part in parts(shown[:1]):
            self.rows(part, positions[part.rows], part.measured)
        step = -(-len(positions) // MOST_POINTS)
        order = step * np.argsort(positions[::step], kind="stable")
        predicted, legend = focus.run.evaluation.predicted[order], ""
        if qualifier(focus.run):  # other models predicted the scored rows
            if focus.run not in _refitted:
                _refitted[focus.run] = focus.run.model.predict_values(focus.run.dataset.inputs_at(order))
            predicted, legend = _refitted[focus.run], "fitted on all rows"
        self.line("predicted", positions[order], predicted[:, focus.target], RED, legend, width=1)
